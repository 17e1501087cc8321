//! Implements the opcodes that start loops and fetch their next items. A counted loop or a long
//! move runs in batches, with a check for a cycle between them, so that iterations can be skipped.

use super::Vm;
use super::unwinding::Flow;
use crate::check::Effects;
use crate::check::builtins::WorldFunction;
use crate::eval::builtins::{facts, rays};
use crate::eval::code::{BatchedLoop, LoopId, Neighbours, Operand, RayState, Slot, Word};
use crate::eval::runtime::{Action, CycleDetector, LoopEffects, LoopProfile, Plan, Sample};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{self, Cell, Environment, Value, indexing};
use crate::walker::{Ray, StepKind};
use crate::world::CellId;

impl Vm<'_> {
    /// Records the work spent so far. Always returns true, which jumps to the loop's test.
    pub(super) fn enter_loop(&mut self, start_work: Word) -> bool {
        let spent = self.runtime.budget.spent();
        self.registers.set(start_work, spent as i64);
        true
    }

    pub(super) fn count(&mut self, of: &Operand, at: Span) -> Fallible<i64> {
        match self.registers.take(of) {
            Value::Int(count @ ..0) => Err(value::problem::negative_repeat(at, count)),
            Value::Int(count) => Ok(count),
            items => Ok(indexing::length(&mut self.runtime.context(at), &items)? as i64),
        }
    }

    /// Assigns the next item to the loop variable. Returns false if there is none.
    #[inline(always)]
    fn bind_item(&mut self, variable: &Operand, item: Option<Value>) -> bool {
        let Some(item) = item else { return false };
        self.registers.put(variable, item);
        true
    }

    /// Starts a loop over a range, and returns its end.
    pub(super) fn begin_range(&mut self, next: Word, first: i64, length: u64) -> i64 {
        self.registers.set(next, first);
        first.wrapping_add_unsigned(length)
    }

    #[inline(always)]
    pub(super) fn next_in_range(&mut self, next: Word, end: i64, to: &Operand) -> bool {
        let number = self.registers.word(next);
        self.registers.set(next, number.wrapping_add(1));
        self.bind_item(to, (number != end).then(|| Value::Int(number)))
    }

    /// Starts a loop over items, and returns the first index.
    pub(super) fn begin_items(&mut self, to: Slot, of: &Operand, at: Span) -> Fallible<i64> {
        let items = match self.registers.take(of) {
            items @ (Value::List(_) | Value::Str(_)) => items,
            other => Value::List(self.runtime.context(at).items(&other)?),
        };
        self.registers.slot_mut(to).assign(items);
        Ok(0)
    }

    /// Fetches the next item. `items` must contain a list or a string.
    pub(super) fn next_item(&mut self, items: Slot, next: Word, to: &Operand) -> bool {
        let (items, index) = (self.registers.slot(items), self.registers.word(next));
        let item = (Some(index as u64) < items.len()).then(|| indexing::item(items, index as u64));
        self.registers.set(next, index.wrapping_add(1));
        self.bind_item(to, item)
    }

    /// The fast path of [`Vm::next_item`] for a list that is stored as values.
    #[inline(always)]
    pub(super) fn next_value(&mut self, items: Slot, next: Word, to: &Operand) -> Option<bool> {
        let (to, index) = (to.slot()?, self.registers.word(next));
        let Some(item) = self.list_in(items)?.as_slice()?.get(index as usize) else {
            return Some(false);
        };
        let item = item.clone();
        self.registers.set(next, index + 1);
        self.registers.slot_mut(to).assign(item);
        Some(true)
    }

    /// The fast path of [`Vm::next_item`] for a list of scalars.
    #[inline(always)]
    pub(super) fn next_scalar(&mut self, items: Slot, next: Word, to: Word) -> Option<bool> {
        let (list, index) = (self.list_in(items)?, self.registers.word(next));
        let Some(item) = list.scalar_at(index as u64) else {
            return (index as u64 >= list.len()).then_some(false);
        };
        self.registers.set(next, index + 1);
        self.registers.set(to, item);
        Some(true)
    }

    /// The fast path of [`Vm::next_item`] that also unpacks the item, if it is a tuple.
    #[inline(always)]
    pub(super) fn next_parts(&mut self, items: Slot, next: Word, parts: &[Word]) -> Option<bool> {
        let index = self.registers.word(next);
        let Some(item) = self.list_in(items)?.as_slice()?.get(index as usize) else {
            return Some(false);
        };
        self.unpack_tuple(item.tuple()?, parts)?;
        self.registers.set(next, index + 1);
        Some(true)
    }

    #[inline(always)]
    fn store_neighbours(&mut self, Word(remaining): Word, cells: &[CellId]) {
        self.registers.set(Word(remaining), cells.len() as i64);
        for (index, &cell) in (1..).zip(cells.iter().rev()) {
            let word = Word(remaining.wrapping_add(index));
            self.registers.set(word, self.runtime.cell(cell).0);
        }
    }

    /// The fast path for an interior cell of a grid without walls.
    #[inline(always)]
    pub(super) fn grid_neighbours(
        &mut self,
        remaining: Word,
        of: Cell,
        query: WorldFunction,
    ) -> Option<()> {
        let (cell, grid) = (self.id(of)?, self.map().geometry.grid());
        match query {
            _ if self.map().has_walls() => return None,
            WorldFunction::Around => self.store_neighbours(remaining, &grid.around(cell)?),
            _ => self.store_neighbours(remaining, &grid.ring(cell)?),
        }
        Some(())
    }

    pub(super) fn begin_neighbours(&mut self, state: Neighbours, cells: Vec<CellId>) {
        if cells.len() <= Neighbours::MAX_IN_WORDS {
            self.store_neighbours(state.remaining, &cells);
        } else {
            *self.registers.slot_mut(state.list) = facts::found_cells(self.runtime, cells);
            self.registers.set(state.remaining, -1);
        }
    }

    #[inline(always)]
    pub(super) fn next_neighbour(&mut self, remaining: Word, to: Word) -> Option<bool> {
        let index = u16::try_from(self.registers.word(remaining)).ok()?;
        let cell = self.registers.word(Word(remaining.0.wrapping_add(index)));
        self.registers.set(to, cell);
        Some(self.registers.count_down(remaining))
    }

    pub(super) fn next_listed_neighbour(&mut self, state: Neighbours, to: Word) -> bool {
        let (remaining, list) = (
            self.registers.word(state.remaining),
            self.list_in(state.list),
        );
        let cell = list.and_then(|list| list.scalar_at(!remaining as u64));
        self.registers.set(state.remaining, remaining - 1);
        cell.map(|cell| self.registers.set(to, cell)).is_some()
    }

    pub(super) fn next_on_ray(
        &mut self,
        state: RayState,
        to: &Operand,
        at: Span,
    ) -> Fallible<bool> {
        let cell = Cell(self.registers.word(state.cell));
        let Some(cell) = self.runtime.cell_id(cell, at)? else {
            return Ok(false);
        };
        let ray = Ray::unpack(self.registers.word(state.direction), cell);
        let ray = rays::advance(self.runtime, ray, self.registers.slot_mut(state.seen), at)?;
        let cell = self.store_ray(state, ray);
        Ok(self.bind_item(to, cell.map(Value::Cell)))
    }

    /// Stores a ray in its registers, and returns its current cell.
    pub(super) fn store_ray(&mut self, state: RayState, ray: Option<Ray>) -> Option<Cell> {
        let cell = ray.map(|ray| self.runtime.cell(ray.cell));
        self.registers.set(state.cell, cell.unwrap_or(Cell::VOID).0);
        self.registers
            .set(state.direction, ray.map_or(0, Ray::pack));
        cell
    }

    /// Splits the loop's count into the first batch and the rest.
    pub(super) fn first_batch(&mut self, batched: BatchedLoop) {
        let count = self.registers.word(batched.counter) as u64;
        let batch = match count {
            ..BatchedLoop::MIN_ITERATIONS => count,
            _ => count.min(self.state.profiles[batched.id.index()].warm_up),
        };
        self.registers.set(batched.counter, batch as i64);
        self.registers
            .set(batched.remaining, (count - batch) as i64);
    }

    /// Skips what it can at the end of a batch. Returns whether another iteration starts.
    pub(super) fn next_batch(&mut self, batched: BatchedLoop, at: Span) -> Fallible<bool> {
        let remaining = self.registers.word(batched.remaining) as u64;
        if remaining == 0 {
            return Ok(false);
        }
        let plan = self.plan_batch(batched, remaining, at)?;
        let remaining = remaining - self.count_skipped(&plan, at)?;
        let batch = plan.batch.min(remaining);
        self.registers.set(batched.counter, batch as i64);
        self.registers
            .set(batched.remaining, (remaining - batch) as i64);
        Ok(self.registers.count_down(batched.counter))
    }

    /// Decides how many iterations to skip, and how many to run before the next check for a cycle.
    fn plan_batch(&mut self, batched: BatchedLoop, remaining: u64, at: Span) -> Fallible<Plan> {
        // The work at the start identifies a run of a loop, because no two runs start with the same
        // amount.
        let (id, run) = (batched.id, self.registers.word(batched.start_work));
        let known = self.runtime.caches.detectors.take(id, run);
        let new = |footprint| Box::new(CycleDetector::new(footprint, remaining, self.runtime));
        let Some(mut detector) = known.or_else(|| self.loop_effects(id).map(new)) else {
            let batch = remaining;
            return Ok(Plan { skipped: 0, batch });
        };
        let plan = detector.sample(Sample {
            remaining,
            profile: &mut self.state.profiles[id.index()],
            registers: &self.registers,
            runtime: self.runtime,
            at,
        })?;
        if plan.batch < remaining - plan.skipped {
            self.runtime.caches.detectors.keep(id, run, detector);
        }
        Ok(plan)
    }

    /// The effects of a loop, or `None` if two iterations that start in the same state may differ.
    fn loop_effects(&self, id: LoopId) -> Option<LoopEffects> {
        let body = &self.code.loops[id.index()];
        let own = self.program.effects(&body.summary);
        let world = self.runtime.state.selection.effects.get();
        let without_falls = world.without_falls().including_triggered(own);
        if without_falls.intersects(Effects::UNREPEATABLE) {
            return None;
        }
        let effects = world.including_triggered(own);
        let mut variables = body.assigned.to_vec();
        let runs_code =
            !body.summary.calls.is_empty() || own.intersects(Effects::MOVE | Effects::START_WALK);
        if runs_code && effects.contains(Effects::ASSIGN) {
            variables.extend(&self.code.volatile);
        }
        // Compare scalars first: they are the cheapest, and the most likely to differ.
        variables.sort_by_key(|variable| variable.slot().is_some());
        Some(LoopEffects {
            effects,
            is_position_independent: (Effects::POSITION_INDEPENDENT | Effects::ASSIGN)
                .contains(without_falls),
            variables,
        })
    }

    /// Takes the steps of a long move. The cycle detector treats each step as an iteration.
    pub(super) fn travel_far(&mut self, kind: StepKind, mut remaining: u64, at: Span) -> Flow {
        let footprint = LoopEffects {
            effects: Effects::MOVE,
            is_position_independent: true,
            variables: Vec::new(),
        };
        let mut detector = CycleDetector::new(footprint, remaining, self.runtime);
        let mut profile = LoopProfile::FOR_MOVE;
        while remaining > 0 {
            let plan = detector.sample(Sample {
                remaining,
                profile: &mut profile,
                registers: &self.registers,
                runtime: self.runtime,
                at,
            })?;
            remaining -= self.count_skipped(&plan, at)?;
            let batch = plan.batch.min(remaining);
            if !self.take_steps(kind, batch, at)? {
                break;
            }
            remaining -= batch;
        }
        Ok(())
    }

    fn count_skipped(&mut self, plan: &Plan, at: Span) -> Fallible<u64> {
        if plan.skipped > 0 {
            self.runtime.optimisations.skipped += 1;
            self.report(Action::Skip, at)?;
        }
        Ok(plan.skipped)
    }
}
