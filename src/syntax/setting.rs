//! The settings of a world.

use super::ast::{Event, Expr, Name, Setting, SettingKind, Sides, Start};
use super::parser::{Parsed, Parser, Spacing, mistake};
use super::problem;
use super::token::{
    EDGES, SETTINGS, STATEMENTS, at_end_of_statement, first_word, is_reserved, skip_blanks,
};
use crate::report::diagnostic::did_you_mean;
use nom::Parser as _;
use nom::combinator::opt;
use nom::sequence::preceded;

const GLUE: &str =
    "write `glue CELLS SIDE to CELLS SIDE`, as in `glue \"ab\" north to \"cd\" south`";

impl<'s> Parser<'s> {
    pub fn settings(&self, input: &'s str) -> Parsed<'s, Vec<Setting<'s>>> {
        self.braced(
            input,
            "the settings of a world stand between braces",
            |inside| {
                self.sequence(inside, Self::setting, |_, span| Setting {
                    kind: SettingKind::Broken,
                    span,
                })
            },
        )
    }

    fn setting(&self, input: &'s str) -> Parsed<'s, Setting<'s>> {
        use SettingKind as Kind;
        let help = "a world holds settings such as `size 3, 3` and `edge wrap`";
        let (rest, keyword) = self.require(input, |input| self.word(input), "a setting", help)?;
        let value = |input| self.expression(input);
        let block = |input| self.block(input);
        if SETTINGS.contains(&keyword.text) && skip_blanks(rest).starts_with([':', '=']) {
            return self.expected(
                rest,
                "a value",
                "the value follows the setting directly: `size 3, 3`",
            );
        }
        let (rest, kind) = match keyword.text {
            "like" => (|input| self.name(input, "name a world: `like hex`"))
                .map(Kind::Like)
                .parse(rest),
            "map" => value.map(Kind::Map).parse(rest),
            "maze" => value.map(Kind::Maze).parse(rest),
            "labels" => value.map(Kind::Labels).parse(rest),
            "regular" => self.pair(
                rest,
                ",",
                "write `regular SIDES, AT_EACH_CORNER`, as in `regular 5, 4`",
                Kind::Regular,
            ),
            "let" => (|input| self.binding(input))
                .map(|(pattern, value)| Kind::Let(pattern, value))
                .parse(rest),
            "for" => {
                let (rest, (pattern, items)) = self.loop_head(rest)?;
                let (rest, body) = self.settings(rest)?;
                Ok((rest, Kind::For(pattern, items, body)))
            }
            "if" => {
                let (rest, (arms, otherwise)) = self.branches(input, Self::settings)?;
                Ok((rest, Kind::If(arms, otherwise)))
            }
            "walls" => value.map(Kind::Walls).parse(rest),
            "tile" => value.map(Kind::Tile).parse(rest),
            "arrows" => (value, opt(self.keyword("counted")))
                .map(|(keys, counted)| Kind::Arrows {
                    keys,
                    counted: counted.is_some(),
                })
                .parse(rest),
            "answer" => value.map(Kind::Answer).parse(rest),
            "size" => self.pair(rest, ",", "write `size WIDTH, HEIGHT`", Kind::Size),
            "period" => self.pair(
                rest,
                ",",
                "write two shifts: `period [1, 0], [0, 1]`",
                Kind::Period,
            ),
            "node" => self.graph_node(rest),
            "wall" => {
                let help =
                    "write `wall CELLS SIDE` for a thin wall, or `walls \"#\"` for solid cells";
                (|input| self.sides(input, help))
                    .map(Kind::Wall)
                    .parse(rest)
            }
            "glue" => self.glue(rest),
            "start" => self.start(rest),
            "key" => self.key(rest),
            "edge" => self
                .one_of(keyword, &EDGES)
                .map(|(name, _)| Kind::Edge(name))
                .parse(rest),
            "keys" => match self.keyword("none")(rest) {
                Ok((rest, _)) => Ok((rest, Kind::Keys(None))),
                Err(_) => value.map(|kept| Kind::Keys(Some(kept))).parse(rest),
            },
            "numbers" => (self.one_of(keyword, &["decimal", "digits"]))
                .map(|(_, choice)| Kind::Numbers {
                    digits: choice == 1,
                })
                .parse(rest),
            "on" => (self.one_of(keyword, &Event::NAMES), block)
                .map(|((_, event), body)| Kind::Rule(Event::ALL[event], body))
                .parse(rest),
            word => {
                let help = match STATEMENTS.contains(&word) {
                    true => {
                        Some("a world holds only settings; statements go after its `}`, or in a `key` or a rule".into())
                    }
                    false => did_you_mean(word, SETTINGS.iter().copied()),
                };
                mistake(
                    rest,
                    problem::unknown_setting(keyword.span, word, SETTINGS.join(", ")).or_help(help),
                )
            }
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
        let (rest, (name, neighbours)) =
            self.pair(input, "to", help, |name, neighbours| (name, neighbours))?;
        let (rest, one_way) = opt(self.keyword("oneway")).parse(rest)?;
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
        between: &'static str,
        help: &str,
        setting: fn(Expr<'s>, Expr<'s>) -> T,
    ) -> Parsed<'s, T> {
        let (rest, first) = self.expression(input)?;
        let (rest, _) = self.require(rest, self.symbol(between), &format!("`{between}`"), help)?;
        let (rest, second) = self.expression(rest)?;
        Ok((rest, setting(first, second)))
    }

    fn sides(&self, input: &'s str, help: &str) -> Parsed<'s, Sides<'s>> {
        let (rest, cells) = self.spaced(Spacing::Juxtaposed, || self.expression(input))?;
        if at_end_of_statement(rest) || first_word(skip_blanks(rest)) == "to" {
            return self.expected(rest, "a side", help);
        }
        let (rest, side) = self.expression(rest)?;
        Ok((rest, Sides { cells, side }))
    }

    fn glue(&self, input: &'s str) -> Parsed<'s, SettingKind<'s>> {
        let (rest, from) = self.sides(input, GLUE)?;
        let (rest, _) = self.require(rest, self.keyword("to"), "`to`", GLUE)?;
        let (rest, to) = self.sides(rest, GLUE)?;
        let (rest, mirrored) = opt(self.keyword("mirrored")).parse(rest)?;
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
        let (rest, cell) = match self.keyword("facing")(input) {
            Ok(_) => (input, None),
            Err(_) => value.map(Some).parse(input)?,
        };
        let (rest, facing) = opt(preceded(self.keyword("facing"), value)).parse(rest)?;
        if facing.is_none() && !at_end_of_statement(rest) {
            return self.expected(
                rest,
                "`facing`",
                "write `start CELL facing DIRECTION`, as in `start cell(0, 0) facing east`",
            );
        }
        Ok((rest, SettingKind::Start(Start { cell, facing })))
    }

    /// One of the words that may follow `setting`, and which.
    fn one_of(
        &self,
        setting: Name<'s>,
        choices: &'static [&'static str],
    ) -> impl Fn(&'s str) -> Parsed<'s, (Name<'s>, usize)> {
        move |input| {
            let listed = || format!("`{}`", choices.join("`, `"));
            let Ok((rest, word)) = self.word(input) else {
                return self.expected(input, "a word", &format!("write one of {}", listed()));
            };
            match choices.iter().position(|choice| *choice == word.text) {
                Some(choice) => Ok((rest, (word, choice))),
                None => {
                    let help = did_you_mean(word.text, choices.iter().copied());
                    mistake(
                        rest,
                        problem::unknown_choice(word.span, word.text, setting.text, listed())
                            .or_help(help),
                    )
                }
            }
        }
    }
}
