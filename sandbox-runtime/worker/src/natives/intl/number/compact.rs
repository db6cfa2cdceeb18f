//! The patterns of numbers such as "1.2K".

use sandbox_locale_data::LocaleEntry;

/// Each field is a magnitude, the power of ten that is divided out, a plural category and a pattern.
#[derive(Clone, Copy)]
pub(super) struct CompactPatterns(pub(super) LocaleEntry);

impl CompactPatterns {
    /// The power of ten that a number of this magnitude is divided by.
    pub(super) fn exponent(self, magnitude: i16) -> i16 {
        self.forms(magnitude).next().map_or(0, |form| form.exponent)
    }

    /// The pattern for the first of `labels` that has one. Small numbers have none.
    pub(super) fn pattern(self, magnitude: i16, labels: &[&str]) -> Option<&'static str> {
        let labelled = |label: &&str| self.forms(magnitude).find(|form| form.label == *label);
        labels
            .iter()
            .find_map(labelled)
            .map(|form| form.pattern)
            .filter(|pattern| *pattern != "{0}")
    }

    /// The forms of the greatest magnitude that is not above this one.
    fn forms(self, magnitude: i16) -> impl Iterator<Item = Form> {
        let all = self.0.fields().filter_map(Form::parse);
        let nearest =
            all.clone().map(|form| form.magnitude).filter(|from| *from <= magnitude).max();
        all.filter(move |form| Some(form.magnitude) == nearest)
    }
}

struct Form {
    magnitude: i16,
    exponent: i16,
    label: &'static str,
    pattern: &'static str,
}

impl Form {
    fn parse(field: &'static str) -> Option<Self> {
        let mut words = field.splitn(4, ' ');
        Some(Self {
            magnitude: words.next()?.parse().ok()?,
            exponent: words.next()?.parse().ok()?,
            label: words.next()?,
            pattern: words.next()?,
        })
    }
}
