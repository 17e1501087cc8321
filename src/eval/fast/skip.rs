//! Skipping ahead, where the effect of a round is a function of the pose alone.
//!
//! Such a walk repeats itself once a pose comes back. On an endless tiling it also repeats, shifted,
//! once the same side of the same tile comes back. Both are found as Brent finds cycles: by comparing
//! each pose with an anchor that is moved up at doubling intervals.

use crate::eval::footprint::{Effects, LoopFootprint};
use crate::eval::machine::{Flow, Machine};
use crate::eval::pose::Pose;
use crate::eval::problem;
use crate::eval::walk::Watch;
use crate::report::source::Span;
use crate::world::{Area, Place};

/// Fewer rounds are quicker walked than searched.
const FEWEST_ROUNDS: u64 = 16;

/// A long `forward n` skips if nothing watches the steps.
pub(super) fn applies_to_steps(m: &Machine) -> bool {
    m.state.walk.watch.is_empty() && m.options.fast_paths
}

/// `repeat n` skips if its body changes nothing but the pose, and nothing watches what it does.
/// Says whether it may drift too, which it may unless it looks at its surroundings.
#[inline]
pub(super) fn applies_to_rounds(m: &Machine, rounds: u64, footprint: &LoopFootprint) -> Option<bool> {
    if rounds < FEWEST_ROUNDS || !m.options.fast_paths {
        return None;
    }
    let (footprint, walk) = (footprint.get(m), &m.state.walk);
    let mut blind = Effects::MOVE | Effects::TURN | Effects::FACE | Effects::FACING | Effects::ROUTE | Effects::INPUT;
    blind.set(Effects::NOTE, !walk.trail.is_kept());
    let watchers = match footprint.effects.contains(Effects::MOVE) {
        true => Watch::all(),
        false => Watch::HISTORY | Watch::TRACE,
    };
    let looking = blind | Effects::LOOK | Effects::ATLAS | Effects::READ_MARK_HERE;
    (footprint.only(looking) && !walk.watch.intersects(watchers)).then(|| footprint.only(blind))
}

struct Anchor {
    pose: Pose,
    steps: u64,
    /// The rounds that were left.
    left: u64,
    /// Where it is on an endless tiling, until a drift from it has been tried.
    place: Option<Place>,
}

impl Anchor {
    fn new(m: &Machine, left: u64, drifts: bool) -> Anchor {
        let (pose, terrain) = (m.state.walk.pose, m.terrain());
        let endless = drifts && terrain.is_endless() && terrain.tiling().is_some();
        Anchor { pose, steps: m.state.walk.steps, left, place: terrain.place(pose.cell).filter(|_| endless) }
    }
}

/// Has the effect of running `round` so many times, or until it says to go no further.
pub(super) fn run(
    m: &mut Machine,
    mut left: u64,
    drifts: bool,
    at: Span,
    round: &dyn Fn(&mut Machine) -> Flow<bool>,
) -> Flow {
    let mut anchor = Anchor::new(m, left, drifts);
    let mut interval = 1;
    while left > 0 && round(m)? {
        left -= 1;
        let (pose, period) = (m.state.walk.pose, anchor.left - left);
        let steps = m.state.walk.steps - anchor.steps;
        let repeats = match anchor.place {
            _ if m.state.walk.has_ended() => 0,
            _ if pose == anchor.pose => left / period,
            Some(from) if (pose.side, pose.mirrored) == (anchor.pose.side, anchor.pose.mirrored) => {
                drift(m, from, steps, left / period).inspect(|_| anchor.place = None).unwrap_or(0)
            }
            _ => 0,
        };
        if repeats > 0 {
            let total = u128::from(m.state.walk.steps) + u128::from(repeats) * u128::from(steps);
            m.state.walk.steps = i64::try_from(total).map_err(|_| m.fail(problem::too_many_steps(at)))? as u64;
            left -= repeats * period;
        }
        if repeats > 0 || period == interval {
            interval = if repeats > 0 { 1 } else { interval.saturating_mul(2) };
            anchor = Anchor::new(m, left, drifts);
        }
    }
    Ok(())
}

/// The walker has come `from` there in so many `steps`. If it is on the same tile again, shifts it
/// as far again up to `most` times, short of anything irregular, and says how often.
fn drift(m: &mut Machine, from: Place, steps: u64, most: u64) -> Option<u64> {
    let mut terrain = m.state.stage.terrain.borrow_mut();
    let now = terrain.place(m.state.walk.pose.cell).filter(|now| now.tile == from.tile)?;
    let origin = [from.x, from.y].map(i128::from);
    let shift = [i128::from(now.x) - origin[0], i128::from(now.y) - origin[1]];
    // No cell that one repetition touches, by a step or a bump, is further from where it begins.
    let reach = (i128::from(steps) + 1) * i128::from(terrain.tiling()?.stride());

    let walls = m.state.walls.changed().filter_map(|cell| terrain.place(cell).map(Area::of));
    let irregular = terrain.irregular().iter().copied().chain(walls);
    let clear = irregular.filter_map(|area| first_near(origin, shift, area, reach)).min().unwrap_or(i128::MAX);
    // Where the coordinates end, plain steps take over and report it.
    let room = |axis: usize| {
        (i128::from(i64::MAX) - reach - origin[axis] * shift[axis].signum()).checked_div(shift[axis].abs())
    };
    // Repetition 0 is the one that was walked.
    let repeats = ([0, 1].into_iter().filter_map(room).fold(clear, i128::min) - 1).clamp(0, most.into());

    let cell = terrain.at_place(now.shifted(shift[0] * repeats, shift[1] * repeats)?)?;
    m.state.walk.pose.cell = cell;
    Some(repeats as u64)
}

/// The least n from 0 up for which `origin + n * shift` is within `reach` of `area`.
fn first_near(origin: [i128; 2], shift: [i128; 2], area: Area, reach: i128) -> Option<i128> {
    let (mut first, mut last) = (0, i128::MAX);
    for (axis, [low, high]) in [area.x, area.y].into_iter().enumerate() {
        let (low, high) = (i128::from(low) - reach - origin[axis], i128::from(high) + reach - origin[axis]);
        let (low, high, shift) = if shift[axis] < 0 { (-high, -low, -shift[axis]) } else { (low, high, shift[axis]) };
        if shift > 0 {
            first = first.max(-(-low).div_euclid(shift));
            last = last.min(high.div_euclid(shift));
        } else if low > 0 || high < 0 {
            return None;
        }
    }
    (first <= last).then_some(first)
}
