//! Defining and naming worlds.

use super::Compiler;
use super::scope::Context;
use super::statement::nothing;
use crate::eval::definition::{Definition, Kind, Setting, Sides, Start};
use crate::eval::footprint::Effects;
use crate::eval::machine::{Body, Exit, Op};
use crate::eval::names::{BUILT_IN_WORLDS, WorldId};
use crate::eval::problem;
use crate::eval::value::Kinds;
use crate::report::diagnostic::did_you_mean;
use crate::report::source::{Source, Span, shorten};
use crate::syntax::ast::{self, Event, Name, SettingKind, StatementKind};
use crate::syntax::parse_script;
use crate::syntax::token::EDGES;
use crate::world::Edge;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::mem::replace;
use std::rc::Rc;

/// The worlds of this script.
#[derive(Default)]
pub(super) struct Worlds {
    pub defined: Vec<WorldId>,
    /// The definitions of each name that are still to come.
    below: FxHashMap<String, VecDeque<WorldId>>,
}

const LABEL: Kinds = Kinds::TEXT.union(Kinds::NUMBER);
const LABELS: Kinds = LABEL.union(Kinds::LIST);

impl Compiler<'_> {
    fn new_world(&mut self) -> WorldId {
        self.names.definitions.push(Rc::default());
        WorldId(self.names.definitions.len() - 1)
    }

    pub(super) fn declare_world(&mut self, name: Name) {
        let id = self.new_world();
        self.worlds.below.entry(name.text.into()).or_default().push_back(id);
        self.worlds.defined.push(id);
    }

    /// The latest definition above, else the built-in one, else the next one below.
    fn find_world(&mut self, name: &str) -> Option<WorldId> {
        let above = self.names.worlds.get(name).filter(|_| !self.scope.built_in).copied();
        above.or_else(|| self.built_in_world(name)).or_else(|| self.worlds.below.get(name)?.front().copied())
    }

    fn known_world(&mut self, name: Name) -> Option<WorldId> {
        let world = self.find_world(name.text);
        if world.is_none() && !self.doubtful.contains(name.text) {
            self.report(|c| {
                let mut worlds: Vec<_> =
                    c.names.all_worlds().chain(c.worlds.below.keys().map(String::as_str)).collect();
                worlds.sort_unstable();
                worlds.dedup();
                problem::unknown_world(name.span, name.text, worlds.join(", ")).or_help(did_you_mean(name.text, worlds))
            });
        }
        world
    }

    /// Compiles the built-in world `name` and hands it to the machine.
    pub fn load_built_in(mut self, name: &str) -> Option<WorldId> {
        let world = self.built_in_world(name);
        self.commit();
        world
    }

    fn built_in_world(&mut self, name: &str) -> Option<WorldId> {
        let (name, text) = BUILT_IN_WORLDS.into_iter().find(|(known, _)| *known == name)?;
        if let Some(&id) = self.names.built_in.get(name) {
            return Some(id);
        }
        let file = self.m.sources.add(Source::new(&format!("<built-in {name}>"), Rc::new(text)));
        let script = parse_script(text, file);
        let StatementKind::Define(world) = &script.statements.first()?.kind else { return None };
        let id = self.new_world();
        let outer = replace(&mut self.scope.built_in, true);
        self.settings(id, world.0, &world.1);
        self.scope.built_in = outer;
        self.names.built_in.insert(name, id);
        Some(id)
    }

    pub(super) fn select_world(&mut self, name: Name, at: Span) -> Op {
        if self.scope.world.is_some() {
            self.report(|_| problem::select_inside_world(at));
        }
        let world = self.known_world(name);
        self.routes.lost |= world.is_none();
        world.map_or_else(nothing, |world| self.selection(world, at))
    }

    fn selection(&mut self, world: WorldId, at: Span) -> Op {
        self.note_selection(world);
        self.does(Effects::OTHER);
        Box::new(move |m| m.select(world, at))
    }

    pub(super) fn define_world(&mut self, name: Name, settings: &[ast::Setting], at: Span) -> Op {
        let declared = self.worlds.below.get(name.text).and_then(VecDeque::front).filter(|_| self.scope.is_top_level());
        let id = declared.copied().unwrap_or_else(|| {
            let help = format!("define it at the top level, and select it here with `world {}`", name.text);
            self.report(|_| problem::misplaced(at, "the definition of a world", "the top level", help));
            self.new_world()
        });
        self.settings(id, name, settings);
        self.worlds.below.entry(name.text.into()).or_default().pop_front_if(|first| *first == id);
        self.names.worlds.insert(name.text.into(), id);
        self.selection(id, at)
    }

    fn settings(&mut self, id: WorldId, name: Name, written: &[ast::Setting]) {
        let errors = self.errors.len();
        let mut definition = Definition { name: name.text.into(), span: name.span, ..Definition::default() };
        // One of each kind, to find what is said twice.
        let mut firsts: Vec<(Rc<Setting>, Name)> = Vec::new();
        for setting in written {
            let span = setting.span;
            if let SettingKind::Like(parent) = setting.kind {
                let known = self.known_world(parent);
                definition.broken |= known.is_none();
                if let Some((_, first)) = replace(&mut definition.parent, known.map(|known| (known, span))) {
                    self.report(|_| problem::said_twice(span, "`like`").also(first, "first said here"));
                }
                continue;
            }
            let (kind, footprint, _) = self.apart(Context::Setting, Some(id), |c| c.setting(id, &setting.kind));
            // Settings are evaluated in the world before, or before any walk, so what they read counts everywhere.
            self.m.needs |= footprint.effects;
            let Some(kind) = kind else {
                definition.broken = true;
                continue;
            };
            let (keyword, setting) = (setting.keyword, Rc::new(Setting { kind, span, owner: id, footprint }));
            let same = firsts.iter().find(|(first, _)| first.kind.is_same_setting(&setting.kind));
            let shape = firsts.iter().find(|(first, _)| first.kind.is_shape() && setting.kind.is_shape());
            match (same, shape) {
                (Some(_), _) if setting.kind.repeats() => {}
                (Some((_, first)), _) => self.report(|_| {
                    problem::said_twice(
                        keyword.span,
                        if keyword.text == "on" { "this rule".into() } else { format!("`{}`", keyword.text) },
                    )
                    .also(first.span, "first said here")
                }),
                (None, Some((_, first))) => self.report(|_| {
                    problem::two_shapes(keyword.span, keyword.text, first.text).also(first.span, "the first shape")
                }),
                (None, None) => firsts.push((setting.clone(), keyword)),
            }
            definition.settings.push(setting);
        }
        definition.broken |= self.errors.len() > errors;
        self.names.definitions[id.0] = Rc::new(definition);
    }

    fn setting(&mut self, world: WorldId, setting: &SettingKind) -> Option<Kind> {
        Some(match setting {
            SettingKind::Like(_) | SettingKind::Broken => return None,
            SettingKind::Map(map) => Kind::Map(self.expect(map, Kinds::SEQUENCE)),
            SettingKind::Size(width, height) => {
                Kind::Size(self.expect(width, Kinds::NUMBER), self.expect(height, Kinds::NUMBER))
            }
            SettingKind::Walls(labels) => Kind::Walls(self.expect(labels, LABELS)),
            SettingKind::Wall(sides) => Kind::Wall(self.sides(sides)),
            SettingKind::Edge(name) => {
                let edges = [Edge::Fall, Edge::Block, Edge::Open, Edge::Wrap, Edge::Cube];
                Kind::Edge(edges[EDGES.iter().position(|edge| *edge == name.text)?])
            }
            SettingKind::Glue { from, to, mirrored } => {
                Kind::Glue { from: self.sides(from), to: self.sides(to), mirrored: *mirrored }
            }
            SettingKind::Node(label, neighbours) => {
                Kind::Node(self.expect(label, LABEL), self.expect(neighbours, LABELS))
            }
            SettingKind::Tile(corners) => Kind::Tile(self.expect(corners, Kinds::LIST)),
            SettingKind::Period(a, b) => Kind::Period(self.expect(a, Kinds::LIST), self.expect(b, Kinds::LIST)),
            SettingKind::Start(start) => Kind::Start(self.start(start)),
            SettingKind::Key(text, block) => {
                let title = format!("key {}", shorten(self.m.sources.slice(text.span), 40));
                Kind::Key(
                    self.expect(text, LABEL),
                    Rc::new(self.body(title, Context::Key, Some(world), |c| c.block(block))),
                )
            }
            SettingKind::Arrows(keys) => Kind::Arrows(self.expect(keys, Kinds::TEXT)),
            SettingKind::Numbers(numbers) => Kind::Numbers(*numbers),
            SettingKind::NoKeys => Kind::NoKeys,
            SettingKind::Rule(event, block) => {
                let title = format!("`on {}`", Event::NAMES[*event as usize]);
                Kind::Rule(*event, Rc::new(self.body(title, Context::Setting, Some(world), |c| c.block(block))))
            }
            SettingKind::Answer(value) => Kind::Answer(Rc::new(self.answer(world, value))),
        })
    }

    fn answer(&mut self, world: WorldId, value: &ast::Expr) -> Body {
        self.body("`answer`".into(), Context::Setting, Some(world), |c| {
            let value = c.expression(value);
            Box::new(move |m| {
                m.returned = value.value(m)?;
                Err(Exit::Return)
            })
        })
    }

    fn sides(&mut self, sides: &ast::Sides) -> Sides {
        Sides { cells: self.expect(&sides.cells, Kinds::SEQUENCE | Kinds::CELL), side: self.direction(&sides.side) }
    }

    pub(super) fn start(&mut self, start: &ast::Start) -> Start {
        let cell = start.cell.as_ref().map(|cell| self.expect(cell, Kinds::CELL | Kinds::TEXT));
        Start { cell, facing: start.facing.as_ref().map(|facing| self.direction(facing)) }
    }

    /// Reports each cycle of `like`, and cuts it so that inheriting comes to an end.
    pub(super) fn break_like_cycles(&mut self) {
        let mut reached_from: FxHashMap<WorldId, WorldId> = FxHashMap::default();
        for first in self.worlds.defined.clone() {
            let mut next = Some(first);
            while let Some(id) = next.filter(|id| !reached_from.contains_key(id)) {
                reached_from.insert(id, first);
                let Definition { name, parent, span, .. } = &*self.names.definition(id).clone();
                next = parent.map(|(parent, _)| parent);
                if let Some((_, at)) = parent.filter(|(parent, _)| reached_from.get(parent) == Some(&first)) {
                    self.report(|_| problem::like_cycle(at, name));
                    let cut = Definition { name: name.clone(), span: *span, broken: true, ..Definition::default() };
                    self.names.definitions[id.0] = Rc::new(cut);
                }
            }
        }
    }
}
