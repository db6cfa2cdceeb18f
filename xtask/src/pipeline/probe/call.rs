//! A call to a library, as a tree that can be changed and as one JavaScript expression.

use std::fmt::{self, Display, Write};
use std::sync::Arc;

/// An expression that starts from a name, such as `new lib.Range('1.x').test('1.2.3')`.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub root: Root,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Root {
    /// `lib`, which is `require` of this module.
    Module(Arc<str>),
    /// A global such as `Date`, in an argument.
    Global(&'static str),
}

/// What is done with the value so far.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Get(String),
    Invoke(Invocation, Vec<Value>),
    /// Calls this method for its effect, and goes on with the same object.
    Prepare(String, Vec<Value>),
    /// Goes on with what a promise gives.
    Await,
    /// Takes the items of a collection or an iterator.
    Spread,
    /// Gives the names that were added to `Object.prototype`, and removes them.
    Pollution,
}

/// How a function is called, and what counts as its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Invocation {
    Plain,
    New,
    /// The answer is the first argument, after the call.
    InPlace,
    /// The answer is what a last, added argument is called with.
    Callback,
}

/// An argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Source text that is never taken apart, such as `null` or `(x) => x`.
    Code(String),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
    Call(Call),
}

impl Call {
    /// `lib` alone.
    pub fn of_module(module: &str) -> Self {
        Self { root: Root::Module(module.into()), steps: Vec::new() }
    }

    /// The specifier that `lib` stands for; empty for a call that starts from a global.
    pub fn module(&self) -> &str {
        match &self.root {
            Root::Module(module) => module,
            Root::Global(_) => "",
        }
    }

    pub fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    pub fn get(self, name: &str) -> Self {
        self.then(Step::Get(name.to_owned()))
    }

    /// The call up to the step at `length`.
    pub fn prefix(&self, length: usize) -> Self {
        Self { root: self.root.clone(), steps: self.steps[..length].to_vec() }
    }

    /// The name of the function that the step at `index` calls; empty if it has none.
    pub fn name_at(&self, index: usize) -> &str {
        match (&self.steps[index], self.steps[..index].last()) {
            (Step::Prepare(name, _), _) | (_, Some(Step::Get(name))) => name,
            _ => "",
        }
    }

    /// The places of the steps that have arguments.
    pub fn invocations(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.steps.len()).filter(|&index| self.steps[index].arguments().is_some())
    }

    /// The name of the last function that it calls.
    pub fn function(&self) -> &str {
        self.invocations().next_back().map_or("", |index| self.name_at(index))
    }

    /// Whether any argument, at any depth, passes `test`.
    pub fn has_value(&self, test: &impl Fn(&Value) -> bool) -> bool {
        self.steps.iter().filter_map(Step::arguments).flatten().any(|value| value.has(test))
    }
}

impl Step {
    pub fn arguments(&self) -> Option<&Vec<Value>> {
        match self {
            Self::Invoke(_, arguments) | Self::Prepare(_, arguments) => Some(arguments),
            _ => None,
        }
    }

    pub fn arguments_mut(&mut self) -> Option<&mut Vec<Value>> {
        match self {
            Self::Invoke(_, arguments) | Self::Prepare(_, arguments) => Some(arguments),
            _ => None,
        }
    }
}

impl Value {
    pub fn code(source: &str) -> Self {
        Self::Code(source.to_owned())
    }

    /// The values directly inside this one.
    pub fn parts_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Self::List(items) => items.iter_mut().collect(),
            Self::Object(fields) => fields.iter_mut().map(|(_, value)| value).collect(),
            Self::Call(call) => {
                call.steps.iter_mut().filter_map(Step::arguments_mut).flatten().collect()
            }
            _ => Vec::new(),
        }
    }

    fn has(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(items) => items.iter().any(|item| item.has(test)),
                Self::Object(fields) => fields.iter().any(|(_, value)| value.has(test)),
                Self::Call(call) => call.has_value(test),
                _ => false,
            }
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = match self.root {
            Root::Module(_) => "lib",
            Root::Global(name) => name,
        };
        f.write_str(&expression(root.to_owned(), &self.steps))
    }
}

