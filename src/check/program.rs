//! The symbol tables for all the code checked so far: variables, functions, bodies and worlds. Each
//! new unit appends to them.

use super::definition::{SettingItem, SettingValues, WorldDefinition, inherit};
use super::tree::{Body, StatementKind};
use super::{
    BodyId, EffectSummary, Effects, FunctionId, Names, Storage, Variable, VariableId, WorldId,
};
use crate::value::TypeSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub(crate) struct Function {
    pub name: Rc<str>,
    pub bodies: Vec<BodyId>,
    /// Whether no later unit can redefine or call it.
    pub(super) is_closed: bool,
    /// The effects of all its bodies, including everything that they call.
    pub effects: Effects,
    callers: Vec<FunctionId>,
}

/// The information about a body that is kept after its tree is dropped.
#[derive(Default)]
pub(crate) struct BodyInfo {
    pub parameters: Vec<VariableId>,
    pub result: VariableId,
    /// Whether it is a setting, a key, a rule or an answer.
    pub is_world_code: bool,
    pub summary: EffectSummary,
}

/// The symbol tables of all units so far.
#[derive(Default)]
pub(crate) struct Program {
    pub names: Names,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub bodies: Vec<BodyInfo>,
    pub worlds: Vec<Rc<WorldDefinition>>,
    /// The built-in worlds that have been checked. Each is checked when it is first used.
    pub(super) built_in: FxHashMap<&'static str, WorldId>,
}

impl Program {
    pub(super) fn add_variable(
        &mut self,
        name: &str,
        storage: Storage,
        types: TypeSet,
    ) -> VariableId {
        self.variables.push(Variable {
            name: name.into(),
            storage,
            types,
            may_be_unset: false,
            is_assigned: false,
            is_volatile: false,
        });
        VariableId(self.variables.len() as u32 - 1)
    }

    /// Adds a top-level variable that a later unit may do anything with.
    pub(super) fn add_open_global(&mut self, name: &str) -> VariableId {
        let id = self.add_variable(name, Storage::Global, TypeSet::ANY);
        let global = &mut self.variables[id.index()];
        (global.may_be_unset, global.is_volatile) = (true, true);
        id
    }

    /// Makes the name of `local` refer to a new top-level variable in later units.
    pub fn shadow_with_global(&mut self, local: VariableId) {
        let name = self.variables[local.index()].name.clone();
        let global = self.add_open_global(&name);
        self.names.variables.bind(&name, global);
    }

