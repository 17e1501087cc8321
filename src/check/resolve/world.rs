//! Resolves world definitions and their settings, `like`, and `world` statements.

use super::Resolver;
use super::scope::{BodyKind, EnclosingStatement};
use crate::check::definition::{
    Setting, SettingItem, SettingValues, WorldDefinition, contradictions,
};
use crate::check::name_index::{Occurrence, SectionKind, Symbol};
use crate::check::tree::{Block, Expr, ExprKind, Statement, StatementKind};
use crate::check::{BUILT_IN_WORLDS, BodyId, VariableId, WorldId, problem};
use crate::report::diagnostic::closest;
use crate::report::source::{Source, Span, shorten};
use crate::route::{Command, Numbers, StandardCommands};
use crate::syntax::ast::{self, Motion, Name, SettingKind};
use crate::syntax::keyword::Keyword;
use crate::syntax::parse_script;
use crate::value::{TypeSet, Value};
use crate::world::Edge;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::mem::replace;
use std::rc::Rc;

/// The name of the hidden local for a world that is defined in a block. No variable can have this
/// name.
fn local_name(world: &str) -> String {
    format!("world {world}")
}

pub(super) fn variables(variables: &[VariableId], span: Span) -> impl Iterator<Item = Expr> {
    variables
        .iter()
        .map(move |&variable| Expr::new(ExprKind::Variable(variable), span))
}

