//! What a walker does: begin, step, turn, bump and fall.

use super::footprint::Effects;
use super::machine::{Exit, Flow, Machine};
use super::pose::Pose;
use super::walk::{Moment, Stride, Watch};
use super::{fast, problem};
use crate::report::source::Span;
use crate::syntax::ast::Event;
use crate::world::{Crossing, Side};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Forward,
    Back,
}

pub(super) enum Obstacle {
    Wall,
    Void,
}

impl Machine {
    pub(super) fn begin_walk(&mut self, pose: Pose, at: Span) -> Flow {
        let stage = &self.state.stage;
        let reads = stage.reads(self.needs);
        let mut watch = Watch::empty();
        watch.set(Watch::LABELS, stage.labelled && reads.contains(Effects::TRAIL));
        watch.set(Watch::VISITS, reads.contains(Effects::VISITS));
        watch.set(Watch::RULES, stage.rule(Event::Enter).or(stage.rule(Event::Revisit)).is_some());
        watch.set(Watch::PATH, reads.contains(Effects::PICTURE));
        watch.set(Watch::HISTORY, self.options.history);
        watch.set(Watch::TRACE, self.options.trace);
        self.state.walk.restart(pose, watch, reads.contains(Effects::TRAIL));
        self.arrive("start", at)
    }

    #[inline(always)]
    pub(super) fn check_walking(&self) -> Flow {
        if self.state.walk.has_ended() { Err(Exit::Ended) } else { Ok(()) }
    }

    /// `turns` is negative to the left.
    #[inline(always)]
    pub(super) fn turn(&mut self, turns: i64, at: Span) -> Flow {
        self.face(self.state.walk.pose.beside(turns), if turns < 0 { "left" } else { "right" }, at)
    }

    #[inline(always)]
    pub(super) fn face(&mut self, side: Side, action: &str, at: Span) -> Flow {
        if self.state.walk.watch.intersects(Watch::ENDED | Watch::HISTORY | Watch::TRACE) {
            return self.face_watched(side, action, at);
        }
        self.state.walk.pose.side = side;
        self.spend(at)
    }

    #[inline(never)]
    fn face_watched(&mut self, side: Side, action: &str, at: Span) -> Flow {
        self.check_walking()?;
        self.state.walk.pose.side = side;
        self.remember(Moment::Turn(self.state.walk.pose));
        self.trace(action, at)?;
        self.spend(at)
    }

    /// `steps` is negative backwards.
    #[inline]
    pub(super) fn advance(&mut self, steps: i64, at: Span) -> Flow {
        self.travel(if steps < 0 { Way::Back } else { Way::Forward }, steps.unsigned_abs(), at)
    }

    #[inline]
    pub(super) fn travel(&mut self, way: Way, steps: u64, at: Span) -> Flow {
        self.check_walking()?;
        if steps >= fast::LONG_MOVE {
            return fast::travel(self, way, steps, at);
        }
        for _ in 0..steps {
            if !self.step(way, at)? {
                break;
            }
        }
        Ok(())
    }

    /// Says whether a longer move would go on.
    #[inline(always)]
    pub(super) fn step(&mut self, way: Way, at: Span) -> Flow<bool> {
        let walk = &mut self.state.walk;
        match self.links.get(walk.pose) {
            Some(pose) if walk.watch.is_empty() && way == Way::Forward => {
                walk.pose = pose;
                walk.steps += 1;
                self.spend(at).map(|()| true)
            }
            Some(pose) if walk.watch == Watch::VISITS && way == Way::Forward => {
                self.step_visiting(pose, at).map(|()| true)
            }
            _ => self.step_watched(way, at),
        }
    }

    /// A step that only the visits watch.
    #[inline(never)]
    fn step_visiting(&mut self, to: Pose, at: Span) -> Flow {
        let walk = &mut self.state.walk;
        walk.pose = to;
        walk.steps += 1;
        walk.visits.enter(to, walk.steps);
        self.spend(at)
    }

