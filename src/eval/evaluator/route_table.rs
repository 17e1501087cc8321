//! The fast path for answering many routes: a state machine that needs one table lookup for each
//! byte.
//!
//! It applies when the answer is the trail and the effect of each command depends only on the pose.
//! The table is filled on demand, by running single commands in the VM. A route with anything that
//! the table cannot represent, including errors and warnings, takes the slow path.

use super::Evaluator;
use crate::check::Effects;
use crate::route::{ByteClass, Command};
use crate::walker::{Pose, Tracking};
use rustc_hash::FxHashMap;

/// The most bytes that one command may add to the trail. They are copied as one fixed-size block.
const MAX_OUTPUT_BYTES: usize = 15;
/// The most work that one command may take.
const MAX_WORK: u64 = 64;
const MAX_ROUTE_BYTES: usize = 1 << 16;

/// An index into the table: the start of a state's row, plus the class of a byte.
type TableIndex = u32;
const UNKNOWN: TableIndex = 0;
const SLOW_PATH: TableIndex = 1;
const MAX_ENTRIES: usize = 1 << 18;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct RowState {
    /// `None` once the walk has ended.
    pose: Option<Pose>,
    /// Whether the last command was a decimal number, so that another digit needs the slow path.
    after_number: bool,
}

#[derive(Clone, Copy, Default)]
struct TrailOutput([u8; MAX_OUTPUT_BYTES + 1]);

pub(crate) struct RouteTable {
    /// A class for each byte that is a command by itself, and 0 for the rest.
    classes: [u8; 256],
    byte_classes: Vec<(u8, ByteClass)>,
    rows: FxHashMap<RowState, TableIndex>,
    states: Vec<RowState>,
    /// For each entry, the row of the next state.
    next: Vec<TableIndex>,
    /// For each entry, what it adds to the trail, with the length in the last byte.
    outputs: Vec<TrailOutput>,
    first_row: TableIndex,
    first_label: Vec<u8>,
    max_route_bytes: usize,
    answer: Vec<u8>,
}

impl RouteTable {
    /// Returns `None` unless the world answers with its trail, tracks nothing else, and has keys
    /// and rules that only move, turn, read the map and add notes.
    pub fn new(evaluator: &Evaluator) -> Option<RouteTable> {
        let runtime = &evaluator.runtime;
        let (selection, map) = (&runtime.state.selection, &runtime.state.map);
        let effects = selection.effects.get();
        let is_plain = selection.answer.is_none()
            && runtime.walk().tracking == Tracking::LABELS
            && selection.inputs.is_some();
        let only_walks =
            (Effects::POSE_FUNCTION - Effects::INPUT).contains(effects.keys | effects.rules);
        if !is_plain || !only_walks || map.topology().is_infinite() {
            return None;
        }
        let mut classes = [0; 256];
        let mut byte_classes = vec![(0, ByteClass::Other)];
        for byte in 0..128 {
            let meaning = selection.command_set.unambiguous_byte_class(byte);
            let is_alike = |&(other, known): &(u8, ByteClass)| {
                known == meaning
                    && (meaning == ByteClass::Other
                        || !(byte.is_ascii_digit() || other.is_ascii_digit()))
            };
            classes[usize::from(byte)] =
                byte_classes.iter().position(is_alike).unwrap_or_else(|| {
                    byte_classes.push((byte, meaning));
                    byte_classes.len() - 1
                }) as u8;
        }
        let max_commands = runtime.options.max_work.unwrap_or(u64::MAX) / MAX_WORK;
        let max_bytes = runtime.free_memory().unwrap_or(0) / (4 * MAX_OUTPUT_BYTES);
        let mut table = RouteTable {
            classes,
            byte_classes,
            rows: FxHashMap::default(),
            states: Vec::new(),
            next: Vec::new(),
            outputs: Vec::new(),
            first_row: 0,
            first_label: map.label(selection.start.cell).as_bytes().into(),
            max_route_bytes: max_commands.min(max_bytes.min(MAX_ROUTE_BYTES) as u64) as usize,
            answer: Vec::new(),
        };
        // The first row belongs to no state, so that its indexes can stand for `UNKNOWN` and
        // `SLOW_PATH`.
        table.row(RowState::default());
        table.rows.clear();
        table.first_row = table.row(RowState {
            pose: Some(selection.start),
            after_number: false,
        });
        (table.byte_classes.len() > 1).then_some(table)
    }

