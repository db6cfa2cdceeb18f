//! The texts, names and numbers that inputs are made of.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::patterns;
use crate::pipeline::probe::call::Value;
use crate::pipeline::probe::code::{CodeMap, FunctionId, Outline, Word};
use crate::pipeline::probe::examples::Examples;

#[derive(Default)]
pub struct Words {
    pub texts: Vec<String>,
    /// Of properties. A likely option is in it several times.
    pub names: Vec<String>,
    pub numbers: Vec<f64>,
}

pub struct Vocabulary {
    /// What only one version has, in its code or its examples.
    pub new: Words,
    /// What the changed statements have.
    pub changed: Words,
    pub documented: Words,
    pub all: Words,
    /// The values that each option is known to take.
    pub settings: BTreeMap<String, Vec<Value>>,
    by_function: BTreeMap<FunctionId, Words>,
}

/// Collects words, each once.
#[derive(Default)]
struct Collector<'a> {
    words: Words,
    seen: HashSet<&'a Word>,
    /// The alternatives of the other version's patterns.
    known: BTreeSet<&'a str>,
    samples_per_pattern: usize,
}

impl Vocabulary {
    pub fn new(code: &CodeMap, examples: &Examples) -> Self {
        let (mut new, mut changed) = (Collector::new(24), Collector::new(8));
        for (bundle, other) in code.bundles.iter().zip(code.bundles.iter().rev()) {
            let known: HashSet<_> = other.outline.words.iter().map(|(word, _)| word).collect();
            let patterns = other.outline.words.iter().filter_map(|(word, piece)| match word {
                Word::Pattern(source, _) if other.changes.pieces[*piece] => Some(source),
                _ => None,
            });
            new.known = patterns.flat_map(|source| patterns::alternatives(source)).collect();
            for (word, _) in
                bundle.outline.words.iter().filter(|(_, piece)| bundle.changes.pieces[*piece])
            {
                changed.add_with_definition(word, &bundle.outline);
                if !known.contains(word) {
                    new.add(word);
                }
            }
        }
        new.words.texts.extend(examples.new_texts.iter().cloned());
        let mut all = Collector::new(2);
        let newest = &code.bundles[code.bundles.len() - 1].outline;
        spread(&newest.words, 0..newest.words.len(), 6000).for_each(|word| all.add(word));

        let mut settings = examples.settings.clone();
        for (name, value) in code.bundles.iter().flat_map(|bundle| &bundle.outline.settings) {
            let values = settings.entry(name.clone()).or_default();
            if values.len() < 12 && !values.contains(value) {
                values.push(value.clone());
            }
        }
        let documented = Words {
            texts: examples.texts.iter().cloned().collect(),
            names: examples.settings.keys().cloned().collect(),
            numbers: Vec::new(),
        };
        let by_function = BTreeMap::new();
        Self {
            new: new.words,
            changed: changed.words,
            documented,
            all: all.words,
            settings,
            by_function,
        }
    }

    /// The words in a function, and in the values that it names.
    pub fn of_function(&mut self, code: &CodeMap, id: FunctionId) -> &Words {
        self.by_function.entry(id).or_insert_with(|| {
            let (outline, mut collector) = (&code.bundles[id.bundle].outline, Collector::new(5));
            for word in spread(&outline.words, outline.functions[id.index].words.clone(), 600) {
                collector.add_with_definition(word, outline);
            }
            collector.words
        })
    }
}

impl<'a> Collector<'a> {
    fn new(samples_per_pattern: usize) -> Self {
        Self { samples_per_pattern, ..Self::default() }
    }

    fn add_with_definition(&mut self, word: &'a Word, outline: &'a Outline) {
        let Word::Mention(variable) = word else { return self.add(word) };
        if self.seen.insert(word) {
            for range in outline.definitions.get(variable).into_iter().flatten().take(3) {
                spread(&outline.words, range.clone(), 60).for_each(|word| self.add(word));
            }
        }
    }

    fn add(&mut self, word: &'a Word) {
        if matches!(word, Word::Mention(_)) || !self.seen.insert(word) {
            return;
        }
        let Words { texts, names, numbers } = &mut self.words;
        let mut add_samples = |source, flags| {
            // A release that rewrites every pattern must not cost more than one that mends a few.
            let count = if texts.len() < 3000 { self.samples_per_pattern } else { 1 };
            texts.extend(BTreeSet::from_iter(patterns::samples(source, flags, &self.known, count)));
        };
        match word {
            Word::Pattern(source, flags) => add_samples(source, flags),
            Word::Text(text) if is_pattern(text) => add_samples(text, ""),
            // A longer text is a message.
            Word::Text(text)
                if text.len() < 80 && text.matches(' ').count() < 4 && !text.is_empty() =>
            {
                texts.push(text.clone());
            }
            Word::Name(name, is_option) if !name.starts_with('_') || name == "__proto__" => {
                names.extend(std::iter::repeat_n(name.clone(), if *is_option { 5 } else { 1 }));
            }
            Word::Number(bits) => numbers.push(f64::from_bits(*bits)),
            _ => {}
        }
    }
}

/// Whether a text looks like a part of what `new RegExp` gets.
fn is_pattern(text: &str) -> bool {
    ["(?:", "\\d", "\\s", "\\w", "\\p{", "]+", "]*", "a-z", "0-9"]
        .iter()
        .any(|part| text.contains(part))
}

/// At most about `most` words, from all over `range`.
fn spread(
    words: &[(Word, usize)],
    range: Range<usize>,
    most: usize,
) -> impl Iterator<Item = &Word> {
    // An odd stride takes both the keys and the values of a table.
    let stride = (range.len() / most) | 1;
    words[range].iter().step_by(stride).map(|(word, _)| word)
}
