//! Records the call stack and the variables. It keeps the values themselves, so the script has to
//! copy one before it changes it, and those copies count as this history's memory. `versions` avoids
//! that for most changes to large values.

use super::history::History;
use super::versions::{Version, Versions};
use super::{MomentId, Timeline};
use crate::check::VariableId;
use crate::eval::{Address, DebugInfo, Probe};
use crate::value::{self, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Each moment looks at every variable in scope. This many looks count as one byte, which bounds the
/// time that a script with very many variables takes to record.
const LOOKS_PER_BYTE: usize = 2;

/// One copy of each large value is needed however short the history is, so up to this many bytes of
/// such copies are not counted.
const MAX_BASE_BYTES: usize = 48 << 20;

enum RecordedValue {
    Whole(Value),
    Patched(Version),
}

/// The history of whatever frames have been at one depth of the stack.
#[derive(Default)]
struct Level {
    /// The call that the frame was waiting for.
    call: History<Address>,
    /// A local keeps its last value here when it goes out of scope.
    locals: FxHashMap<VariableId, History<RecordedValue>>,
}

pub(super) struct FrameHistory {
    /// The indexes of the recorded moments in the timeline.
    indexes: Range<usize>,
    is_closed: bool,
    levels: Vec<Level>,
    globals: Vec<History<RecordedValue>>,
    versions: Versions,
    /// Neither counts the first moment, which every history must have room for.
    bytes: usize,
    looks: usize,
    initial_value_bytes: usize,
}

/// One frame of the call stack at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'f> {
    pub address: Address,
    timeline: &'f Timeline,
    history: &'f FrameHistory,
    moment: MomentId,
    depth: usize,
}

/// Returns the bytes used.
fn record_value(
    history: &mut History<RecordedValue>,
    index: usize,
    value: &Value,
    versions: &Versions,
) -> usize {
    let latest = history.latest();
    if matches!(latest, Some(RecordedValue::Whole(it)) if it.is_identical(value)) {
        return 0;
    }
    let is_scalar = value.to_scalar().is_some() || matches!(value, Value::Unset);
    match (!is_scalar).then(|| versions.find(value)).flatten() {
        Some(version) if matches!(latest, Some(RecordedValue::Patched(it)) if *it == version) => 0,
        Some(version) => history.push(index, RecordedValue::Patched(version)),
        None => history.push(index, RecordedValue::Whole(value.clone())),
    }
}

impl FrameHistory {
    pub fn starting_at(index: usize) -> FrameHistory {
        FrameHistory {
            indexes: index..index,
            is_closed: false,
            levels: Vec::new(),
            globals: Vec::new(),
            versions: Versions::default(),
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
        let copies = copies.saturating_sub(self.versions.base_bytes.min(MAX_BASE_BYTES));
        self.bytes + self.versions.patch_bytes + copies + self.looks / LOOKS_PER_BYTE
    }

    pub fn versions(&mut self) -> Option<&mut Versions> {
        (!self.is_closed).then_some(&mut self.versions)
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
                bytes += record_value(
                    level.locals.entry(variable).or_default(),
                    index,
                    value,
                    &self.versions,
                );
                looks += 1;
            });
        }
        let mut global = 0;
        probe.for_each_global(|value| {
            if global == self.globals.len() {
                self.globals.push(History::default());
            }
            bytes += record_value(&mut self.globals[global], index, value, &self.versions);
            global += 1;
        });
        if !is_first {
            self.bytes += bytes;
            self.looks += looks + global;
        }
        self.indexes.end += 1;
    }
}

impl Timeline {
    /// The frame at `depth`, if the moment has such a frame and it was recorded.
    pub fn frame(&self, moment: MomentId, depth: usize) -> Option<Frame<'_>> {
        let (index, running) = (self.index(moment), self.moment(moment));
        let history = self
            .frames
            .as_ref()
            .filter(|it| it.indexes.contains(&index))?;
        let address = match depth.cmp(&(running.depth as usize)) {
            std::cmp::Ordering::Less => *history.levels[depth].call.at(index)?,
            std::cmp::Ordering::Equal => running.address,
            std::cmp::Ordering::Greater => return None,
        };
        Some(Frame {
            address,
            timeline: self,
            history,
            moment,
            depth,
        })
    }

    /// The slots of the walkers that any variable refers to, if the frames were recorded.
    pub(super) fn walkers(&self, moment: MomentId, info: DebugInfo) -> Option<Vec<usize>> {
        let frames = (0..).map_while(|depth| self.frame(moment, depth));
        let globals = self.frame(moment, 0)?.globals(info);
        let variables = globals.chain(frames.flat_map(|frame| frame.locals(info)));
        let values: Vec<Value> = variables.map(|(_, value)| value).collect();
        let epoch = self.stage(moment).selected.epoch();
        Some(value::walker_slots(&values, epoch))
    }
}

impl Frame<'_> {
    fn value(self, history: &History<RecordedValue>) -> Option<Value> {
        Some(match *history.at(self.timeline.index(self.moment))? {
            RecordedValue::Whole(ref value) => value.clone(),
            RecordedValue::Patched(version) => {
                let (versions, mut world) =
                    (&self.history.versions, self.timeline.world(self.moment));
                world.epoch = versions.epoch(version);
                versions.value(version, &mut world.context())
            }
        })
    }

    fn locals(self, info: DebugInfo) -> impl Iterator<Item = (VariableId, Value)> {
        let locals = &self.history.levels[self.depth].locals;
        let with_value = move |id| Some((id, self.value(locals.get(&id)?)?));
        info.locals(self.address).filter_map(with_value)
    }

    fn globals(self, info: DebugInfo) -> impl Iterator<Item = (VariableId, Value)> {
        let globals = info.globals().zip(&self.history.globals);
        globals.filter_map(move |(id, history)| Some((id, self.value(history)?)))
    }

    /// The variables that code in this frame can read: its locals and then the top-level ones, each
    /// in the order of their declarations.
    pub fn variables(self, info: DebugInfo) -> Vec<(VariableId, Value)> {
        let mut names = FxHashSet::default();
        let mut is_visible = |(id, value): &(VariableId, Value)| {
            !matches!(value, Value::Unset) && names.insert(info.name(*id))
        };
        let mut variables: Vec<_> = self.locals(info).filter(&mut is_visible).collect();
        variables.reverse();
        variables.extend(self.globals(info).filter(is_visible));
        variables
    }
}
