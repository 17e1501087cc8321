//! What the variables held, as short texts. Keeping the values themselves would have each list copied
//! before each change.

use super::history::History;
use crate::check::{Variable, VariableId};
use crate::eval::Probe;
use crate::value::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How much of a value is kept.
const MOST_BYTES: usize = 100;
/// Writing a value takes as long as so many looks at one.
const LOOKS_A_TEXT: usize = 10;

#[derive(PartialEq)]
enum Reading {
    Number(i64),
    Text(Box<str>),
}

struct Watched {
    name: Rc<str>,
    /// Nothing while it is out of scope, or has no value yet.
    readings: History<Option<Reading>>,
    /// The value of the latest reading, if that reading holds for as long as the value does.
    held: Option<Value>,
    last_seen: usize,
}

#[derive(Default)]
pub(super) struct Variables {
    all: BTreeMap<VariableId, Watched>,
    in_scope: Vec<VariableId>,
    bytes: usize,
}

/// Holding a value must not cost its owner a copy, and a walker reads differently as it moves.
fn may_hold(variable: &Variable, value: &Value, has_walkers: bool) -> bool {
    match value {
        Value::Str(_) => !variable.is_assigned,
        Value::List(_) | Value::Table(_) => !variable.is_assigned && !has_walkers,
        Value::Walker(_) => false,
        Value::Unset | Value::Int(_) | Value::False | Value::True | Value::Cell(_) => true,
    }
}

impl Variables {
    /// Gives the number of looks that it took.
    pub fn record(&mut self, moment: usize, probe: &mut Probe, has_walkers: bool) -> usize {
        let variables = probe.variables();
        let in_scope = variables.iter().map(|&(id, _)| id).collect();
        let earlier = std::mem::replace(&mut self.in_scope, in_scope);
        let mut looks = self.in_scope.len();
        for (id, value) in variables {
            let variable = probe.variable(id);
            let watched = self.all.entry(id).or_insert_with(|| Watched {
                name: variable.name.clone(),
                readings: History::default(),
                held: None,
                last_seen: moment,
            });
            watched.last_seen = moment;
            if watched
                .held
                .as_ref()
                .is_some_and(|held| held.is_identical(&value))
            {
                continue;
            }
            let (reading, text_bytes) = match value {
                Value::Unset => (None, 0),
                Value::Int(number) => (Some(Reading::Number(number)), 0),
                _ => {
                    looks += LOOKS_A_TEXT;
                    let text = written(probe, &value);
                    let bytes = text.len();
                    (Some(Reading::Text(text.into())), bytes)
                }
            };
            let bytes = watched.readings.set(moment, reading);
            self.bytes += if bytes > 0 { bytes + text_bytes } else { 0 };
            watched.held = may_hold(variable, &value, has_walkers).then_some(value);
        }
        for id in earlier {
            if let Some(watched) = self.all.get_mut(&id)
                && watched.last_seen != moment
            {
                self.bytes += watched.readings.set(moment, None);
                watched.held = None;
            }
        }
        looks
    }

    /// Each value is read anew in the next moment.
    pub fn let_go(&mut self) {
        for id in &self.in_scope {
            self.all
                .entry(*id)
                .and_modify(|watched| watched.held = None);
        }
    }

    pub fn at<'v>(&'v self, moment: usize) -> Vec<(&'v str, String)> {
        let reading = |watched: &'v Watched| {
            let text = match watched.readings.at(moment)?.as_ref()? {
                Reading::Number(number) => number.to_string(),
                Reading::Text(text) => text.to_string(),
            };
            Some((&*watched.name, text))
        };
        self.all.values().filter_map(reading).collect()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// What is cut short says how long it is.
pub(crate) fn written(probe: &mut Probe, value: &Value) -> String {
    let text = probe.format_value(value, MOST_BYTES);
    match value.len() {
        Some(length) if text.len() > MOST_BYTES => format!("{text} ({length} in all)"),
        _ => text,
    }
}
