//! A world that is ready to walk on: its start, commands and rules.

use super::map_source::MapSource;
use crate::check::{BodyId, Effects, Program, VariableId, WorldId};
use crate::route::{Command, CommandSet};
use crate::syntax::ast::Event;
use crate::value::{Epoch, Value};
use crate::walker::{MapState, Pose};
use crate::world::Side;
use std::cell::Cell;
use std::rc::Rc;

/// A key, a rule or an answer, with the values that it captured.
#[derive(Clone)]
pub(crate) struct Handler {
    pub body: BodyId,
    pub captured: Vec<Value>,
}

pub(crate) enum KeyAction {
    /// With the standard command that is all its body.
    Code(Handler, Option<Command>),
    /// Face this side and step.
    Arrow { side: Side, counted: bool },
}

/// What the code of a world does, with all that it calls.
#[derive(Clone, Copy, Default)]
pub(crate) struct WorldEffects {
    pub keys: Effects,
    pub rules: Effects,
    /// Of the rules after which the same walk can go on.
    pub non_fall_rules: Effects,
    pub answer: Effects,
}

impl WorldEffects {
    /// `effects`, with those of the keys, the rules and the answer that they can set off.
    pub fn including_triggered(self, mut effects: Effects) -> Effects {
        // Each of the three can set off the others.
        for _ in 0..3 {
            if effects.contains(Effects::ANSWER) {
                effects |= self.answer;
            }
            if effects.contains(Effects::ROUTE) {
                effects |= self.keys;
            }
            if effects.intersects(Effects::MOVE | Effects::START_WALK) {
                effects |= self.rules;
            }
        }
        effects
    }

    /// As they are while no walker falls.
    pub fn without_falls(self) -> WorldEffects {
        WorldEffects {
            rules: self.non_fall_rules,
            ..self
        }
    }
}

/// All that the settings of a world read. While it stays the same, they would build the same world
/// again.
pub(crate) struct WorldInputs {
    pub variables: Vec<(VariableId, Value)>,
    pub bindings: u64,
    /// The epoch of the cells that its keys and rules captured, if they have any.
    pub epoch: Option<Epoch>,
}

pub(crate) struct SelectedWorld {
    pub name: Rc<str>,
    /// Nothing for a world written in Rust.
    pub world: Option<WorldId>,
    /// What a world of a block captured.
    pub captured: Value,
    pub inputs: Option<WorldInputs>,
    pub start: Pose,
    /// The map has no open cell, so the start is a wall.
    pub is_all_walls: bool,
    pub command_set: CommandSet,
    pub keys: Vec<KeyAction>,
    pub rules: [Option<Handler>; Event::ALL.len()],
    pub answer: Option<Handler>,
    pub source: MapSource,
    pub has_coordinates: bool,
    pub effects: Cell<WorldEffects>,
}

impl SelectedWorld {
    /// With the standard commands and no rules.
    pub fn with_defaults(name: Rc<str>, start: Pose, map: &MapState) -> SelectedWorld {
        SelectedWorld {
            name,
            world: None,
            captured: Value::Unset,
            inputs: None,
            start,
            is_all_walls: map.is_wall(start.cell),
            command_set: CommandSet::standard(None).clone(),
            keys: Vec::new(),
            rules: Default::default(),
            answer: None,
            source: MapSource::None,
            has_coordinates: map.topology().place(start.cell).is_some(),
            effects: Cell::default(),
        }
    }

    pub fn rule(&self, event: Event) -> Option<&Handler> {
        self.rules[event as usize].as_ref()
    }

    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        let keys = self.keys.iter().filter_map(|key| match key {
            KeyAction::Code(handler, _) => Some(handler),
            KeyAction::Arrow { .. } => None,
        });
        keys.chain(self.rules.iter().flatten()).chain(&self.answer)
    }

    /// To be called again whenever `program` has grown, since a function may have gained a body.
    pub fn compute_effects(&self, program: &Program) {
        let of = |handler: &Handler| program.effects_of_body(handler.body);
        let keys = self.keys.iter().map(|key| match key {
            KeyAction::Code(handler, _) => of(handler),
            KeyAction::Arrow { .. } => Effects::TURN | Effects::MOVE,
        });
        let of_rule = |event| match (event, self.rule(event)) {
            (_, None) => Effects::empty(),
            (Event::Revisit, Some(rule)) => of(rule) | Effects::VISITS,
            (_, Some(rule)) => of(rule),
        };
        let midway = [Event::Bump, Event::Enter, Event::Revisit].map(of_rule);
        let non_fall_rules: Effects = midway.into_iter().collect();
        self.effects.set(WorldEffects {
            keys: keys.collect(),
            rules: non_fall_rules | of_rule(Event::Fall),
            non_fall_rules,
            answer: self.answer.iter().map(of).collect(),
        });
    }

    /// Whether the answer of a walk is its trail.
    pub fn answers_with_trail(&self, map: &MapState) -> bool {
        self.answer.is_none() && !(self.has_coordinates && map.labels().is_empty())
    }

    /// All that can be read of a walk here, when scripts read `needs`.
    pub fn tracked_effects(&self, needs: Effects, map: &MapState) -> Effects {
        let effects = self.effects.get();
        let mut reads = needs | effects.keys | effects.rules;
        if reads.contains(Effects::ANSWER) {
            reads |= if self.answers_with_trail(map) {
                Effects::TRAIL
            } else {
                effects.answer
            };
        }
        reads
    }
}
