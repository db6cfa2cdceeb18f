//! Makes calls from a fixed seed, and learns from the replies to them.

mod arguments;
mod corpus;
mod inventor;
mod patterns;
mod texts;
mod vocabulary;

use std::collections::VecDeque;
use std::sync::Arc;

use corpus::Corpus;
pub use corpus::KeptCall;
use inventor::Inventor;
use vocabulary::Vocabulary;

use super::answer::{Member, MemberKind, Members, Reply, Shown};
use super::call::{Call, Invocation, Step, Value};
use super::code::CodeMap;
use super::examples::Examples;
use super::surface::Surface;

const MOST_EXAMPLES: usize = 2000;
const MOST_STEPS: usize = 9;

/// Where a call came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The library's documents or tests have it as it is.
    Example,
    Generated,
}

pub struct Generator {
    pub examples: Examples,
    code: Arc<CodeMap>,
    inventor: Inventor,
    corpus: Corpus,
    /// A function that is documented, or near a change, is in it several times.
    functions: Vec<(Call, Member)>,
    /// What is tried before anything is changed: the examples, the data, and each function.
    opening: VecDeque<(Call, Origin)>,
}

impl Generator {
    pub fn new(code: Arc<CodeMap>, surface: Surface, examples: Examples) -> Self {
        let mut functions = Vec::new();
        let near = code.names_near_changes();
        for function @ (path, member) in &surface.functions {
            let is_main = *path == surface.main(path.module());
            let is_documented = is_main || examples.documented.contains(&member.name);
            let is_near = is_main || near.contains(member.name.as_str());
            let weight = if is_documented { 3 } else { 1 } * if is_near { 4 } else { 1 };
            functions.extend(std::iter::repeat_n(function.clone(), weight));
        }
        let inventor = Inventor::new(code.clone(), Vocabulary::new(&code, &examples));
        let (corpus, opening) = (Corpus::new(&code), VecDeque::new());
        let mut generator = Self { examples, code, inventor, corpus, functions, opening };
        generator.open(&surface);
        generator
    }

    fn open(&mut self, surface: &Surface) {
        let (new, old) = self.examples.calls.split_at(self.examples.new_calls);
        for calls in [new, old] {
            let spread = calls.iter().step_by(calls.len() / MOST_EXAMPLES + 1);
            self.opening.extend(spread.map(|call| (call.clone(), Origin::Example)));
        }
        self.opening
            .extend(surface.data.iter().take(200).map(|call| (call.clone(), Origin::Generated)));
        let tries = (1500 / surface.functions.len().max(1)).clamp(1, 12);
        for (path, member) in surface.functions.iter().take(1500) {
            for _ in 0..tries {
                let call = self.invoke(path.clone(), member);
                self.opening.push_back((call, Origin::Generated));
            }
        }
    }

    /// The calls that did something new, in the order in which they did.
    pub fn kept(&self) -> &[KeptCall] {
        &self.corpus.kept
    }

    pub fn reached_points(&self) -> usize {
        self.corpus.reached.iter().map(Vec::len).sum()
    }

    /// `None` once a library that has no function has been read.
    pub fn next_call(&mut self) -> Option<(Call, Origin)> {
        if let Some(first) = self.opening.pop_front() {
            return Some(first);
        }
        let (path, member) = self.inventor.pick(&self.functions)?.clone();
        self.inventor.reached.clear();
        let call = if self.inventor.chance(88) { self.changed() } else { None };
        Some((call.unwrap_or_else(|| self.invoke(path, &member)), Origin::Generated))
    }

    /// Hears each side's reply to a call. If the call is kept and gave an object or a function, it
    /// gives the number under which to [`describe`](Self::describe) that.
    pub fn learn(&mut self, call: &Call, origin: Origin, replies: &[Reply]) -> Option<usize> {
        let Inventor { rng, accepted, .. } = &mut self.inventor;
        if !self.corpus.offer(call, replies, origin == Origin::Example, &self.code, rng) {
            return None;
        }
        let shown = replies[0].answer.shown()?;
        let arguments = call.steps.iter().filter_map(Step::arguments).flatten();
        accepted.extend(arguments.take(3).cloned());
        let plain = shown.is_json().then(|| shown.to_value());
        self.corpus.kept.last_mut()?.answer = plain.filter(|it| it.to_string().len() < 200);
        match shown {
            Shown::Text(text) if text.len() < 200 => accepted.push(Value::Text(text)),
            Shown::Instance(..) | Shown::Serialised(..) if call.steps.len() < 3 => {
                accepted.push(Value::Call(call.clone()));
                return Some(self.corpus.kept.len() - 1);
            }
            _ if !shown.is_json() && !matches!(shown, Shown::Code(_) | Shown::Text(_)) => {
                let mut call = call.clone();
                if replies[0].awaited {
                    call = call.then(Step::Await);
                }
                self.corpus.kept.last_mut()?.call = call;
                return Some(self.corpus.kept.len() - 1);
            }
            _ => {}
        }
        None
    }

