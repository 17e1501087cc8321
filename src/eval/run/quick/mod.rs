//! The quick forms of instructions. An op does the usual case whole, or does nothing and leaves the
//! instruction at its address to the machine. Or it calls the machine's own code for values, and leaves
//! it any error to raise. So no op has a meaning of its own.
//!
//! [`opcodes`] says what each does, [`chooser`] picks one for each instruction, and [`thread`] runs
//! them; or in WebAssembly, `switch`.

mod calls;
mod cells;
mod choice;
mod chooser;
mod core;
mod opcodes;
mod reflex;
#[cfg(target_family = "wasm")]
mod switch;
mod thread;
mod value_choices;
mod values;
mod walking;

pub(crate) use thread::Ops;

use crate::eval::code::Code;
use opcodes::Opcode;
use thread::Op;

impl Ops {
    /// Adds an op for each instruction that has none yet. All words must be quick.
    pub fn extend(&mut self, code: &Code) {
        for choice in chooser::from(code, self.len()) {
            let runner = match choice.opcode {
                Opcode::Exit => thread::exit,
                Opcode::Reflex => reflex::round,
                #[cfg(target_family = "wasm")]
                opcode => opcode.otherwise(),
                #[cfg(not(target_family = "wasm"))]
                opcode => opcode.runner(choice.loads),
            };
            self.push(Op {
                runner,
                #[cfg(target_family = "wasm")]
                opcode: choice.opcode,
                fields: choice.fields,
            });
        }
    }
}
