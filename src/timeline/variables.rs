//! Records the values of variables as short strings. Keeping the values themselves would force each
//! list to be copied before each change.

use super::history::History;
use crate::check::{Variable, VariableId};
use crate::eval::Probe;
use crate::value::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How much of a value is kept.
const MAX_BYTES: usize = 100;
/// Formatting a value takes as long as inspecting this many.
const INSPECTIONS_PER_FORMAT: usize = 10;

#[derive(PartialEq)]
enum RecordedValue {
    Number(i64),
    Text(Box<str>),
}

struct RecordedVariable {
    name: Rc<str>,
    /// `None` while the variable is out of scope or has no value.
    history: History<Option<RecordedValue>>,
    /// The latest value, if its recorded form stays correct for as long as the value is unchanged.
    cached: Option<Value>,
    last_seen: usize,
}

#[derive(Default)]
pub(super) struct Variables {
    all: BTreeMap<VariableId, RecordedVariable>,
    in_scope: Vec<VariableId>,
    bytes: usize,
}

/// Whether `value` may be cached. That must not force its owner to copy it, and a walker prints
/// differently as it moves.
fn may_cache(variable: &Variable, value: &Value, has_walkers: bool) -> bool {
    match value {
        Value::Str(_) => !variable.is_assigned,
        Value::List(_) | Value::Table(_) => !variable.is_assigned && !has_walkers,
        Value::Walker(_) => false,
        Value::Unset | Value::Int(_) | Value::False | Value::True | Value::Cell(_) => true,
    }
}

impl Variables {
    /// Records the variables in scope, and returns the number of inspections.
    pub fn record(&mut self, moment: usize, probe: &mut Probe, has_walkers: bool) -> usize {
        let variables = probe.variables();
        let in_scope = variables.iter().map(|&(id, _)| id).collect();
        let earlier = std::mem::replace(&mut self.in_scope, in_scope);
        let mut inspections = self.in_scope.len();
        for (id, value) in variables {
            let variable = probe.variable(id);
            let entry = self.all.entry(id).or_insert_with(|| RecordedVariable {
                name: variable.name.clone(),
                history: History::default(),
                cached: None,
                last_seen: moment,
            });
            entry.last_seen = moment;
            if entry
                .cached
                .as_ref()
                .is_some_and(|held| held.is_identical(&value))
            {
                continue;
            }
            let (recorded, text_bytes) = match value {
                Value::Unset => (None, 0),
                Value::Int(number) => (Some(RecordedValue::Number(number)), 0),
                _ => {
                    inspections += INSPECTIONS_PER_FORMAT;
                    let text = summarise(probe, &value);
                    let bytes = text.len();
                    (Some(RecordedValue::Text(text.into())), bytes)
                }
            };
            let bytes = entry.history.set(moment, recorded);
            self.bytes += if bytes > 0 { bytes + text_bytes } else { 0 };
            entry.cached = may_cache(variable, &value, has_walkers).then_some(value);
        }
        for id in earlier {
            if let Some(entry) = self.all.get_mut(&id)
                && entry.last_seen != moment
            {
                self.bytes += entry.history.set(moment, None);
                entry.cached = None;
            }
        }
        inspections
    }

    /// Drops the cached values, so that each is formatted again at the next moment.
    pub fn clear_cache(&mut self) {
        for id in &self.in_scope {
            self.all.entry(*id).and_modify(|entry| entry.cached = None);
        }
    }

    pub fn at<'v>(&'v self, moment: usize) -> Vec<(&'v str, String)> {
        let recorded = |entry: &'v RecordedVariable| {
            let text = match entry.history.at(moment)?.as_ref()? {
                RecordedValue::Number(number) => number.to_string(),
                RecordedValue::Text(text) => text.to_string(),
            };
            Some((&*entry.name, text))
        };
        self.all.values().filter_map(recorded).collect()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// Formats a value. A truncated one also gives its length.
pub(crate) fn summarise(probe: &mut Probe, value: &Value) -> String {
    let text = probe.format_value(value, MAX_BYTES);
    match value.len() {
        Some(length) if text.len() > MAX_BYTES => format!("{text} ({length} in all)"),
        _ => text,
    }
}
