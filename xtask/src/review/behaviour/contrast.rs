//! Whether two replies differ for a caller, and where.

use crate::pipeline::probe::{Answer, Invocation, Reply, Shown, Step};

/// A value that is longer than this is narrowed down to the part that differs.
const READABLE_LENGTH: usize = 90;

/// The likelier a caller is to meet it, the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ContrastKind {
    /// Both returned, and the values differ.
    Value,
    /// Only one added to `Object.prototype`.
    Pollution,
    /// One returned, and the other refused the input.
    Refusal,
    /// Both returned an instance of a class, and a field differs, which may be internal.
    Field,
    /// One returned, and the other failed by accident.
    Crash,
    /// Both refused the input, with errors of different classes.
    ErrorClass,
}

pub struct Contrast {
    pub kind: ContrastKind,
    /// What to add to the call, so that the difference shows however its answers are printed.
    pub narrowing: Vec<Step>,
}

/// Compares answers. It holds the version strings of both sides, which count as one.
#[derive(Default)]
pub struct Judge {
    /// The longest first.
    versions: Vec<String>,
}

impl Judge {
    pub fn new(mut versions: Vec<String>) -> Self {
        versions.sort_by_key(|version| std::cmp::Reverse(version.len()));
        Self { versions }
    }

    pub fn contrast(&self, before: &Reply, after: &Reply) -> Option<Contrast> {
        let whole = |kind| Some(Contrast { kind, narrowing: Vec::new() });
        let thrown =
            |it: &Reply| if it.deliberate { ContrastKind::Refusal } else { ContrastKind::Crash };
        match (&before.answer, &after.answer) {
            (Answer::Unknown, _) | (_, Answer::Unknown) => None,
            (Answer::Returned(_), Answer::Returned(_)) if before.polluted != after.polluted => {
                let narrowing = vec![Step::Pollution];
                (!before.awaited).then_some(Contrast { kind: ContrastKind::Pollution, narrowing })
            }
            // Whoever repeats such a call would be left with a changed `Object.prototype`.
            _ if before.polluted || after.polluted => None,
            (old, new) if old == new => None,
            (Answer::Threw(_), Answer::Threw(_)) => {
                whole(ContrastKind::ErrorClass).filter(|_| before.deliberate && after.deliberate)
            }
            (Answer::Threw(_), _) => whole(thrown(before)),
            (_, Answer::Threw(_)) => whole(thrown(after)),
            (old, new) => {
                let mut found = self.values(&old.shown()?, &new.shown()?)?;
                if before.awaited && after.awaited && !found.narrowing.is_empty() {
                    found.narrowing.insert(0, Step::Await);
                }
                Some(found)
            }
        }
    }

