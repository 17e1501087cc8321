//! A world definition as a list of settings, and the rules for inheriting them with `like`.

use super::{BodyId, VariableId, WorldId};
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::route::{Command, Numbers};
use crate::syntax::ast::Event;
use crate::syntax::keyword::Keyword;
use crate::value::Value;
use crate::world::Edge;
use std::mem::discriminant;
use std::rc::Rc;

#[derive(Default)]
pub(crate) struct WorldDefinition {
    pub name: Rc<str>,
    pub span: Span,
    /// The world named by `like`, and the span of that setting.
    pub parent: Option<(WorldId, Span)>,
    /// For a world defined in a block, the variables that receive the locals it captures.
    pub captured: Vec<VariableId>,
    /// The one of `captured` that contains the parent's captured values.
    pub parent_captured: Option<VariableId>,
    pub items: Vec<SettingItem>,
    /// Whether an error was reported for this world. If so, it is not checked further.
    pub has_errors: bool,
}

/// One statement of a world definition.
#[derive(Clone)]
pub(crate) struct SettingItem {
    /// `None` for `let`, `for` and `if`, whose settings are known only at run time.
    pub setting: Option<Setting>,
    pub span: Span,
    pub owner: WorldId,
    pub values: SettingValues,
}

#[derive(Clone)]
pub(crate) enum SettingValues {
    Constant(Rc<[(Value, Span)]>),
    /// A body that evaluates the values and passes the setting to the world builder.
    Computed(BodyId),
}

/// The kind of a setting, without its values. For a key, a rule or an answer, the values end with
/// the variables that its body captures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Map,
    Maze,
    Floor,
    Rectangle,
    Size,
    Node {
        one_way: bool,
    },
    Regular,
    Tile,
    Period,
    Edge(Edge),
    Labels,
    Walls,
    Wall,
    Glue {
        mirrored: bool,
    },
    Start {
        has_cell: bool,
    },
    /// `equivalent_command` is set if the body is just one standard command.
    Key {
        body: BodyId,
        counted: bool,
        equivalent_command: Option<Command>,
    },
    Arrows {
        counted: bool,
    },
    Numbers(Numbers),
    Keys,
    Rule(Event, BodyId),
    Answer(BodyId),
}

impl Setting {
    pub fn keyword(self) -> Keyword {
        match self {
            Setting::Map => Keyword::Map,
            Setting::Maze => Keyword::Maze,
            Setting::Floor => Keyword::Floor,
            Setting::Rectangle => Keyword::Rectangle,
            Setting::Size => Keyword::Size,
            Setting::Node { .. } => Keyword::Node,
            Setting::Regular => Keyword::Regular,
            Setting::Tile => Keyword::Tile,
            Setting::Period => Keyword::Period,
            Setting::Edge(_) => Keyword::Edge,
            Setting::Labels => Keyword::Labels,
            Setting::Walls => Keyword::Walls,
            Setting::Wall => Keyword::Wall,
            Setting::Glue { .. } => Keyword::Glue,
            Setting::Start { .. } => Keyword::Start,
            Setting::Key { .. } => Keyword::Key,
            Setting::Arrows { .. } => Keyword::Arrows,
            Setting::Numbers(_) => Keyword::Numbers,
            Setting::Keys => Keyword::Keys,
            Setting::Rule(..) => Keyword::On,
            Setting::Answer(_) => Keyword::Answer,
        }
    }

    pub fn edge(self) -> Option<Edge> {
        match self {
            Setting::Edge(edge) => Some(edge),
            _ => None,
        }
    }

    pub fn handler(self) -> Option<BodyId> {
        match self {
            Setting::Key { body, .. } | Setting::Rule(_, body) | Setting::Answer(body) => {
                Some(body)
            }
            _ => None,
        }
    }

    /// Whether the setting defines which cells exist.
    pub fn is_shape(self) -> bool {
        matches!(
            self,
            Setting::Map | Setting::Maze | Setting::Size | Setting::Node { .. }
        )
    }

    /// Whether the setting defines the shape of the cells.
    pub fn is_tiling(self) -> bool {
        matches!(self, Setting::Regular | Setting::Tile | Setting::Period)
    }

    /// Whether the setting is needed before the map can be built.
    pub fn is_needed_for_map(self) -> bool {
        let is_about_gaps = matches!(self, Setting::Edge(_) | Setting::Floor | Setting::Rectangle);
        self.is_shape() || self.is_tiling() || is_about_gaps
    }

    /// Whether a world may have the setting more than once. Such settings are inherited
    /// individually.
    fn is_repeatable(self) -> bool {
        matches!(
            self,
            Setting::Wall
                | Setting::Glue { .. }
                | Setting::Node { .. }
                | Setting::Tile
                | Setting::Key { .. }
        )
    }

