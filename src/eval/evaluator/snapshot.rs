//! Snapshots of the evaluator, for undo and rollback, and the accounting of their memory.

use super::Evaluator;
use crate::check::{BodyId, NamesCheckpoint};
use crate::eval::runtime::{Caches, WorldState};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{self, Environment, Value};
use std::rc::Rc;

/// The values of a script's top-level variables, and the bodies of its functions.
#[derive(Clone)]
pub(super) struct Bindings {
    variables: Vec<Value>,
    functions: Vec<Option<BodyId>>,
    version: u64,
}

pub(crate) struct Snapshot {
    state: WorldState,
    bindings: Bindings,
    names: NamesCheckpoint,
    explored: usize,
}

impl Snapshot {
    /// The memory that the snapshot uses on top of the current state of `evaluator`, excluding
    /// values.
    pub fn bytes(&self, evaluator: &Evaluator) -> usize {
        let present = &evaluator.runtime.state;
        let search = |state: &WorldState| state.search.as_ref().map(Rc::as_ptr);
        let is_shared = Rc::ptr_eq(&self.state.selection, &present.selection)
            && (self.state.search.is_none() || search(&self.state) == search(present));
        let own = if is_shared {
            0
        } else {
            self.state.shared_bytes()
        };
        let bindings =
            size_of_val(&self.bindings.variables[..]) + size_of_val(&self.bindings.functions[..]);
        // Each copy of the bindings is slightly longer than the last, so the allocator can reuse
        // only about half of the space.
        size_of::<Snapshot>() + 2 * bindings + self.state.copied_bytes() + own
    }
}

impl Evaluator {
    pub(super) fn bindings(&mut self) -> Bindings {
        let vm = self.vm();
        let variables = vm.code.globals.iter().map(|it| vm.registers.get(it));
        Bindings {
            variables: variables.collect(),
            functions: self.runtime.functions.clone(),
            version: self.state.bindings_version,
        }
    }

    pub(super) fn restore_bindings(&mut self, bindings: &Bindings) {
        let mut vm = self.vm();
        for (index, &register) in vm.code.globals.iter().enumerate() {
            let value = bindings.variables.get(index).cloned().unwrap_or_default();
            vm.registers.put(&register, value);
        }
        if self.state.bindings_version != bindings.version
            || self.runtime.functions.len() != bindings.functions.len()
        {
            self.runtime.functions.clone_from(&bindings.functions);
            self.state.bindings_version = bindings.version;
            self.resize_for_code();
        }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let state = self.runtime.state.clone();
        let explored = state.map.topology().explored();
        Snapshot {
            state,
            bindings: self.bindings(),
            names: self.program.names.checkpoint(),
            explored,
        }
    }

    /// Snapshots that were taken after this one must not be used again.
    pub fn restore(&mut self, snapshot: Snapshot) {
        self.runtime.state = snapshot.state;
        let geometry = &mut self.runtime.state.map.geometry;
        geometry.truncate_explored(snapshot.explored);
        self.runtime.caches = Caches::default();
        self.program.names.restore(snapshot.names);
        self.restore_bindings(&snapshot.bindings);
    }

    /// Stops counting the existing values against the memory limit, because undo snapshots may be
    /// what keeps them alive.
    pub fn exempt_existing_values(&mut self) {
        self.runtime.uncounted_bytes = value::allocated_bytes();
    }

    /// Counts the values that the script itself refers to against the limit again, and returns the
    /// size of the others. If all values together use fewer than `negligible` bytes, it skips the
    /// traversal.
    pub fn count_values(&mut self, negligible: usize, at: Span) -> Fallible<usize> {
        self.runtime.uncounted_bytes = 0;
        if value::allocated_bytes() > negligible || self.runtime.free_memory().is_none() {
            let input = self.runtime.input_so_far();
            let held = self.stack.values.iter();
            let own = value::visit_reachable(held.chain([&input]), |_| {});
            self.runtime.uncounted_bytes = value::allocated_bytes().saturating_sub(own);
        }
        self.runtime.check_memory(0, 0, at)?;
        Ok(self.runtime.uncounted_bytes)
    }
}
