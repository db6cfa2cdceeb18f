//! The order of strings in a locale.

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::CollationCaseFirst;
use icu_collator::{Collator, CollatorBorrowed};
use serde::{Deserialize, Serialize};

use super::data::{not_offered, parse_locale};
use crate::engine::{Json, Thrown};

/// The locale's `co`, `kf` and `kn` keywords carry the remaining options.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Collation {
    locale: String,
    sensitivity: Sensitivity,
    ignore_punctuation: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Sensitivity {
    Base,
    Accent,
    Case,
    Variant,
}

impl Collation {
    fn collator(&self) -> Result<CollatorBorrowed<'static>, Thrown> {
        let mut options = CollatorOptions::default();
        options.strength = Some(match self.sensitivity {
            Sensitivity::Base | Sensitivity::Case => Strength::Primary,
            Sensitivity::Accent => Strength::Secondary,
            Sensitivity::Variant => Strength::Tertiary,
        });
        options.case_level = matches!(self.sensitivity, Sensitivity::Case).then_some(CaseLevel::On);
        options.alternate_handling = self.ignore_punctuation.then_some(AlternateHandling::Shifted);
        Collator::try_new(parse_locale(&self.locale)?.into(), options)
            .map_err(|_| not_offered(format!("Collation for {}", self.locale)))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ResolvedCollation {
    ignore_punctuation: bool,
    case_first: &'static str,
}

/// The options for which some locales have their own defaults.
pub(crate) fn resolve(collation: Collation) -> Result<Json<ResolvedCollation>, Thrown> {
    let options = collation.collator()?.resolved_options();
    Ok(Json(ResolvedCollation {
        ignore_punctuation: options.alternate_handling == AlternateHandling::Shifted,
        case_first: match options.case_first {
            CollationCaseFirst::Upper => "upper",
            CollationCaseFirst::Lower => "lower",
            _ => "false",
        },
    }))
}

#[derive(Deserialize)]
pub(crate) struct KeyRequest {
    collation: Collation,
    text: String,
}

/// A string whose code units sort as the text does, so that a sort needs one call for each text.
pub(crate) fn sort_key(KeyRequest { collation, text }: KeyRequest) -> Result<String, Thrown> {
    let mut key = Vec::new();
    let Ok(()) = collation.collator()?.write_sort_key_to(&text, &mut key);
    Ok(key.into_iter().map(char::from).collect())
}
