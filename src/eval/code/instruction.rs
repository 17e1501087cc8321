//! The `Instruction` enum and the queries that analyses make on it. Both are generated from the
//! table in `opcodes`.

use super::operand::Argument;
use super::*;
use crate::check::WorldId;
use crate::check::builtins::{Builtin, Fact, WorldFunction};
use crate::check::definition::Setting;
use crate::check::fields::{CellProperty, Field};
use crate::eval::opcodes::opcodes;
use crate::syntax::ast::{Arithmetic, Comparison, Motion, RangeEnd};
use crate::value::TypeSet;

/// The flags of an opcode, as described in `opcodes`.
#[derive(Default)]
pub(crate) struct Flags {
    pub ends: bool,
    pub returns: bool,
    pub acts: bool,
    pub mutates: bool,
    pub pure: bool,
}

/// The fields of an instruction, in a form that is the same for every opcode.
pub(crate) struct Parts<'i> {
    pub name: &'static str,
    pub inputs: Vec<&'i dyn Argument>,
    /// The outcome comes last.
    pub outputs: Vec<&'i dyn Argument>,
}

macro_rules! define_instructions {
    (|$vm:ident, $at:ident| $(
        $(#[$about:meta])*
        $name:ident($($input:ident: $input_type:ty),*)
        $(writes($($output:ident: $output_type:ty),*))?
        $(-> $outcome:ident: $outcome_type:ident)?
        $([$($flag:ident),*])?
        $(fast $fast:block)? $(slow $slow:block)?;
    )*) => {
        /// The fields of a variant are its outcome, its inputs and its outputs, in that order. The
        /// tag is explicit, because decoding a niche-optimised tag would slow down each handler.
        #[derive(Clone)]
        #[repr(u8)]
        pub(crate) enum Instruction {$(
            $(#[$about])*
            $name($($outcome_type,)? $($input_type,)* $($($output_type,)*)?),
        )*}

        impl Instruction {
            pub fn parts(&self) -> Parts<'_> {
                match self {$(
                    Instruction::$name($($outcome,)? $($input,)* $($($output,)*)?) => Parts {
                        name: stringify!($name),
                        inputs: vec![$($input),*],
                        outputs: vec![$($($output,)*)? $($outcome)?],
                    },
                )*}
            }

            pub fn flags(&self) -> Flags {
                match self {$(
                    Instruction::$name(..) => Flags { $($($flag: true,)*)? ..Flags::default() },
                )*}
            }

            /// The instruction's jump target, if it has one.
            pub fn target_mut(&mut self) -> Option<&mut Label> {
                match self {
                    $($(Instruction::$name($outcome, ..) => $outcome.label_mut(),)?)*
                    _ => None,
                }
            }
        }
    };
}

opcodes!(define_instructions);

impl Instruction {
    pub fn target(&self) -> Option<Label> {
        self.parts().outputs.last()?.label()
    }

    /// The operands that the instruction reads.
    pub fn reads(&self) -> Vec<Operand> {
        let inputs = self.parts().inputs.into_iter();
        inputs.flat_map(Argument::operands).collect()
    }

    /// The operands that the instruction overwrites.
    pub fn writes(&self) -> Vec<Operand> {
        let outputs = self.parts().outputs.into_iter();
        outputs.flat_map(Argument::operands).collect()
    }

    pub fn call_site(&self) -> Option<(&CallSite, RegisterCount)> {
        match self {
            Instruction::Call(_, offset, call) | Instruction::CallByName(offset, call) => {
                Some((call, *offset))
            }
            _ => None,
        }
    }
}
