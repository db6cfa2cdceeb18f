//! Text encodings.

use encoding_rs::Encoding;
use serde_json::json;

use crate::datum::{Args, Datum, Thrown};

pub(super) fn encode_utf8(args: Args) -> Result<Datum, Thrown> {
    Ok(Datum::Bytes(args.text(0)?.into()))
}

pub(super) fn utf8_length(args: Args) -> Result<Datum, Thrown> {
    Ok(Datum::Number(args.text(0)?.len() as f64))
}

pub(super) fn decode_utf8(args: Args) -> Result<Datum, Thrown> {
    Ok(Datum::Text(String::from_utf8_lossy(args.bytes(0)?).into_owned()))
}

pub(super) fn decode_latin1(args: Args) -> Result<Datum, Thrown> {
    Ok(Datum::Text(encoding_rs::mem::decode_latin1(args.bytes(0)?).into_owned()))
}

pub(super) fn find_encoding(args: Args) -> Result<Datum, Thrown> {
    Ok(encoding_for(args.text(0)?).map_or(Datum::Null, |encoding| {
        let name = encoding.name().to_ascii_lowercase();
        Datum::Json(json!({ "name": name, "singleByte": encoding.is_single_byte() }).to_string())
    }))
}

pub(super) fn decode(args: Args) -> Result<Datum, Thrown> {
    let encoding = encoding_for(args.text(0)?).ok_or_else(|| Thrown::new("Unknown encoding"))?;
    let (text, malformed) = encoding.decode_without_bom_handling(args.bytes(1)?);
    let fatal = args.flag(2);
    Ok(if malformed && fatal { Datum::Null } else { Datum::Text(text.into_owned()) })
}

fn encoding_for(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}
