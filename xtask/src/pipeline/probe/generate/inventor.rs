//! Makes up arguments, from the words of the code that a call is meant to reach.

use fastrand::Rng;

use super::vocabulary::{Vocabulary, Words};
use crate::pipeline::probe::call::{Call, Invocation, Root, Step, Value};
use crate::pipeline::probe::code::{CodeMap, FunctionId};

const TEXTS: &[&str] = &[
    "",
    "a",
    "b",
    "abc",
    "a b",
    "foo bar",
    "fooBar",
    "FOO_BAR",
    "Foo-Bar baz",
    "XMLHttp2Request",
    "0",
    "1",
    "42",
    "-1",
    "1.5",
    "007",
    "1e3",
    "0x1f",
    "true",
    "null",
    "a.b",
    "a.b.c",
    "a[0]",
    "a/b",
    "a,b\n1,2",
    "a=1&b=2",
    " a ",
    "a\nb",
    "crème brûlée",
    "ÀÉ ß",
    "Привет",
    "你好",
    "😀",
    "1.2.3",
    "2020-01-31",
    "2020-01-31T10:20:30Z",
    "https://user:pw@example.com:8080/a/b?c=d#e",
    "a@example.com",
    "127.0.0.1",
    "::1",
    "<a href=\"b\">c</a>",
    "{\"a\":[1]}",
    "#ff8000",
    "%20%",
    "# a\n\n- *b* [c](d)\n",
    "a: 1\nb:\n  - c\n",
    "[a]\nb=c\n",
    "{{a}} {{#b}}c{{/b}}",
    "**/*.{a,b}",
    "__proto__",
    "constructor",
    "toString",
    "__proto__.a",
    "constructor.prototype.a",
];
const KEYS: &[&str] = &[
    "a",
    "a",
    "a",
    "b",
    "b",
    "c",
    "0",
    "1",
    "",
    "a.b",
    "length",
    "__proto__",
    "constructor",
    "prototype",
    "toString",
    "hasOwnProperty",
];
const NUMBERS: &[f64] = &[
    0.0,
    0.0,
    1.0,
    1.0,
    2.0,
    2.0,
    3.0,
    4.0,
    5.0,
    7.0,
    10.0,
    12.0,
    16.0,
    31.0,
    60.0,
    100.0,
    255.0,
    256.0,
    999.0,
    1000.0,
    1024.0,
    2020.0,
    12345.678,
    1234567.0,
    86_400_000.0,
    1.6e12,
    1e21,
    1e-7,
    0.1,
    0.5,
    1.005,
    1.5,
    2.5,
    -0.5,
    -1.0,
    -1.0,
    -2.0,
    -1500.0,
    f64::NAN,
    f64::INFINITY,
];
const ODD_VALUES: &[&str] = &[
    "null",
    "null",
    "undefined",
    "undefined",
    "true",
    "true",
    "false",
    "false",
    "(x) => x",
    "() => true",
    "(a, b) => a + b",
    "() => {}",
    "/a/g",
    "12n",
    "Symbol('a')",
    "Object.create(null)",
    "new Date(NaN)",
    "new Error('a')",
    "'\\ud800'",
    "[1, , 3]",
    "new String('a')",
    "Promise.resolve(1)",
];

pub struct Inventor {
    pub rng: Rng,
    pub vocabulary: Vocabulary,
    /// The functions that the call at hand is known to reach. The first is the one it aims at.
    pub reached: Vec<FunctionId>,
    /// Arguments that the library accepted, and texts that it gave.
    pub accepted: Vec<Value>,
    code: std::sync::Arc<CodeMap>,
}

impl Inventor {
    pub fn new(code: std::sync::Arc<CodeMap>, vocabulary: Vocabulary) -> Self {
        Self { rng: Rng::with_seed(1), vocabulary, reached: Vec::new(), accepted: Vec::new(), code }
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        self.rng.choice(items)
    }

    fn word<T: Clone>(&mut self, list: fn(&Words) -> &Vec<T>) -> Option<T> {
        (0..6).find_map(|_| {
            let Self { rng, vocabulary, reached, code, .. } = self;
            let words = match rng.u8(..100) {
                0..20 => &vocabulary.new,
                20..32 => &vocabulary.changed,
                32..55 => vocabulary.of_function(code, *reached.first()?),
                55..80 => vocabulary.of_function(code, *rng.choice(&*reached)?),
                80..94 => &vocabulary.documented,
                _ => &vocabulary.all,
            };
            rng.choice(list(words)).cloned()
        })
    }

    /// A text of the library's own.
    pub fn token(&mut self) -> String {
        match self.rng.u8(..20) {
            0 => Some(self.name()),
            // Scanners compare the codes of characters.
            1 | 2 => self
                .word(|it| &it.numbers)
                .and_then(|code| char::from_u32(code as u32))
                .map(String::from),
            _ => self.word(|it| &it.texts),
        }
        .unwrap_or_else(|| "a".into())
    }

