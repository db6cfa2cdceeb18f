//! The names in dates, and the patterns of relative times.
//!
//! A name's key ends in ICU4X's width: 3 is abbreviated, 4 narrow, 5 wide, and an `s` stands alone.

use icu_datetime::provider::names::*;
use icu_experimental::relativetime::provider::*;
use icu_provider::{DataMarker, IterableDataProvider};

use crate::source::{Source, items, pattern_text, plural_fields};
use crate::table::Table;

pub fn copy(table: &mut Table) {
    for (locale, width, data) in items::<DatetimeNamesMonthGregorianV1>(table) {
        if let MonthNames::Linear(names) = data.get() {
            table.insert(&locale, &format!("month/{width}"), names.iter());
        }
    }
    for (locale, width, data) in items::<DatetimeNamesYearGregorianV1>(table) {
        if let YearNames::FixedEras(names) = data.get() {
            table.insert(&locale, &format!("era/{width}"), names.iter());
        }
    }
    for (locale, width, data) in items::<DatetimeNamesWeekdayV1>(table) {
        table.insert(&locale, &format!("weekday/{width}"), data.get().names.iter());
    }

    macro_rules! copy_relative {
        ($($unit:literal $long:ident $short:ident $narrow:ident)*) => {$(
            copy_relative::<$long>(table, concat!("long-", $unit));
            copy_relative::<$short>(table, concat!("short-", $unit));
            copy_relative::<$narrow>(table, concat!("narrow-", $unit));
        )*};
    }
    copy_relative! {
        "second" LongSecondRelativeV1 ShortSecondRelativeV1 NarrowSecondRelativeV1
        "minute" LongMinuteRelativeV1 ShortMinuteRelativeV1 NarrowMinuteRelativeV1
        "hour" LongHourRelativeV1 ShortHourRelativeV1 NarrowHourRelativeV1
        "day" LongDayRelativeV1 ShortDayRelativeV1 NarrowDayRelativeV1
        "week" LongWeekRelativeV1 ShortWeekRelativeV1 NarrowWeekRelativeV1
        "month" LongMonthRelativeV1 ShortMonthRelativeV1 NarrowMonthRelativeV1
        "quarter" LongQuarterRelativeV1 ShortQuarterRelativeV1 NarrowQuarterRelativeV1
        "year" LongYearRelativeV1 ShortYearRelativeV1 NarrowYearRelativeV1
    }
}

fn copy_relative<M>(table: &mut Table, key: &str)
where
    M: DataMarker<DataStruct = RelativeTimePatternData<'static>>,
    Source: IterableDataProvider<M>,
{
    for (locale, _, data) in items::<M>(table) {
        let data: &RelativeTimePatternData = data.get();
        for (tense, patterns) in [("past", &data.past), ("future", &data.future)] {
            let forms = plural_fields(&patterns.elements, pattern_text);
            table.insert(&locale, &format!("{tense}/{key}"), forms);
        }
        let named = |offset| Some(format!("{offset} {}", data.relatives.get(&offset)?));
        table.insert(&locale, &format!("relative/{key}"), (-2..=2).filter_map(named));
    }
}
