//! What is known while a body is turned into code: its variables, and the scopes that are open.

use super::builder::Builder;
use super::callees::CalleeAnalysis;
use crate::check::{BodyId, FunctionId, Program, Unit, Variable, VariableId};
use crate::eval::code::{
    Instruction, Label, Operand, Operands, Scalar, ScopeEntry, Slot, SummaryId,
};
use crate::report::source::Span;
use crate::value::TypeSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// What a `break`, a `continue` or a `return` passes on its way out.
#[derive(Clone, Copy)]
pub(super) enum Enclosing {
    Local(Slot),
    With,
    Loop {
        next: Label,
        end: Label,
    },
    /// Where a comprehension ends, and whether it may end early.
    Comprehension(Label, ShortCircuit),
    /// The body of a function that is inlined, and where its result goes.
    Inlined {
        to: Operand,
        end: Label,
    },
}

/// Whether the items after the one that decides are left unmade.
#[derive(Clone, Copy)]
pub(super) enum ShortCircuit {
    Always,
    Never,
    /// It depends on code that is not written yet.
    Unless(SummaryId),
}

/// The item of `variable` at `path`, which is about to get the value that goes to `from`.
#[derive(Clone)]
pub(super) struct ReplacedItem {
    pub variable: VariableId,
    pub path: Operands,
    pub from: Operand,
    pub span: Span,
}

/// How a body hands back its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReturnConvention {
    /// To the Rust code that ran it: it is a script, a setting, a key, a rule or an answer.
    ToHost,
    /// In the first word of its frame.
    Scalar,
    /// In the first slot of its frame.
    Value,
}

pub(super) struct Generator<'g> {
    pub out: Builder<'g>,
    pub program: &'g Program,
    pub unit: &'g Unit,
    pub callees: CalleeAnalysis<'g>,
    pub enclosing: Vec<Enclosing>,
    /// The size of each function with all that it calls, if it is small enough to inline.
    pub inline_sizes: FxHashMap<BodyId, Option<usize>>,
    pub optimises: bool,
    pub keeps_variables: bool,
    /// If variables are kept, those that have been assigned by the code so far.
    pub assigned: FxHashSet<VariableId>,
    pub return_convention: ReturnConvention,
    /// The name of each body that is the first definition of a function.
    pub functions: FxHashMap<BodyId, FunctionId>,
    /// The variables that the `explore` around this code carries.
    pub carried: Operands,
    pub replaced: Option<ReplacedItem>,
    /// The addresses of each top-level statement.
    pub statements: Vec<Range<usize>>,
}

impl<'g> Generator<'g> {
    pub fn emit(&mut self, instruction: Instruction, span: Span) {
        self.out.emit(instruction, span);
    }

    pub fn variable(&self, id: VariableId) -> &'g Variable {
        &self.program.variables[id.index()]
    }

    pub fn register(&self, variable: VariableId) -> Operand {
        match self.out.code.register(variable) {
            Some(Operand::Global(types, global)) if self.out.function.is_top_level => {
                Operand::Unboxed(types, global.0.into())
            }
            // Only code with errors, which never runs, names a variable that has none.
            register => register.unwrap_or(Operand::integer(0)),
        }
    }

    /// Unboxes an integer, a boolean or a cell, if it is not in a word or a constant already.
    pub fn unboxed(&mut self, from: Operand, types: TypeSet, span: Span) -> Scalar {
        from.scalar().unwrap_or_else(|| {
            let word = self.out.word().into();
            self.emit(Instruction::Copy(Operand::Unboxed(types, word), from), span);
            word
        })
    }

    pub fn check_defined(&mut self, variable: VariableId, span: Span) {
        if self.variable(variable).may_be_unset
            && let Operand::Value(slot) = self.register(variable)
        {
            self.emit(Instruction::CheckDefined(slot, variable), span);
        }
    }

    pub fn declare(&mut self, variable: VariableId) -> Operand {
        let register = self.out.temporary(self.variable(variable).types);
        self.out.bind(variable, register.non_consuming())
    }

    /// Declares a local that is emptied when its block is left.
    pub fn declare_in_block(&mut self, variable: VariableId) -> Operand {
        let register = self.declare(variable);
        if let Operand::Value(slot) = register {
            self.enclosing.push(Enclosing::Local(slot));
        }
        register
    }

    /// From here to the end of the scope, a trace shows `variable`.
    pub fn add_to_trace_scope(&mut self, variable: VariableId) {
        if self.keeps_variables && !self.variable(variable).name.is_empty() {
            self.out.extend_scope(ScopeEntry::Local(variable));
        }
    }

    /// The innermost enclosing that `is_wanted`, with how many lie outside it.
    pub fn innermost(&self, is_wanted: fn(&Enclosing) -> bool) -> Option<(usize, Enclosing)> {
        let depth = self.enclosing.iter().rposition(is_wanted)?;
        Some((depth, self.enclosing[depth]))
    }

    /// Runs `inside` with enclosing and registers of its own.
    pub fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let (in_use, depth) = (self.out.in_use, self.enclosing.len());
        let scope = self.out.scope;
        inside(self);
        self.out.scope = scope;
        self.exit_scopes(depth);
        self.enclosing.truncate(depth);
        self.out.in_use = in_use;
    }

    /// Does what is due on the way out to `depth`.
    pub(super) fn exit_scopes(&mut self, depth: usize) {
        for enclosing in self.enclosing[depth..].iter().rev() {
            match *enclosing {
                Enclosing::Local(slot) => self.out.emit(Instruction::Clear(slot), Span::default()),
                Enclosing::With => self.out.emit(Instruction::LeaveWith(), Span::default()),
                _ => {}
            }
        }
    }

    /// An operand that can be read many times, up to the end of the scope.
    pub fn keep_alive(&mut self, operand: Operand) -> Operand {
        let Operand::Temporary(slot) = operand else {
            return operand;
        };
        self.enclosing.push(Enclosing::Local(slot));
        Operand::Value(slot)
    }
}
