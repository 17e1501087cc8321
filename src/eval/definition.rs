//! The compiled settings of a world, and how they are inherited.

use super::compile::Operand;
use super::footprint::Footprint;
use super::machine::Body;
use super::names::{Names, WorldId};
use crate::report::source::Span;
use crate::route::{Dialect, Numbers};
use crate::syntax::ast::Event;
use crate::world::Edge;
use std::mem::discriminant;
use std::rc::Rc;

#[derive(Default)]
pub(crate) struct Definition {
    pub name: Rc<str>,
    pub span: Span,
    /// The world that it is `like`, and where that is said.
    pub parent: Option<(WorldId, Span)>,
    pub settings: Vec<Rc<Setting>>,
    /// An error was reported for it, so it is checked no further.
    pub broken: bool,
}

pub(crate) struct Setting {
    pub kind: Kind,
    pub span: Span,
    pub owner: WorldId,
    /// Of the expressions that are evaluated on selection.
    pub footprint: Footprint,
}

pub(crate) struct Sides {
    pub cells: Operand,
    pub side: Operand,
}

pub(crate) struct Start {
    pub cell: Option<Operand>,
    pub facing: Option<Operand>,
}

pub(crate) enum Kind {
    Map(Operand),
    Size(Operand, Operand),
    Walls(Operand),
    Wall(Sides),
    Edge(Edge),
    Glue { from: Sides, to: Sides, mirrored: bool },
    Node(Operand, Operand),
    Tile(Operand),
    Period(Operand, Operand),
    Start(Start),
    Key(Operand, Rc<Body>),
    Arrows(Operand),
    Numbers(Numbers),
    NoKeys,
    Rule(Event, Rc<Body>),
    Answer(Rc<Body>),
}

impl Kind {
    /// Whether it says which cells there are.
    pub fn is_shape(&self) -> bool {
        matches!(self, Kind::Map(_) | Kind::Size(..) | Kind::Node(..))
    }

    /// Whether a world may say it more than once. Such settings are inherited one by one.
    pub fn repeats(&self) -> bool {
        matches!(self, Kind::Wall(_) | Kind::Glue { .. } | Kind::Node(..) | Kind::Tile(_) | Kind::Key(..))
    }

    pub fn is_same_setting(&self, other: &Kind) -> bool {
        match (self, other) {
            (Kind::Rule(a, _), Kind::Rule(b, _)) => a == b,
            _ => discriminant(self) == discriminant(other),
        }
    }

    /// Keys, nodes and seams are replaced later, once it is known what they name.
    fn replaces(&self, inherited: &Kind, reshaped: bool) -> bool {
        match (self, inherited) {
            (Kind::Node(..), Kind::Node(..)) | (Kind::Key(..), Kind::Key(..)) => false,
            (Kind::Glue { .. }, Kind::Glue { .. }) | (Kind::Wall(_), Kind::Wall(_)) => reshaped,
            (Kind::NoKeys, Kind::Key(..) | Kind::Arrows(_) | Kind::Numbers(_)) => true,
            _ => self.is_shape() && inherited.is_shape() || self.is_same_setting(inherited),
        }
    }
}

impl Names {
    fn lineage(&self, world: WorldId) -> impl Iterator<Item = WorldId> {
        std::iter::successors(Some(world), |&id| Some(self.definition(id).parent?.0))
    }

    pub(super) fn is_broken(&self, world: WorldId) -> bool {
        self.lineage(world).any(|id| self.definition(id).broken)
    }

    /// The settings of a world with those that it inherits, the oldest first.
    pub(super) fn settings(&self, world: WorldId) -> Vec<Rc<Setting>> {
        let mut settings: Vec<Rc<Setting>> = Vec::new();
        for id in self.lineage(world).collect::<Vec<_>>().into_iter().rev() {
            let own = &self.definition(id).settings;
            let reshaped = own.iter().any(|setting| matches!(setting.kind, Kind::Map(_) | Kind::Size(..)));
            let mut said: Vec<&Kind> = Vec::new();
            for setting in own {
                if !said.iter().any(|kind| kind.is_same_setting(&setting.kind)) {
                    said.push(&setting.kind);
                }
            }
            settings.retain(|inherited| !said.iter().any(|kind| kind.replaces(&inherited.kind, reshaped)));
            settings.extend(own.iter().cloned());
        }
        settings
    }
}

/// The keys that the text of `arrows` names: its words, or the characters of a single word.
pub(super) fn arrow_keys(text: &str) -> Vec<&str> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [word] => word.split_inclusive(|_| true).collect(),
        ref words => words.to_vec(),
    }
}

/// The commands of a world with these `keys`, and those inside the bodies of its keys.
pub(super) fn dialects<'k>(settings: &[Rc<Setting>], keys: impl IntoIterator<Item = &'k str>) -> [Dialect; 2] {
    let standard = !settings.iter().any(|setting| matches!(setting.kind, Kind::NoKeys));
    let said = settings
        .iter()
        .find_map(|setting| if let Kind::Numbers(numbers) = setting.kind { Some(numbers) } else { None });
    let numbers = said.or(standard.then_some(Numbers::Decimal));
    [Dialect::new(keys, standard, numbers), Dialect::standard(said.unwrap_or(Numbers::Decimal))]
}
