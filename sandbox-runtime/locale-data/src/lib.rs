//! The names and patterns behind the sandbox's `Intl`, as one table that holds no pointers.
//!
//! ICU4X's compiled data holds pointers, which the loader would have to relocate at every start of
//! every host and worker. So the build script copies that data into plain text, whose pages are read
//! only when `Intl` is used. `supplement/data.tsv` adds what ICU4X lacks.
//!
//! ```
//! use sandbox_locale_data::LocaleData;
//!
//! let austrian = LocaleData::new("de-AT".parse().unwrap());
//! assert_eq!(austrian.get("month/5").unwrap().field(0), "Jänner");
//! assert_eq!(austrian.get("unit/long-day").unwrap().labelled("one"), Some("{0} Tag"));
//! ```

use icu_locale_core::DataLocale;
use icu_locale_fallback::LocaleFallbacker;

/// The licence of the data.
pub const LICENSE: &str = include_str!("../supplement/LICENSE").trim_ascii_end();

/// Every key, as `LOCALE KEY`, and every value.
static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/text"));
/// For each entry, in the order of the keys: where in [`TEXT`] its key and its value start and end.
static INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/index"));

/// The entries of one locale, with those that it inherits.
pub struct LocaleData {
    /// The locale and then its ancestors, each with the space that ends it in a key.
    ancestry: Vec<String>,
}

impl LocaleData {
    /// The entries of `locale`.
    pub fn new(locale: DataLocale) -> Self {
        let mut ancestors = LocaleFallbacker::new().for_config(<_>::default()).fallback_for(locale);
        let mut ancestry = vec![format!("{} ", ancestors.get())];
        while !ancestors.get().is_unknown() {
            ancestry.push(format!("{} ", ancestors.step().get()));
        }
        Self { ancestry }
    }

    /// The entries that are the same in every locale.
    pub fn root() -> Self {
        Self { ancestry: vec!["und ".into()] }
    }

    /// The value of the nearest locale that has `key`.
    pub fn get(&self, key: &str) -> Option<LocaleEntry> {
        self.ancestry.iter().find_map(|locale| {
            let key = [locale, key].concat();
            entries_from(&key).next().filter(|entry| entry.0 == key).map(|entry| entry.1)
        })
    }

    /// Each entry whose key starts with `prefix`, under the rest of its key. The nearest locale's come first.
    pub fn list(&self, prefix: &str) -> Vec<(&'static str, LocaleEntry)> {
        let mut found: Vec<(&str, LocaleEntry)> = Vec::new();
        for locale in &self.ancestry {
            let prefix = [locale, prefix].concat();
            for (key, value) in entries_from(&prefix) {
                let Some(rest) = key.strip_prefix(&prefix) else { break };
                if found.iter().all(|(nearer, _)| *nearer != rest) {
                    found.push((rest, value));
                }
            }
        }
        found
    }
}

/// A list of fields, known by their positions or by the word that each starts with.
#[derive(Clone, Copy)]
pub struct LocaleEntry(&'static str);

impl LocaleEntry {
    /// The fields in order.
    pub fn fields(self) -> impl Iterator<Item = &'static str> + Clone {
        self.0.split('\t').filter(move |_| !self.0.is_empty())
    }

    /// The field at `position`, which is empty if there is none.
    pub fn field(self, position: usize) -> &'static str {
        self.fields().nth(position).unwrap_or_default()
    }

    /// The rest of the field whose first word is `label`.
    pub fn labelled(self, label: &str) -> Option<&'static str> {
        self.fields().find_map(|field| field.strip_prefix(label)?.strip_prefix(' '))
    }
}

/// The entries from the first whose key is not before `key`.
fn entries_from(key: &str) -> impl Iterator<Item = (&'static str, LocaleEntry)> + use<> {
    fn text(entry: &[u8; 16], first: usize) -> &'static str {
        let offset = |index: usize| u32::from_le_bytes(entry.as_chunks().0[index]) as usize;
        &TEXT[offset(first)..offset(first + 1)]
    }
    let entries = INDEX.as_chunks().0;
    let start = entries.partition_point(|entry| text(entry, 0) < key);
    entries[start..].iter().map(|entry| (text(entry, 0), LocaleEntry(text(entry, 2))))
}
