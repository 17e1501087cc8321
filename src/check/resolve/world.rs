//! Defining and naming worlds.

use super::Resolver;
use super::scope::{BodyKind, Enclosure};
use crate::check::definition::{Definition, Item, Setting, Values, contradictions};
use crate::check::tree::{Block, Expr, ExprKind, Statement, StatementKind};
use crate::check::{BUILT_IN_WORLDS, BodyId, VariableId, WorldId, problem};
use crate::report::diagnostic::did_you_mean;
use crate::report::source::{Source, Span, shorten};
use crate::route::{Command, Numbers, Standard};
use crate::syntax::ast::{self, Motion, Name, SettingKind};
use crate::syntax::keyword::Keyword;
use crate::syntax::parse_script;
use crate::value::{Kinds, Value};
use crate::world::Edge;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::mem::replace;
use std::rc::Rc;

const LABEL: Kinds = Kinds::DIRECTION;
const LABELS: Kinds = LABEL.union(Kinds::COLLECTION);

/// A world of a block is a hidden local, under a name that no variable can have.
fn local_name(world: &str) -> String {
    format!("world {world}")
}

fn variables(variables: &[VariableId], span: Span) -> impl Iterator<Item = Expr> {
    variables
        .iter()
        .map(move |&variable| Expr::new(ExprKind::Variable(variable), span))
}

/// The standard command that is all of `body`.
fn meaning(body: &ast::Block) -> Option<Command> {
    let [
        ast::Statement {
            kind: ast::StatementKind::Move(motion, None),
            ..
        },
    ] = &body[..]
    else {
        return None;
    };
    Some(match motion {
        Motion::Forward => Command::Forward(1),
        Motion::Back => Command::Back,
        Motion::Left => Command::Left,
        Motion::Right => Command::Right,
    })
}

const BLOCK_HAS_ENDED: &str =
    "a world of a block lasts to the end of that block; define it at the top level";