    pub fn text(&mut self) -> String {
        match self.rng.u8(..10) {
            0..3 => TEXTS[self.rng.usize(..TEXTS.len())].to_owned(),
            3..5 => match self.rng.choice(&self.accepted) {
                Some(Value::Text(text)) => text.clone(),
                _ => self.token(),
            },
            _ => self.token(),
        }
    }

    pub fn name(&mut self) -> String {
        self.word(|it| &it.names).unwrap_or_else(|| self.key())
    }

    pub fn key(&mut self) -> String {
        KEYS[self.rng.usize(..KEYS.len())].to_owned()
    }

    pub fn number(&mut self) -> f64 {
        let own = if self.chance(30) { self.word(|it| &it.numbers) } else { None };
        match own {
            Some(number) => number + [0.0, 0.0, 1.0, -1.0][self.rng.usize(..4)],
            None => NUMBERS[self.rng.usize(..NUMBERS.len())],
        }
    }

    /// The name of an option, with a value that it may take.
    pub fn setting(&mut self) -> (String, Value) {
        let name = self.name();
        let value = self.value_of(&name);
        (name, value)
    }

    pub fn value_of(&mut self, option: &str) -> Value {
        let known = self.vocabulary.settings.get(option).and_then(|values| self.rng.choice(values));
        match (known.cloned(), self.rng.u8(..10)) {
            (Some(Value::Code(code)), 0..8) if code == "true" || code == "false" => {
                Value::Code(self.chance(65).to_string())
            }
            (Some(Value::Number(_)), 0..5) => Value::Number(self.rng.u8(..5).into()),
            (Some(known), 0..8) => self.filled(known),
            (_, 0..5) => Value::code("true"),
            (_, 5) => Value::code("false"),
            _ => self.value(1),
        }
    }

    /// Puts a text in the place of each empty one.
    pub fn filled(&mut self, mut value: Value) -> Value {
        self.fill(&mut value);
        value
    }

    fn fill(&mut self, value: &mut Value) {
        match value {
            Value::Text(text) if text.is_empty() && self.chance(90) => *text = self.text(),
            _ => value.parts_mut().into_iter().for_each(|part| self.fill(part)),
        }
    }

    /// Any value. One that is `depth` inside another is less likely to have parts.
    pub fn value(&mut self, depth: usize) -> Value {
        match self.rng.u8(..if depth < 2 { 100 } else { 64 }) {
            0..32 => Value::Text(self.text()),
            32..50 => Value::Number(self.number()),
            50..59 => Value::code(ODD_VALUES[self.rng.usize(..ODD_VALUES.len())]),
            59..64 => self.built_in(),
            64..73 => Value::List(self.list(depth)),
            73..82 => Value::Object(
                (0..self.rng.u8(..4)).map(|_| (self.key(), self.value(depth + 1))).collect(),
            ),
            82..89 => Value::Object(vec![self.setting()]),
            _ => self.rng.choice(&self.accepted).cloned().unwrap_or(Value::Number(1.0)),
        }
    }

    /// Its items are mostly of one kind.
    fn list(&mut self, depth: usize) -> Vec<Value> {
        let kind = self.rng.u8(..4);
        let item = |_| match kind {
            0 => Value::Number(self.rng.u8(..6).into()),
            1 => Value::Text(self.text()),
            _ => self.value(depth + 1),
        };
        let length = [0, 1, 2, 2, 3, 3, 4][usize::from(kind) + depth % 2 * 2];
        (0..length + 1).map(item).collect()
    }

    fn built_in(&mut self) -> Value {
        let new = |class, argument| (class, vec![Step::Invoke(Invocation::New, vec![argument])]);
        let (global, steps) = match self.rng.u8(..8) {
            0..4 => new("Date", Value::Text(self.date())),
            4 => new("Set", Value::List(self.list(2))),
            5 => new(
                "Map",
                Value::List(vec![Value::List(vec![Value::Text(self.key()), self.value(2)])]),
            ),
            6 => {
                let length = [1, 4, 16, 32][self.rng.usize(..4)];
                new(
                    "Uint8Array",
                    Value::List(
                        (0..length).map(|_| Value::Number(self.rng.u8(..).into())).collect(),
                    ),
                )
            }
            _ => {
                let text = vec![Value::Text(self.text())];
                ("Buffer", vec![Step::Get("from".into()), Step::Invoke(Invocation::Plain, text)])
            }
        };
        Value::Call(Call { root: Root::Global(global), steps })
    }

    pub fn date(&mut self) -> String {
        let mut pick = |parts: &[&'static str]| parts[self.rng.usize(..parts.len())];
        let year = pick(&["2020", "2020", "2021", "2024", "2000", "1969", "0099"]);
        let day = pick(&["01-01", "01-31", "02-28", "02-29", "03-31", "06-15", "10-04", "12-31"]);
        let time = pick(&["00:00:00", "10:20:00", "12:00:00", "15:04:05.067", "23:59:59.999"]);
        format!("{year}-{day}T{time}Z")
    }
}
