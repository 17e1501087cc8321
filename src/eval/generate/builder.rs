//! Lays down instructions, and deals out registers, labels and regions.

use crate::check::{Summary, Variable, VariableId};
use crate::eval::code::{
    Chunk, Code, Function, Gathered, Instruction, Label, Location, Operand, Region, RegionId,
    RegionKind, RegisterFile, ScopeEntry, ScopeId, ScopeLink, Slot, SummaryId, Word,
};
use crate::report::source::Span;
use crate::value::{Kinds, Value};
use std::num::NonZeroU32;

/// The registers of one sort that a body has.
struct Pool<T> {
    in_use: Vec<T>,
    free: Vec<T>,
}

impl<T: Copy> Pool<T> {
    fn new() -> Pool<T> {
        Pool {
            in_use: Vec::new(),
            free: Vec::new(),
        }
    }

    /// `more` gives new ones if none is free.
    fn take(&mut self, more: impl FnOnce(&mut Vec<T>) -> T) -> T {
        let register = self.free.pop().unwrap_or_else(|| more(&mut self.free));
        self.in_use.push(register);
        register
    }

    fn release(&mut self, in_use: usize) {
        self.free.extend(self.in_use.drain(in_use..));
    }
}

/// Adds a [`Chunk`] to those of `routine`, and gives its words.
fn add_chunk(routine: &mut Function, registers: &mut RegisterFile) -> [Word; 8] {
    let words = Chunk::default().map(|zero| registers.add_word(zero));
    routine.chunks.push(words[0]);
    words
}

/// How many registers of each sort are in use.
#[derive(Clone, Copy)]
pub(super) struct InUse(usize, usize, usize);

pub(super) struct Builder<'b> {
    pub code: &'b mut Code,
    registers: &'b mut RegisterFile,
    words: Pool<Word>,
    slots: Pool<Slot>,
    /// The first word of each run that [`Gathered`] takes.
    runs: Pool<Word>,
    /// The one that is being laid down.
    pub routine: Function,
    pub region: Option<RegionId>,
    pub scope: Option<ScopeId>,
    /// The address of the last label, or of the entry of the routine.
    last_named: usize,
}

fn unboxed(kinds: Kinds) -> Option<fn(Word) -> Operand> {
    match kinds.own() {
        Kinds::NUMBER => Some(Operand::Number),
        Kinds::TRUTH => Some(Operand::Truth),
        Kinds::CELL => Some(Operand::Cell),
        _ => None,
    }
}

pub(super) fn is_unboxed(kinds: Kinds) -> bool {
    unboxed(kinds).is_some()
}

