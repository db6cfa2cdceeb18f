//! The text between the items of a list.

use serde::Deserialize;

use super::data::OpenedLocale;
use crate::engine::{Json, Thrown};

#[derive(Deserialize)]
pub(crate) struct ListStyle {
    locale: String,
    r#type: String,
    style: String,
}

/// The patterns of a list of two and of a list of four, with `{0}` for each item.
pub(crate) fn patterns(list: ListStyle) -> Result<Json<Vec<&'static str>>, Thrown> {
    let key = format!("list/{}/{}", list.r#type, list.style);
    Ok(Json(OpenedLocale::open(&list.locale)?.get(&key)?.fields().collect()))
}
