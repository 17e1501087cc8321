//! Loops whose body is a reflex: it decides on the mark under the walker, on its facing and on a few
//! variables, then turns, rewrites the mark and takes one step. Ants and turmites are such loops.
//!
//! The body is run once for each case that comes up, and what it did goes into a table. After that
//! a round is two look-ups. A round that does anything else is run plainly.

use super::race::{MARKS, Race, Reaction};
use super::{Probe, Rounds};
use crate::eval::footprint::{Effects, LoopFootprint};
use crate::eval::machine::{Flow, Machine, Slot};
use crate::eval::pose::Pose;
use crate::eval::value::Value;
use crate::eval::walk::Watch;
use crate::report::source::Span;
use crate::syntax::ast::Event;
use crate::world::Side;

const FEWEST_ROUNDS: u64 = if cfg!(test) { 8 } else { 64 };
/// Learning a case takes about as long as so many rounds save.
const PAYBACK: u64 = 16;
const MOST_MOODS: usize = 64;
/// Rounds between two looks at the limits.
const BATCH: u64 = 4096;
/// Counters below this cannot overflow in one batch of rounds that each take no more work than that.
const SAFE_COUNT: u64 = 1 << 62;
const MOST_WORK: u64 = 1 << 12;
const BEARINGS: Effects = Effects::FACE.union(Effects::FACING);

/// Fewer rounds would not pay for the table. Each table that did not pay doubles them.
#[inline]
pub(super) fn fewest_rounds(footprint: &LoopFootprint) -> u64 {
    FEWEST_ROUNDS << footprint.misses.get().min(16)
}

/// Applies if at most the visits and `on enter` watch the steps, and the body and that rule read
/// nothing but `here.mark`, variables and, where all cells have one shape, the facing.
#[inline]
pub(super) fn applies(m: &Machine, rounds: u64, footprint: &LoopFootprint) -> bool {
    let watchers = Watch::VISITS | Watch::RULES;
    if rounds < fewest_rounds(footprint) || !watchers.contains(m.state.walk.watch) || !m.options.fast_paths {
        return false;
    }
    let marks = Effects::READ_MARK_HERE | Effects::WRITE_MARK_HERE;
    let mut allowed = marks | Effects::MOVE | Effects::TURN | Effects::ROUTE | Effects::INPUT;
    allowed.set(BEARINGS, m.terrain().tiling().is_some_and(|tiling| tiling.tiles() == 1));
    let effects = footprint.get(m).effects;
    allowed.contains(effects) && effects.contains(Effects::MOVE) && m.state.stage.rule(Event::Revisit).is_none()
}

/// All that a round depends on, apart from the mark.
struct Mood {
    values: Vec<Value>,
    facing: Option<Side>,
    sides: u32,
    mirrored: bool,
}

/// What one use of the reaction at `index` costs, and adds to each counter.
struct Lesson {
    index: usize,
    work: u64,
    counted: Vec<i64>,
}

#[derive(Default)]
struct Reflex {
    /// The variables that the body assigns, apart from those that it only counts with.
    variables: Vec<Slot>,
    counters: Vec<Slot>,
    moods: Vec<Mood>,
    table: Vec<Option<Reaction>>,
    lessons: Vec<Lesson>,
    /// The most that a round of the table changes `steps` and the counters by, in all.
    pace: u64,
    /// The step comes first, and the mark is that of the cell entered.
    steps_first: bool,
    /// The facing is part of the mood, so a step that changes it is not in the table.
    keeps_bearings: bool,
}

pub(super) fn run(
    m: &mut Machine,
    mut rounds: impl Rounds,
    round: &dyn Fn(&mut Machine) -> Flow,
    footprint: &LoopFootprint,
    at: Span,
) -> Flow {
    let (misses, footprint) = (&footprint.misses, footprint.get(m));
    misses.update(|misses| misses.saturating_add(1));
    let (counters, variables) =
        footprint.counts.union(&footprint.writes).partition(|slot| footprint.only_counts(**slot));
    let keeps_bearings = footprint.effects.intersects(BEARINGS);
    let mut reflex = Reflex { variables, counters, pace: 1, keeps_bearings, ..Reflex::default() };
    // After each miss the plain stretch doubles, so a body that is no reflex loses next to nothing.
    let (mut plain_rounds, mut replayed) = (0, 0);
    while rounds.goes_on(m)? {
        let (mut done, mut helped) = (0, false);
        if let Some(row) = reflex.row(m) {
            let sure = rounds.sure(m, reflex.pace)?;
            done = reflex.replay(m, row, sure.min(BATCH), at)?;
            (helped, replayed) = (done >= PAYBACK, replayed + done);
            if replayed > PAYBACK * reflex.lessons.len() as u64 {
                misses.set(0);
            }
            if done == 0 {
                (done, helped) = (1, reflex.learn(m, row, round)?);
            }
        }
        rounds.pass(done);
        plain_rounds = if helped { 0 } else { (plain_rounds * 2 + 1).min(BATCH * 16) };
        for _ in 0..plain_rounds / 4 {
            if !rounds.goes_on(m)? {
                return Ok(());
            }
            round(m)?;
            rounds.pass(1);
        }
    }
    Ok(())
}

