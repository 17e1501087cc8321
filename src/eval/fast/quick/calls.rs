//! How ops call functions and return from them.

use super::{Address, Core, Register, ShortWord};
use crate::eval::calls::Frame;
use crate::eval::code::{Instruction, Routine};
use crate::eval::registers::QUICK_WORDS;
use crate::value::Value;

/// To save more than this for a recursion, the machine asks for room.
const MOST_SAVED_BYTES: usize = 4096;
/// So many arguments are handed over unboxed, if all are words.
const MOST_WORD_ARGUMENTS: usize = 6;

/// Whether ops can reach all its words.
#[inline]
fn is_in_reach(routine: &Routine) -> bool {
    (routine.words.last()).is_none_or(|word| (word.0 as usize) < QUICK_WORDS)
}

impl<const THOROUGH: bool> Core<'_, THOROUGH> {
    /// Begins the call at `from`, and gives the entry of its function.
    #[inline(always)]
    pub(super) fn call(&mut self, Address(from): Address) -> Option<Address> {
        let (code, from) = (self.code, from as usize);
        let Instruction::Call {
            to,
            function,
            ref arguments,
            ..
        } = code.instructions[from]
        else {
            return None;
        };
        let calls = &self.runtime.calls;
        let body = calls.functions[function.index()]?;
        let routine = &code.routines[body.index()];
        if routine.parameters.len() != arguments.len()
            || !is_in_reach(routine)
            || calls.is_full()
            || calls.bytes_to_save(body, routine) > MOST_SAVED_BYTES
        {
            return None;
        }
        let frame = Frame {
            from,
            body,
            result: to,
        };
        // In a recursion the arguments may be in the registers of the parameters.
        if THOROUGH {
            self.spend(1)?;
            for &argument in arguments {
                let value = self.take(Register::of(argument)?)?;
                self.runtime.calls.arguments.push(value);
            }
            self.runtime
                .calls
                .enter(frame, routine, self.words, self.values);
            for &parameter in routine.parameters.iter().rev() {
                let value = self.runtime.calls.arguments.pop()?;
                self.put(Register::of(parameter)?, value)?;
            }
        } else {
            let mut moves = [(ShortWord::HERE, 0); MOST_WORD_ARGUMENTS];
            let moves = moves.get_mut(..arguments.len())?;
            for (nth, (&to, &from)) in routine.parameters.iter().zip(arguments).enumerate() {
                moves[nth] = (
                    Register::of(to)?.word()?,
                    self.word(Register::of(from)?.word()?),
                );
            }
            self.spend(1)?;
            self.runtime
                .calls
                .enter(frame, routine, self.words, self.values);
            for &mut (to, word) in moves {
                self.set(to, word);
            }
        }
        Some(Address(routine.entry as u32))
    }

    /// Ends the innermost call, and gives the address after it.
    #[inline(always)]
    pub(super) fn give_back(&mut self, value: Option<Register>) -> Option<Address> {
        let frame = *self.runtime.calls.frames.last()?;
        let (routine, to) = (
            &self.code.routines[frame.body.index()],
            Register::of(frame.result)?,
        );
        if !is_in_reach(routine) {
            return None;
        }
        if THOROUGH {
            let value = value.map_or(Some(Value::Unset), |value| self.take(value))?;
            self.runtime.calls.leave(routine, self.words, self.values);
            self.put(to, value)?;
        } else {
            let word = value.map_or(Some(0), |value| Some(self.word(value.word()?)))?;
            let to = to.word()?;
            self.runtime.calls.leave(routine, self.words, self.values);
            self.set(to, word);
        }
        Some(Address(frame.from as u32 + 1))
    }
}
