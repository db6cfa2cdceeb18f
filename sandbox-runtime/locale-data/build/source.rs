//! The parts of ICU4X's data that are copied. Naming them spares compiling the rest.

use std::sync::LazyLock;

use fixed_decimal::Decimal;
use icu_locale_core::{DataLocale, locale};
use icu_plurals::provider::PluralElementsPackedULE;
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::IterableDataProvider;
use icu_provider::prelude::*;
use zerovec::ule::VarULE;

use crate::table::Table;

pub struct Source;

/// The data's macros name its types by these paths.
mod icu {
    pub use icu_datetime as datetime;
    pub use icu_decimal as decimal;
    pub use icu_experimental as experimental;
    pub use icu_plurals as plurals;
}

macro_rules! include_data {
    ($package:ident: $($data:ident)*) => {
        const _: () = {
            use $package::*;
            $($data!(Source, ITER);)*
        };
    };
}

icu_datetime_data::make_provider!(Source);
include_data!(icu_datetime_data:
    impl_datetime_names_month_gregorian_v1
    impl_datetime_names_weekday_v1 impl_datetime_names_year_gregorian_v1
    impl_timezone_names_generic_long_v1 impl_timezone_names_generic_short_v1
    impl_timezone_names_locations_override_v1 impl_timezone_names_locations_root_v1
    impl_timezone_names_specific_long_v1 impl_timezone_names_specific_short_v1
    impl_timezone_names_standard_long_v1
);
const _: () = {
    use icu_experimental_data::*;
    impl_currency_fractions_v1!(Source);
};
include_data!(icu_decimal_data:
    impl_decimal_compact_long_v1 impl_decimal_compact_short_v1 impl_decimal_digits_v1
);
include_data!(icu_experimental_data:
    impl_currency_extended_data_v1 impl_currency_patterns_data_v1
    impl_long_second_relative_v1 impl_short_second_relative_v1
    impl_narrow_second_relative_v1
    impl_long_minute_relative_v1 impl_short_minute_relative_v1
    impl_narrow_minute_relative_v1
    impl_long_hour_relative_v1 impl_short_hour_relative_v1
    impl_narrow_hour_relative_v1
    impl_long_day_relative_v1 impl_short_day_relative_v1
    impl_narrow_day_relative_v1
    impl_long_week_relative_v1 impl_short_week_relative_v1
    impl_narrow_week_relative_v1
    impl_long_month_relative_v1 impl_short_month_relative_v1
    impl_narrow_month_relative_v1
    impl_long_quarter_relative_v1 impl_short_quarter_relative_v1
    impl_narrow_quarter_relative_v1
    impl_long_year_relative_v1 impl_short_year_relative_v1
    impl_narrow_year_relative_v1
    impl_units_names_area_core_v1 impl_units_names_area_extended_v1
    impl_units_names_area_outlier_v1
    impl_units_names_duration_core_v1 impl_units_names_duration_extended_v1
    impl_units_names_duration_outlier_v1
    impl_units_names_length_core_v1 impl_units_names_length_extended_v1
    impl_units_names_length_outlier_v1
    impl_units_names_mass_core_v1 impl_units_names_mass_extended_v1
    impl_units_names_mass_outlier_v1
    impl_units_names_volume_core_v1 impl_units_names_volume_extended_v1
    impl_units_names_volume_outlier_v1
);

/// One item of the data, with the locale and the attributes that it is stored under.
pub type Item<M> = (DataLocale, String, DataPayload<M>);

/// The items of one kind for the languages of `table`. A locale has none that it would inherit.
pub fn items<M: DataMarker>(table: &Table) -> Vec<Item<M>>
where
    Source: IterableDataProvider<M>,
{
    let ids = Source.iter_ids().unwrap().into_iter().filter(|id| table.covers(&id.locale));
    ids.map(|id| (id.locale, id.marker_attributes.to_string(), load(id.as_borrowed()))).collect()
}

/// One item, which may be inherited.
pub fn load<M: DataMarker>(id: DataIdentifierBorrowed) -> DataPayload<M>
where
    Source: DataProvider<M>,
{
    Source.load(DataRequest { id, ..Default::default() }).unwrap().payload
}

/// A field for `other`, one for each plural category that differs from it, and `1` for a form that only 1 has.
pub fn plural_fields<V: VarULE + PartialEq + ?Sized>(
    forms: &PluralElementsPackedULE<V>,
    text: impl Fn(&V) -> String,
) -> Vec<String> {
    // ICU4X gives out a form for a number, not for a category. Welsh has a number in every category.
    static SAMPLES: LazyLock<[PluralOperands; 6]> = LazyLock::new(|| {
        ["0.0", "1.0", "2", "3", "6", "1"]
            .map(|number| (&number.parse::<Decimal>().unwrap()).into())
    });
    let welsh = PluralRules::try_new_cardinal(locale!("cy").into()).unwrap();
    let [zero, one, two, few, many, exact] = SAMPLES.map(|number| forms.get(number, &welsh).1);
    let other = forms.get_default().1;
    let categories = [("zero", zero), ("one", one), ("two", two), ("few", few), ("many", many)];
    let distinct = categories.into_iter().filter(|(_, form)| *form != other);
    let all = distinct.chain((exact != one).then_some(("1", exact))).chain([("other", other)]);
    all.map(|(label, form)| format!("{label} {}", text(form))).collect()
}

/// A pattern as text, with `{0}` for its placeholder.
pub fn pattern_text(pattern: &icu_pattern::SinglePlaceholderPattern) -> String {
    pattern.interpolate(["{0}"]).to_string()
}
