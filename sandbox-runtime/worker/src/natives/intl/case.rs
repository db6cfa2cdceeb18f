//! Upper and lower case in the languages that have their own rules for it.

use icu_casemap::CaseMapper;
use serde::Deserialize;

use super::data::parse_locale;
use crate::engine::Thrown;

#[derive(Deserialize)]
pub(crate) struct CaseChange {
    locale: String,
    text: String,
    upper: bool,
}

pub(crate) fn change(CaseChange { locale, text, upper }: CaseChange) -> Result<String, Thrown> {
    let (mapper, id) = (CaseMapper::new(), parse_locale(&locale)?.id);
    let changed = match upper {
        true => mapper.uppercase_to_string(&text, &id),
        false => mapper.lowercase_to_string(&text, &id),
    };
    Ok(changed.into_owned())
}