    fn row(&mut self, state: RowState) -> TableIndex {
        if self.next.len() >= MAX_ENTRIES {
            return self.rows.get(&state).copied().unwrap_or(SLOW_PATH);
        }
        *self.rows.entry(state).or_insert_with(|| {
            let row = self.next.len();
            self.states.push(state);
            self.next.resize(row + self.byte_classes.len(), UNKNOWN);
            self.outputs.resize(self.next.len(), TrailOutput::default());
            row as TableIndex
        })
    }

    /// The answer to a raw input line, or `None` if it needs the slow path.
    pub fn answer(&mut self, evaluator: &mut Evaluator, route: &[u8]) -> Option<&[u8]> {
        if route.len() > self.max_route_bytes || !route.last()?.is_ascii_graphic() {
            return None;
        }
        let room = self.first_label.len() + (route.len() + 1) * (MAX_OUTPUT_BYTES + 1);
        if self.answer.len() < room {
            self.answer.clone_from(&self.first_label);
            self.answer.resize(room * 2, 0);
        }
        let mut row = self.first_row;
        let mut length = self.first_label.len();
        for &byte in route {
            let entry = row as usize + usize::from(self.classes[usize::from(byte)]);
            row = self.next[entry];
            if row <= SLOW_PATH {
                row = self.learn(evaluator, entry)?;
            }
            let TrailOutput(output) = &self.outputs[entry];
            self.answer[length..length + MAX_OUTPUT_BYTES + 1].copy_from_slice(output);
            length += usize::from(output[MAX_OUTPUT_BYTES]);
        }
        Some(&self.answer[..length])
    }

    /// Fills `entry` of the table if it is still unknown, by running its command on the evaluator.
    #[cold]
    fn learn(&mut self, evaluator: &mut Evaluator, entry: usize) -> Option<TableIndex> {
        if self.next[entry] == UNKNOWN {
            let state = self.states[entry / self.byte_classes.len()];
            let (byte, meaning) = self.byte_classes[entry % self.byte_classes.len()];
            let outcome = match meaning {
                _ if state.after_number && byte.is_ascii_digit() => None,
                ByteClass::Separator => Some((state.pose, TrailOutput::default())),
                ByteClass::Command(command) => run_command(evaluator, state.pose, command),
                ByteClass::Digit => {
                    let steps = (byte - b'0').into();
                    run_command(evaluator, state.pose, Command::Forward(steps))
                }
                ByteClass::Other => None,
            };
            let after_number = meaning == ByteClass::Digit
                || state.after_number && meaning == ByteClass::Separator;
            self.next[entry] = outcome.map_or(SLOW_PATH, |(pose, output)| {
                self.outputs[entry] = output;
                self.row(RowState { pose, after_number })
            });
        }
        Some(self.next[entry]).filter(|&row| row != SLOW_PATH)
    }
}

/// Runs one command in the VM, and returns the resulting pose and what it added to the trail.
fn run_command(
    evaluator: &mut Evaluator,
    pose: Option<Pose>,
    command: Command,
) -> Option<(Option<Pose>, TrailOutput)> {
    let mut output = TrailOutput::default();
    let Some(pose) = pose else {
        return Some((None, output));
    };
    let walk = evaluator.try_command(pose, command, MAX_WORK)?;
    let added = walk.trail.since(0)?.as_bytes();
    output.0[..MAX_OUTPUT_BYTES]
        .get_mut(..added.len())?
        .copy_from_slice(added);
    output.0[MAX_OUTPUT_BYTES] = added.len() as u8;
    Some(((!walk.has_ended()).then_some(walk.pose), output))
}
