//! Lets a debugger look at the code, count moments, and run new code in the state of a past moment.

use super::{Bindings, Evaluator};
use crate::check::UnitKind;
use crate::eval::code::DebugInfo;
use crate::eval::runtime::{Action, Caches, Clock, FrameState, Probe};
use crate::report::diagnostic::Diagnostics;
use crate::report::source::{FileId, Span};
use crate::syntax::parse_script;

impl Evaluator {
    pub fn debug_info(&self) -> DebugInfo<'_> {
        DebugInfo::new(&self.code, &self.program)
    }

    pub fn clock(&mut self) -> &mut Clock {
        &mut self.runtime.clock
    }

    pub fn set_max_work(&mut self, max_work: Option<u64>) {
        self.runtime.options.max_work = max_work;
    }

    /// Calls `look` with the state that the last run left.
    pub fn probe<T>(&mut self, look: impl FnOnce(&mut Probe) -> T) -> T {
        let moment = self.runtime.clock.moments;
        self.vm().probe(Action::Idle, moment, Span::default(), look)
    }

    /// Puts the evaluator into the state of a frame, whose locals become top-level variables. They
    /// hide those of the same name from new code, but not from the existing functions.
    pub fn enter_frame_state(&mut self, frame: FrameState) -> Result<(), Diagnostics> {
        self.runtime.state = frame.world;
        self.runtime.caches = Caches::default();
        self.set_trace(false);
        let mut variables = frame.globals;
        variables.resize_with(self.code.globals.len(), Default::default);
        for (local, value) in frame.locals {
            self.program.shadow_with_global(local);
            variables.push(value);
        }
        // Compiling a unit allocates the registers of the new variables.
        self.compile(UnitKind::ReplEntry, &mut [], |resolver| {
            Ok((resolver.script(parse_script("", FileId::default()))?, ()))
        })?;
        self.restore_bindings(&Bindings {
            variables,
            functions: frame.functions,
            version: self.state.bindings_version + 1,
        });
        Ok(())
    }
}
