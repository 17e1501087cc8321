//! Parses the settings in a world definition.

use super::ast::{Event, Expr, Name, Setting, SettingKind, Sides, Start};
use super::hints::with_quick_fix;
use super::keyword::{Keyword, WordClass, is_reserved};
use super::parser::{Parsed, Parser, Spacing, syntax_error};
use super::problem;
use super::token::{TokenKind, at_end_of_statement, first_word, skip_blanks};
use super::token_log::Expected;
use crate::report::diagnostic::{Problem, closest};
use nom::Parser as _;
use nom::combinator::opt;
use nom::sequence::preceded;
use std::convert::identity;

const GLUE: &str =
    "write `glue CELLS SIDE to CELLS SIDE`, as in `glue \"ab\" north to \"cd\" south`";

const EDGES: &[Keyword] = &[
    Keyword::Fall,
    Keyword::Block,
    Keyword::Open,
    Keyword::Wrap,
    Keyword::Cube,
];
const NUMBERS: &[Keyword] = &[Keyword::Decimal, Keyword::Digits];

fn unknown_setting(Name { text, span }: Name) -> Problem {
    let settings: Vec<&str> = WordClass::Setting.words().collect();
    let problem = problem::unknown_setting(span, text, settings.join(", "));
    if WordClass::Statement.contains(text) {
        let help =
            "a world contains only settings; put statements after its `}`, or in a `key` or a rule";
        problem.with_help(Some(help.into()))
    } else {
        problem.suggest(span, closest(text, settings))
    }
}

impl<'s> Parser<'s> {
    pub fn settings(&self, input: &'s str) -> Parsed<'s, Vec<Setting<'s>>> {
        self.braced(input, "put the settings of a world in braces", |inside| {
            self.sequence(inside, Self::setting, |_, span| Setting {
                kind: SettingKind::Invalid,
                span,
            })
        })
    }

    fn setting(&self, input: &'s str) -> Parsed<'s, Setting<'s>> {
        use SettingKind as Kind;
        let help = "a world contains settings such as `size 3, 3` and `edge wrap`";
        self.log_expected(input, Expected::Setting);
        let (rest, keyword) = self.require(input, |input| self.word(input), "a setting", help)?;
        let value = |input| self.expression(input);
        let block = |input| self.block(input);
        if WordClass::Setting.contains(keyword.text) {
            self.log_token(TokenKind::Keyword, keyword.span);
            if let Some(after) = skip_blanks(rest).strip_prefix([':', '=']) {
                let help = "the value follows the setting directly: `size 3, 3`";
                let sign = self.span(rest, after.trim_start_matches(' '));
                return with_quick_fix(self.expected(rest, "a value", help), sign, " ".to_owned());
            }
        }
        let (rest, kind) = match Keyword::of(keyword.text) {
            Some(Keyword::Like) => {
                (|input| self.name(input, Expected::World, "name a world: `like hex`"))
                    .map(Kind::Like)
                    .parse(rest)
            }
            Some(Keyword::Map) => value.map(Kind::Map).parse(rest),
            Some(Keyword::Maze) => value.map(Kind::Maze).parse(rest),
            Some(Keyword::Floor) => value.map(Kind::Floor).parse(rest),
            Some(Keyword::Rectangle) => Ok((rest, Kind::Rectangle)),
            Some(Keyword::Labels) => value.map(Kind::Labels).parse(rest),
            Some(Keyword::Regular) => self.pair(
                rest,
                "write `regular SIDES, AT_EACH_CORNER`, as in `regular 5, 4`",
                Kind::Regular,
            ),
            Some(Keyword::Let) => (|input| self.binding(input))
                .map(|(pattern, value)| Kind::Let(pattern, value))
                .parse(rest),
            Some(Keyword::For) => {
                let (rest, (pattern, items)) = self.loop_head(rest)?;
                let (rest, body) = self.settings(rest)?;
                Ok((rest, Kind::For(pattern, items, body)))
            }
            Some(Keyword::If) => {
                let (rest, (arms, otherwise)) = self.branches(input, Self::settings)?;
                Ok((rest, Kind::If(arms, otherwise)))
            }
            Some(Keyword::Walls) => value.map(Kind::Walls).parse(rest),
            Some(Keyword::Tile) => value.map(Kind::Tile).parse(rest),
            Some(Keyword::Arrows) => (value, opt(self.keyword(Keyword::Counted)))
                .map(|(keys, counted)| Kind::Arrows {
                    keys,
                    counted: counted.is_some(),
                })
                .parse(rest),
            Some(Keyword::Answer) => value.map(Kind::Answer).parse(rest),
            Some(Keyword::Size) => self.pair(rest, "write `size WIDTH, HEIGHT`", Kind::Size),
            Some(Keyword::Period) => self.pair(
                rest,
                "write two translations: `period [1, 0], [0, 1]`",
                Kind::Period,
            ),
            Some(Keyword::Node) => self.graph_node(rest),
            Some(Keyword::Wall) => {
                let help =
                    "write `wall CELLS SIDE` for a thin wall, or `walls \"#\"` for solid cells";
                (|input| self.sides(input, help))
                    .map(Kind::Wall)
                    .parse(rest)
            }
            Some(Keyword::Glue) => self.glue(rest),
            Some(Keyword::Start) => self.start(rest),
            Some(Keyword::Key) => self.key(rest),
            Some(Keyword::Edge) => self
                .one_of(keyword, EDGES, identity)
                .map(Kind::Edge)
                .parse(rest),
            Some(Keyword::Keys) => match self.keyword(Keyword::None)(rest) {
                Ok((rest, _)) => Ok((rest, Kind::Keys(None))),
                Err(_) => value.map(|kept| Kind::Keys(Some(kept))).parse(rest),
            },
            Some(Keyword::Numbers) => self
                .one_of(keyword, NUMBERS, identity)
                .map(|word| Kind::Numbers {
                    digits: word == Keyword::Digits,
                })
                .parse(rest),
            Some(Keyword::On) => (self.one_of(keyword, &Event::ALL, Event::keyword), block)
                .map(|(event, body)| Kind::Rule(event, body))
                .parse(rest),
            _ => syntax_error(rest, unknown_setting(keyword)),
        }?;
        Ok((
            rest,
            Setting {
                kind,
                span: self.span(input, rest),
            },
        ))
    }

