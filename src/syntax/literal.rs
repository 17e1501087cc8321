//! Numbers and texts.

use super::ast::{Expr, ExprKind, Literal};
use super::parser::{Miss, Parsed, Parser, Spacing, mistake};
use super::problem;
use super::token::first_word;
use crate::report::source::Anchor;
use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::character::complete::{char, digit1};
use nom::combinator::{opt, recognize};
use nom::sequence::terminated;
use nom::{Err, Parser as _};
use std::mem::take;

const FENCE: &str = "\"\"\"";

impl Literal {
    fn push(&mut self, piece: &str, source: usize) {
        self.anchors.push(Anchor {
            offset: self.text.len() as u32,
            source: source as u32,
        });
        self.text.push_str(piece);
    }
}

impl<'s> Parser<'s> {
    pub fn number(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        let more = take_while(|c: char| c.is_ascii_digit() || c == '_');
        let (rest, digits) = recognize((opt(char('-')), digit1, more)).parse(input)?;
        if !first_word(rest).is_empty() {
            return self.expected(
                rest,
                "a digit",
                "a route used as a value stands in quotes: \"5R1\"",
            );
        }
        match digits.replace('_', "").parse() {
            Ok(number) => Ok((rest, ExprKind::Number(number))),
            Err(_) => mistake(rest, problem::big_number(self.span(input, rest))),
        }
    }

    pub fn text(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        if input.starts_with(FENCE) {
            return self.text_block(input);
        }
        let mut parts = Vec::new();
        let mut literal = Literal::default();
        let (mut rest, _) = char('"').parse(input)?;
        loop {
            let (special, plain) =
                take_till(|c| matches!(c, '"' | '\\' | '{' | '\n')).parse(rest)?;
            literal.push(plain, self.offset(rest));
            let mut chars = special.chars();
            rest = match (chars.next(), chars.next()) {
                (Some('"'), _) => {
                    let last = ExprKind::Text(Box::new(literal));
                    if parts.is_empty() {
                        return Ok((&special[1..], last));
                    }
                    parts.push(Expr {
                        kind: last,
                        span: self.span(rest, special),
                    });
                    return Ok((&special[1..], ExprKind::Template(parts)));
                }
                (Some('{'), _) => {
                    let kind = ExprKind::Text(Box::new(take(&mut literal)));
                    parts.push(Expr {
                        kind,
                        span: self.span(rest, special),
                    });
                    let (after, hole) = self.hole(special)?;
                    parts.push(hole);
                    after
                }
                (Some('\\'), Some(escape)) if escape != '\n' => {
                    let meant = match escape {
                        'n' => "\n",
                        't' => "\t",
                        '"' | '\\' | '{' | '}' => &special[1..2],
                        _ => {
                            return mistake(
                                special,
                                problem::unknown_escape(self.span(special, chars.as_str()), escape),
                            );
                        }
                    };
                    literal.push(meant, self.offset(special));
                    chars.as_str()
                }
                _ => return mistake(special, problem::unclosed(self.head(input, 1), '"', '"')),
            };
        }
    }

    /// `{value}` inside a text.
    fn hole(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let opened = self.head(input, 1);
        let unclosed = || mistake(input, problem::unclosed_hole(opened));
        self.nested(opened, || {
            self.spaced(Spacing::Statement, || match self.expression(&input[1..]) {
                Ok((rest, value)) => self.symbol("}")(rest)
                    .map_or_else(|_| unclosed(), |(rest, _)| Ok((rest, value))),
                // The quote that should end the text was taken for the start of another.
                Err(Err::Failure(Miss::Mistake { problem, rest }))
                    if problem.code == "unclosed" || rest.starts_with('"') =>
                {
                    unclosed()
                }
                Err(miss) => Err(miss),
            })
        })
    }

    fn text_block(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        let inside = &input[FENCE.len()..];
        let closed: Parsed<'s, &str> = terminated(take_until(FENCE), tag(FENCE)).parse(inside);
        let Ok((rest, body)) = closed else {
            self.unfinished.set(true);
            return Err(Err::Failure(Miss::Fatal(problem::unclosed(
                self.head(input, FENCE.len()),
                FENCE,
                FENCE,
            ))));
        };
        let lines: Vec<&str> = body.split('\n').collect();
        let margin = (lines.iter().skip(1).filter(|line| !line.trim().is_empty()))
            .map(|line| line.chars().take_while(|c| c.is_whitespace()).count())
            .min()
            .unwrap_or(0);
        let mut literal = Literal::default();
        let mut offset = self.offset(inside);
        for (number, line) in lines.iter().enumerate() {
            let beside_a_fence = lines.len() > 1 && (number == 0 || number == lines.len() - 1);
            if !(beside_a_fence && line.trim().is_empty()) {
                let indent = line
                    .char_indices()
                    .nth(if number == 0 { 0 } else { margin })
                    .map_or(line.len(), |(at, _)| at);
                if !literal.anchors.is_empty() {
                    literal.text.push('\n');
                }
                literal.push(&line[indent..], offset + indent);
            }
            offset += line.len() + 1;
        }
        Ok((rest, ExprKind::Text(Box::new(literal))))
    }
}
