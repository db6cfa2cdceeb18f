//! Digits, compact numbers, currencies and units.

use icu_decimal::provider::*;
use icu_experimental::dimension::provider::currency::extended::CurrencyExtendedDataV1;
use icu_experimental::dimension::provider::currency::patterns::CurrencyPatternsDataV1;
use icu_experimental::dimension::provider::units::categorized_display_names::*;
use icu_experimental::dimension::provider::units::display_names::UnitsDisplayNames;
use icu_provider::{DataMarker, DynamicDataMarker, IterableDataProvider};

use crate::source::{Source, items, pattern_text, plural_fields};
use crate::table::Table;

pub fn copy(table: &mut Table) {
    for (locale, system, digits) in items::<DecimalDigitsV1>(table) {
        table.insert(&locale, &format!("digits/{system}"), digits.get());
    }
    copy_compact::<DecimalCompactLongV1>(table, "compact/long");
    copy_compact::<DecimalCompactShortV1>(table, "compact/short");
    copy_currencies(table);

    macro_rules! copy_units {
        ($($marker:ident)*) => { $(copy_units::<$marker>(table);)* };
    }
    copy_units! {
        UnitsNamesAreaCoreV1 UnitsNamesAreaExtendedV1 UnitsNamesAreaOutlierV1
        UnitsNamesDurationCoreV1 UnitsNamesDurationExtendedV1 UnitsNamesDurationOutlierV1
        UnitsNamesLengthCoreV1 UnitsNamesLengthExtendedV1 UnitsNamesLengthOutlierV1
        UnitsNamesMassCoreV1 UnitsNamesMassExtendedV1 UnitsNamesMassOutlierV1
        UnitsNamesVolumeCoreV1 UnitsNamesVolumeExtendedV1 UnitsNamesVolumeOutlierV1
    }
}

/// Each field is a magnitude, the power of ten that is divided out, a plural category and a pattern.
fn copy_compact<M>(table: &mut Table, key: &str)
where
    M: DataMarker<DataStruct = <DecimalCompactLongV1 as DynamicDataMarker>::DataStruct>,
    Source: IterableDataProvider<M>,
{
    for (locale, _, data) in items::<M>(table) {
        let fields = data.get().0.iter().flat_map(|step| {
            let exponent = step.sized - step.variable.get_default().0.get();
            let forms = plural_fields(&step.variable, pattern_text);
            forms.into_iter().map(move |form| format!("{} {exponent} {form}", step.sized))
        });
        table.insert(&locale, key, fields);
    }
}

fn copy_currencies(table: &mut Table) {
    for (locale, code, names) in items::<CurrencyExtendedDataV1>(table) {
        let forms = plural_fields(&names.get().elements, str::to_owned);
        table.insert(&locale, &format!("currencyName/{code}"), forms);
    }
    for (locale, system, patterns) in items::<CurrencyPatternsDataV1>(table) {
        let forms = plural_fields(&patterns.get().elements, |form| {
            form.interpolate(["{0}", "{1}"]).to_string()
        });
        table.insert(&locale, &format!("withCurrencyName{system}"), forms);
    }
    let data = Source::SINGLETON_CURRENCY_FRACTIONS_V1;
    let unusual = data.fractions.iter_copied_values();
    let fields =
        unusual.map(|(code, info)| format!("{} {}", code.try_into_tinystr().unwrap(), info.digits));
    let other = format!("other {}", data.default.digits);
    table.insert(&<_>::default(), "currencyDigits", fields.chain([other]));
}

fn copy_units<M>(table: &mut Table)
where
    M: DataMarker<DataStruct = UnitsDisplayNames<'static>>,
    Source: IterableDataProvider<M>,
{
    for (locale, width_and_unit, data) in items::<M>(table) {
        let forms = plural_fields(&data.get().elements, pattern_text);
        table.insert(&locale, &format!("unit/{width_and_unit}"), forms);
    }
}
