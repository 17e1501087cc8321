//! Tells a debugger about each change to a large value, so that it can keep a patch. If it kept the
//! value itself, the script would have to copy that before every change.

use super::Vm;
use crate::check::tree::operator;
use crate::eval::code::{Instruction, Slot};
use crate::report::source::Span;
use crate::syntax::ast::Arithmetic;
use crate::value::{Patch, Value, indexing, operators};

/// A value with fewer items is cheap enough to copy.
const MIN_PATCHED_LEN: u64 = 32;

impl Vm<'_> {
    /// Whether the change to `target` can go unreported.
    #[inline(always)]
    pub(super) fn skips_mutation(&mut self, target: Slot) -> Option<()> {
        let clock = &self.runtime.clock;
        let is_small = || !self.registers.slot(target).is_large(MIN_PATCHED_LEN);
        let is_skipped = clock.moments < clock.next_report || is_small();
        (is_skipped && self.state.pending_patch.is_none()).then_some(())
    }

    /// Announces that the next instruction will change `target`.
    pub(super) fn begin_mutation(&mut self, target: Slot) {
        let (registers, value) = (&self.registers, self.registers.slot(target));
        let next = self.address.map(|it| &self.code.instructions[it + 1]);
        let patch = next.and_then(|next| match *next {
            Instruction::Store(ref store) => {
                Some(Patch::Set(registers.get(store.path.first()?), Value::Unset))
            }
            Instruction::Append(_, item, _) => {
                Some(Patch::Operate(operators::append, registers.get(&item)))
            }
            // Removing from a list takes as long as copying it.
            Instruction::Arithmetic(_, arithmetic, right, _)
                if arithmetic == Arithmetic::Add || matches!(value, Value::Table(_)) =>
            {
                Some(Patch::Operate(operator(arithmetic), registers.get(&right)))
            }
            _ => None,
        });
        let is_wanted = || {
            value.is_large(MIN_PATCHED_LEN)
                && self
                    .runtime
                    .host
                    .begin_mutation(value, self.runtime.state.epoch)
        };
        self.state.pending_patch = patch.filter(|_| self.runtime.options.trace && is_wanted());
    }

    /// Reports the change that the previous instruction made to `target`.
    pub(super) fn end_mutation(&mut self, target: Slot, at: Span) {
        let value = self.registers.slot(target);
        let patch = self
            .state
            .pending_patch
            .take()
            .and_then(|patch| match patch {
                Patch::Set(key, _) => {
                    let item = indexing::index(&mut self.runtime.context(at), value, &key);
                    Some(Patch::Set(key, item.ok()?))
                }
                whole => Some(whole),
            });
        if let Some(patch) = patch {
            self.runtime.host.end_mutation(value, patch);
        }
    }
}
