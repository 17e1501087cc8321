//! The code generator: turns the resolved tree into bytecode.
//!
//! It emits generic opcodes, which `specialise` then replaces where the types allow. Last,
//! `liveness` finds the dead slots.

mod arithmetic;
mod assignment;
mod builder;
mod callees;
mod calls;
mod expression;
mod generator;
mod liveness;
mod loops;
mod search;
mod specialise;
mod statement;

use super::code::{Code, Function, Instruction, Operands};
use crate::check::{Program, Storage, Unit, VariableId};
use crate::value::Value;
use builder::Builder;
use callees::CalleeAnalysis;
use generator::{Generator, ReturnConvention};
use liveness::Liveness;
use rustc_hash::{FxHashMap, FxHashSet};

/// Compiles the bodies of `unit` into `code`, and removes them from the unit. Returns the initial
/// values of the new static slots.
pub(super) fn generate(
    code: &mut Code,
    program: &Program,
    unit: &mut Unit,
    optimises: bool,
    keeps_variables: bool,
) -> Vec<Value> {
    let (known, functions) = (code.variables.len(), code.functions.len());
    let first_address = code.locations.len();
    code.variables.resize(program.variables.len(), None);
    let mut generator = Generator {
        out: Builder::new(code, optimises),
        program,
        unit,
        callees: CalleeAnalysis::new(program),
        enclosing: Vec::new(),
        inline_sizes: FxHashMap::default(),
        optimises,
        keeps_variables,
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
