//! A world that is built and ready to walk on: its start, commands and rules, and the source text
//! of its map, which lets errors point at a cell.

use crate::check::{BodyId, Effects, Program, VariableId, WorldId};
use crate::report::source::Span;
use crate::report::text::graphemes;
use crate::route::{Command, CommandSet};
use crate::syntax::ast::Event;
use crate::value::random::Generator;
use crate::value::{Epoch, Value};
use crate::walker::{MapState, Pose, Walk};
use crate::world::{CellId, Side};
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
    /// The generator as it was before the settings ran, if they drew from it.
    pub drawn_from: Option<Generator>,
    pub start: Pose,
    /// Whether the world has the setting `start`.
    pub has_start: bool,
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
            drawn_from: None,
            start,
            has_start: false,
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

    /// Whether `walk` started where it did only because a walk must start somewhere.
    pub fn implies_start(&self, walk: &Walk) -> bool {
        !self.has_start && walk.start == self.start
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

/// The text that a world was built from.
#[derive(Clone)]
pub(crate) enum MapSource {
    None,
    Map(MapText),
    /// The span of each cell's label.
    Maze(Rc<[Option<Span>]>),
    Blank(BlankGrid),
}

/// A rectangle of squares or hexagons without labels, which a `map` could replace.
#[derive(Clone, Copy)]
pub(crate) struct BlankGrid {
    /// The span of the setting `size`.
    pub setting: Span,
    pub width: usize,
    pub height: usize,
    pub is_hexagons: bool,
}

impl MapSource {
    /// Whether this is a map whose rows are lists of words or numbers, rather than the `chars` of
    /// lines.
    pub fn has_words(&self) -> bool {
        let MapSource::Map(map) = self else {
            return false;
        };
        let Some(Value::List(row)) = map.rows().next() else {
            return false;
        };
        // The characters of one string are adjacent in the source.
        let spans = [0, 1].map(|index| row.iter().nth(index)?.origin());
        !matches!(spans, [Some(first), Some(second)] if first.end == second.start)
    }

    pub fn span_of(&self, cell: CellId, map_state: &MapState) -> Option<Span> {
        match self {
            MapSource::None | MapSource::Blank(_) => None,
            MapSource::Maze(spans) => *spans.get(cell.index())?,
            MapSource::Map(_) if !map_state.topology().is_mapped(cell) => None,
            MapSource::Map(map) => {
                let place = map_state.topology().row_col(cell)?;
                map.span_at(place.row as usize, place.col as usize)
            }
        }
    }
}

/// The value of `map` or `maze`.
#[derive(Clone)]
pub(crate) struct MapText {
    value: Value,
    /// The span of the setting's value.
    pub at: Span,
    /// The number of blank rows at the top, which are not part of the map.
    skipped: usize,
}

impl MapText {
    /// With `has_floor`, a row of spaces is not blank.
    pub fn new(value: &Value, at: Span, has_floor: bool) -> MapText {
        let is_dropped = |row: &Value| match row {
            Value::Str(text) if has_floor => text.bytes().is_empty(),
            Value::Str(text) => text.as_str().trim().is_empty(),
            _ => false,
        };
        MapText {
            value: value.clone(),
            at,
            skipped: all_rows(value).take_while(is_dropped).count(),
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Value> {
        all_rows(&self.value).skip(self.skipped)
    }

    pub fn span_at(&self, row: usize, col: usize) -> Option<Span> {
        match self.rows().nth(row)? {
            Value::Str(row) => row.substring(graphemes(row.as_str()).nth(col)?).span(),
            Value::List(row) => row.iter().nth(col)?.origin(),
            _ => None,
        }
    }

    pub fn span_of_row(&self, row: usize) -> Option<Span> {
        let last_item = |row: &Value| match row {
            Value::List(items) => items.iter().last()?.origin(),
            _ => None,
        };
        let row = self.rows().nth(row)?;
        row.origin().or_else(|| last_item(&row))
    }
}

fn all_rows(drawing: &Value) -> Box<dyn Iterator<Item = Value> + '_> {
    match drawing {
        Value::Str(text) => {
            let rows = text.as_str().trim_end_matches('\n').split('\n');
            Box::new(rows.map(|row| Value::Str(text.substring(row))))
        }
        Value::List(rows) => Box::new(rows.iter()),
        Value::Table(rows) => Box::new(rows.entries().map(|(row, _)| row.clone())),
        _ => Box::new(std::iter::empty()),
    }
}