    #[inline(never)]
    fn step_watched(&mut self, way: Way, at: Span) -> Flow<bool> {
        self.check_walking()?;
        self.spend(at)?;
        let (pose, watch) = (self.state.walk.pose, self.state.walk.watch);
        // `back` is `forward` between two flips.
        let from = if way == Way::Back { pose.flipped() } else { pose };
        let next = self.after_forward(from);
        if watch.contains(Watch::PROBE) {
            self.probe.note_step(pose, next.as_ref().ok().copied().filter(|_| way == Way::Forward));
        }
        let to = match next {
            Ok(to) => to,
            Err(obstacle) => return self.meet(obstacle, from, at).map(|()| false),
        };
        let walk = &mut self.state.walk;
        walk.pose = if way == Way::Back { to.flipped() } else { to };
        walk.steps += 1;
        if watch.contains(Watch::PATH) {
            let stride = Stride { from: (from.cell, from.side), to: (to.cell, to.flipped().side) };
            walk.path.add(stride);
            self.remember(Moment::Step(stride, self.state.walk.pose));
        }
        self.arrive(if way == Way::Back { "back" } else { "forward" }, at)?;
        Ok(!self.state.walk.has_ended())
    }

    #[inline(always)]
    pub(super) fn after_forward(&mut self, from: Pose) -> Result<Pose, Obstacle> {
        self.links.get(from).map_or_else(|| self.ask_world(from), Ok)
    }

    #[inline(never)]
    fn ask_world(&mut self, from: Pose) -> Result<Pose, Obstacle> {
        let mut terrain = self.state.stage.terrain.borrow_mut();
        match terrain.cross(from.cell, from.side) {
            Crossing::Neighbour { cell, side, mirrored } if !self.state.walls.is_wall(cell, terrain.labels()) => {
                let to = Pose { cell, side, sides: terrain.sides(cell), mirrored: from.mirrored != mirrored }.flipped();
                if self.options.fast_paths {
                    self.links.remember(from, to);
                }
                Ok(to)
            }
            Crossing::Void => Err(Obstacle::Void),
            _ => Err(Obstacle::Wall),
        }
    }

    #[inline(always)]
    fn arrive(&mut self, action: &str, at: Span) -> Flow {
        let walk = &mut self.state.walk;
        let watch = walk.watch;
        let again = watch.contains(Watch::VISITS) && walk.visits.enter(walk.pose, walk.steps);
        if watch.contains(Watch::LABELS) {
            let terrain = self.state.stage.terrain.borrow();
            let label = terrain.label(walk.pose.cell);
            walk.trail.push(label);
            let added = label.len();
            drop(terrain);
            self.reserve(added, at)?;
        }
        if watch.intersects(Watch::TRACE | Watch::RULES) {
            self.trace(action, at)?;
            self.obey(Event::Enter, at)?;
            if again {
                self.obey(Event::Revisit, at)?;
            }
        }
        Ok(())
    }

    fn meet(&mut self, obstacle: Obstacle, from: Pose, at: Span) -> Flow {
        if let Obstacle::Wall = obstacle {
            self.trace("bump", at)?;
            return self.obey(Event::Bump, at);
        }
        if self.state.stage.terrain.borrow().is_horizon(from.cell, from.side) {
            return Err(self.fail(problem::beyond_numbers(at)));
        }
        self.state.walk.watch |= Watch::ENDED;
        self.state.walk.fall = Some(from.side);
        self.trace("fall", at)?;
        if self.state.stage.rule(Event::Fall).is_none() && !self.rules_off {
            self.state.walk.trail.push("!");
        }
        self.obey(Event::Fall, at)
    }

    #[inline]
    fn obey(&mut self, event: Event, at: Span) -> Flow {
        let Some(rule) = self.state.stage.rule(event).filter(|_| !self.rules_off).cloned() else { return Ok(()) };
        self.rules_off = true;
        let flow = self.react(&rule, at);
        self.rules_off = false;
        flow
    }

    pub(super) fn stop(&mut self, at: Span) -> Flow {
        self.state.walk.watch |= Watch::ENDED;
        self.trace("stop", at)?;
        Err(Exit::Ended)
    }

    #[inline(always)]
    pub(super) fn remember(&mut self, moment: Moment) {
        if self.state.walk.watch.contains(Watch::HISTORY) {
            self.state.walk.history.push(moment);
        }
    }

    #[inline]
    fn trace(&mut self, action: &str, at: Span) -> Flow {
        if !self.state.walk.watch.contains(Watch::TRACE) {
            return Ok(());
        }
        let traced = self.host.trace(&self.sources.locate(at), action, &self.state);
        traced.map_err(|problem| self.fail(problem))
    }
}
