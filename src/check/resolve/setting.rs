//! Resolves the settings in a world definition.

use super::Resolver;
use super::scope::BodyKind;
use super::world::variables;
use crate::check::definition::Setting;
use crate::check::name_index::SectionKind;
use crate::check::tree::{Block, Expr, Statement, StatementKind};
use crate::check::{BodyId, VariableId, problem};
use crate::report::source::{Span, shorten};
use crate::route::{Command, Numbers, StandardCommands};
use crate::syntax::ast::{self, Motion, SettingKind};
use crate::syntax::keyword::Keyword;
use crate::value::{TypeSet, Value};
use crate::world::Edge;

const LABEL: TypeSet = TypeSet::DIRECTION;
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

impl Resolver<'_> {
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
        [cells, self.direction(side, TypeSet::DIRECTION)]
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
