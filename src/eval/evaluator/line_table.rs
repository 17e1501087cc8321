//! Answers routes with one look-up a byte, where the answer is the trail and each command's effect
//! is a function of the pose.
//!
//! The bytes mean what the reader of routes says that they mean alone, and the table is filled by
//! running single commands plainly, as they come up. A route with anything that the table cannot
//! hold is left to the plain path, errors and warnings included.

use super::Evaluator;
use crate::check::Effects;
use crate::route::{ByteClass, Command};
use crate::walker::{Pose, Tracking};
use rustc_hash::FxHashMap;

/// The most bytes that one command may add to the trail. They are copied all at once.
const PIECE: usize = 15;
/// The most work that one command may take.
const MAX_WORK: u64 = 64;
const LONGEST_ROUTE: usize = 1 << 16;

/// A place in the table: the start of a state's row, plus the class of a byte.
type TablePlace = u32;
const UNKNOWN: TablePlace = 0;
const PLAIN: TablePlace = 1;
const MAX_ENTRIES: usize = 1 << 18;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct RowState {
    /// Nothing once the walk has ended.
    pose: Option<Pose>,
    /// The last command was a decimal number, so another digit needs the reader.
    after_number: bool,
}

#[derive(Clone, Copy, Default)]
struct Piece([u8; PIECE + 1]);

pub(crate) struct LineTable {
    /// A class for each byte that is a command alone; 0 for the rest.
    classes: [u8; 256],
    meanings: Vec<(u8, ByteClass)>,
    rows: FxHashMap<RowState, TablePlace>,
    states: Vec<RowState>,
    /// For each entry, the row of the next state.
    next: Vec<TablePlace>,
    /// For each entry, what it adds to the trail, with the length in the last byte.
    pieces: Vec<Piece>,
    first_row: TablePlace,
    first_label: Vec<u8>,
    longest: usize,
    answer: Vec<u8>,
}

impl LineTable {
    /// Applies to a freshly selected world that answers with its trail, watches nothing else, and
    /// whose keys and rules only move, turn, look and make notes.
    pub fn new(evaluator: &Evaluator) -> Option<LineTable> {
        let runtime = &evaluator.runtime;
        let (selection, ground) = (&runtime.state.selection, &runtime.state.ground);
        let effects = selection.effects.get();
        let is_plain = selection.answer.is_none()
            && runtime.walk().tracking == Tracking::LABELS
            && selection.inputs.is_some();
        let only_walks =
            (Effects::POSE_FUNCTION - Effects::INPUT).contains(effects.keys | effects.rules);
        if !is_plain || !only_walks || ground.topology().is_infinite() {
            return None;
        }
        let mut classes = [0; 256];
        let mut meanings = vec![(0, ByteClass::Other)];
        for byte in 0..128 {
            let meaning = selection.dialect.unambiguous_byte_class(byte);
            let is_alike = |&(other, known): &(u8, ByteClass)| {
                known == meaning
                    && (meaning == ByteClass::Other
                        || !(byte.is_ascii_digit() || other.is_ascii_digit()))
            };
            classes[usize::from(byte)] = meanings.iter().position(is_alike).unwrap_or_else(|| {
                meanings.push((byte, meaning));
                meanings.len() - 1
            }) as u8;
        }
        let most_commands = runtime.options.max_work.unwrap_or(u64::MAX) / MAX_WORK;
        let most_bytes = runtime.room().unwrap_or(0) / (4 * PIECE);
        let mut table = LineTable {
            classes,
            meanings,
            rows: FxHashMap::default(),
            states: Vec::new(),
            next: Vec::new(),
            pieces: Vec::new(),
            first_row: 0,
            first_label: ground.label(selection.start.cell).as_bytes().into(),
            longest: most_commands.min(most_bytes.min(LONGEST_ROUTE) as u64) as usize,
            answer: Vec::new(),
        };
        // No state has the first row, so that its entries can mean UNKNOWN and PLAIN.
        table.row(RowState::default());
        table.rows.clear();
        table.first_row = table.row(RowState {
            pose: Some(selection.start),
            after_number: false,
        });
        (table.meanings.len() > 1).then_some(table)
    }

    fn row(&mut self, state: RowState) -> TablePlace {
        if self.next.len() >= MAX_ENTRIES {
            return self.rows.get(&state).copied().unwrap_or(PLAIN);
        }
        *self.rows.entry(state).or_insert_with(|| {
            let row = self.next.len();
            self.states.push(state);
            self.next.resize(row + self.meanings.len(), UNKNOWN);
            self.pieces.resize(self.next.len(), Piece::default());
            row as TablePlace
        })
    }

    /// The answer to a line that has not been tidied, unless it needs the plain path.
    pub fn answer(&mut self, evaluator: &mut Evaluator, route: &[u8]) -> Option<&[u8]> {
        if route.len() > self.longest || !route.last()?.is_ascii_graphic() {
            return None;
        }
        let room = self.first_label.len() + (route.len() + 1) * (PIECE + 1);
        if self.answer.len() < room {
            self.answer.clone_from(&self.first_label);
            self.answer.resize(room * 2, 0);
        }
        let mut row = self.first_row;
        let mut length = self.first_label.len();
        for &byte in route {
            let entry = row as usize + usize::from(self.classes[usize::from(byte)]);
            row = self.next[entry];
            if row <= PLAIN {
                row = self.learn(evaluator, entry)?;
            }
            let Piece(piece) = &self.pieces[entry];
            self.answer[length..length + PIECE + 1].copy_from_slice(piece);
            length += usize::from(piece[PIECE]);
        }
        Some(&self.answer[..length])
    }

    #[cold]
    fn learn(&mut self, evaluator: &mut Evaluator, entry: usize) -> Option<TablePlace> {
        if self.next[entry] == UNKNOWN {
            let state = self.states[entry / self.meanings.len()];
            let (byte, meaning) = self.meanings[entry % self.meanings.len()];
            let outcome = match meaning {
                _ if state.after_number && byte.is_ascii_digit() => None,
                ByteClass::Separator => Some((state.pose, Piece::default())),
                ByteClass::Command(command) => perform(evaluator, state.pose, command),
                ByteClass::Digit => {
                    let steps = (byte - b'0').into();
                    perform(evaluator, state.pose, Command::Forward(steps))
                }
                ByteClass::Other => None,
            };
            let after_number = meaning == ByteClass::Digit
                || state.after_number && meaning == ByteClass::Separator;
            self.next[entry] = outcome.map_or(PLAIN, |(pose, piece)| {
                self.pieces[entry] = piece;
                self.row(RowState { pose, after_number })
            });
        }
        Some(self.next[entry]).filter(|&row| row != PLAIN)
    }
}

/// Runs one command plainly, and gives the pose after it and what it added to the trail.
fn perform(
    evaluator: &mut Evaluator,
    pose: Option<Pose>,
    command: Command,
) -> Option<(Option<Pose>, Piece)> {
    let mut piece = Piece::default();
    let Some(pose) = pose else {
        return Some((None, piece));
    };
    let walk = evaluator.try_command(pose, command, MAX_WORK)?;
    let added = walk.trail.since(0)?.as_bytes();
    piece.0[..PIECE]
        .get_mut(..added.len())?
        .copy_from_slice(added);
    piece.0[PIECE] = added.len() as u8;
    Some(((!walk.has_ended()).then_some(walk.pose), piece))
}