impl Resolver<'_> {
    fn new_world(&mut self) -> WorldId {
        self.program.worlds.push(Rc::default());
        WorldId(self.program.worlds.len() as u32 - 1)
    }

    pub(super) fn declare_world(&mut self, name: Name) {
        let id = self.new_world();
        self.top_level
            .worlds_below
            .entry(name.text.into())
            .or_default()
            .push_back(id);
    }

    /// That of a block round here, with the variable that holds what it captured; else the latest
    /// definition above, else the built-in one, else the next one below.
    fn find_world(&mut self, name: Name) -> Option<(WorldId, Option<VariableId>)> {
        if self.in_built_in {
            return Some((self.built_in_world(name.text)?, None));
        }
        if let Some(captured) = self.scope.look_up(&local_name(name.text), self.program) {
            return Some((
                *self.local_worlds.get(&self.scope.original(captured))?,
                Some(captured),
            ));
        }
        let world = (self.program.names.worlds.get(name.text))
            .or_else(|| self.built_in_world(name.text))
            .or_else(|| self.top_level.worlds_below.get(name.text)?.front().copied());
        if world.is_none() && !self.doubtful.contains(name.text) {
            self.report(|this| {
                let below = this.top_level.worlds_below.keys().map(String::as_str);
                let mut worlds: Vec<_> = this.program.names.all_worlds().chain(below).collect();
                worlds.sort_unstable();
                worlds.dedup();
                let is_in_a_block = this
                    .program
                    .worlds
                    .iter()
                    .any(|world| *world.name == *name.text);
                let help = is_in_a_block.then(|| BLOCK_HAS_ENDED.into());
                problem::unknown_world(name.span, name.text, worlds.join(", "))
                    .or_help(help.or_else(|| did_you_mean(name.text, worlds)))
            });
        }
        Some((world?, None))
    }

    pub(super) fn built_in_world(&mut self, name: &str) -> Option<WorldId> {
        let (name, text) = BUILT_IN_WORLDS
            .into_iter()
            .find(|(known, _)| *known == name)?;
        if let Some(&id) = self.program.built_in.get(name) {
            return Some(id);
        }
        let file = self
            .sources
            .add(Source::new(&format!("<built-in {name}>"), Rc::new(text)));
        let script = parse_script(text, file);
        let ast::StatementKind::Define(world) = &script.statements.first()?.kind else {
            return None;
        };
        let id = self.new_world();
        let outer = replace(&mut self.in_built_in, true);
        self.definition(id, world.0, &world.1);
        self.in_built_in = outer;
        self.program.built_in.insert(name, id);
        Some(id)
    }

    pub(super) fn select_world(&mut self, name: Name, span: Span) -> StatementKind {
        let Some((world, captured)) = self.find_world(name) else {
            self.routes.lost = true;
            return StatementKind::Invalid;
        };
        self.selection(world, captured, span)
    }

    fn selection(
        &mut self,
        world: WorldId,
        captured: Option<VariableId>,
        span: Span,
    ) -> StatementKind {
        if self.scope.world.is_some() {
            return self.refuse_statement(problem::select_inside_world(span));
        }
        for (enclosure, what) in [(Enclosure::Search, "a search"), (Enclosure::With, "`with`")] {
            if self.scope.enclosures.contains(&enclosure) {
                return self.refuse_statement(problem::select_inside(span, what));
            }
        }
        self.routes.note_selection(world, self.scope.is_top_level());
        StatementKind::Select(
            world,
            captured.map(|captured| Box::new(Expr::new(ExprKind::Variable(captured), span))),
        )
    }

    pub(super) fn define_world(
        &mut self,
        name: Name,
        settings: &[ast::Setting],
        span: Span,
    ) -> StatementKind {
        let is_top_level = self.scope.is_top_level();
        let declared = self
            .top_level
            .worlds_below
            .get(name.text)
            .and_then(VecDeque::front)
            .copied();
        let id = if let (Some(id), true) = (declared, is_top_level) {
            id
        } else {
            self.new_world()
        };
        let captured = self.definition(id, name, settings);
        self.traits.worlds.push(id);
        if is_top_level {
            self.top_level
                .worlds_below
                .entry(name.text.into())
                .or_default()
                .pop_front();
            self.program.names.worlds.bind(name.text, id);
            return self.selection(id, None, span);
        }
        let holder = self
            .scope
            .declare(&local_name(name.text), None, self.program);
        self.local_worlds.insert(holder, id);
        let values = Expr::new(ExprKind::List(variables(&captured, span).collect()), span);
        let select = Statement {
            kind: self.selection(id, Some(holder), span),
            span,
        };
        StatementKind::Block(Box::new(
            vec![Statement::assign(holder, None, values, span), select].into(),
        ))
    }

    /// Gives the locals that the settings capture.
    fn definition(&mut self, id: WorldId, name: Name, written: &[ast::Setting]) -> Vec<VariableId> {
        let errors = self.traits.errors.len();
        let mut definition = Definition {
            name: name.text.into(),
            span: name.span,
            ..Definition::default()
        };
        self.scope.enter(BodyKind::Settings, Some(id));
        self.scope.open_block();
        for setting in written {
            if let SettingKind::Like(parent) = setting.kind {
                self.like(&mut definition, parent, setting.span);
                continue;
            }
            let statement = self.setting(setting);
            definition.broken |= matches!(statement.kind, StatementKind::Invalid);
            definition.items.push(self.item(statement, id));
        }
        self.close_block();
        let captured;
        (captured, definition.captured) = self.scope.leave().into_iter().unzip();
        for problem in contradictions(&definition.items) {
            self.report(|_| problem);
        }
        definition.broken |= self.traits.errors.len() > errors;
        self.program.worlds[id.index()] = Rc::new(definition);
        captured
    }

    fn like(&mut self, definition: &mut Definition, parent: Name, span: Span) {
        let found = self.find_world(parent);
        definition.broken |= found.is_none();
        definition.parent_captured = found.and_then(|(_, captured)| captured);
        if let Some((_, first)) = replace(
            &mut definition.parent,
            found.map(|(world, _)| (world, span)),
        ) {
            self.report(|_| problem::said_twice(span, "`like`").also(first, "first said here"));
        }
    }

    fn item(&mut self, statement: Statement, owner: WorldId) -> Item {
        let span = statement.span;
        let (setting, known) = match &statement.kind {
            StatementKind::Set(setting, values) => (
                Some(**setting),
                values
                    .iter()
                    .map(|value| Some((value.constant()?.clone(), value.span)))
                    .collect(),
            ),
            _ => (None, None),
        };
        let values = match known {
            Some(values) => Values::Known(values),
            None => Values::Computed(self.add_body(
                String::new(),
                BodyKind::Settings,
                Vec::new(),
                vec![statement].into(),
            )),
        };
        Item {
            setting,
            span,
            owner,
            values,
        }
    }

    fn settings(&mut self, written: &[ast::Setting]) -> Vec<Statement> {
        written
            .iter()
            .map(|setting| self.setting(setting))
            .collect()
    }

    fn setting(&mut self, written: &ast::Setting) -> Statement {
        let span = written.span;
        let kind = match &written.kind {
            SettingKind::Broken => StatementKind::Invalid,
            SettingKind::Like(_) => {
                let help = "what a world inherits is settled before any setting is worked out";
                self.refuse_statement(problem::misplaced(
                    span,
                    "`like`",
                    "the outermost settings",
                    help,
                ))
            }
            SettingKind::Let(pattern, value) => return self.binding(pattern, value, span),
            SettingKind::For(pattern, items, body) => {
                let kind = self.for_loop(pattern, items, |this| this.settings(body));
                return Statement {
                    kind,
                    span: span.to(items.span),
                };
            }
            SettingKind::If(arms, otherwise) => {
                let block = |this: &mut Self, settings: &[ast::Setting]| {
                    this.scoped(|this| this.settings(settings))
                };
                let arms = arms
                    .iter()
                    .map(|(test, then)| (self.expect(test, Kinds::TRUTH), block(self, then)))
                    .collect();
                StatementKind::If(
                    arms,
                    otherwise
                        .as_ref()
                        .map(|settings| Box::new(block(self, settings))),
                )
            }
            plain => match self.plain_setting(plain, span) {
                Some((setting, values)) => StatementKind::Set(Box::new(setting), values),
                None => StatementKind::Invalid,
            },
        };
        Statement { kind, span }
    }

    fn plain_setting(&mut self, written: &SettingKind, span: Span) -> Option<(Setting, Vec<Expr>)> {
        let mut values = |wanted: &[(&ast::Expr, Kinds)]| {
            wanted
                .iter()
                .map(|(value, kinds)| self.expect(value, *kinds))
                .collect()
        };
        Some(match written {
            SettingKind::Map(map) => (Setting::Map, values(&[(map, Kinds::SEQUENCE)])),
            SettingKind::Maze(drawing) => (Setting::Maze, values(&[(drawing, Kinds::SEQUENCE)])),
            SettingKind::Size(width, height) => (
                Setting::Size,
                values(&[(width, Kinds::NUMBER), (height, Kinds::NUMBER)]),
            ),
            SettingKind::Regular(p, q) => (
                Setting::Regular,
                values(&[(p, Kinds::NUMBER), (q, Kinds::NUMBER)]),
            ),
            SettingKind::Labels(labels) => (Setting::Labels, values(&[(labels, Kinds::SEQUENCE)])),
            SettingKind::Walls(labels) => (Setting::Walls, values(&[(labels, LABELS)])),
            SettingKind::Node {
                name,
                neighbours,
                one_way,
            } => (
                Setting::Node { one_way: *one_way },
                values(&[(name, LABEL), (neighbours, LABELS)]),
            ),
            SettingKind::Tile(corners) => (Setting::Tile, values(&[(corners, Kinds::LIST)])),
            SettingKind::Period(a, b) => (
                Setting::Period,
                values(&[(a, Kinds::LIST), (b, Kinds::LIST)]),
            ),
            SettingKind::Arrows { keys, counted } => (
                Setting::Arrows { counted: *counted },
                values(&[(keys, Kinds::TEXT)]),
            ),
            SettingKind::Edge(keyword) => (Setting::Edge(edge(*keyword)?), Vec::new()),
            SettingKind::Numbers { digits: true } => {
                (Setting::Numbers(Numbers::Digits), Vec::new())
            }
            SettingKind::Numbers { digits: false } => {
                (Setting::Numbers(Numbers::Decimal), Vec::new())
            }
            SettingKind::Keys(kept) => (
                Setting::Keys,
                kept.iter().map(|kept| self.kept_commands(kept)).collect(),
            ),
            SettingKind::Wall(sides) => (Setting::Wall, self.sides(sides).into()),
            SettingKind::Glue { from, to, mirrored } => (
                Setting::Glue {
                    mirrored: *mirrored,
                },
                self.sides(from).into_iter().chain(self.sides(to)).collect(),
            ),
            SettingKind::Start(start) => {
                let start = self.start(start.cell.as_ref(), start.facing.as_ref(), Kinds::empty());
                (
                    Setting::Start {
                        has_cell: start.from.is_some(),
                    },
                    start.from.into_iter().chain(start.facing).collect(),
                )
            }
            SettingKind::Key {
                text,
                number,
                body: block,
            } => {
                let title = format!("key {}", shorten(self.sources.slice(text.span), 40));
                let text = self.expect(text, LABEL);
                let (body, captured) = self.body(title, BodyKind::Key, number.as_slice(), |this| {
                    this.block(block)
                });
                let means = if number.is_none() {
                    meaning(block)
                } else {
                    None
                };
                (
                    Setting::Key {
                        body,
                        counted: number.is_some(),
                        means,
                    },
                    [text]
                        .into_iter()
                        .chain(variables(&captured, span))
                        .collect(),
                )
            }
            SettingKind::Rule(event, block) => {
                let title = format!("`on {}`", event.keyword());
                let (body, captured) =
                    self.body(title, BodyKind::Rule, &[], |this| this.block(block));
                (
                    Setting::Rule(*event, body),
                    variables(&captured, span).collect(),
                )
            }
            SettingKind::Answer(value) => {
                let (body, captured) = self.answer(value);
                (Setting::Answer(body), variables(&captured, span).collect())
            }
            SettingKind::Like(_)
            | SettingKind::Let(..)
            | SettingKind::For(..)
            | SettingKind::If(..)
            | SettingKind::Broken => return None,
        })
    }

    fn kept_commands(&mut self, written: &ast::Expr) -> Expr {
        let kept = self.expect(written, Kinds::TEXT);
        if let Some(Value::Text(text)) = kept.constant()
            && let Err(stray) = Standard::letters_in(text.as_str())
        {
            return self.refuse(kept.span, |_| {
                problem::no_standard_command(kept.span, stray).caused_by(text.part(stray).span())
            });
        }
        kept
    }

    fn answer(&mut self, value: &ast::Expr) -> (BodyId, Vec<VariableId>) {
        self.body("`answer`".into(), BodyKind::Rule, &[], |this| {
            let kind = StatementKind::Return(Some(this.boxed(value, Kinds::ANY)));
            Block::from(vec![Statement {
                kind,
                span: value.span,
            }])
        })
    }

    fn sides(&mut self, sides: &ast::Sides) -> [Expr; 2] {
        let cells = self.expect(&sides.cells, Kinds::SEQUENCE | Kinds::CELL);
        let side = self.expression(&sides.side);
        [cells, self.direction(side, Kinds::DIRECTION)]
    }

    /// Reports each cycle of `like`, and cuts it so that inheriting comes to an end.
    pub(super) fn break_like_cycles(&mut self) {
        let mut reached_from: FxHashMap<WorldId, WorldId> = FxHashMap::default();
        for first in self.traits.worlds.clone() {
            let mut next = Some(first);
            while let Some(id) = next.filter(|id| !reached_from.contains_key(id)) {
                reached_from.insert(id, first);
                let Definition {
                    name, parent, span, ..
                } = &*self.program.worlds[id.index()].clone();
                next = parent.map(|(parent, _)| parent);
                if let Some((_, at)) =
                    parent.filter(|(parent, _)| reached_from.get(parent) == Some(&first))
                {
                    self.report(|_| problem::like_cycle(at, name));
                    let cut = Definition {
                        name: name.clone(),
                        span: *span,
                        broken: true,
                        ..Definition::default()
                    };
                    self.program.worlds[id.index()] = Rc::new(cut);
                }
            }
        }
    }
}

fn edge(keyword: Keyword) -> Option<Edge> {
    match keyword {
        Keyword::Fall => Some(Edge::Fall),
        Keyword::Block => Some(Edge::Block),
        Keyword::Open => Some(Edge::Open),
        Keyword::Wrap => Some(Edge::Wrap),
        Keyword::Cube => Some(Edge::Cube),
        _ => None,
    }
}
