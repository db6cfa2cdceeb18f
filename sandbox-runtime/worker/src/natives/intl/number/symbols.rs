//! The signs and separators of a locale's numbers.

use crate::engine::Thrown;
use crate::natives::intl::data::OpenedLocale;

pub(crate) struct Symbols {
    pub(crate) decimal: &'static str,
    pub(super) group: &'static str,
    pub(super) plus: &'static str,
    pub(super) minus: &'static str,
    pub(super) percent: &'static str,
    pub(super) exponent: &'static str,
    pub(super) nan: &'static str,
    pub(super) approximately: &'static str,
}

impl Symbols {
    /// Some locales have other separators for money, or for one currency.
    pub(crate) fn new(
        data: &OpenedLocale,
        system: &str,
        currency: Option<&str>,
    ) -> Result<Self, Thrown> {
        let all = data.for_system("symbols", system)?;
        let own = currency.and_then(|code| data.entries.get(&format!("currencySeparators/{code}")));
        let separator = |position| {
            let usual = all.field(if currency.is_some() { position + 8 } else { position });
            own.map(|own| own.field(position)).filter(|own| !own.is_empty()).unwrap_or(usual)
        };
        Ok(Self {
            decimal: separator(0),
            group: separator(1),
            plus: all.field(2),
            minus: all.field(3),
            percent: all.field(4),
            exponent: all.field(5),
            nan: all.field(6),
            approximately: all.field(7),
        })
    }
}
