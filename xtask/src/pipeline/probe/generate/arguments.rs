//! Small changes to a list of arguments.

use super::inventor::Inventor;
use super::texts;
use crate::pipeline::probe::call::{Root, Value};

pub fn change(arguments: &mut Vec<Value>, inventor: &mut Inventor) {
    let count = arguments.len();
    match inventor.rng.u8(..100) {
        _ if count == 0 => arguments.push(inventor.value(0)),
        0..16 => match arguments.last_mut() {
            Some(Value::Object(fields)) if count > 1 || inventor.chance(60) => {
                set(fields, inventor.setting())
            }
            _ if count < 5 => arguments.push(Value::Object(vec![inventor.setting()])),
            _ => {}
        },
        16..21 if count < 5 => arguments.push(inventor.value(0)),
        21..23 => drop(arguments.pop()),
        23..25 => arguments.swap(inventor.rng.usize(..count), inventor.rng.usize(..count)),
        // Comparing and merging are most telling for values that are nearly equal.
        25..29 if count > 1 => {
            let from = inventor.rng.usize(..2);
            arguments[1 - from] = arguments[from].clone();
            change_value(&mut arguments[1 - from], inventor);
        }
        _ => {
            let at = if inventor.chance(30) { 0 } else { inventor.rng.usize(..count) };
            change_value(&mut arguments[at], inventor);
        }
    }
}

fn set(fields: &mut Vec<(String, Value)>, field: (String, Value)) {
    fields.retain(|(name, _)| *name != field.0);
    fields.push(field);
}

fn change_value(value: &mut Value, inventor: &mut Inventor) {
    match (inventor.rng.u8(..100), &mut *value) {
        (0..7, _) => *value = inventor.value(0),
        (7..9, _) => *value = Value::List(vec![value.clone()]),
        (9, _) => *value = Value::Object(vec![(inventor.key(), value.clone())]),
        (10..13, Value::Text(text)) if text.contains('.') => {
            *value = Value::List(text.split('.').map(|part| Value::Text(part.into())).collect());
        }
        (10..14, Value::Number(number)) => *value = Value::Text(number.to_string()),
        (_, Value::Text(text)) => texts::change(text, inventor),
        (_, Value::Number(number)) => *number = near(*number, inventor),
        (..70, Value::Code(code)) if code == "true" => *code = "false".into(),
        (..70, Value::Code(code)) if code == "false" => *code = "true".into(),
        (_, Value::Code(_)) => *value = inventor.value(0),
        (_, Value::List(items)) => change_list(items, inventor),
        (_, Value::Object(fields)) => change_object(fields, inventor),
        (roll, Value::Call(call)) => {
            let is_date = call.root == Root::Global("Date");
            let mut lists =
                Vec::from_iter(call.steps.iter_mut().filter_map(|step| step.arguments_mut()));
            match inventor.rng.choice(&mut lists) {
                Some(list) if is_date && roll < 70 => **list = vec![Value::Text(inventor.date())],
                Some(list) if !list.is_empty() => {
                    let at = inventor.rng.usize(..list.len());
                    change_value(&mut list[at], inventor);
                }
                _ => *value = inventor.value(0),
            }
        }
    }
}

fn near(number: f64, inventor: &mut Inventor) -> f64 {
    match inventor.rng.u8(..12) {
        0 => number + 1.0,
        1 => number - 1.0,
        2 => -number,
        3 => number * [10.0, 1000.0, 1024.0][inventor.rng.usize(..3)],
        4 => number / [2.0, 10.0, 1000.0][inventor.rng.usize(..3)],
        5 => number + [0.5, 0.25, 0.1234][inventor.rng.usize(..3)],
        6 | 7 => inventor.rng.u8(..8).into(),
        _ => inventor.number(),
    }
}

fn change_list(items: &mut Vec<Value>, inventor: &mut Inventor) {
    if items.is_empty() {
        return items.push(inventor.value(1));
    }
    let at = inventor.rng.usize(..items.len());
    match inventor.rng.u8(..10) {
        0 => items.insert(at, inventor.value(1)),
        1 => drop(items.remove(at)),
        2 => items.reverse(),
        3 | 4 => {
            items.push(items[at].clone());
            if inventor.chance(70) {
                change_value(&mut items[at], inventor);
            }
        }
        _ => change_value(&mut items[at], inventor),
    }
}

fn change_object(fields: &mut Vec<(String, Value)>, inventor: &mut Inventor) {
    let roll = inventor.rng.u8(..if fields.is_empty() { 30 } else { 100 });
    let at = inventor.rng.usize(..fields.len().max(1));
    match roll {
        0..20 => set(fields, inventor.setting()),
        20..30 => set(fields, (inventor.key(), inventor.value(1))),
        30..37 => drop(fields.remove(at)),
        37..47 => {
            let (mut name, value) = fields.remove(at);
            match inventor.rng.bool() {
                true => name = inventor.key(),
                false => texts::change(&mut name, inventor),
            }
            set(fields, (name, value));
        }
        47..60 => fields[at].1 = inventor.value_of(&fields[at].0),
        _ => change_value(&mut fields[at].1, inventor),
    }
}
