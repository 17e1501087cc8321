//! Records a run as a sequence of moments, each of which can be shown again as a `Scene`. The
//! playground's recorder calls it after each action, and it stores only what that action changed.

mod cells;
mod history;
mod search;
mod stage;
mod variables;
mod walkers;

pub(crate) use stage::Stage;
#[cfg(test)]
pub(crate) use variables::summarise;

use crate::eval::{Action, Probe};
use crate::report::source::{Sources, Span};
use crate::walker::Scene;
use variables::Variables;

/// What happened in one moment.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub action: Action,
    pub statement: Option<Span>,
    /// The route command, if the action came from one.
    pub command: Option<Span>,
}

/// The limits of a recording.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    pub moments: usize,
    pub bytes: usize,
    /// The limit on inspections. Each moment inspects every walker and variable, changed or not.
    pub inspections: usize,
}

#[derive(Default)]
pub(crate) struct Timeline {
    actions: Vec<Moment>,
    stages: Vec<Stage>,
    variables: Variables,
    /// The size of all stages but the last.
    earlier_bytes: usize,
    inspections: usize,
}

impl Timeline {
    pub fn len(&self) -> usize {
        self.actions.len()
    }

    /// Adds a moment. It refers only to spans for which `is_visible` is true.
    pub fn record(&mut self, probe: &mut Probe, is_visible: fn(Span, &Sources) -> bool) {
        // If a script starts by selecting a world, do not show the default world first.
        if probe.action == Action::Start
            && matches!(&self.actions[..], [only] if only.action == Action::BeginScript)
        {
            *self = Timeline::default();
        }
        let moment = self.len();
        if !self
            .stages
            .last()
            .is_some_and(|stage| stage.is_current(probe))
        {
            self.earlier_bytes += self.stages.last().map_or(0, Stage::bytes);
            self.stages.push(Stage::new(moment, probe));
            self.variables.clear_cache();
        }
        let Some(stage) = self.stages.last_mut() else {
            return;
        };
        let has_relabelled = stage.record(moment, probe);
        // A cell is displayed with its label, so cached values may be out of date.
        if has_relabelled {
            self.variables.clear_cache();
        }
        let walkers = probe.slots().count();
        self.inspections += walkers + self.variables.record(moment, probe, walkers > 1);
        let visible = |span: &Span| is_visible(*span, probe.sources());
        let statement = probe.statements().find(visible);
        self.actions.push(Moment {
            action: probe.action,
            statement,
            command: probe.commands().filter(visible).last(),
        });
    }

    pub fn exceeds(&self, capacity: Capacity) -> bool {
        let stages = self.earlier_bytes + self.stages.last().map_or(0, Stage::bytes);
        let bytes = stages + self.variables.bytes() + size_of_val(&self.actions[..]);
        self.len() >= capacity.moments
            || bytes > capacity.bytes
            || self.inspections > capacity.inspections
    }

    /// Ends the recording, and releases the script's values.
    pub fn close(&mut self) {
        self.variables.clear_cache();
    }

    /// Marks the last moment as an error, in `statement` if that is given.
    pub fn mark_failed(&mut self, statement: Option<Span>) {
        if let Some(traced) = self.actions.last_mut() {
            traced.action = Action::Fail;
            traced.statement = statement.or(traced.statement);
        }
    }

    pub fn last_action(&self) -> Option<Action> {
        Some(self.actions.last()?.action)
    }

    /// Here and below, `moment` must be less than the length.
    pub fn moment_at(&self, moment: usize) -> Moment {
        self.actions[moment]
    }

    fn stage_number(&self, moment: usize) -> usize {
        self.stages.partition_point(|stage| stage.first <= moment) - 1
    }

    pub fn stage(&self, moment: usize) -> &Stage {
        &self.stages[self.stage_number(moment)]
    }

    pub fn scene(&mut self, moment: usize) -> Scene<'_> {
        let number = self.stage_number(moment);
        self.stages[number].scene(moment)
    }

    /// The names and values of the variables, in the order of their declarations.
    pub fn variables(&self, moment: usize) -> Vec<(&str, String)> {
        self.variables.at(moment)
    }
}
