//! The licence texts that must be shipped with some code, and the file that holds them.

use std::collections::{BTreeMap, BTreeSet};

/// The notices of each release, by `name@version`.
#[derive(Clone, Default)]
pub struct Notices(BTreeMap<String, Notice>);

/// What one package says of its terms.
#[derive(Clone, Default)]
pub struct Notice {
    /// As its package.json declares it.
    pub license: Option<String>,
    /// The packages in whose tarballs it came, if any.
    pub shipped_in: BTreeSet<String>,
    /// Whether it has a file for its own terms.
    pub has_license_file: bool,
    /// Each text, after where in the package it stands.
    pub texts: Vec<(String, String)>,
}

impl Notices {
    /// Adds a release. Another copy of it adds only the texts that the first lacks.
    pub fn add(&mut self, release: String, notice: Notice) {
        let known = self.0.entry(release).or_default();
        known.license = known.license.take().or(notice.license);
        known.shipped_in.extend(notice.shipped_in);
        known.has_license_file |= notice.has_license_file;
        for (place, text) in notice.texts {
            if known.texts.iter().all(|(_, seen)| *seen != text) {
                known.texts.push((place, text));
            }
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|(release, notice)| self.add(release.clone(), notice.clone()));
    }

    /// A section for each release, in the order of their names.
    pub fn sections(&self) -> String {
        self.0.iter().map(|(release, notice)| notice.section(release)).collect()
    }
}

impl Notice {
    fn section(&self, release: &str) -> String {
        let mut section =
            heading(release, self.license.as_deref().unwrap_or("no licence declared"));
        section.extend(self.shipped_in.iter().map(|holder| format!("shipped inside {holder}\n")));
        if !self.has_license_file {
            section += "\nThis package ships no licence file.\n";
        }
        section.extend(self.texts.iter().map(|(place, text)| format!("\n--- {place}\n\n{text}\n")));
        section
    }
}

/// The start of a section.
pub fn heading(subject: &str, license: &str) -> String {
    format!("\n{}\n{subject} ({license})\n", "=".repeat(80))
}