impl Reflex {
    /// The start of the row for the present mood, if the table can be used now.
    fn row(&mut self, m: &mut Machine) -> Option<usize> {
        let safe = |slot: &Slot| matches!(m.variable(*slot), Value::Number(count) if count.unsigned_abs() < SAFE_COUNT);
        if !self.counters.iter().all(safe) || m.state.walk.has_ended() {
            return None;
        }
        let Pose { side, sides, mirrored, .. } = m.state.walk.pose;
        let facing = self.keeps_bearings.then_some(side);
        let known = self.moods.iter().position(|mood| {
            let same = |(slot, value): (&Slot, &Value)| m.variable(*slot).is(value);
            (mood.facing, mood.sides, mood.mirrored) == (facing, sides, mirrored)
                && self.variables.iter().zip(&mood.values).all(same)
        });
        if known.is_none() && self.moods.len() < MOST_MOODS {
            let values = self.variables.iter().map(|&slot| m.variable(slot).clone()).collect();
            self.moods.push(Mood { values, facing, sides, mirrored });
            self.table.extend([None; MARKS]);
            return Some((self.moods.len() - 1) * MARKS);
        }
        known.map(|mood| mood * MARKS)
    }

    fn counts(&self, m: &mut Machine) -> Vec<i64> {
        self.counters.iter().map(|&slot| if let Value::Number(count) = *m.variable(slot) { count } else { 0 }).collect()
    }

    /// Runs one round, and says whether it could be put in the table.
    fn learn(&mut self, m: &mut Machine, row: usize, round: impl Fn(&mut Machine) -> Flow) -> Flow<bool> {
        let (start, spent, counts) = (m.state.walk.pose, m.budget.spent(), self.counts(m));
        let ahead = m.after_forward(start).map_or(start.cell, |pose| pose.cell);
        let [mark_here, mark_ahead] = [start.cell, ahead].map(|cell| m.state.marks.get(cell));
        m.probe = Probe::default();
        m.state.walk.watch.insert(Watch::PROBE);
        let flow = round(m);
        m.state.walk.watch.remove(Watch::PROBE);
        flow?;

        let end = m.state.walk.pose;
        let (Some(step), 1) = (m.probe.last, m.probe.attempts) else { return Ok(false) };
        let turns_first = step.to == end && step.marks_used == m.probe.marks_used;
        let steps_first = step.from == start && step.marks_used == 0;
        if self.lessons.is_empty() {
            self.steps_first = !turns_first;
        }
        let (fits, mark, before, after) = match self.steps_first {
            true => (steps_first, mark_ahead, step.to, end),
            false => (turns_first, mark_here, start, step.from),
        };
        let regular = (end.sides, end.mirrored) == (start.sides, start.mirrored)
            && end.cell != start.cell
            && (step.to.side == step.from.side || !self.keeps_bearings);
        let counted: Vec<_> =
            self.counts(m).iter().zip(counts).map(|(after, before)| after.saturating_sub(before)).collect();
        let work = m.budget.spent() - spent;
        let small =
            !m.probe.is_spoilt && work <= MOST_WORK && counted.iter().all(|&count| i32::try_from(count).is_ok());
        let next = self.row(m).filter(|_| fits && regular && small && (0..MARKS as i64).contains(&mark));
        let (Some(next), index) = (next, row.wrapping_add(mark as usize)) else { return Ok(false) };
        if self.table[index].is_some() {
            return Ok(false);
        }
        let turns = (after.side.0 + before.sides - before.side.0) % before.sides;
        self.table[index] = Some(Reaction { mark: m.state.marks.get(before.cell), turns, row: next as u32, hits: 0 });
        self.pace = self.pace.max(1 + counted.iter().map(|count| count.unsigned_abs()).sum::<u64>());
        self.lessons.push(Lesson { index, work, counted });
        Ok(true)
    }

    /// Runs up to `rounds` from the table, and says how many it could.
    fn replay(&mut self, m: &mut Machine, row: usize, rounds: u64, at: Span) -> Flow<u64> {
        let Reflex { steps_first, keeps_bearings, .. } = *self;
        let mut race = Race { table: &mut self.table, steps_first, keeps_bearings, row, left: rounds };
        race.run(m);
        let Race { row, left, .. } = race;
        for (&slot, value) in self.variables.iter().zip(&self.moods[row / MARKS].values) {
            *m.variable(slot) = value.clone();
        }
        let mut work = 0;
        for lesson in &self.lessons {
            let hits = self.table[lesson.index].as_mut().map_or(0, |reaction| std::mem::take(&mut reaction.hits));
            work += u64::from(hits) * lesson.work;
            for (&slot, counted) in self.counters.iter().zip(&lesson.counted) {
                if let Value::Number(count) = m.variable(slot) {
                    *count += i64::from(hits) * counted;
                }
            }
        }
        m.spend_many(work as i64, at).map(|()| rounds - left)
    }
}
