//! The code generator's state, and its handling of variables and scopes. The other modules of
//! `generate` add the methods for each kind of node.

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

/// A construct that `break`, `continue` or `return` may have to exit.
#[derive(Clone, Copy)]
pub(super) enum Enclosing {
    Local(Slot),
    With,
    Loop {
        next: Label,
        end: Label,
    },
    /// The end of a comprehension, and whether it may exit early.
    Comprehension(Label, ShortCircuit),
    /// The body of an inlined function, and where its result goes.
    Inlined {
        to: Operand,
        end: Label,
    },
}

/// Whether a comprehension stops at the item that decides its result.
#[derive(Clone, Copy)]
pub(super) enum ShortCircuit {
    Always,
    Never,
    /// It stops unless this code turns out to have side effects, which depends on later
    /// definitions.
    Unless(SummaryId),
}

/// The item of `variable` at `path`, which is about to be assigned the value in `from`.
#[derive(Clone)]
pub(super) struct ReplacedItem {
    pub variable: VariableId,
    pub path: Operands,
    pub from: Operand,
    pub span: Span,
}

/// How a body returns its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReturnConvention {
    /// To the Rust code that ran it. This is for a script, a setting, a key, a rule or an answer.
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
    /// The size of each function including its callees, if it is small enough to inline.
    pub inline_sizes: FxHashMap<BodyId, Option<usize>>,
    pub optimises: bool,
    pub keeps_variables: bool,
    /// If variables are kept, those that the code so far has assigned.
    pub assigned: FxHashSet<VariableId>,
    pub return_convention: ReturnConvention,
    /// The function of each body that is a first definition.
    pub functions: FxHashMap<BodyId, FunctionId>,
    /// The variables that the enclosing `explore` carries.
    pub carried: Operands,
    pub replaced: Option<ReplacedItem>,
    /// The address range of each top-level statement.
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
            // Only code with errors, which never runs, refers to a variable without a register.
            register => register.unwrap_or(Operand::integer(0)),
        }
    }

    /// Unboxes an integer, a boolean or a cell, unless it is already in a word or a constant.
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

    /// Declares a local that is cleared when its block exits.
    pub fn declare_in_block(&mut self, variable: VariableId) -> Operand {
        let register = self.declare(variable);
        if let Operand::Value(slot) = register {
            self.enclosing.push(Enclosing::Local(slot));
        }
        register
    }

    /// Makes `variable` visible to a trace from here to the end of the scope.
    pub fn add_to_trace_scope(&mut self, variable: VariableId) {
        if self.keeps_variables && !self.variable(variable).name.is_empty() {
            self.out.extend_scope(ScopeEntry::Local(variable));
        }
    }

    /// The innermost enclosing construct that `is_wanted`, and its depth.
    pub fn innermost(&self, is_wanted: fn(&Enclosing) -> bool) -> Option<(usize, Enclosing)> {
        let depth = self.enclosing.iter().rposition(is_wanted)?;
        Some((depth, self.enclosing[depth]))
    }

    /// Runs `inside` in a new scope, and then frees the scope's registers.
    pub fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let (in_use, depth) = (self.out.in_use, self.enclosing.len());
        let scope = self.out.scope;
        inside(self);
        self.out.scope = scope;
        self.exit_scopes(depth);
        self.enclosing.truncate(depth);
        self.out.in_use = in_use;
    }

    /// Emits the clean-up for exiting every scope down to `depth`.
    pub(super) fn exit_scopes(&mut self, depth: usize) {
        for enclosing in self.enclosing[depth..].iter().rev() {
            match *enclosing {
                Enclosing::Local(slot) => self.out.emit(Instruction::Clear(slot), Span::default()),
                Enclosing::With => self.out.emit(Instruction::LeaveWith(), Span::default()),
                _ => {}
            }
        }
    }

    /// Turns a temporary into an operand that can be read repeatedly until the end of the scope.
    pub fn keep_alive(&mut self, operand: Operand) -> Operand {
        let Operand::Temporary(slot) = operand else {
            return operand;
        };
        self.enclosing.push(Enclosing::Local(slot));
        Operand::Value(slot)
    }
}