    /// The order of keys, the name of a class, and the sign of zero are no difference.
    fn values(&self, old: &Shown, new: &Shown) -> Option<Contrast> {
        let here = || Some(Contrast { kind: ContrastKind::Value, narrowing: Vec::new() });
        let mut found = match (old, new) {
            _ if old == new => return None,
            (Shown::Cut, _) | (_, Shown::Cut) | (Shown::Error(_), Shown::Error(_)) => return None,
            (Shown::Text(old), Shown::Text(new)) => {
                return here().filter(|_| self.texts_differ(old, new));
            }
            (Shown::Code(old), Shown::Code(new)) => {
                let is_zero = |code: &str| matches!(code, "0" | "-0");
                if old.starts_with('/') && new.starts_with('/') {
                    // How a pattern is spelt says little of what it matches.
                    let narrowing = Vec::from(method("toString"));
                    return Some(Contrast { kind: ContrastKind::Field, narrowing });
                }
                return here().filter(|_| !(is_zero(old) && is_zero(new)));
            }
            (Shown::List(old), Shown::List(new)) => self.lists(old, new)?,
            (Shown::Items(_, old), Shown::Items(_, new)) => {
                // An iterator that was cut may never end.
                let ends = |items: &[Shown]| items.last() != Some(&Shown::Cut);
                return self
                    .lists(old, new)
                    .filter(|_| ends(old) && ends(new))
                    .map(|it| it.after([Step::Spread]));
            }
            (Shown::Serialised(_, old), Shown::Serialised(_, new)) => {
                return Some(self.values(old, new)?.after(method("toJSON")));
            }
            (Shown::Object(old), Shown::Object(new)) => {
                self.fields(old, new, is_data(old) && is_data(new))?
            }
            (
                Shown::Object(old) | Shown::Instance(_, old),
                Shown::Object(new) | Shown::Instance(_, new),
            ) => {
                return Some(Contrast {
                    kind: ContrastKind::Field,
                    ..self.fields(old, new, false)?
                });
            }
            // Its methods tell whether such an object still behaves as it did.
            _ if old.has_methods() && new.has_methods() => return None,
            _ => return here(),
        };
        let is_readable =
            |it: &Shown| it.is_json() && it.to_value().to_string().len() <= READABLE_LENGTH;
        if is_readable(old) && is_readable(new) {
            found.narrowing.clear();
        }
        Some(found)
    }

    fn texts_differ(&self, old: &str, new: &str) -> bool {
        let without_versions = |text: &str| {
            self.versions.iter().fold(text.to_owned(), |text, version| text.replace(version, "\0"))
        };
        // A stack trace cites the bundle, whose lines move with any change.
        let has_trace = |text: &str| text.contains("vendored/dist/") || text.contains("\n    at ");
        !has_trace(old) && !has_trace(new) && without_versions(old) != without_versions(new)
    }

    fn lists(&self, old: &[Shown], new: &[Shown]) -> Option<Contrast> {
        let mut pairs = old.iter().zip(new).enumerate();
        let item = pairs.find_map(|(index, (old, new))| {
            Some(self.values(old, new)?.after([Step::Get(index.to_string())]))
        });
        let is_cut = [old, new].iter().any(|items| items.last() == Some(&Shown::Cut));
        let length =
            || Contrast { kind: ContrastKind::Value, narrowing: vec![Step::Get("length".into())] };
        item.or_else(|| (old.len() != new.len() && !is_cut).then(length))
    }

    /// A field that an instance or a module merely gained is no difference; one that data gained is.
    fn fields(
        &self,
        old: &[(String, Shown)],
        new: &[(String, Shown)],
        is_data: bool,
    ) -> Option<Contrast> {
        let undefined = Shown::Code("undefined".into());
        let field = |fields: &'_ [(String, Shown)], name: &str| -> Option<Shown> {
            match fields.iter().find(|(own, _)| own == name) {
                Some((_, value)) => Some(value.clone()),
                None if fields.last().is_some_and(|(_, last)| *last == Shown::Cut) => None,
                None => Some(undefined.clone()),
            }
        };
        let names = old.iter().chain(new.iter().filter(|_| is_data)).map(|(name, _)| name);
        let found =
            names.filter(|name| is_data || !is_about_the_release(name)).filter_map(|name| {
                Some(
                    self.values(&field(old, name)?, &field(new, name)?)?
                        .after([Step::Get(name.clone())]),
                )
            });
        found.min_by_key(|it| it.kind)
    }
}

impl Contrast {
    fn after(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.narrowing.splice(..0, steps);
        self
    }
}

fn method(name: &str) -> [Step; 2] {
    [Step::Get(name.to_owned()), Step::Invoke(Invocation::Plain, Vec::new())]
}

fn is_data(fields: &[(String, Shown)]) -> bool {
    fields.iter().all(|(_, value)| *value != Shown::Function)
}

/// Whether a field or an export of this name tells which release this is.
pub fn is_about_the_release(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with("version")
        || matches!(name.as_str(), "pkg" | "package" | "packagejson" | "revision")
}
