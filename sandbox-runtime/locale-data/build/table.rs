//! The table as it is built.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::{fs, io};

use icu_locale_core::DataLocale;
use icu_locale_fallback::LocaleFallbacker;

#[derive(Default)]
pub struct Table {
    entries: BTreeMap<String, String>,
    languages: BTreeSet<String>,
}

impl Table {
    /// The supplement has a `[LOCALE]` line, then a line for each of that locale's entries.
    pub fn from_supplement(text: &str) -> Self {
        let mut table = Self::default();
        let mut locale = DataLocale::default();
        for line in text.lines() {
            match line.split_once('\t') {
                Some((key, value)) => table.insert(&locale, key, [value]),
                None => locale = normalize(line.trim_matches(['[', ']'])),
            }
        }
        table.languages = table.fields("und languages").map(Into::into).collect();
        table
    }

    /// Whether the table is to hold data for `locale`.
    pub fn covers(&self, locale: &DataLocale) -> bool {
        locale.is_unknown() || self.languages.contains(locale.language.as_str())
    }

    /// Every locale of the languages that the table covers.
    pub fn locales(&self) -> Vec<DataLocale> {
        let all = self.fields("und locales/NumberFormat");
        all.map(normalize).filter(|locale| self.covers(locale)).collect()
    }

    /// `key` starts with a locale, whose ancestors are not searched.
    pub fn fields(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.entries.get(key).into_iter().flat_map(|value| value.split('\t'))
    }

    /// An entry that is there already stays, so the supplement wins.
    pub fn insert(
        &mut self,
        locale: &DataLocale,
        key: &str,
        fields: impl IntoIterator<Item: ToString>,
    ) {
        let fields: Vec<_> = fields.into_iter().map(|field| field.to_string()).collect();
        self.entries.entry(format!("{locale} {key}")).or_insert_with(|| fields.join("\t"));
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let (mut text, mut index) = (String::new(), Vec::new());
        let mut starts = HashMap::new();
        let mut store = |piece| {
            let piece: &str = piece;
            let start = *starts.entry(piece).or_insert_with(|| {
                text.push_str(piece);
                text.len() - piece.len()
            });
            [start, start + piece.len()].map(|offset| u32::try_from(offset).unwrap().to_le_bytes())
        };
        // The keys lie together, so that a search reads few pages.
        let keys: Vec<_> = self.entries.keys().map(|key| store(key)).collect();
        for (key, value) in keys.into_iter().zip(self.entries.values()) {
            index.extend([key, store(value)].as_flattened().as_flattened());
        }
        fs::write(folder.join("text"), text)?;
        fs::write(folder.join("index"), index)
    }
}

/// The spelling under which ICU4X looks a locale up: `zh-HK` for `zh-Hant-HK`.
fn normalize(tag: &str) -> DataLocale {
    LocaleFallbacker::new().for_config(<_>::default()).fallback_for(tag.parse().unwrap()).take()
}
