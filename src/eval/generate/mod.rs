//! The code generator: turns the resolved tree into bytecode. This module has its state and its
//! handling of variables, and the submodules add the methods for each kind of node.
//!
//! It emits generic opcodes, which `specialise` then replaces where the types allow. Last,
//! `liveness` finds the dead slots.

mod assignment;
mod builder;
mod callees;
mod calls;
mod expression;
mod liveness;
mod loops;
mod search;
mod specialise;
mod statement;

use super::code::{
    Code, Function, Instruction, Label, Operand, Operands, Scalar, ScopeEntry, Slot, SummaryId,
};
use crate::check::{BodyId, FunctionId, Program, Storage, Unit, Variable, VariableId};
use crate::report::source::Span;
use crate::value::{TypeSet, Value};
use builder::Builder;
use callees::CalleeAnalysis;
use liveness::Liveness;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Compiles the bodies of `unit` into `code`, and removes them from the unit. Returns the initial
/// values of the new static slots.
pub(super) fn generate(
    code: &mut Code,
    program: &Program,
    unit: &mut Unit,
    optimises: bool,
    debugs: bool,
) -> Vec<Value> {
    let (known, functions) = (code.variables.len(), code.functions.len());
    let first_address = code.locations.len();
    code.variables.resize(program.variables.len(), None);
    let mut generator = Generator {
        unmarked: std::mem::take(&mut unit.written),
        out: Builder::new(code, optimises),
        program,
        unit,
        callees: CalleeAnalysis::new(program),
        enclosing: Vec::new(),
        inline_sizes: FxHashMap::default(),
        optimises,
        debugs,
        assigned: FxHashSet::default(),
        return_convention: ReturnConvention::ToHost,
        functions: unit.hoisted.iter().map(|&(id, body)| (body, id)).collect(),
        carried: Operands::default(),
        replaced: None,
        statements: Vec::new(),
    };
    let new = (known as u32..).map(VariableId);
    for (id, variable) in new.zip(&program.variables[known..]) {
        if variable.storage != Storage::Local {
            generator.out.declare_static(id, variable);
        }
    }
    unit.bodies.iter().for_each(|body| generator.body(body));
    let (statics, statements) = (generator.out.statics, generator.statements);
    for (address, instruction) in code.instructions.iter_mut().enumerate().skip(first_address) {
        if let Instruction::Call(link, ..) = instruction {
            let Function { entry, size, .. } = code.functions[link.body.index()];
            (link.entry, link.slots, link.address) = (entry as u32, size.slots, address as u32);
        }
    }
    // Free the tree now, because for a long script it is larger than the code.
    unit.bodies = Vec::new();
    let variables = (0..).map(VariableId).zip(&program.variables);
    let volatile = variables.filter(|(_, variable)| variable.is_volatile);
    code.volatile = volatile.filter_map(|(id, _)| code.register(id)).collect();
    if optimises {
        let mut liveness = Liveness::new(code, CalleeAnalysis::new(program));
        liveness.callees.are_final = unit.is_last;
        for body in (functions..code.functions.len()).filter(|&it| it != unit.main.index()) {
            liveness.analyse(code, code.functions[body].entry..code.functions[body].end);
        }
        liveness.callees.are_final = true;
        liveness.read_later = unit.is_last.then(FxHashMap::default);
        for addresses in statements.into_iter().rev() {
            liveness.analyse(code, addresses);
        }
    }
    statics
}

/// The variable whose string, list or table `instruction` may change.
fn changed_in_place(instruction: &Instruction) -> Option<Slot> {
    match *instruction {
        Instruction::Store(ref store) => store.whole.slot(),
        Instruction::Arithmetic(_, _, right, _) if right.types() == TypeSet::INT => None,
        Instruction::Append(left, _, to) | Instruction::Arithmetic(left, _, _, to) => {
            to.slot().filter(|_| left == to)
        }
        _ => None,
    }
}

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

/// The code generator's state while it generates one unit.
struct Generator<'g> {
    out: Builder<'g>,
    program: &'g Program,
    unit: &'g Unit,
    callees: CalleeAnalysis<'g>,
    enclosing: Vec<Enclosing>,
    /// The size of each function including its callees, if it is small enough to inline.
    inline_sizes: FxHashMap<BodyId, Option<usize>>,
    optimises: bool,
    debugs: bool,
    /// The part of [`Unit::written`] that has not been reached yet.
    unmarked: FxHashMap<Span, Span>,
    /// When debugging, the variables that the code so far has assigned.
    assigned: FxHashSet<VariableId>,
    return_convention: ReturnConvention,
    /// The function of each body that is a first definition.
    functions: FxHashMap<BodyId, FunctionId>,
    /// The variables that the enclosing `explore` carries.
    carried: Operands,
    replaced: Option<ReplacedItem>,
    /// The address range of each top-level statement.
    statements: Vec<Range<usize>>,
}

