//! Parses integer and string literals.

use super::ast::{Expr, ExprKind, StringLiteral};
use super::hints::with_quick_fix;
use super::parser::{ParseFailure, Parsed, Parser, Spacing, syntax_error};
use super::problem;
use super::token::{TRIPLE_QUOTE, TokenKind, first_word, quoted_length};
use crate::report::source::Anchor;
use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::character::complete::{char, digit1};
use nom::combinator::recognize;
use nom::sequence::terminated;
use nom::{Err, Parser as _};
use std::mem::take;

/// The indentation shared by the lines of a `"""` string, which is not part of its value.
pub(crate) fn common_indent(body: &str) -> usize {
    let lines = body
        .split('\n')
        .skip(1)
        .filter(|line| !line.trim().is_empty());
    let indentations = lines.map(|line| line.chars().take_while(|c| c.is_whitespace()).count());
    indentations.min().unwrap_or(0)
}

impl StringLiteral {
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
        self.log_token(TokenKind::Prefix, self.span_of_first(input, sign.len()));
        if !first_word(rest).is_empty() {
            let help = "to use a route as a value, put it in quotes: \"5R1\"";
            let route = self.span(input, &rest[first_word(rest).len()..]);
            let quoted = format!("\"{}\"", &self.text[route.bytes()]);
            return with_quick_fix(self.expected(rest, "a digit", help), route, quoted);
        }
        self.log_token(TokenKind::Number, self.span(start, rest));
        let signed: String = [sign].into_iter().chain(digits.split('_')).collect();
        match signed.parse() {
            Ok(number) => Ok((rest, ExprKind::Int(number))),
            Err(_) => syntax_error(rest, problem::big_number(self.span(input, rest))),
        }
    }

    pub fn string(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        if input.starts_with(TRIPLE_QUOTE) {
            self.log_token(
                TokenKind::MultilineStr,
                self.span_of_first(input, quoted_length(input)),
            );
            return self.multiline_string(input);
        }
        self.single_line_string(input).inspect_err(|_| {
            self.log_remainder(
                TokenKind::Str,
                self.span_of_first(input, quoted_length(input)),
            );
        })
    }

    /// Parses a `"…"` string, with its escapes and interpolations.
    fn single_line_string(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        let mut parts = Vec::new();
        let mut literal = StringLiteral::default();
        let (mut rest, _) = char('"').parse(input)?;
        let mut piece = input;
        loop {
            let (special, plain) =
                take_till(|c| matches!(c, '"' | '\\' | '{' | '\n')).parse(rest)?;
            literal.push(plain, self.offset(rest));
            self.log_token(TokenKind::Str, self.span(piece, special));
            let mut chars = special.chars();
            rest = match (chars.next(), chars.next()) {
                (Some('"'), _) => {
                    self.log_token(TokenKind::Str, self.span(piece, &special[1..]));
                    let last = ExprKind::Str(Box::new(literal));
                    if parts.is_empty() {
                        return Ok((&special[1..], last));
                    }
                    parts.push(Expr {
                        kind: last,
                        span: self.span(rest, special),
                    });
                    return Ok((&special[1..], ExprKind::Interpolated(parts)));
                }
                (Some('{'), _) => {
                    let kind = ExprKind::Str(Box::new(take(&mut literal)));
                    parts.push(Expr {
                        kind,
                        span: self.span(rest, special),
                    });
                    let (after, hole) = self.interpolation(special)?;
                    parts.push(hole);
                    after
                }
                (Some('\\'), Some(escape)) if escape != '\n' => {
                    let span = self.span(special, chars.as_str());
                    let unescaped = match escape {
                        'n' => "\n",
                        't' => "\t",
                        '"' | '\\' | '{' | '}' => &special[1..2],
                        _ => {
                            let problem = problem::unknown_escape(span, escape);
                            return syntax_error(
                                special,
                                problem.with_fix(span, format!("\\\\{escape}")),
                            );
                        }
                    };
                    self.log_token(TokenKind::Escape, span);
                    literal.push(unescaped, self.offset(special));
                    chars.as_str()
                }
                _ => {
                    return syntax_error(
                        special,
                        problem::unclosed(self.span_of_first(input, 1), '"', '"'),
                    );
                }
            };
            piece = rest;
        }
    }

    /// Parses `{value}` inside a string.
    fn interpolation(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let opened = self.span_of_first(input, 1);
        self.log_token(TokenKind::InterpolationStart, opened);
        let unclosed = || {
            let problem = problem::unclosed_interpolation(opened);
            syntax_error(input, problem.with_fix(opened, "\\{".to_owned()))
        };
        self.nested(opened, || {
            self.with_spacing(Spacing::Statement, || match self.expression(&input[1..]) {
                Ok((rest, value)) => {
                    let closer = self.skip(rest);
                    let Some(after) = closer.strip_prefix('}') else {
                        return unclosed();
                    };
                    self.log_token(TokenKind::InterpolationEnd, self.span_of_first(closer, 1));
                    Ok((after, value))
                }
                // The string's closing quote was parsed as the start of another string, so the real
                // error is the `{`.
                Err(Err::Failure(ParseFailure::Recoverable { problem, rest }))
                    if problem.code == "unclosed" || rest.starts_with('"') =>
                {
                    unclosed()
                }
                Err(miss) => Err(miss),
            })
        })
    }

    fn multiline_string(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        let inside = &input[TRIPLE_QUOTE.len()..];
        let closed: Parsed<'s, &str> =
            terminated(take_until(TRIPLE_QUOTE), tag(TRIPLE_QUOTE)).parse(inside);
        let Ok((rest, body)) = closed else {
            self.unfinished.set(true);
            return Err(Err::Failure(ParseFailure::Fatal(problem::unclosed(
                self.span_of_first(input, TRIPLE_QUOTE.len()),
                TRIPLE_QUOTE,
                TRIPLE_QUOTE,
            ))));
        };
        let lines: Vec<&str> = body.split('\n').collect();
        let margin = common_indent(body);
        let mut literal = StringLiteral::default();
        let mut offset = self.offset(inside);
        for (number, line) in lines.iter().enumerate() {
            let is_delimiter_line = lines.len() > 1 && (number == 0 || number == lines.len() - 1);
            if !(is_delimiter_line && line.trim().is_empty()) {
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
        Ok((rest, ExprKind::Str(Box::new(literal))))
    }
}