    fn key(&self, input: &'s str) -> Parsed<'s, SettingKind<'s>> {
        let (mut rest, text) = self.expression(input)?;
        let mut number = None;
        if self
            .word(rest)
            .is_ok_and(|(_, word)| !is_reserved(word.text))
        {
            let (after, name) = self.word(rest)?;
            (rest, number) = (after, Some(name));
        }
        let (rest, body) = self.block(rest)?;
        Ok((rest, SettingKind::Key { text, number, body }))
    }

    fn graph_node(&self, input: &'s str) -> Parsed<'s, SettingKind<'s>> {
        let help = "write `node \"A\" to \"B C D\"`";
        let (rest, name) = self.expression(input)?;
        self.log_expected(rest, Expected::Keyword(Keyword::To));
        let (after, _) = self.require(rest, self.symbol(Keyword::To.text()), "`to`", help)?;
        self.log_token(TokenKind::Keyword, self.span(self.skip(rest), after));
        let rest = after;
        let (rest, neighbours) = self.expression(rest)?;
        let (rest, one_way) = opt(self.keyword(Keyword::Oneway)).parse(rest)?;
        Ok((
            rest,
            SettingKind::Node {
                name,
                neighbours,
                one_way: one_way.is_some(),
            },
        ))
    }

    fn pair<T>(
        &self,
        input: &'s str,
        help: &str,
        setting: fn(Expr<'s>, Expr<'s>) -> T,
    ) -> Parsed<'s, T> {
        let (rest, first) = self.expression(input)?;
        let (rest, _) = self.require(rest, self.symbol(","), "`,`", help)?;
        let (rest, second) = self.expression(rest)?;
        Ok((rest, setting(first, second)))
    }

    fn sides(&self, input: &'s str, help: &str) -> Parsed<'s, Sides<'s>> {
        let (rest, cells) = self.with_spacing(Spacing::Juxtaposed, || self.expression(input))?;
        if at_end_of_statement(rest) || first_word(skip_blanks(rest)) == Keyword::To.text() {
            return self.expected(rest, "a side", help);
        }
        let (rest, side) = self.expression(rest)?;
        Ok((rest, Sides { cells, side }))
    }

    fn glue(&self, input: &'s str) -> Parsed<'s, SettingKind<'s>> {
        let (rest, from) = self.sides(input, GLUE)?;
        let (rest, _) = self.require(rest, self.keyword(Keyword::To), "`to`", GLUE)?;
        let (rest, to) = self.sides(rest, GLUE)?;
        let (rest, mirrored) = opt(self.keyword(Keyword::Mirrored)).parse(rest)?;
        Ok((
            rest,
            SettingKind::Glue {
                from,
                to,
                mirrored: mirrored.is_some(),
            },
        ))
    }

    fn start(&self, input: &'s str) -> Parsed<'s, SettingKind<'s>> {
        let value = |input| self.expression(input);
        let (rest, cell) = match self.keyword(Keyword::Facing)(input) {
            Ok(_) => (input, None),
            Err(_) => value.map(Some).parse(input)?,
        };
        let (rest, facing) = opt(preceded(self.keyword(Keyword::Facing), value)).parse(rest)?;
        if facing.is_none() && !at_end_of_statement(rest) {
            return self.expected(
                rest,
                "`facing`",
                "write `start CELL facing DIRECTION`, as in `start cell(0, 0) facing east`",
            );
        }
        Ok((rest, SettingKind::Start(Start { cell, facing })))
    }

    /// Parses the keyword after `setting`, which must be one of `choices`.
    fn one_of<T: Copy>(
        &self,
        setting: Name<'s>,
        choices: &'static [T],
        keyword: fn(T) -> Keyword,
    ) -> impl Fn(&'s str) -> Parsed<'s, T> {
        move |input| {
            for &choice in choices {
                if let Ok((rest, _)) = self.keyword(keyword(choice))(input) {
                    return Ok((rest, choice));
                }
            }
            let words: Vec<_> = choices
                .iter()
                .map(|&choice| keyword(choice).text())
                .collect();
            let listed = format!("`{}`", words.join("`, `"));
            let Ok((rest, word)) = self.word(input) else {
                return self.expected(input, "a word", &format!("write one of {listed}"));
            };
            let problem = problem::unknown_choice(word.span, word.text, setting.text, listed);
            syntax_error(rest, problem.suggest(word.span, closest(word.text, words)))
        }
    }
}