impl<'g> Generator<'g> {
    fn emit(&mut self, instruction: Instruction, span: Span) {
        let Some(target) = self
            .debugs
            .then(|| changed_in_place(&instruction))
            .flatten()
        else {
            return self.out.emit(instruction, span);
        };
        self.out.emit(Instruction::BeginMutation(target), span);
        self.out.emit(instruction, span);
        self.out.emit(Instruction::EndMutation(target), span);
    }

    fn variable(&self, id: VariableId) -> &'g Variable {
        &self.program.variables[id.index()]
    }

    fn register(&self, variable: VariableId) -> Operand {
        match self.out.code.register(variable) {
            Some(Operand::Global(types, global)) if self.out.function.is_top_level => {
                Operand::Unboxed(types, global.0.into())
            }
            // Only code with errors, which never runs, refers to a variable without a register.
            register => register.unwrap_or(Operand::integer(0)),
        }
    }

    /// Unboxes an integer, a boolean or a cell, unless it is already in a word or a constant.
    fn unboxed(&mut self, from: Operand, types: TypeSet, span: Span) -> Scalar {
        from.scalar().unwrap_or_else(|| {
            let word = self.out.word().into();
            self.emit(Instruction::Copy(Operand::Unboxed(types, word), from), span);
            word
        })
    }

    fn check_defined(&mut self, variable: VariableId, span: Span) {
        if self.variable(variable).may_be_unset
            && let Operand::Value(slot) = self.register(variable)
        {
            self.emit(Instruction::CheckDefined(slot, variable), span);
        }
    }

    fn declare(&mut self, variable: VariableId) -> Operand {
        let register = self.out.temporary(self.variable(variable).types);
        self.out.bind(variable, register.non_consuming())
    }

    /// Declares a local that is cleared when its block exits.
    fn declare_in_block(&mut self, variable: VariableId) -> Operand {
        let register = self.declare(variable);
        if let Operand::Value(slot) = register {
            self.enclosing.push(Enclosing::Local(slot));
        }
        register
    }

    /// Starts a written statement, which a debugger can stop at. The caller must restore the scope.
    fn mark_statement(&mut self, written: Option<Span>) {
        if let Some(span) = written {
            self.out.extend_scope(ScopeEntry::Statement(span));
            self.emit(Instruction::Statement(), span);
        }
    }

    /// Makes `variable` visible to a debugger from here to the end of the scope.
    fn add_to_trace_scope(&mut self, variable: VariableId) {
        if self.debugs && !self.variable(variable).name.is_empty() {
            self.out.extend_scope(ScopeEntry::Local(variable));
        }
    }

    /// The innermost enclosing construct that `is_wanted`, and its depth.
    fn innermost(&self, is_wanted: fn(&Enclosing) -> bool) -> Option<(usize, Enclosing)> {
        let depth = self.enclosing.iter().rposition(is_wanted)?;
        Some((depth, self.enclosing[depth]))
    }

    /// Runs `inside` in a new scope, and then frees the scope's registers.
    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let (in_use, depth) = (self.out.in_use, self.enclosing.len());
        let scope = self.out.scope;
        inside(self);
        self.out.scope = scope;
        self.exit_scopes(depth);
        self.enclosing.truncate(depth);
        self.out.in_use = in_use;
    }

    /// Emits the clean-up for exiting every scope down to `depth`.
    fn exit_scopes(&mut self, depth: usize) {
        for enclosing in self.enclosing[depth..].iter().rev() {
            match *enclosing {
                Enclosing::Local(slot) => self.out.emit(Instruction::Clear(slot), Span::default()),
                Enclosing::With => self.out.emit(Instruction::LeaveWith(), Span::default()),
                _ => {}
            }
        }
    }

    /// Turns a temporary into an operand that can be read repeatedly until the end of the scope.
    fn keep_alive(&mut self, operand: Operand) -> Operand {
        let Operand::Temporary(slot) = operand else {
            return operand;
        };
        self.enclosing.push(Enclosing::Local(slot));
        Operand::Value(slot)
    }
}
