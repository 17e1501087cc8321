//! Records the call stack and the variables. It keeps the values themselves, so the script has to
//! copy a list or a table before each change, and those copies count as this history's memory.

use super::Moment;
use super::history::History;
use crate::check::VariableId;
use crate::eval::{Address, DebugInfo, Probe};
use crate::value::{self, Epoch, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Each moment looks at every variable in scope. This many looks count as one byte, which bounds the
/// time that a script with very many variables takes to record.
const LOOKS_PER_BYTE: usize = 2;

/// The history of whatever frames have been at one depth of the stack.
#[derive(Default)]
struct Level {
    /// The call that the frame was waiting for.
    call: History<Address>,
    /// A local keeps its last value here when it goes out of scope.
    locals: FxHashMap<VariableId, History<Value>>,
}

pub(super) struct FrameHistory {
    /// The indexes of the recorded moments in the timeline.
    indexes: Range<usize>,
    is_closed: bool,
    levels: Vec<Level>,
    globals: Vec<History<Value>>,
    /// Neither counts the first moment, which every history must have room for.
    bytes: usize,
    looks: usize,
    initial_value_bytes: usize,
}

/// One frame of the call stack at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'f> {
    pub address: Address,
    history: &'f FrameHistory,
    depth: usize,
    index: usize,
}

fn record_value(history: &mut History<Value>, index: usize, value: &Value) -> usize {
    match history.latest() {
        Some(latest) if latest.is_identical(value) => 0,
        _ => history.push(index, value.clone()),
    }
}

impl FrameHistory {
    pub fn starting_at(index: usize) -> FrameHistory {
        FrameHistory {
            indexes: index..index,
            is_closed: false,
            levels: Vec::new(),
            globals: Vec::new(),
            bytes: 0,
            looks: 0,
            initial_value_bytes: value::allocated_bytes(),
        }
    }

    pub fn indexes(&self) -> Range<usize> {
        self.indexes.clone()
    }

    /// Makes it ignore all further moments.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn bytes(&self) -> usize {
        let copies = value::allocated_bytes().saturating_sub(self.initial_value_bytes);
        self.bytes + copies + self.looks / LOOKS_PER_BYTE
    }

    /// Adds the next moment.
    pub fn record(&mut self, probe: &Probe) {
        if self.is_closed {
            return;
        }
        let (index, top, is_first) = (self.indexes.end, probe.depth(), self.indexes.is_empty());
        let (mut bytes, mut looks) = (0, 0);
        if self.levels.len() <= top {
            bytes += (top + 1 - self.levels.len()) * size_of::<Level>();
            self.levels.resize_with(top + 1, Level::default);
        }
        for depth in if is_first { 0 } else { probe.unchanged_frames }..=top {
            let level = &mut self.levels[depth];
            if depth < top {
                bytes += level.call.set(index, probe.address(depth));
            }
            probe.for_each_local(depth, |variable, value| {
                bytes += record_value(level.locals.entry(variable).or_default(), index, value);
                looks += 1;
            });
        }
        let mut global = 0;
        probe.for_each_global(|value| {
            if global == self.globals.len() {
                self.globals.push(History::default());
            }
            bytes += record_value(&mut self.globals[global], index, value);
            global += 1;
        });
        if !is_first {
            self.bytes += bytes;
            self.looks += looks + global;
        }
        self.indexes.end += 1;
    }

    /// The frame at `depth` in the `running` moment, which has this `index`.
    pub fn at(&self, index: usize, running: Moment, depth: usize) -> Option<Frame<'_>> {
        self.indexes.contains(&index).then_some(())?;
        let address = match depth.cmp(&(running.depth as usize)) {
            std::cmp::Ordering::Less => *self.levels[depth].call.at(index)?,
            std::cmp::Ordering::Equal => running.address,
            std::cmp::Ordering::Greater => return None,
        };
        Some(Frame {
            address,
            history: self,
            depth,
            index,
        })
    }

    /// The slots of the walkers that any variable refers to.
    pub fn walkers(
        &self,
        info: DebugInfo,
        (index, running): (usize, Moment),
        epoch: Epoch,
    ) -> Option<Vec<usize>> {
        let mut values: Vec<&Value> = self.globals.iter().filter_map(|it| it.at(index)).collect();
        for depth in 0..=running.depth as usize {
            let locals = self.at(index, running, depth)?.locals(info);
            values.extend(locals.map(|(_, value)| value));
        }
        let mut slots = Vec::new();
        value::visit_reachable(values, |value| match value {
            Value::Walker(walker) if walker.epoch == epoch => slots.push(*walker.slot),
            _ => {}
        });
        Some(slots)
    }
}

impl<'f> Frame<'f> {
    fn locals(self, info: DebugInfo) -> impl Iterator<Item = (VariableId, &'f Value)> {
        let locals = &self.history.levels[self.depth].locals;
        let with_value = move |id| Some((id, locals.get(&id)?.at(self.index)?));
        info.locals(self.address).filter_map(with_value)
    }

    /// The variables that code in this frame can read: its locals and then the top-level ones, each
    /// in the order of their declarations.
    pub fn variables(self, info: DebugInfo) -> Vec<(VariableId, &'f Value)> {
        let mut names = FxHashSet::default();
        let mut is_visible = |&(id, value): &(VariableId, &Value)| {
            !matches!(value, Value::Unset) && names.insert(info.name(id))
        };
        let mut variables: Vec<_> = self.locals(info).filter(&mut is_visible).collect();
        variables.reverse();
        let globals = info.globals().zip(&self.history.globals);
        let globals = globals.filter_map(|(id, history)| Some((id, history.at(self.index)?)));
        variables.extend(globals.filter(is_visible));
        variables
    }
}
