//! Answers routes with one look-up a byte, where the answer is the trail and each command's effect
//! is a function of the pose.
//!
//! The table is filled by running single commands plainly, as they come up. A route with anything
//! that the table cannot hold is left to the plain path, errors included.

use crate::eval::Session;
use crate::eval::budget::Budget;
use crate::eval::footprint::{Effects, Footprint};
use crate::eval::machine::Machine;
use crate::eval::pose::Pose;
use crate::eval::walk::Watch;
use crate::report::source::Span;
use crate::route::{Byte, Command};
use rustc_hash::FxHashMap;

/// The most bytes that one command may add to the trail. They are copied all at once.
const PIECE: usize = 15;
/// The most work that one command may take.
const MOST_WORK: u64 = 64;
const LONGEST_ROUTE: usize = 1 << 16;

/// A place in the table: the start of a state's row, plus the class of a byte.
type Entry = u32;
const UNKNOWN: Entry = 0;
const PLAIN: Entry = 1;
const MOST_ENTRIES: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    /// Nothing once the walk has ended.
    pose: Option<Pose>,
    /// Inside a decimal number, which the table cannot add a digit to.
    in_number: bool,
}

#[derive(Clone, Copy, Default)]
struct Piece([u8; PIECE + 1]);

pub(crate) struct LineTable {
    /// A class for each byte that is a command alone; 0 for the rest.
    classes: [u8; 256],
    meanings: Vec<(u8, Byte)>,
    rows: FxHashMap<State, Entry>,
    states: Vec<State>,
    /// For each entry, the row of the next state.
    next: Vec<Entry>,
    /// For each entry, what it adds to the trail, with the length in the last byte.
    pieces: Vec<Piece>,
    first_row: Entry,
    first_label: Vec<u8>,
    longest: usize,
    answer: Vec<u8>,
}

impl LineTable {
    /// Applies to a freshly selected world that answers with its trail, watches nothing else, and
    /// whose keys and rules only move, turn and make notes.
    pub fn new(session: &Session) -> Option<LineTable> {
        let m = &session.machine;
        let stage = &m.state.stage;
        let mut footprint = Footprint::default();
        [&stage.keys_footprint, &stage.rules_footprint].into_iter().for_each(|part| footprint.include(part));
        let moves = Effects::MOVE | Effects::TURN | Effects::FACE | Effects::ROUTE;
        let allowed = moves | Effects::NOTE | Effects::FACING | Effects::LOOK | Effects::ATLAS;
        let plain_trail = stage.answer.is_none() && m.state.walk.watch == Watch::LABELS;
        let constant =
            stage.definition.is_some_and(|world| m.settings_depend_on(&m.state.names.settings(world)).is_some());
        if !(m.options.fast_paths && plain_trail && constant && footprint.completed(m).only(allowed))
            || m.terrain().is_endless()
        {
            return None;
        }
        let mut classes = [0; 256];
        let mut meanings = vec![(0, Byte::Other)];
        for byte in 0..128 {
            let meaning = stage.dialect.byte(byte);
            let alike = meanings.iter().position(|(_, known)| *known == meaning && meaning != Byte::Digit);
            classes[usize::from(byte)] = alike.unwrap_or_else(|| {
                meanings.push((byte, meaning));
                meanings.len() - 1
            }) as u8;
        }
        let (rows, states, next, pieces, answer) = Default::default();
        let first_label = m.terrain().label(stage.start.cell).into();
        let longest =
            m.options.max_work.map_or(LONGEST_ROUTE, |most| (most / MOST_WORK).min(LONGEST_ROUTE as u64) as usize);
        let mut table =
            LineTable { classes, meanings, rows, states, next, pieces, first_row: 0, first_label, longest, answer };
        // No state has the first row, so that its entries can mean UNKNOWN and PLAIN.
        table.row(State { pose: None, in_number: false });
        table.rows.clear();
        table.first_row = table.row(State { pose: Some(stage.start), in_number: false });
        (table.meanings.len() > 1).then_some(table)
    }

    fn row(&mut self, state: State) -> Entry {
        if self.next.len() >= MOST_ENTRIES {
            return self.rows.get(&state).copied().unwrap_or(PLAIN);
        }
        *self.rows.entry(state).or_insert_with(|| {
            let row = self.next.len();
            self.states.push(state);
            self.next.resize(row + self.meanings.len(), UNKNOWN);
            self.pieces.resize(self.next.len(), Piece::default());
            row as Entry
        })
    }

    /// The answer to `route`, unless it needs the plain path.
    #[inline]
    pub fn answer(&mut self, session: &mut Session, route: &[u8]) -> Option<&[u8]> {
        if route.len() > self.longest {
            return None;
        }
        let room = self.first_label.len() + (route.len() + 1) * (PIECE + 1);
        if self.answer.len() < room {
            self.answer = self.first_label.iter().copied().chain(std::iter::repeat(0)).take(room * 2).collect();
        }
        let (mut row, mut length) = (self.first_row, self.first_label.len());
        for &byte in route {
            let entry = row as usize + usize::from(self.classes[usize::from(byte)]);
            row = self.next[entry];
            if row <= PLAIN {
                row = Some(self.learn(&mut session.machine, entry)).filter(|&row| row != PLAIN)?;
            }
            let Piece(piece) = &self.pieces[entry];
            self.answer[length..length + PIECE + 1].copy_from_slice(piece);
            length += usize::from(piece[PIECE]);
        }
        Some(&self.answer[..length])
    }

    #[cold]
    fn learn(&mut self, m: &mut Machine, entry: usize) -> Entry {
        if self.next[entry] == UNKNOWN {
            let (state, (byte, meaning)) =
                (self.states[entry / self.meanings.len()], self.meanings[entry % self.meanings.len()]);
            let outcome = match meaning {
                Byte::Separator => Some((state.pose, Piece::default())),
                Byte::Command(command) => perform(m, state.pose, command),
                Byte::Digit if !state.in_number => perform(m, state.pose, Command::Forward((byte - b'0').into())),
                Byte::Digit | Byte::Other => None,
            };
            self.next[entry] = outcome.map_or(PLAIN, |(pose, piece)| {
                self.pieces[entry] = piece;
                self.row(State { pose, in_number: meaning == Byte::Digit })
            });
        }
        self.next[entry]
    }
}

/// Runs one command plainly, and gives the pose after it and what it added to the trail.
fn perform(m: &mut Machine, pose: Option<Pose>, command: Command) -> Option<(Option<Pose>, Piece)> {
    let mut piece = Piece::default();
    let Some(pose) = pose else { return Some((None, piece)) };
    m.budget = Budget::new(Some(MOST_WORK));
    m.state.walk.restart(pose, Watch::LABELS, true);
    let stage = m.state.stage.clone();
    m.finish(|m| m.perform(command, &stage, Span::default())).ok()?;
    let added = m.state.walk.trail.read();
    let added = Some(added.as_str().as_bytes()).filter(|added| added.len() <= PIECE)?;
    piece.0[..added.len()].copy_from_slice(added);
    piece.0[PIECE] = added.len() as u8;
    Some((Some(m.state.walk.pose).filter(|_| !m.state.walk.has_ended()), piece))
}
