//! The examples of one library.

use std::collections::{BTreeMap, BTreeSet};

use crate::pipeline::probe::call::{Call, Value};

#[derive(Default)]
pub struct Examples {
    /// Whole calls, each once. Those that only one version gives come first.
    pub calls: Vec<Call>,
    /// How many of `calls` only one version gives.
    pub new_calls: usize,
    /// Lists of arguments, by the name of the function. An empty text stands for any.
    pub arguments: BTreeMap<String, Vec<Vec<Value>>>,
    /// The values of options, by name.
    pub settings: BTreeMap<String, Vec<Value>>,
    /// Texts that may be input.
    pub texts: BTreeSet<String>,
    /// Those of `texts` that only one version gives.
    pub new_texts: Vec<String>,
    /// Every word of the documents.
    pub documented: BTreeSet<String>,
}

impl Examples {
    pub(super) fn add_arguments(&mut self, function: &str, arguments: Vec<Value>) {
        add_once(self.arguments.entry(function.to_owned()).or_default(), arguments);
    }

    pub(super) fn add_setting(&mut self, name: &str, value: Value) {
        add_once(self.settings.entry(name.to_owned()).or_default(), value);
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < 60 && !list.contains(&item) {
        list.push(item);
    }
}
