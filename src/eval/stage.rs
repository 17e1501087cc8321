//! A world that is ready to walk on: its terrain, commands and rules.

use super::footprint::{Effects, Footprint};
use super::machine::Body;
use super::names::WorldId;
use super::pose::{Links, Pose};
use super::value::Value;
use crate::route::{Dialect, Numbers};
use crate::syntax::ast::Event;
use crate::world::{Side, Terrain};
use std::cell::RefCell;
use std::rc::Rc;

pub(crate) enum Key {
    Code(Rc<Body>),
    /// Face this side and step.
    Arrow(Side),
}

pub(crate) struct Stage {
    pub name: Rc<str>,
    /// Nothing for a world written in Rust.
    pub(super) definition: Option<WorldId>,
    pub terrain: Rc<RefCell<dyn Terrain>>,
    pub(super) start: Pose,
    pub dialect: Dialect,
    /// The commands inside the body of a key.
    pub(super) standard: Dialect,
    pub(super) keys: Vec<Key>,
    pub(super) rules: [Option<Rc<Body>>; Event::ALL.len()],
    pub(super) answer: Option<Rc<Body>>,
    pub(super) labelled: bool,
    /// The value of its `map`, so that an error can point at a cell in it.
    pub(super) map: Value,
    pub(super) keys_footprint: Footprint,
    pub(super) rules_footprint: Footprint,
    /// Of the rules after which a walk can go on.
    pub(super) midway_footprint: Footprint,
}

impl Stage {
    /// A stage with the standard commands and no rules.
    pub(super) fn bare(name: Rc<str>, terrain: Rc<RefCell<dyn Terrain>>) -> Stage {
        let (cell, side) = terrain.borrow().start();
        let start = Pose { cell, side, sides: terrain.borrow().sides(cell), mirrored: false };
        let labelled = !terrain.borrow().labels().is_empty();
        let dialect = Dialect::standard(Numbers::Decimal);
        let (keys, rules, answer, keys_footprint, rules_footprint, midway_footprint) = Default::default();
        let (definition, standard) = (None, dialect.clone());
        Stage {
            name,
            definition,
            terrain,
            start,
            dialect,
            standard,
            keys,
            rules,
            answer,
            labelled,
            map: Value::Unset,
            keys_footprint,
            rules_footprint,
            midway_footprint,
        }
    }

    pub(super) fn links(&self) -> Links {
        let terrain = self.terrain.borrow();
        Links::new(terrain.mapped_numbers(), terrain.most_sides())
    }

    #[inline]
    pub(super) fn rule(&self, event: Event) -> Option<&Rc<Body>> {
        self.rules[event as usize].as_ref()
    }

    /// All that can be read here, when scripts read `needs`.
    pub(super) fn reads(&self, needs: Effects) -> Effects {
        let mut reads = needs | self.keys_footprint.effects | self.rules_footprint.effects;
        if reads.contains(Effects::ANSWER) {
            reads |= self.answer.as_ref().map_or(Effects::empty(), |answer| answer.footprint.effects);
            let placed = || self.terrain.borrow().position(self.start.cell).is_some();
            if self.answer.is_none() && (self.labelled || !placed()) {
                reads |= Effects::TRAIL;
            }
        }
        if self.rule(Event::Revisit).is_some() { reads | Effects::VISITS } else { reads }
    }
}
