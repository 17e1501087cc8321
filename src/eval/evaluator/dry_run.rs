//! Builds the worlds of a script without running it, within a small work budget. `walk check` and
//! the editor use this to find errors in worlds and to preview them.

use super::Evaluator;
use crate::check::definition::SettingItem;
use crate::check::{Effects, UnitInfo, VariableId, WorldId};
use crate::report::diagnostic::Diagnostics;
use crate::walker::Scene;
use rustc_hash::FxHashSet;

/// The most work for one world, and for all the worlds of a script.
const MAX_WORK_PER_WORLD: u64 = 2_000_000;
const MAX_TOTAL_WORK: u64 = 3 * MAX_WORK_PER_WORLD;
/// A normal run does not charge for cells and settings, but they take time here.
const CELLS_PER_WORK_UNIT: usize = 16;
const WORK_PER_SETTING: u64 = 16;

type Variables = FxHashSet<VariableId>;

impl Evaluator {
    /// Builds each world of a unit that needs no input, and returns their errors. The state is
    /// restored afterwards, because a world that fails may be left half built.
    pub fn try_worlds(&mut self, info: &UnitInfo) -> Diagnostics {
        self.then_restore(|this| this.build_worlds(info, &info.worlds))
    }

    /// Calls `look` with a walker at the start of `world`, if that can be built without input.
    pub fn preview<T>(
        &mut self,
        info: &UnitInfo,
        world: WorldId,
        look: impl FnOnce(&Scene) -> T,
    ) -> Option<T> {
        self.then_restore(|this| {
            let is_built = this.build_worlds(info, &[world]).is_empty()
                && this.runtime.state.selection.world == Some(world);
            is_built.then(|| look(&this.scene()))
        })
    }

    /// Builds the worlds in order. The last one stays selected.
    fn build_worlds(&mut self, info: &UnitInfo, worlds: &[WorldId]) -> Diagnostics {
        for (variable, value) in &info.constants {
            if let Some(register) = self.code.register(*variable) {
                self.vm().registers.put(&register, value.clone());
            }
        }
        let known: FxHashSet<_> = info.constants.iter().map(|(id, _)| *id).collect();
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