    fn is_same(self, other: Setting) -> bool {
        match (self, other) {
            (Setting::Rule(a, _), Setting::Rule(b, _)) => a == b,
            _ => discriminant(&self) == discriminant(&other),
        }
    }

    /// Whether the two settings are different ways to define the same thing.
    fn is_alternative_to(self, other: Setting) -> bool {
        let has_regular = [self, other].contains(&Setting::Regular);
        self.is_shape() && other.is_shape() || self.is_tiling() && other.is_tiling() && has_regular
    }

    /// Whether a world cannot have both settings. `size` is allowed with `maze`, where it gives the
    /// number of cells.
    fn contradicts(self, other: Setting) -> bool {
        let both = [self, other];
        self.is_alternative_to(other)
            && !(both.contains(&Setting::Maze) && both.contains(&Setting::Size))
    }

    /// Whether this setting overrides an inherited one. Keys, nodes and seams are overridden later,
    /// once their values are known.
    fn replaces(self, inherited: Setting, is_reshaped: bool) -> bool {
        match (self, inherited) {
            (Setting::Node { .. }, Setting::Node { .. })
            | (Setting::Key { .. }, Setting::Key { .. }) => false,
            (Setting::Glue { .. }, Setting::Glue { .. }) | (Setting::Wall, Setting::Wall) => {
                is_reshaped
            }
            (Setting::Keys, Setting::Key { .. } | Setting::Arrows { .. } | Setting::Numbers(_)) => {
                true
            }
            (Setting::Map | Setting::Maze, Setting::Labels) => true,
            _ => self.is_alternative_to(inherited) || self.is_same(inherited),
        }
    }
}

/// The first item of each kind in one world's settings.
fn first_of_each_kind(own: &[SettingItem]) -> Vec<(Setting, Span)> {
    let mut firsts: Vec<(Setting, Span)> = Vec::new();
    for item in own {
        if let Some(setting) = item.setting
            && !firsts.iter().any(|(first, _)| first.is_same(setting))
        {
            firsts.push((setting, item.span));
        }
    }
    firsts
}

/// The errors for duplicate or conflicting settings in one world.
pub(crate) fn contradictions(own: &[SettingItem]) -> Vec<Problem> {
    let keyword = |setting: Setting, span: Span| span.prefix(setting.keyword().text().len() as u32);
    let mut firsts: Vec<(Setting, Span)> = Vec::new();
    let mut problems = Vec::new();
    for item in own {
        let Some(setting) = item.setting else {
            continue;
        };
        let at = keyword(setting, item.span);
        let same = firsts.iter().find(|(first, _)| first.is_same(setting));
        let conflicting = firsts.iter().find(|(first, _)| first.contradicts(setting));
        match (same, conflicting) {
            (Some(_), _) if setting.is_repeatable() => {}
            (Some(&(_, first)), _) => {
                let what = if let Setting::Rule(..) = setting {
                    "this rule".into()
                } else {
                    format!("`{}`", setting.keyword())
                };
                problems.push(
                    super::problem::duplicate_setting(at, what).with_label(first, "first set here"),
                );
            }
            (None, Some(&(conflicting, first))) => {
                problems.push(
                    super::problem::conflicting_settings(
                        at,
                        setting.keyword(),
                        conflicting.keyword(),
                    )
                    .with_label(first, "the first shape"),
                );
            }
            (None, None) => firsts.push((setting, at)),
        }
    }
    problems
}

/// Removes each item that a derived world overrides. The items of the base world come first.
pub(crate) fn inherit(items: &[SettingItem]) -> Vec<SettingItem> {
    // Each kind of setting in the derived worlds so far, and whether its world also has a new
    // shape.
    let mut overrides: Vec<(Setting, bool)> = Vec::new();
    let mut kept = Vec::new();
    for own in items.chunk_by(|a, b| a.owner == b.owner).rev() {
        let is_replaced = |item: &SettingItem| {
            item.setting.is_some_and(|inherited| {
                overrides
                    .iter()
                    .any(|&(setting, is_reshaped)| setting.replaces(inherited, is_reshaped))
            })
        };
        kept.extend(own.iter().rev().filter(|item| !is_replaced(item)).cloned());
        let firsts = first_of_each_kind(own);
        let is_reshaped = firsts
            .iter()
            .any(|(setting, _)| matches!(setting, Setting::Map | Setting::Maze | Setting::Size));
        for (setting, _) in firsts {
            if !overrides
                .iter()
                .any(|known| known.0.is_same(setting) && known.1 == is_reshaped)
            {
                overrides.push((setting, is_reshaped));
            }
        }
    }
    kept.reverse();
    kept
}
