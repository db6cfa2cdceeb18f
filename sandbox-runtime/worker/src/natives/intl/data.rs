//! Finding a locale's data, and saying what is missing from it.

use icu_locale::Locale;
use sandbox_locale_data::{LocaleData, LocaleEntry};

use crate::engine::{ErrorClass, Thrown};

/// A locale that dates, numbers and lists can be written in.
pub(super) struct OpenedLocale {
    pub(super) locale: Locale,
    pub(super) entries: LocaleData,
}

impl OpenedLocale {
    pub(super) fn open(tag: &str) -> Result<Self, Thrown> {
        let locale = parse_locale(tag)?;
        if !shared("languages").any(|language| language == locale.id.language.as_str()) {
            return Err(not_offered(format!("Formatting for the locale {tag}")));
        }
        Ok(Self { entries: LocaleData::new((&locale).into()), locale })
    }

    pub(super) fn get(&self, key: &str) -> Result<LocaleEntry, Thrown> {
        let missing = || not_offered(format!("The locale data \"{key}\" for {}", self.locale));
        self.entries.get(key).ok_or_else(missing)
    }

    /// The ten digits of a numbering system.
    pub(super) fn digits(&self, system: &str) -> Result<Vec<&'static str>, Thrown> {
        let digits = LocaleData::root().get(&format!("digits/{system}"));
        Ok(digits.ok_or_else(|| self.unknown_system(system))?.fields().collect())
    }

    /// An entry that differs between numbering systems.
    pub(super) fn for_system(&self, name: &str, system: &str) -> Result<LocaleEntry, Thrown> {
        let own = self.entries.get(&format!("{name}/{system}"));
        // The Arabic systems bring their own symbols to every locale, and the data lacks those.
        let is_inherited = name != "symbols" || !system.starts_with("arab");
        let latin = || self.entries.get(&format!("{name}/latn")).filter(|_| is_inherited);
        own.or_else(latin).ok_or_else(|| self.unknown_system(system))
    }

    fn unknown_system(&self, system: &str) -> Thrown {
        not_offered(format!("The numberingSystem {system} for {}", self.locale))
    }
}

/// The fields of an entry that is the same in every locale.
pub(super) fn shared(key: &str) -> impl Iterator<Item = &'static str> + use<> {
    LocaleData::root().get(key).into_iter().flat_map(LocaleEntry::fields)
}

pub(super) fn parse_locale(tag: &str) -> Result<Locale, Thrown> {
    tag.parse().map_err(|_| range_error("Incorrect locale information provided"))
}

pub(super) fn range_error(message: impl Into<String>) -> Thrown {
    Thrown::new(message).class(ErrorClass::Range)
}

/// The error for something that Node answers and the sandbox cannot.
pub(super) fn not_offered(feature: impl std::fmt::Display) -> Thrown {
    Thrown::new(format!("{feature} is not available in the sandbox"))
        .code("ERR_FEATURE_UNAVAILABLE_ON_PLATFORM")
}
