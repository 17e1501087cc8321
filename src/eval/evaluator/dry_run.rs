//! Building the worlds of a script that is only checked, as far as a little work allows.

use super::Evaluator;
use crate::check::definition::SettingItem;
use crate::check::{Effects, UnitInfo, VariableId, WorldId};
use crate::report::diagnostic::Diagnostics;
use crate::walker::Scene;
use rustc_hash::FxHashSet;

/// The work that goes into one world, and into all those of a script.
const MAX_WORK_PER_WORLD: u64 = 2_000_000;
const MAX_TOTAL_WORK: u64 = 3 * MAX_WORK_PER_WORLD;
/// What a run does not count as work, but takes as long as one unit of it.
const CELLS_PER_WORK_UNIT: usize = 16;
const WORK_PER_SETTING: u64 = 16;

type Variables = FxHashSet<VariableId>;

impl Evaluator {
    /// Builds each world of a unit that needs no input, and gives the errors that they have.
    pub fn try_worlds(&mut self, traits: &UnitInfo) -> Diagnostics {
        self.then_restore(|this| this.build_worlds(traits, &traits.worlds))
    }

    /// Shows `look` a walker at the start of `world`, if that can be built without input.
    pub fn preview<T>(
        &mut self,
        traits: &UnitInfo,
        world: WorldId,
        look: impl FnOnce(&Scene) -> T,
    ) -> Option<T> {
        self.then_restore(|this| {
            let is_built = this.build_worlds(traits, &[world]).is_empty()
                && this.runtime.state.selection.world == Some(world);
            is_built.then(|| look(&this.scene()))
        })
    }

    /// Undoes `trial` afterwards, since a world that fails may leave half of itself behind.
    fn then_restore<T>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.snapshot();
        let result = trial(self);
        self.restore(before);
        result
    }

    /// The last that is built stays selected.
    fn build_worlds(&mut self, traits: &UnitInfo, worlds: &[WorldId]) -> Diagnostics {
        for (variable, value) in &traits.constants {
            if let Some(register) = self.code.register(*variable) {
                self.vm().registers.put(&register, value.clone());
            }
        }
        let known: FxHashSet<_> = traits.constants.iter().map(|(id, _)| *id).collect();
        let mut errors = Diagnostics::default();
        let mut spent = 0;
        for &world in worlds {
            if spent >= MAX_TOTAL_WORK {
                break;
            }
            let items = self.program.items(world);
            spent += WORK_PER_SETTING * items.len() as u64;
            if !self.can_build_without_running(world, &items, &known) {
                continue;
            }
            match self.select_quietly(world, Some(MAX_WORK_PER_WORLD)) {
                Err(problem) if problem.code.starts_with("max-") => spent += MAX_WORK_PER_WORLD,
                built => {
                    let cells = self.runtime.state.map.topology().map_id_count();
                    spent += self.runtime.budget.spent() + (cells / CELLS_PER_WORK_UNIT) as u64;
                    built.unwrap_or_else(|problem| errors.report(|| problem));
                }
            }
        }
        errors
    }

    fn can_build_without_running(
        &mut self,
        world: WorldId,
        items: &[SettingItem],
        known: &Variables,
    ) -> bool {
        let program = &self.program;
        let has_captured = |id: WorldId| !program.worlds[id.index()].captured.is_empty();
        let read = program.variables_read(items);
        !program.ancestry(world).any(has_captured)
            && !program.has_errors(world)
            && read.iter().all(|variable| known.contains(variable))
            && self.vm().is_constant(items, Effects::empty())
    }
}