fn expression(mut code: String, steps: &[Step]) -> String {
    for (index, step) in steps.iter().enumerate() {
        match step {
            Step::Get(name) => code += &access(name),
            Step::Invoke(how, arguments) => code = invocation(code, *how, arguments),
            Step::Prepare(..) => {
                let (mut body, mut rest) = (String::new(), &steps[index..]);
                while let [Step::Prepare(name, arguments), later @ ..] = rest {
                    body += &format!("it{}({}), ", access(name), Listed(arguments));
                    rest = later;
                }
                return format!("((it) => ({body}{}))({code})", expression("it".into(), rest));
            }
            Step::Await => {
                let rest = expression("it".into(), &steps[index + 1..]);
                return format!("{code}.then((it) => {rest})");
            }
            Step::Spread => code = format!("[...{code}]"),
            Step::Pollution => {
                let added = "Object.keys(Object.prototype)";
                code = format!("({code}, {added}.filter((key) => delete Object.prototype[key]))");
            }
        }
    }
    code
}

fn invocation(callee: String, how: Invocation, arguments: &[Value]) -> String {
    let all = Listed(arguments);
    match (how, arguments) {
        (Invocation::New, _) if callee.contains('(') => format!("new ({callee})({all})"),
        (Invocation::New, _) => format!("new {callee}({all})"),
        (Invocation::InPlace, [first, rest @ ..]) => {
            let rest = String::from_iter(rest.iter().map(|value| format!(", {value}")));
            format!("((input) => ({callee}(input{rest}), input))({first})")
        }
        (Invocation::Callback, _) => {
            let comma = if arguments.is_empty() { "" } else { ", " };
            format!("new Promise((done) => {callee}({all}{comma}(...given) => done(given)))")
        }
        _ => format!("{callee}({all})"),
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_' || c == b'$')
}

/// `.name`, `[0]` or `['any text']`.
pub fn access(name: &str) -> String {
    match name.parse::<u32>() {
        Ok(index) if index.to_string() == name => format!("[{index}]"),
        _ if is_identifier(name) => format!(".{name}"),
        _ => format!("[{}]", Quoted(name)),
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => f.write_str(code),
            Self::Number(number) if number.is_infinite() => {
                f.write_str(if *number > 0.0 { "Infinity" } else { "-Infinity" })
            }
            Self::Number(number) if *number != 0.0 && !(1e-6..1e21).contains(&number.abs()) => {
                write!(f, "{number:e}")
            }
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => Quoted(text).fmt(f),
            Self::List(items) => write!(f, "[{}]", Listed(items)),
            Self::Object(fields) if fields.is_empty() => f.write_str("{}"),
            Self::Object(fields) => {
                for (index, (name, value)) in fields.iter().enumerate() {
                    f.write_str(if index == 0 { "{ " } else { ", " })?;
                    match name.as_str() {
                        // Only a computed key makes a field of this name.
                        "__proto__" => write!(f, "['__proto__']: {value}"),
                        _ if is_identifier(name) => write!(f, "{name}: {value}"),
                        _ => write!(f, "{}: {value}", Quoted(name)),
                    }?;
                }
                f.write_str(" }")
            }
            Self::Call(call) => call.fmt(f),
        }
    }
}

struct Listed<'a>(&'a [Value]);

impl Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, value) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            value.fmt(f)?;
        }
        Ok(())
    }
}

/// A string literal of one line, with nothing invisible in it.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('\'')?;
        for c in self.0.chars() {
            match c {
                '\'' | '\\' => write!(f, "\\{c}"),
                ' '..='~' => f.write_char(c),
                '\n' => f.write_str("\\n"),
                '\r' => f.write_str("\\r"),
                '\t' => f.write_str("\\t"),
                // Rust leaves a character as it is only if that is printable.
                _ if c.escape_debug().len() == 1 => f.write_char(c),
                _ => write!(f, "\\u{{{:x}}}", c as u32),
            }?;
        }
        f.write_char('\'')
    }
}
