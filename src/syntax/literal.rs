//! Numbers and texts.

use super::ast::{Expr, ExprKind, Literal};
use super::parser::{Miss, Parsed, Parser, Spacing, mistake};
use super::problem;
use super::slips::fixed;
use super::token::{FENCE, TokenKind, first_word, quoted_length};
use crate::report::source::Anchor;
use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::character::complete::{char, digit1};
use nom::combinator::recognize;
use nom::sequence::terminated;
use nom::{Err, Parser as _};
use std::mem::take;

/// How many characters of indentation the lines of a long text share, which are no part of its value.
pub(crate) fn margin(body: &str) -> usize {
    let lines = body
        .split('\n')
        .skip(1)
        .filter(|line| !line.trim().is_empty());
    let indentations = lines.map(|line| line.chars().take_while(|c| c.is_whitespace()).count());
    indentations.min().unwrap_or(0)
}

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
        let (start, sign) = match input.strip_prefix('-') {
            Some(unsigned) => (self.skip(unsigned), "-"),
            None => (input, ""),
        };
        let more = take_while(|c: char| c.is_ascii_digit() || c == '_');
        let (rest, digits) = recognize((digit1, more)).parse(start)?;
        self.note(TokenKind::Prefix, self.head(input, sign.len()));
        if !first_word(rest).is_empty() {
            let help = "a route used as a value stands in quotes: \"5R1\"";
            let route = self.span(input, &rest[first_word(rest).len()..]);
            let quoted = format!("\"{}\"", &self.text[route.bytes()]);
            return fixed(self.expected(rest, "a digit", help), route, quoted);
        }
        self.note(TokenKind::Number, self.span(start, rest));
        let signed: String = [sign].into_iter().chain(digits.split('_')).collect();
        match signed.parse() {
            Ok(number) => Ok((rest, ExprKind::Number(number))),
            Err(_) => mistake(rest, problem::big_number(self.span(input, rest))),
        }
    }

    pub fn text(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        if input.starts_with(FENCE) {
            self.note(TokenKind::LongText, self.head(input, quoted_length(input)));
            return self.text_block(input);
        }
        self.template(input).inspect_err(|_| {
            self.note_rest(TokenKind::Text, self.head(input, quoted_length(input)));
        })
    }

    /// A text on one line, with its escapes and holes.
    fn template(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        let mut parts = Vec::new();
        let mut literal = Literal::default();
        let (mut rest, _) = char('"').parse(input)?;
        let mut piece = input;
        loop {
            let (special, plain) =
                take_till(|c| matches!(c, '"' | '\\' | '{' | '\n')).parse(rest)?;
            literal.push(plain, self.offset(rest));
            self.note(TokenKind::Text, self.span(piece, special));
            let mut chars = special.chars();
            rest = match (chars.next(), chars.next()) {
                (Some('"'), _) => {
                    self.note(TokenKind::Text, self.span(piece, &special[1..]));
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
                    let span = self.span(special, chars.as_str());
                    let meant = match escape {
                        'n' => "\n",
                        't' => "\t",
                        '"' | '\\' | '{' | '}' => &special[1..2],
                        _ => {
                            let problem = problem::unknown_escape(span, escape);
                            return mistake(
                                special,
                                problem.with_fix(span, format!("\\\\{escape}")),
                            );
                        }
                    };
                    self.note(TokenKind::Escape, span);
                    literal.push(meant, self.offset(special));
                    chars.as_str()
                }
                _ => return mistake(special, problem::unclosed(self.head(input, 1), '"', '"')),
            };
            piece = rest;
        }
    }

    /// `{value}` inside a text.
    fn hole(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let opened = self.head(input, 1);
        self.note(TokenKind::HoleOpener, opened);
        let unclosed = || {
            let problem = problem::unclosed_hole(opened);
            mistake(input, problem.with_fix(opened, "\\{".to_owned()))
        };
        self.nested(opened, || {
            self.spaced(Spacing::Statement, || match self.expression(&input[1..]) {
                Ok((rest, value)) => {
                    let closer = self.skip(rest);
                    let Some(after) = closer.strip_prefix('}') else {
                        return unclosed();
                    };
                    self.note(TokenKind::HoleCloser, self.head(closer, 1));
                    Ok((after, value))
                }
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
        let margin = margin(body);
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