impl<'b> Builder<'b> {
    pub fn new(code: &'b mut Code, registers: &'b mut RegisterFile) -> Builder<'b> {
        Builder {
            last_named: code.instructions.len(),
            code,
            registers,
            words: Pool::new(),
            slots: Pool::new(),
            routine: Function::default(),
            runs: Pool::new(),
            region: None,
            scope: None,
        }
    }

    pub fn emit(&mut self, instruction: Instruction, span: Span) {
        let is_named = self.last_named == self.code.instructions.len();
        let is_reached = is_named
            || self
                .code
                .instructions
                .last()
                .is_none_or(Instruction::can_fall_through);
        if !is_reached && matches!(instruction, Instruction::Goto(_)) {
            return;
        }
        self.code.instructions.push(instruction);
        self.code.locations.push(Location {
            span,
            region: self.region,
            dead_slots: None,
            scope: self.scope,
        });
    }

    pub fn label(&mut self) -> Label {
        self.code.addresses.push(0);
        Label(self.code.addresses.len() as u32 - 1)
    }

    /// Makes `label` name the next instruction.
    pub fn place(&mut self, label: Label) {
        self.spare_goto(label);
        self.last_named = self.code.instructions.len();
        self.code.addresses[label.0 as usize] = self.code.instructions.len() as u32;
    }

    /// Takes back a goto that `label`, which names the next instruction, makes needless.
    fn spare_goto(&mut self, label: Label) {
        let is_named = |back: usize| self.last_named + back >= self.code.instructions.len();
        let (is_end_named, is_last_named) = (is_named(0), is_named(1));
        match &mut self.code.instructions[..] {
            [.., Instruction::Goto(to)] if *to == label && !is_end_named => {}
            // As in `if test { break }`.
            [
                ..,
                Instruction::GotoIf(_, is, to),
                Instruction::Goto(further),
            ] if *to == label && !is_last_named => {
                (*is, *to) = (!*is, *further);
            }
            [
                ..,
                Instruction::GotoIfHolds(_, comparison, _, to),
                Instruction::Goto(further),
            ] if *to == label && !is_last_named => {
                (*comparison, *to) = (comparison.negated(), *further);
            }
            _ => return,
        }
        self.code.instructions.pop();
        self.code.locations.pop();
    }

    pub fn open_region(&mut self, kind: RegionKind, span: Span) {
        self.code.regions.push(Region {
            kind,
            span,
            outer: self.region,
        });
        self.region = NonZeroU32::new(self.code.regions.len() as u32).map(RegionId);
    }

    pub fn close_region(&mut self) {
        self.region = self
            .region
            .and_then(|region| self.code.region(region).outer);
    }

    pub fn extend_scope(&mut self, entry: ScopeEntry) {
        let outer = self.scope;
        self.code.scopes.push(ScopeLink { entry, outer });
        self.scope = NonZeroU32::new(self.code.scopes.len() as u32).map(ScopeId);
    }

    /// Keeps what some code does, for the run to ask.
    pub fn summary(&mut self, summary: Summary) -> SummaryId {
        self.code.summaries.push(summary);
        SummaryId(self.code.summaries.len() as u32 - 1)
    }

    pub fn word(&mut self) -> Word {
        self.words.take(|free| {
            let [first, others @ ..] = add_chunk(&mut self.routine, self.registers);
            free.extend(others.into_iter().rev());
            first
        })
    }

    pub fn slot(&mut self) -> Slot {
        let add = |_: &mut _| {
            *self
                .routine
                .slots
                .push_mut(self.registers.add_slot(Value::Unset))
        };
        self.slots.take(add)
    }

    pub fn gathered(&mut self) -> Gathered {
        let count = self.runs.take(|_| {
            let first = add_chunk(&mut self.routine, self.registers);
            for _ in 1..(1 + Gathered::MOST).div_ceil(first.len()) {
                add_chunk(&mut self.routine, self.registers);
            }
            first[0]
        });
        Gathered {
            count,
            list: self.slot(),
        }
    }

    /// A register for a value that is read once.
    pub fn temporary(&mut self, kinds: Kinds) -> Operand {
        match unboxed(kinds) {
            Some(operand) => operand(self.word()),
            None => Operand::Temporary(self.slot()),
        }
    }

    pub fn in_use(&self) -> InUse {
        InUse(
            self.words.in_use.len(),
            self.slots.in_use.len(),
            self.runs.in_use.len(),
        )
    }

    /// Frees the registers that were taken since they were counted.
    pub fn release(&mut self, InUse(words, slots, runs): InUse) {
        self.words.release(words);
        self.slots.release(slots);
        self.runs.release(runs);
    }

    pub fn number(&mut self, number: i64) -> Word {
        *self.code.constants.entry(number).or_insert_with(|| {
            let word = self.registers.add_word(number);
            self.code.numbers.insert(word, number);
            word
        })
    }

    pub fn constant(&mut self, value: &Value) -> Operand {
        match unboxed(value.kind()) {
            Some(operand) => operand(self.number(value.number())),
            None => Operand::Value(self.registers.add_slot(value.clone())),
        }
    }

    /// Gives a local its register, until the next release.
    pub fn declare(&mut self, variable: VariableId, kinds: Kinds) -> Operand {
        let register = match self.temporary(kinds) {
            Operand::Temporary(slot) => Operand::Value(slot),
            word => word,
        };
        self.bind(variable, register);
        register
    }

    /// Gives a variable that is no local its register for good.
    pub fn declare_lasting(&mut self, id: VariableId, variable: &Variable) -> Operand {
        let register = match unboxed(variable.kinds) {
            Some(operand) if !variable.may_be_unset => operand(self.registers.add_word(0)),
            _ => Operand::Value(self.registers.add_slot(Value::Unset)),
        };
        self.bind(id, register);
        register
    }

    pub fn bind(&mut self, variable: VariableId, register: Operand) {
        self.code.variables[variable.index()] = Some(register);
    }

    /// Ends the routine. The next has registers of its own.
    pub fn finish(&mut self) {
        (self.words, self.slots, self.runs) = (Pool::new(), Pool::new(), Pool::new());
        self.scope = None;
        self.last_named = self.code.instructions.len();
        self.code.routines.push(std::mem::take(&mut self.routine));
    }
}