    pub(super) fn add_function(&mut self, name: &str, is_closed: bool) -> FunctionId {
        let function = Function {
            name: name.into(),
            bodies: Vec::new(),
            is_closed,
            effects: Effects::empty(),
            callers: Vec::new(),
        };
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// The body that every call of `function` runs, if there can be only one.
    pub fn sole_body(&self, function: FunctionId) -> Option<BodyId> {
        match &self.functions[function.index()] {
            Function {
                is_closed: true,
                bodies,
                ..
            } if bodies.len() == 1 => Some(bodies[0]),
            _ => None,
        }
    }

    pub fn first_body(&self, function: FunctionId) -> Option<BodyId> {
        self.functions[function.index()].bodies.first().copied()
    }

    pub fn result_types(&self, function: FunctionId) -> TypeSet {
        self.sole_body(function).map_or(TypeSet::all(), |body| {
            self.variables[self.bodies[body.index()].result.index()].types
        })
    }

    /// The effects of some code, including everything that it calls.
    pub fn effects(&self, summary: &EffectSummary) -> Effects {
        summary
            .calls
            .iter()
            .fold(summary.effects, |effects, function| {
                effects | self.functions[function.index()].effects
            })
    }

    pub fn effects_of_body(&self, body: BodyId) -> Effects {
        self.effects(&self.bodies[body.index()].summary)
    }

    /// The global variables that `bodies` use, directly or through calls. Returns `None` if that
    /// takes more than `max` uses and calls to find out.
    pub fn globals_used(&self, bodies: &[BodyId], mut max: usize) -> Option<FxHashSet<VariableId>> {
        let (mut used, mut called) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = bodies.to_vec();
        while let Some(body) = pending.pop() {
            let EffectSummary { reads, calls, .. } = &self.bodies[body.index()].summary;
            max = max.checked_sub(reads.len() + calls.len())?;
            used.extend(reads);
            for function in calls.iter().filter(|&&function| called.insert(function)) {
                pending.extend(&self.functions[function.index()].bodies);
            }
        }
        Some(used)
    }

    pub fn effects_of_item(&self, item: &SettingItem) -> Effects {
        match item.values {
            SettingValues::Constant(_) => Effects::empty(),
            SettingValues::Computed(body) => self.effects_of_body(body),
        }
    }

    /// Computes the effects of `bodies` from the types known so far, and propagates them up the
    /// call graph.
    pub(super) fn summarise(&mut self, bodies: &[Body], definitions: &[(FunctionId, BodyId)]) {
        for body in bodies {
            self.bodies[body.id.index()].summary =
                EffectSummary::of(&body.block, &body.parameters, &self.variables);
        }
        let mut pending = Vec::new();
        for &(function, _) in definitions {
            // Discard the less precise result of an earlier pass, unless earlier units depend on
            // it.
            if self.functions[function.index()].is_closed {
                self.functions[function.index()].effects = Effects::empty();
            }
        }
        for &(function, body) in definitions {
            for callee in &self.bodies[body.index()].summary.calls {
                self.functions[callee.index()].callers.push(function);
            }
            pending.push((function, self.effects_of_body(body)));
        }
        while let Some((function, effects)) = pending.pop() {
            let function = &mut self.functions[function.index()];
            if !function.effects.contains(effects) {
                function.effects |= effects;
                pending.extend(function.callers.iter().map(|&caller| (caller, effects)));
            }
        }
    }

    /// The top-level variables that any function uses.
    pub fn globals_of_functions(&self) -> FxHashSet<VariableId> {
        let bodies = self.functions.iter().flat_map(|function| &function.bodies);
        let reads = bodies.flat_map(|body| &self.bodies[body.index()].summary.reads);
        reads.copied().collect()
    }

    /// The world, followed by each world that it inherits from.
    pub fn ancestry(&self, world: WorldId) -> impl Iterator<Item = WorldId> {
        std::iter::successors(Some(world), |&id| Some(self.worlds[id.index()].parent?.0))
    }

    pub fn has_errors(&self, world: WorldId) -> bool {
        self.ancestry(world)
            .any(|id| self.worlds[id.index()].has_errors)
    }

    /// The settings of a world, with the inherited ones first.
    pub fn items(&self, world: WorldId) -> Vec<SettingItem> {
        let chain: Vec<WorldId> = self.ancestry(world).collect();
        inherit(
            &chain
                .iter()
                .rev()
                .flat_map(|id| self.worlds[id.index()].items.iter().cloned())
                .collect::<Vec<_>>(),
        )
    }

    /// The top-level variables that evaluating these settings can read.
    pub fn variables_read(&self, items: &[SettingItem]) -> Vec<VariableId> {
        let mut reachability = Reachability {
            with_handlers: false,
            ..Reachability::default()
        };
        let bodies = items.iter().filter_map(|item| {
            if let SettingValues::Computed(body) = item.values {
                Some(body)
            } else {
                None
            }
        });
        let mut read = reachability.reads(
            self,
            bodies
                .map(|body| &self.bodies[body.index()].summary)
                .collect(),
        );
        read.sort_unstable();
        read.dedup();
        read
    }

    /// Marks the top-level variables that a script can read before their `let` has run.
    pub(super) fn find_unset(&mut self, main: &Body, declared_at: &FxHashMap<VariableId, usize>) {
        let mut reachability = Reachability {
            with_handlers: true,
            ..Reachability::default()
        };
        let declaring: FxHashSet<usize> = declared_at.values().copied().collect();
        let last = declaring.iter().max().map_or(0, |last| last + 1);
        let mut may_be_interrupted = FxHashSet::default();
        for (number, statement) in main.block.statements[..last].iter().enumerate() {
            let mut summary =
                EffectSummary::of_statements(std::slice::from_ref(statement), &[], &self.variables);
            if self.effects(&summary).intersects(Effects::WALKING)
                && matches!(
                    statement.kind,
                    StatementKind::Assign(..) | StatementKind::Block(_)
                )
            {
                may_be_interrupted.insert(number);
            }
            // The resolver has already checked that the statement itself reads only variables
            // declared above it.
            summary.reads.clear();
            for variable in reachability.reads(self, vec![&summary]) {
                if declared_at
                    .get(&variable)
                    .is_some_and(|&declared| declared >= number)
                {
                    self.variables[variable.index()].may_be_unset = true;
                }
            }
        }
        for (variable, _) in declared_at
            .iter()
            .filter(|(_, number)| may_be_interrupted.contains(number))
        {
            self.variables[variable.index()].may_be_unset = true;
        }
    }
}

/// The functions and worlds visited while following calls and world selections.
#[derive(Default)]
struct Reachability {
    with_handlers: bool,
    functions: FxHashSet<FunctionId>,
    worlds: FxHashSet<WorldId>,
}

impl Reachability {
    /// The variables read by `pending`, and by any code that is newly reachable from it.
    fn reads<'p>(
        &mut self,
        program: &'p Program,
        mut pending: Vec<&'p EffectSummary>,
    ) -> Vec<VariableId> {
        let mut reads = Vec::new();
        while let Some(summary) = pending.pop() {
            reads.extend(&summary.reads);
            let mut bodies = if self.with_handlers {
                summary.handlers.clone()
            } else {
                Vec::new()
            };
            for function in summary
                .calls
                .iter()
                .filter(|&&function| self.functions.insert(function))
            {
                bodies.extend(&program.functions[function.index()].bodies);
            }
            for &world in &summary.worlds {
                let unseen = program
                    .ancestry(world)
                    .take_while(|&world| self.worlds.insert(world));
                for item in unseen.flat_map(|world| &program.worlds[world.index()].items) {
                    bodies.extend(item.setting.and_then(|setting| setting.handler()));
                    if let SettingValues::Computed(body) = item.values {
                        bodies.push(body);
                    }
                }
            }
            pending.extend(
                bodies
                    .iter()
                    .map(|body| &program.bodies[body.index()].summary),
            );
        }
        reads
    }
}
