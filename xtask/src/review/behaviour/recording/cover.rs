//! Chooses the few calls that together show the most of a library.
//!
//! Nobody knows what the next release will change. So each call has traits: the code that it runs,
//! and the kinds of input and answer that its function sees. The call whose traits the chosen ones
//! have least is chosen next.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use crate::pipeline::probe::{Examples, Origin, Trial, Value};
use crate::review::behaviour::finds::strangeness;

/// What a trait is worth to the first call that has it.
const POINT: u32 = 1000;
const FUNCTION: u32 = 1500;
const PATH: u32 = 150;
const OPTION: u32 = 300;
const ANSWER: u32 = 300;
const VALUE: u32 = 100;
const INPUT: u32 = 200;

/// The thousandths of that which are left, by how many chosen calls have the trait.
const LEFT: [u32; 7] = [1000, 125, 37, 16, 8, 4, 1];

/// The points that a call of some depth passes, and the traits that a plain input has.
const DEEP: usize = 8;
const PLAIN: usize = 12;

/// Traits are counted by their hashes, in this many slots. The few that share one do no harm.
const SLOTS: usize = 1 << 20;

pub struct Candidate {
    trial: Trial,
    traits: Traits,
    /// The higher, the less a reader gets from it.
    cost: u64,
}

/// The slot of each, and its worth.
#[derive(Default)]
struct Traits(Vec<(u32, u32)>);

impl Candidate {
    pub fn new(trial: Trial, points: &[usize], statement: &str, examples: &Examples) -> Self {
        let Trial { call, origin, replies } = &trial;
        let (function, answer) = (call.function(), &replies[0].answer);
        let written = answer.to_string();
        let mut traits = Traits::default();
        traits.add((call.module(), function), FUNCTION);
        // There are many of these, and their numbers serve as hashes.
        traits.0.extend(points.iter().map(|&point| (slot(point), POINT)));
        traits
            .0
            .extend(points.windows(2).map(|path| (slot((path[0] + 1) * 65_599 + path[1]), PATH)));
        traits.add((function, outline(&written)), ANSWER);
        traits.add((function, written), VALUE);
        let mut inputs = Traits::default();
        for at in call.invocations() {
            let arguments = call.steps[at].arguments().into_iter().flatten();
            for (place, value) in arguments.enumerate() {
                inputs.add_input((call.name_at(at), place), value);
            }
        }
        inputs.0.sort_unstable();
        inputs.0.dedup();
        // Input matters by how much code it meets, and a long one is not worth many short ones.
        let (depth, length) = (points.len().min(DEEP) + 1, inputs.0.len().max(PLAIN));
        let scaled = |worth: u32| worth * (depth * PLAIN) as u32 / (DEEP * length) as u32;
        traits.0.extend(inputs.0.into_iter().map(|(slot, worth)| (slot, scaled(worth))));
        let mut cost = 150 + statement.len() as u64;
        cost += cost * strangeness(call, examples) as u64 / 2;
        cost += if answer.is_returned() { 0 } else { cost / 2 };
        cost -= if *origin == Origin::Example { cost / 3 } else { 0 };
        Self { trial, traits, cost }
    }

    /// `taken` counts the chosen calls that have each trait.
    fn worth(&self, taken: &[u8]) -> u64 {
        let mut sum = 0;
        for &(slot, worth) in &self.traits.0 {
            sum += u64::from(worth * LEFT[usize::from(taken[slot as usize])]);
        }
        sum / self.cost
    }
}

fn slot(hash: usize) -> u32 {
    (hash % SLOTS) as u32
}

impl Traits {
    fn add(&mut self, key: impl Hash, worth: u32) {
        let mut hasher = DefaultHasher::new();
        (key, worth).hash(&mut hasher);
        self.0.push((slot(hasher.finish() as usize), worth));
    }

    /// `place` is a function's name, and which of its arguments holds the value.
    fn add_input(&mut self, place: (&str, usize), value: &Value) {
        self.add((place, discriminant(value)), INPUT);
        match value {
            Value::Text(text) => {
                let kinds = Vec::from_iter(format!("\0{text}\0").chars().map(kind_of));
                kinds.windows(2).for_each(|pair| self.add((place, pair), INPUT));
            }
            Value::Number(number) => {
                let size = number.abs().log2() as i32 / 3;
                self.add((place, *number < 0.0, number.fract() == 0.0, size), INPUT);
            }
            Value::Code(code) => self.add((place, code), INPUT),
            Value::List(items) => items.iter().for_each(|item| self.add_input(place, item)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.add((place, name), OPTION);
                    self.add_input(place, field);
                }
            }
            Value::Call(_) => {}
        }
    }
}

/// Letters and digits by their class, and each other character of ASCII as itself.
fn kind_of(c: char) -> char {
    match c {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '1'..='9' => '1',
        '\0'..='\x7f' => c,
        '\u{10000}'.. => '\u{10000}',
        _ if c.is_alphabetic() => 'é',
        _ => '§',
    }
}

/// The start of an answer, with each run of one kind of character as one.
fn outline(text: &str) -> Vec<char> {
    let is_word = text.len() <= "false".len();
    let mut kinds = Vec::from_iter(text.chars().map(|c| if is_word { c } else { kind_of(c) }));
    kinds.dedup();
    kinds.truncate(8);
    kinds
}

/// At most `room` of them. Worth only ever falls, so one that has kept most of it is near the best.
pub fn choose(candidates: Vec<Candidate>, room: usize) -> Vec<Trial> {
    let (mut taken, mut chosen) = (vec![0; SLOTS], BTreeSet::new());
    let ranked = candidates.iter().enumerate().map(|(at, it)| (it.worth(&taken), Reverse(at)));
    let mut queue = BinaryHeap::from_iter(ranked);
    while chosen.len() < room
        && let Some((was, Reverse(at))) = queue.pop()
    {
        let worth = candidates[at].worth(&taken);
        if worth < was - was / 10 {
            queue.push((worth, Reverse(at)));
            continue;
        }
        for &(slot, _) in &candidates[at].traits.0 {
            let times = &mut taken[slot as usize];
            *times = (*times + 1).min(LEFT.len() as u8 - 1);
        }
        chosen.insert(at);
    }
    let all = candidates.into_iter().enumerate();
    all.filter(|(at, _)| chosen.contains(at)).map(|(_, it)| it.trial).collect()
}