    pub fn describe(&mut self, kept: usize, Members { itself, members }: Members) {
        let useful = members.into_iter().filter(|it| it.kind != MemberKind::Data);
        let mut members =
            Vec::from_iter(Some(itself).filter(Member::is_callable).into_iter().chain(useful));
        // An answer that is a function must not be lost among its methods.
        if members.first().is_some_and(|first| first.name.is_empty()) {
            members.extend(vec![members[0].clone(); members.len() / 2]);
        }
        self.corpus.kept[kept].members = members;
    }

    /// A kept call with a small change.
    fn changed(&mut self) -> Option<Call> {
        let (kept, point) = self.corpus.choose(&mut self.inventor.rng)?;
        let inventor = &mut self.inventor;
        inventor.reached.extend(point.map(|point| self.code.points[point].function));
        inventor.reached.extend(&kept.functions);
        let mut call = kept.call.clone();
        let member =
            inventor.pick(&kept.members).filter(|_| call.steps.len() < MOST_STEPS).cloned();
        match (inventor.rng.u8(..100), member) {
            (0..40, Some(member)) => return Some(self.follow(call, &member)),
            (40..47, _) => {
                let answer = kept.answer.clone();
                self.redirect(&mut call, answer)?;
            }
            (47..52, _) => self.call_otherwise(&mut call)?,
            _ => {
                let places = Vec::from_iter(call.invocations());
                for _ in 0..[1, 1, 1, 2, 2, 3, 4][inventor.rng.usize(..7)] {
                    let place = *inventor.pick(&places)?;
                    arguments::change(call.steps[place].arguments_mut()?, inventor);
                }
            }
        }
        Some(call)
    }

    /// Goes on from what a call gave.
    fn follow(&mut self, call: Call, member: &Member) -> Call {
        match member.is_callable() {
            true if member.name.is_empty() => self.invoke(call, member),
            true if self.inventor.chance(25) => {
                let arguments = self.arguments(&member.name, member.arity);
                call.then(Step::Prepare(member.name.clone(), arguments))
            }
            true => self.invoke(call.get(&member.name), member),
            false => call.get(&member.name),
        }
    }

    /// Gives the arguments of one function to another, or its answer.
    fn redirect(&mut self, call: &mut Call, answer: Option<Value>) -> Option<()> {
        let (path, member) = self.inventor.pick(&self.functions)?;
        let first = call.invocations().next().filter(|_| path.module() == call.module())?;
        let mut arguments = call.steps[first].arguments()?.clone();
        if self.inventor.chance(35) && call.steps.len() < 5 {
            arguments
                .splice(..arguments.len().min(1), [answer.unwrap_or(Value::Call(call.clone()))]);
        }
        let how =
            if member.kind == MemberKind::Class { Invocation::New } else { Invocation::Plain };
        *call = path.clone().then(Step::Invoke(how, arguments));
        Some(())
    }

    /// Takes another answer from the same function, or another list of arguments for it.
    fn call_otherwise(&mut self, call: &mut Call) -> Option<()> {
        let last = call.invocations().next_back()?;
        let name = call.name_at(last).to_owned();
        let Step::Invoke(how, arguments) = &mut call.steps[last] else { return None };
        let has_parts = matches!(arguments.first(), Some(Value::List(_) | Value::Object(_)));
        match self.inventor.rng.u8(..4) {
            0 | 1 if has_parts && *how == Invocation::Plain => *how = Invocation::InPlace,
            2 if *how == Invocation::Plain => *how = Invocation::Callback,
            _ => *arguments = self.arguments(&name, arguments.len()),
        }
        Some(())
    }

    fn invoke(&mut self, function: Call, member: &Member) -> Call {
        if member.kind == MemberKind::Function && member.arity > 1 && self.inventor.chance(10) {
            // A callback is the last parameter.
            let mut arguments = self.arguments(&member.name, member.arity);
            arguments.resize_with(member.arity.min(5) - 1, || self.inventor.value(0));
            return function.then(Step::Invoke(Invocation::Callback, arguments));
        }
        let is_capitalised = member.name.starts_with(char::is_uppercase);
        let constructs = match member.kind {
            MemberKind::Class if is_capitalised => 95,
            MemberKind::Class => 50,
            _ if is_capitalised => 40,
            _ => 0,
        };
        let how =
            if self.inventor.chance(constructs) { Invocation::New } else { Invocation::Plain };
        function.then(Step::Invoke(how, self.arguments(&member.name, member.arity)))
    }

    fn arguments(&mut self, function: &str, arity: usize) -> Vec<Value> {
        let inventor = &mut self.inventor;
        let known = self.examples.arguments.get(function).and_then(|lists| inventor.pick(lists));
        match known {
            Some(known) if inventor.chance(70) => {
                known.iter().map(|it| inventor.filled(it.clone())).collect()
            }
            _ => {
                let count = match arity.min(4) {
                    0 => [0, 0, 1, 1, 2][inventor.rng.usize(..5)],
                    arity => inventor.rng.usize(1..=arity),
                };
                (0..count).map(|_| inventor.value(0)).collect()
            }
        }
    }
}