const BLOCK_HAS_ENDED: &str =
    "a world defined in a block ends with that block; define it at the top level";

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

    fn use_world(&mut self, name: Name) -> Option<(WorldId, Option<VariableId>)> {
        self.record_scope(name.span);
        let found = self.find_world(name)?;
        self.record(name.span, Symbol::World(found.0), Occurrence::Use);
        Some(found)
    }

    /// Looks up a world: first in the enclosing blocks, which also gives the variable with its
    /// captured values; then the latest definition above; then the built-in worlds; then the next
    /// definition below.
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
        if world.is_none() && !self.maybe_defined.contains(name.text) {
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
                let problem = problem::unknown_world(name.span, name.text, worlds.join(", "));
                if is_in_a_block {
                    problem.with_help(Some(BLOCK_HAS_ENDED.into()))
                } else {
                    problem.suggest(name.span, closest(name.text, worlds))
                }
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
        let ast::StatementKind::DefineWorld(world) = &script.statements.first()?.kind else {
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
        let Some((world, captured)) = self.use_world(name) else {
            self.routes.is_unknown = true;
            return StatementKind::Invalid;
        };
        self.selection(world, captured, span)
    }

    /// The statement that selects `world`, or an error where that is not allowed.
    fn selection(
        &mut self,
        world: WorldId,
        captured: Option<VariableId>,
        span: Span,
    ) -> StatementKind {
        if self.scope.world.is_some() {
            return self.error_statement(problem::select_inside_world(span));
        }
        for (enclosing, what) in [
            (EnclosingStatement::Search, "a search"),
            (EnclosingStatement::With, "`with`"),
        ] {
            if self.scope.enclosing.contains(&enclosing) {
                return self.error_statement(problem::select_inside(span, what));
            }
        }
        self.routes
            .record_selection(world, self.scope.is_top_level());
        StatementKind::SelectWorld(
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
        self.record(name.span, Symbol::World(id), Occurrence::Definition);
        let captured = self.definition(id, name, settings);
        self.info.worlds.push(id);
        if is_top_level {
            self.top_level
                .worlds_below
                .entry(name.text.into())
                .or_default()
                .pop_front();
            self.program.names.worlds.bind(name.text, id);
            return self.selection(id, None, span);
        }
        let captures_variable = self
            .scope
            .declare(&local_name(name.text), None, self.program);
        self.local_worlds.insert(captures_variable, id);
        let values = Expr::new(ExprKind::List(variables(&captured, span).collect()), span);
        let select = Statement {
            kind: self.selection(id, Some(captures_variable), span),
            span,
        };
        StatementKind::Block(Box::new(
            vec![
                Statement::assign(captures_variable, None, values, span),
                select,
            ]
            .into(),
        ))
    }

    /// Resolves a world's settings, and returns the locals that they capture.
    fn definition(&mut self, id: WorldId, name: Name, written: &[ast::Setting]) -> Vec<VariableId> {
        let errors = self.info.errors.len();
        let mut definition = WorldDefinition {
            name: name.text.into(),
            span: name.span,
            ..WorldDefinition::default()
        };
        self.scope.enter(BodyKind::Settings, Some(id));
        self.scope.open_block();
        for setting in written {
            if let SettingKind::Like(parent) = setting.kind {
                self.like(&mut definition, parent, setting.span);
                continue;
            }
            let statement = self.setting(setting);
            definition.has_errors |= matches!(statement.kind, StatementKind::Invalid);
            definition.items.push(self.item(statement, id));
        }
        self.close_block();
        let captured;
        (captured, definition.captured) = self.scope.leave().into_iter().unzip();
        for problem in contradictions(&definition.items) {
            self.report(|_| problem);
        }
        definition.has_errors |= self.info.errors.len() > errors;
        self.program.worlds[id.index()] = Rc::new(definition);
        captured
    }

    fn like(&mut self, definition: &mut WorldDefinition, parent: Name, span: Span) {
        let found = self.use_world(parent);
        definition.has_errors |= found.is_none();
        definition.parent_captured = found.and_then(|(_, captured)| captured);
        if let Some((_, first)) = replace(
            &mut definition.parent,
            found.map(|(world, _)| (world, span)),
        ) {
            self.report(|_| {
                problem::duplicate_setting(span, "`like`").with_label(first, "first set here")
            });
        }
    }

    /// Turns a resolved setting into an item of `owner`. Values that are not constant get a body
    /// that computes them.
    fn item(&mut self, statement: Statement, owner: WorldId) -> SettingItem {
        let span = statement.span;
        let (setting, known) = match &statement.kind {
            StatementKind::Setting(setting, values) => (
                Some(**setting),
                values
                    .iter()
                    .map(|value| Some((value.constant()?.clone(), value.span)))
                    .collect(),
            ),
            _ => (None, None),
        };
        let values = match known {
            Some(values) => SettingValues::Constant(values),
            None => SettingValues::Computed(self.add_body(
                String::new(),
                BodyKind::Settings,
                Vec::new(),
                vec![statement].into(),
            )),
        };
        SettingItem {
            setting,
            span,
            owner,
            values,
        }
    }

    /// Reports each cycle of `like` settings, and breaks it so that inheritance terminates.
    pub(super) fn break_like_cycles(&mut self) {
        let mut reached_from: FxHashMap<WorldId, WorldId> = FxHashMap::default();
        for first in self.info.worlds.clone() {
            let mut next = Some(first);
            while let Some(id) = next.filter(|id| !reached_from.contains_key(id)) {
                reached_from.insert(id, first);
                let WorldDefinition {
                    name, parent, span, ..
                } = &*self.program.worlds[id.index()].clone();
                next = parent.map(|(parent, _)| parent);
                if let Some((_, at)) =
                    parent.filter(|(parent, _)| reached_from.get(parent) == Some(&first))
                {
                    self.report(|_| problem::like_cycle(at, name));
                    let cut = WorldDefinition {
                        name: name.clone(),
                        span: *span,
                        has_errors: true,
                        ..WorldDefinition::default()
                    };
                    self.program.worlds[id.index()] = Rc::new(cut);
                }
            }
        }
    }

    fn settings(&mut self, written: &[ast::Setting]) -> Vec<Statement> {
        written
            .iter()
            .map(|setting| self.setting(setting))
            .collect()
    }

    pub(super) fn setting(&mut self, written: &ast::Setting) -> Statement {
        let span = written.span;
        self.record_scope(span);
        let kind = match &written.kind {
            SettingKind::Invalid => StatementKind::Invalid,
            SettingKind::Like(_) => {
                let help = "inheritance is resolved before any setting is evaluated, so `like` cannot be \
                 conditional";
                self.error_statement(problem::misplaced(
                    span,
                    "`like`",
                    "the top level of a world",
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
                    .map(|(test, then)| (self.expect(test, TypeSet::BOOL), block(self, then)))
                    .collect();
                StatementKind::If(
                    arms,
                    otherwise
                        .as_ref()
                        .map(|settings| Box::new(block(self, settings))),
                )
            }
            plain => match self.plain_setting(plain, span) {
                Some((setting, values)) => StatementKind::Setting(Box::new(setting), values),
                None => StatementKind::Invalid,
            },
        };
        Statement { kind, span }
    }

    fn plain_setting(&mut self, written: &SettingKind, span: Span) -> Option<(Setting, Vec<Expr>)> {
        let mut values = |wanted: &[(&ast::Expr, TypeSet)]| {
            wanted
                .iter()
                .map(|(value, types)| self.expect(value, *types))
                .collect()
        };
        Some(match written {
            SettingKind::Map(map) => (Setting::Map, values(&[(map, TypeSet::SEQUENCE)])),
            SettingKind::Maze(drawing) => (Setting::Maze, values(&[(drawing, TypeSet::SEQUENCE)])),
            SettingKind::Floor(label) => (Setting::Floor, values(&[(label, LABEL)])),
            SettingKind::Rectangle => (Setting::Rectangle, Vec::new()),
            SettingKind::Size(width, height) => (
                Setting::Size,
                values(&[(width, TypeSet::INT), (height, TypeSet::INT)]),
            ),
            SettingKind::Regular(p, q) => (
                Setting::Regular,
                values(&[(p, TypeSet::INT), (q, TypeSet::INT)]),
            ),
            SettingKind::Labels(labels) => {
                (Setting::Labels, values(&[(labels, TypeSet::SEQUENCE)]))
            }
            SettingKind::Walls(labels) => (Setting::Walls, values(&[(labels, LABELS)])),
            SettingKind::Node {
                name,
                neighbours,
                one_way,
            } => (
                Setting::Node { one_way: *one_way },
                values(&[(name, LABEL), (neighbours, LABELS)]),
            ),
            SettingKind::Tile(corners) => (Setting::Tile, values(&[(corners, TypeSet::LIST)])),
            SettingKind::Period(a, b) => (
                Setting::Period,
                values(&[(a, TypeSet::LIST), (b, TypeSet::LIST)]),
            ),
            SettingKind::Arrows { keys, counted } => (
                Setting::Arrows { counted: *counted },
                values(&[(keys, TypeSet::STRING)]),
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
                let start =
                    self.start(start.cell.as_ref(), start.facing.as_ref(), TypeSet::empty());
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
                self.record_section(SectionKind::Key, text.span, span);
                let title = format!("key {}", shorten(self.sources.slice(text.span), 40));
                let text = self.expect(text, LABEL);
                let (body, captured) = self.body(title, BodyKind::Key, number.as_slice(), |this| {
                    this.block(block)
                });
                let means = if number.is_none() {
                    equivalent_command(block)
                } else {
                    None
                };
                (
                    Setting::Key {
                        body,
                        counted: number.is_some(),
                        equivalent_command: means,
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
            | SettingKind::Invalid => return None,
        })
    }

    /// Resolves the argument of `keys`, which lists the standard commands to keep.
    fn kept_commands(&mut self, written: &ast::Expr) -> Expr {
        let kept = self.expect(written, TypeSet::STRING);
        if let Some(Value::Str(text)) = kept.constant()
            && let Err(invalid) = StandardCommands::letters_in(text.as_str())
        {
            return self.error_expr(kept.span, |_| {
                problem::invalid_standard_command(kept.span, invalid)
                    .caused_by(text.substring(invalid).span())
            });
        }
        kept
    }

    fn answer(&mut self, value: &ast::Expr) -> (BodyId, Vec<VariableId>) {
        self.body("`answer`".into(), BodyKind::Rule, &[], |this| {
            let kind = StatementKind::Return(Some(this.boxed(value, TypeSet::ANY)));
            Block::from(vec![Statement {
                kind,
                span: value.span,
            }])
        })
    }

    fn sides(&mut self, sides: &ast::Sides) -> [Expr; 2] {
        let cells = self.expect(&sides.cells, TypeSet::SEQUENCE | TypeSet::CELL);
        let side = self.expression(&sides.side);
        [cells, self.direction(side, TypeSet::INT_OR_STRING)]
    }
}

const LABEL: TypeSet = TypeSet::INT_OR_STRING;
const LABELS: TypeSet = LABEL.union(TypeSet::COLLECTION);

/// The standard command that `body` consists of, if it is just one.
fn equivalent_command(body: &ast::Block) -> Option<Command> {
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
