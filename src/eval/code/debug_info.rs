//! Maps addresses in the bytecode back to statements, functions and variables. The scopes exist
//! only in code that was compiled for debugging.

use super::{Code, ScopeEntry};
use crate::check::{Program, Storage, VariableId};
use crate::report::source::Span;

/// The instruction that a frame is executing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Address(pub(in crate::eval) u32);

impl Address {
    /// For the script's frame while it runs no bytecode, as during a route from the input.
    pub const NONE: Address = Address(u32::MAX);

    pub(in crate::eval) fn of(address: Option<usize>) -> Address {
        address.map_or(Address::NONE, |address| Address(address as u32))
    }

    fn index(self) -> Option<usize> {
        (self != Address::NONE).then_some(self.0 as usize)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct DebugInfo<'d> {
    code: &'d Code,
    program: &'d Program,
}

impl<'d> DebugInfo<'d> {
    pub(in crate::eval) fn new(code: &'d Code, program: &'d Program) -> DebugInfo<'d> {
        DebugInfo { code, program }
    }

    fn scope(self, address: Address) -> impl Iterator<Item = ScopeEntry> {
        let scope = address.index().and_then(|it| self.code.locations[it].scope);
        self.code.scope_chain(scope)
    }

    /// The innermost statement around an instruction. A setting or an `answer` has none, and gives
    /// the instruction's own span.
    pub fn statement(self, address: Address) -> Option<Span> {
        let statement = self.scope(address).find_map(|entry| match entry {
            ScopeEntry::Statement(span) => Some(span),
            ScopeEntry::Local(_) => None,
        });
        statement.or_else(|| Some(self.code.locations[address.index()?].span))
    }

    /// The locals that are in scope, innermost first.
    pub fn locals(self, address: Address) -> impl Iterator<Item = VariableId> {
        self.scope(address).filter_map(|entry| match entry {
            ScopeEntry::Local(variable) => Some(variable),
            ScopeEntry::Statement(_) => None,
        })
    }

    /// The top-level variables, in the order of their declarations.
    pub fn globals(self) -> impl Iterator<Item = VariableId> {
        let variables = (0..).map(VariableId).zip(&self.program.variables);
        variables.filter_map(|(id, variable)| (variable.storage == Storage::Global).then_some(id))
    }

    pub fn name(self, variable: VariableId) -> &'d str {
        &self.program.variables[variable.index()].name
    }

    /// Names the function, key or rule that contains an instruction.
    pub fn title(self, address: Address) -> &'d str {
        let body = address.index().map(|it| self.code.locations[it].body);
        match body.map(|body| self.code.function(body)) {
            Some(function) if !function.title.is_empty() => function.title.trim_matches('`'),
            Some(function) if !function.is_top_level => "the world's settings",
            _ => "top level",
        }
    }
}
