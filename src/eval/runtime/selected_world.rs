//! A world that is built and ready to walk on: its start, commands and rules.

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
    /// The key's code, and the standard command that it is equivalent to, if any.
    Code(Handler, Option<Command>),
    /// Face this side and step.
    Arrow { side: Side, counted: bool },
}

/// The effects of a world's code, including everything that it calls.
#[derive(Clone, Copy, Default)]
pub(crate) struct WorldEffects {
    pub keys: Effects,
    pub rules: Effects,
    /// The effects of the rules after which the walk can continue.
    pub non_fall_rules: Effects,
    pub answer: Effects,
}

impl WorldEffects {
    /// Adds to `effects` those of the keys, the rules and the answer that they can trigger.
    pub fn including_triggered(self, mut effects: Effects) -> Effects {
        // Each of the three can trigger the others.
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

    /// The effects if no walker falls.
    pub fn without_falls(self) -> WorldEffects {
        WorldEffects {
            rules: self.non_fall_rules,
            ..self
        }
    }
}

/// Everything that a world's settings read. While this is unchanged, they would build the same
/// world again.
pub(crate) struct WorldInputs {
    pub variables: Vec<(VariableId, Value)>,
    pub bindings: u64,
    /// The epoch of any cells that its keys and rules captured.
    pub epoch: Option<Epoch>,
}

pub(crate) struct SelectedWorld {
    pub name: Rc<str>,
    /// `None` for a world that is written in Rust.
    pub world: Option<WorldId>,
    /// The values captured by a world that is defined in a block.
    pub captured: Value,
    pub inputs: Option<WorldInputs>,
    pub start: Pose,
    /// Whether the map has no open cell, so that the start is a wall.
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
    /// A world with the standard commands and no rules.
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

    /// Computes the world's effects. Call it again whenever `program` grows, because a function may
    /// have a new body.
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

    /// Everything that can be read from a walk in this world, if scripts read `needs`.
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
