//! What the code that an instruction sets off can see of the top-level variables.

use crate::check::{BodyId, Effects, FunctionId, GlobalSet, Program, Storage, VariableId};

/// Code with these effects can run the settings, keys, rules or answer of a world.
const RUNS_WORLD_CODE: Effects = Effects::MOVE
    .union(Effects::ROUTE)
    .union(Effects::ANSWER)
    .union(Effects::OTHER);

#[derive(Clone, Copy)]
pub(super) struct Callees<'p> {
    pub program: &'p Program,
    world_reads: GlobalSet,
    /// Nothing more will be defined before the code at hand has run for the last time.
    pub are_final: bool,
}

impl<'p> Callees<'p> {
    pub fn new(program: &'p Program) -> Callees<'p> {
        let world_reads = (0..)
            .map(BodyId)
            .zip(&program.bodies)
            .filter(|(_, outline)| outline.is_world_code)
            .map(|(body, _)| program.reads_of_body(body))
            .fold(GlobalSet::default(), GlobalSet::union);
        Callees {
            program,
            world_reads,
            are_final: false,
        }
    }

    pub fn reads_of_worlds(&self) -> GlobalSet {
        if self.are_final {
            self.world_reads
        } else {
            GlobalSet::ALL
        }
    }

    pub fn reads(&self, function: FunctionId) -> GlobalSet {
        let function = &self.program.functions[function.index()];
        if !self.are_final || function.effects.intersects(RUNS_WORLD_CODE) {
            function.reads.union(self.reads_of_worlds())
        } else {
            function.reads
        }
    }

    /// Whether the end of the walk can cut a call short.
    pub fn may_be_cut(&self, function: FunctionId) -> bool {
        let effects = self.program.functions[function.index()].effects;
        !self.are_final || effects.intersects(Effects::WALKING)
    }

    /// Whether a call is sure to give its value with no look at `variable`, or else to fail.
    pub fn cannot_notice(&self, function: FunctionId, variable: VariableId) -> bool {
        let is_local = self.program.variables[variable.index()].storage == Storage::Local;
        let shows = self.program.functions[function.index()]
            .effects
            .contains(Effects::PICTURE);
        !self.may_be_cut(function)
            && !shows
            && (is_local || !self.reads(function).may_hold(variable))
    }
}
