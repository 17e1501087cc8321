//! Chooses the quick form of each instruction.

mod cells;
mod control;
mod values;
mod walking;
mod words;

use super::ops::Op;
use super::{Address, Register, ShortSlot, ShortWord, short, short_slot};
use crate::eval::code::{Code, Gathered, Instruction as I, Label, Operand, Word};
use cells::on_cells;
use values::on_values;

/// An op, with the word that it is handed and the word that gets what it gives.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub op: Op,
    pub input: Option<ShortWord>,
    pub output: Option<ShortWord>,
}

impl Form {
    pub const GENERAL: Form = Op::General().alone();

    /// Whether `next` can be handed what this has at hand.
    pub fn feeds(self, next: Form) -> bool {
        next.input.is_none() || next.input == self.output
    }

    fn to(self, output: ShortWord) -> Form {
        Form {
            output: Some(output),
            ..self
        }
    }
}

impl Op {
    const fn alone(self) -> Form {
        Form {
            op: self,
            input: None,
            output: None,
        }
    }

    fn of(self, input: ShortWord) -> Form {
        Form {
            input: Some(input),
            ..self.alone()
        }
    }

    fn to(self, output: ShortWord) -> Form {
        self.alone().to(output)
    }
}

fn word(operand: Operand) -> Option<ShortWord> {
    Register::of(operand)?.word()
}

fn number(operand: Operand) -> Option<ShortWord> {
    match Register::of(operand)? {
        Register::Number(word) => Some(word),
        _ => None,
    }
}

fn cell(operand: Operand) -> Option<ShortWord> {
    match Register::of(operand)? {
        Register::Cell(word) => Some(word),
        _ => None,
    }
}

fn slot(operand: Operand) -> Option<ShortSlot> {
    match operand {
        Operand::Value(slot) | Operand::Temporary(slot) => short_slot(slot),
        _ => None,
    }
}

/// A slot that keeps its value when it is read.
fn variable(operand: Operand) -> Option<ShortSlot> {
    match operand {
        Operand::Value(slot) => short_slot(slot),
        _ => None,
    }
}

fn are_in_reach(operands: &[Operand]) -> bool {
    operands
        .iter()
        .all(|&operand| Register::of(operand).is_some())
}

/// The first of its words, if ops can reach them all.
fn count_of(gathered: Gathered) -> Option<ShortWord> {
    short(Word(gathered.count.0 + Gathered::MOST as u32))?;
    short(gathered.count)
}

/// `at_hand` is the output of the op before, which is quicker to take as the input.
pub(super) fn form(code: &Code, address: usize, at_hand: Option<ShortWord>) -> Form {
    let chooser = Chooser {
        code,
        address,
        at_hand,
    };
    let instruction = &code.instructions[address];
    (chooser.steering())
        .or_else(|| chooser.control(instruction))
        .or_else(|| chooser.on_words(instruction))
        .or_else(|| on_values(instruction))
        .or_else(|| chooser.on_boxed(instruction))
        .or_else(|| on_cells(instruction))
        .or_else(|| chooser.walking(instruction))
        .unwrap_or(Form::GENERAL)
}

struct Chooser<'c> {
    code: &'c Code,
    address: usize,
    at_hand: Option<ShortWord>,
}

impl Chooser<'_> {
    fn own_address(&self) -> Address {
        Address(self.address as u32)
    }

    /// Where a jump to `label` comes to rest.
    fn target(&self, label: Label) -> Address {
        let address = self.code.address(label);
        match self.code.instructions.get(address) {
            Some(I::Jump(further)) => Address(self.code.address(*further) as u32),
            _ => Address(address as u32),
        }
    }

    fn constant(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Number(word) => self.code.constant(word),
            _ => None,
        }
    }
}
