//! Parses blocks and statements.
//!
//! A statement starts with a reserved word, or is a call, an assignment or a bare route, or starts
//! with a keyword that is also a valid name: `explore`, `move`, `pay`, `jump`, `with` or
//! `continue`.

use super::ast::{
    Arithmetic, Block, Explore, Expr, ExprKind, Function, Motion, Name, Pattern, Start, Statement,
    StatementKind, Subexpression,
};
use super::hints::{self, PATTERN, with_quick_fix};
use super::keyword::classes::UnreservedStatement as Word;
use super::keyword::{Keyword, WordClass, is_reserved};
use super::parser::{Brackets, ParseFailure, Parsed, Parser, Spacing, syntax_error};
use super::problem;
use super::token::{
    TokenKind, at_end_of_statement, begins_route, first_word, skip_blanks, skip_lines,
};
use super::token_log::Expected;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::combinator::{not, opt, value};
use nom::multi::{many0, separated_list1};
use nom::sequence::{preceded, terminated};
use nom::{Err, Parser as _};

const BLOCK: &str = "put the block in braces: `repeat 3 { forward }`";
const FOR: &str = "write `for x in list { … }`, or `for i in 0..n { … }` to count";
const DEF: &str = "write `def name(a, b) { … }`, or `def name() { … }`";
const LET: &str = "write `let name = value`";

/// The conditions of an `if` with their blocks, and the block after its last `else`.
type Branches<'s, T> = (Vec<(Expr<'s>, T)>, Option<T>);

/// Whether an optional operand is absent. A statement keyword is not taken as the operand, so that
/// the error is about the missing `;`.
fn has_no_value(input: &str) -> bool {
    let next = first_word(skip_blanks(input));
    at_end_of_statement(input) || next != Keyword::If.text() && WordClass::Statement.contains(next)
}

impl<'s> Parser<'s> {
    pub fn top_level(&self) -> Block<'s> {
        let mut input = self.text;
        let mut statements = Vec::new();
        loop {
            let (rest, more) = self.statements(input);
            if statements.is_empty() {
                statements = more;
            } else {
                statements.extend(more);
            }
            let Some(after) = rest.strip_prefix('}') else {
                return statements;
            };
            self.errors
                .borrow_mut()
                .report(|| problem::unmatched_closer(self.span_of_first(rest, 1), '}'));
            input = after;
        }
    }

    pub fn statements(&self, input: &'s str) -> (&'s str, Block<'s>) {
        self.sequence(input, Self::statement, |blocks, full_span| Statement {
            kind: StatementKind::Invalid(blocks),
            span: full_span.prefix(0),
            full_span,
        })
    }

    pub fn block(&self, input: &'s str) -> Parsed<'s, Block<'s>> {
        self.braced(input, BLOCK, |inside| self.statements(inside))
    }

    /// Parses a sequence of lines in braces. The `{` may be on the next line.
    pub fn braced<T>(
        &self,
        input: &'s str,
        help: &str,
        lines: impl FnOnce(&'s str) -> (&'s str, T),
    ) -> Parsed<'s, T> {
        let start = skip_lines(input);
        let Some(inside) = start.strip_prefix('{') else {
            self.unfinished
                .set(self.unfinished.get() || start.is_empty());
            if skip_blanks(input).starts_with(':') {
                return self.colon_block(input, help);
            }
            return self.expected(input, "`{`", help);
        };
        let opened = self.span_of_first(start, 1);
        let (rest, parsed) = self.nested(opened, || {
            Ok(self.with_spacing(Spacing::Statement, || lines(inside)))
        })?;
        if self.is_aborted.get() {
            return Ok((rest, parsed));
        }
        let Some(after) = rest.strip_prefix('}') else {
            self.unfinished.set(true);
            self.unclosed_block.set(Some(opened));
            self.errors.borrow_mut().report(|| {
                match self
                    .misaligned
                    .get()
                    .filter(|inner| inner.start > opened.start)
                {
                    Some(inner) => problem::unclosed(opened, '{', '}').with_label(
                        inner,
                        "the indentation suggests that this `{` is the unclosed one",
                    ),
                    None => problem::unclosed(opened, '{', '}'),
                }
            });
            return Ok((rest, parsed));
        };
        if self.misaligned.get().is_none() && self.indentation(rest) < self.indentation(start) {
            self.misaligned.set(Some(opened));
        }
        Ok((after, parsed))
    }

    fn statement(&self, input: &'s str) -> Parsed<'s, Statement<'s>> {
        self.log_expected(input, Expected::Statement);
        let word = first_word(input);
        let (rest, kind) = if is_reserved(word) {
            self.keyword_statement(input)?
        } else {
            self.simple_statement(input)?
        };
        let end = match &kind {
            StatementKind::Repeat(head, _) | StatementKind::While(head, _) => head.span,
            StatementKind::For(head, _) => head.1.span,
            StatementKind::Def(function) => function.name.span,
            StatementKind::DefineWorld(world) => world.0.span,
            StatementKind::Unknown(name) => name.span,
            StatementKind::With(walker, _) => walker.span,
            StatementKind::If(..)
            | StatementKind::Walk(..)
            | StatementKind::Explore(_)
            | StatementKind::SearchMove(_) => self.span_of_first(input, word.len()),
            _ => self.span(input, rest),
        };
        Ok((
            rest,
            Statement {
                kind,
                span: self.span_of_first(input, 0).to(end),
                full_span: self.span(input, rest),
            },
        ))
    }

    fn keyword_statement(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        use StatementKind as Kind;
        let (rest, keyword) = self.word(input)?;
        if self.assignment_operator(rest).is_ok() {
            return syntax_error(rest, problem::reserved(keyword.span, keyword.text));
        }
        if let Ok((after, _)) = (self.symbol("("), self.symbol(")")).parse(rest) {
            let advice = format_args!("write `{}` without parentheses", keyword.text);
            let span = self.span(input, after);
            let problem = problem::foreign_syntax(span, format_args!("{}()", keyword.text), advice);
            return syntax_error(after, problem.with_fix(span, keyword.text.to_owned()));
        }
        let child = |input| self.boxed_expression(input);
        let optional_value = |input| {
            if has_no_value(input) {
                Ok((input, None))
            } else {
                child.map(Some).parse(input)
            }
        };
        let motion = |motion| {
            optional_value
                .map(|count| Kind::Move(motion, count))
                .parse(rest)
        };
        let condition_and_block = || {
            ((|input| self.condition(input)).map(Box::new), |input| {
                self.block(input)
            })
        };
        match Keyword::of(keyword.text) {
            Some(Keyword::Forward) => motion(Motion::Forward),
            Some(Keyword::Back) => motion(Motion::Back),
            Some(Keyword::Left) => motion(Motion::Left),
            Some(Keyword::Right) => motion(Motion::Right),
            Some(Keyword::Face) => child.map(Kind::Face).parse(rest),
            Some(Keyword::Follow) => child.map(Kind::Follow).parse(rest),
            Some(Keyword::Note) => child.map(Kind::Note).parse(rest),
            Some(Keyword::Assert) => (|input| self.condition(input))
                .map(Box::new)
                .map(Kind::Assert)
                .parse(rest),
            Some(Keyword::Return) => optional_value.map(Kind::Return).parse(rest),
            Some(Keyword::Break) => Ok((rest, Kind::Break)),
            Some(Keyword::Stop) => Ok((rest, Kind::Stop)),
            Some(Keyword::Show) => Ok((rest, Kind::Show)),
            Some(Keyword::Repeat) => condition_and_block()
                .map(|(count, body)| Kind::Repeat(count, body))
                .parse(rest),
            Some(Keyword::While) => condition_and_block()
                .map(|(condition, body)| Kind::While(condition, body))
                .parse(rest),
            Some(Keyword::For) => {
                let (rest, head) = self.loop_head(rest)?;
                let (rest, body) = self.block(rest)?;
                Ok((rest, Kind::For(Box::new(head), body)))
            }
            Some(Keyword::If) => {
                let (rest, (arms, otherwise)) = self.branches(input, Self::block)?;
                Ok((rest, Kind::If(arms, otherwise.map(Box::new))))
            }
            Some(Keyword::Let) => {
                let (rest, (pattern, value)) = self.binding(rest)?;
                Ok((rest, Kind::Let(Box::new(pattern), Box::new(value))))
            }
            Some(Keyword::Def) => self.function(rest),
            Some(Keyword::World) => self.world(rest),
            Some(Keyword::Walk) => self.walk(rest),
            Some(Keyword::Print) => self.print(rest),
            Some(Keyword::Fail) => (child, opt(preceded(self.keyword(Keyword::At), child)))
                .map(|(text, at)| Kind::Fail(text, at))
                .parse(rest),
            Some(Keyword::Else) => syntax_error(input, problem::else_without_if(keyword.span)),
            Some(Keyword::Not | Keyword::True | Keyword::False) => self.unused_value(input),
            _ => self.expected(
                input,
                "a statement",
                "to continue a line, put the operator at its end",
            ),
        }
    }

    pub fn boxed_expression(&self, input: &'s str) -> Parsed<'s, Subexpression<'s>> {
        (|input| self.expression(input)).map(Box::new).parse(input)
    }

    fn pattern(&self, input: &'s str, help: &str) -> Parsed<'s, Pattern<'s>> {
        let start = self.skip(input);
        if !start.starts_with('[') {
            return self
                .name(input, Expected::NewName, help)
                .map(|(rest, name)| (rest, Pattern::Name(name)));
        }
        let parts = |inside| self.separated(inside, |part| self.pattern(part, PATTERN));
        let (rest, parts) = self.bracketed(start, Brackets::LIST, PATTERN, parts)?;
        Ok((rest, Pattern::List(parts, self.span(start, rest))))
    }

    /// Parses `PATTERN in ITEMS` after `for`.
    pub fn loop_head(&self, input: &'s str) -> Parsed<'s, (Pattern<'s>, Expr<'s>)> {
        let (rest, pattern) = self.pattern(input, FOR)?;
        if self.skip(rest).starts_with(',') {
            return self.bare_pattern(input, rest, "`in`");
        }
        let (rest, _) = self.require(rest, self.keyword(Keyword::In), "`in`", FOR)?;
        let (rest, items) = self.expression(rest)?;
        Ok((rest, (pattern, items)))
    }

    pub fn branches<T>(
        &self,
        mut input: &'s str,
        block: fn(&Self, &'s str) -> Parsed<'s, T>,
    ) -> Parsed<'s, Branches<'s, T>> {
        let mut arms = Vec::new();
        while let Ok((rest, _)) = self.keyword(Keyword::If)(input) {
            let (rest, condition) = self.condition(rest)?;
            let (rest, then) = block(self, rest)?;
            arms.push((condition, then));
            match self.keyword(Keyword::Else)(skip_lines(rest)) {
                Ok((rest, _)) => input = rest,
                Err(_) => {
                    arms.shrink_to_fit();
                    return Ok((rest, (arms, None)));
                }
            }
        }
        let (rest, otherwise) = block(self, input)?;
        Ok((rest, (arms, Some(otherwise))))
    }

    /// Parses `PATTERN = VALUE` after `let`.
    pub fn binding(&self, input: &'s str) -> Parsed<'s, (Pattern<'s>, Expr<'s>)> {
        let (rest, pattern) = self.pattern(input, LET)?;
        let next = self.skip(rest);
        if next.starts_with(',') {
            return self.bare_pattern(input, rest, "`=`");
        }
        if matches!(pattern, Pattern::Name(name) if name.text == "mut") && !next.starts_with('=') {
            let error = self.expected(rest, "`=`", "every variable is mutable, so remove `mut`");
            return with_quick_fix(error, self.span(self.skip(input), next), String::new());
        }
        let (rest, _) = self.require(rest, self.symbol("="), "`=`", LET)?;
        let (rest, value) = self.expression(rest)?;
        Ok((rest, (pattern, value)))
    }

    fn function(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let (rest, name) = self.name(input, Expected::NewName, DEF)?;
        let names =
            |inside| self.separated(inside, |input| self.name(input, Expected::NewName, DEF));
        let (rest, parameters) = self.require(
            rest,
            |input| self.bracketed(input, Brackets::CALL, DEF, names),
            "`(`",
            DEF,
        )?;
        let (rest, body) = self.block(rest)?;
        Ok((
            rest,
            StatementKind::Def(Box::new(Function {
                name,
                parameters,
                body,
            })),
        ))
    }

    fn world(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let (rest, name) = self.name(
            input,
            Expected::World,
            "write `world plane`, or `world mine { … }` to define one",
        )?;
        if !skip_lines(rest).starts_with('{') {
            return Ok((rest, StatementKind::SelectWorld(name)));
        }
        let (rest, settings) = self.settings(rest)?;
        Ok((rest, StatementKind::DefineWorld(Box::new((name, settings)))))
    }

    fn walk(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let after = |keyword| {
            opt(preceded(self.keyword(keyword), |input| {
                self.expression(input)
            }))
        };
        let (rest, (cell, facing)) = (after(Keyword::From), after(Keyword::Facing)).parse(input)?;
        let help = "write `walk { … }` or `walk from CELL facing DIRECTION { … }`; to take steps, write `forward n`";
        let (rest, body) = self.braced(rest, help, |inside| self.statements(inside))?;
        Ok((
            rest,
            StatementKind::Walk(Box::new(Start { cell, facing }), body),
        ))
    }

    fn print(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        if at_end_of_statement(input) {
            return Ok((input, StatementKind::Print(Vec::new())));
        }
        let (rest, first) = self.expression(input)?;
        let next = |input| {
            let start = skip_lines(input);
            self.unfinished
                .set(self.unfinished.get() || start.is_empty());
            self.expression(start)
        };
        let (rest, mut values) = many0(preceded(self.symbol(","), next)).parse(rest)?;
        values.insert(0, first);
        values.shrink_to_fit();
        Ok((rest, StatementKind::Print(values)))
    }

    pub fn simple_statement(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let Ok((after_name, name)) = self.word(input) else {
            return match input.chars().next() {
                _ if begins_route(input) => self.route(input),
                Some('[' | '(') => self.bracketed_assignment(input),
                Some('"' | '-') if hints::operator(input).is_none() => self.unused_value(input),
                Some(closer @ (')' | ']')) => syntax_error(
                    input,
                    problem::unmatched_closer(self.span_of_first(input, 1), closer),
                ),
                _ => self.expected(input, "a statement", STATEMENT),
            };
        };
        if let Some(statement) = self.unreserved_statement(input, name, after_name) {
            return statement;
        }
        let (rest, target) = match self.postfix(input) {
            Err(Err::Failure(ParseFailure::Recoverable { .. }))
                if begins_route(input) && !after_name.starts_with('(') =>
            {
                return self.route(input);
            }
            parsed => parsed?,
        };
        if let Ok((rest, operator)) = self.assignment_operator(rest) {
            let (rest, value) = self.boxed_expression(rest)?;
            return Ok((
                rest,
                StatementKind::Assign(Box::new(target), operator, value),
            ));
        }
        let next = skip_blanks(rest);
        let operator_follows =
            next.starts_with(['+', '*', '/', '%', '<', '>', '=', '!']) || next.starts_with("- ");
        match target.kind {
            ExprKind::Call(..) if !operator_follows => {
                Ok((rest, StatementKind::Call(Box::new(target))))
            }
            _ if begins_route(input) && !after_name.starts_with('(') => self.route(input),
            ExprKind::Method(..) if !operator_follows => {
                Ok((rest, StatementKind::Call(Box::new(target))))
            }
            _ if hints::operator(next).is_some() => {
                self.foreign_assignment(target.span, rest, STATEMENT)
            }
            _ if next.starts_with(',')
                && let Some((rest, problem)) = self.bare_list_assignment(input) =>
            {
                syntax_error(rest, problem)
            }
            ExprKind::Name(_) if !operator_follows => self.unknown(input, name),
            _ => self.unused_value(input),
        }
    }

    /// Parses `[a, b] = xs` or `(here).mark = 1`.
    fn bracketed_assignment(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let (rest, targets) = self.postfix(input)?;
        let Ok((rest, operator)) = self.assignment_operator(rest) else {
            return self.unused_value(input);
        };
        let (rest, value) = self.boxed_expression(rest)?;
        Ok((
            rest,
            StatementKind::Assign(Box::new(targets), operator, value),
        ))
    }

    pub fn assignment_operator(&self, input: &'s str) -> Parsed<'s, Option<Arithmetic>> {
        alt((
            value(Some(Arithmetic::Add), self.symbol("+=")),
            value(Some(Arithmetic::Subtract), self.symbol("-=")),
            value(Some(Arithmetic::Multiply), self.symbol("*=")),
            value(None, terminated(self.symbol("="), not(tag("=")))),
        ))
        .parse(input)
    }

    fn route(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let (rest, route) =
            take_till(|c| matches!(c, '\n' | ';' | '{' | '}' | '#')).parse(input)?;
        let (word, lower) = (first_word(input), first_word(input).to_lowercase());
        if rest.starts_with('{') && WordClass::Statement.contains(&lower) {
            let advice = format_args!("keywords are lower case: write `{lower}`");
            let span = self.span_of_first(input, word.len());
            let problem = problem::foreign_syntax(span, word, advice);
            return syntax_error(input, problem.with_fix(span, lower));
        }
        let length = route.trim_end().len();
        self.log_token(TokenKind::Route, self.span_of_first(input, length));
        Ok((&input[length..], StatementKind::Route))
    }

    pub fn unused_value(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let (rest, value) = self.expression(input)?;
        let problem = problem::unused_value(value.span);
        syntax_error(
            rest,
            problem.with_fix(value.span.prefix(0), "print ".to_owned()),
        )
    }

    /// Parses the statement that `word` starts. Returns `None` if the word is assigned or called
    /// here, and so is a name.
    pub fn unreserved_statement(
        &self,
        input: &'s str,
        word: Name<'s>,
        rest: &'s str,
    ) -> Option<Parsed<'s, StatementKind<'s>>> {
        let keyword = Word::of(word.text)?;
        if let Ok((after, target)) = self.postfix(input) {
            let has_block = matches!(keyword, Word::With) && skip_lines(after).starts_with('{');
            let is_call = matches!(target.kind, ExprKind::Call(..))
                && at_end_of_statement(after)
                && !has_block;
            if is_call || self.assignment_operator(after).is_ok() {
                return None;
            }
        }
        self.log_token(TokenKind::Keyword, word.span);
        let child = |input| self.boxed_expression(input);
        let block = |input| self.block(input);
        Some(match keyword {
            Word::Continue => Ok((rest, StatementKind::Continue)),
            Word::Jump => child.map(StatementKind::Jump).parse(rest),
            Word::Pay => child.map(StatementKind::Pay).parse(rest),
            Word::With => (child, block)
                .map(|(walker, body)| StatementKind::With(walker, body))
                .parse(rest),
            Word::Explore => self.explore(rest),
            Word::Move if skip_lines(rest).starts_with('{') => {
                block.map(StatementKind::SearchMove).parse(rest)
            }
            Word::Move => return None,
        })
    }

    fn explore(&self, mut input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let mut explore = Explore::default();
        loop {
            if skip_lines(input).starts_with('{') && explore.block.is_none() {
                let (rest, block) = self.block(input)?;
                explore.block = Some(block);
                input = rest;
            } else if at_end_of_statement(input) {
                break;
            } else {
                (input, ()) = self.explore_clause(input, &mut explore)?;
            }
        }
        if let (Some(filter), Some(_)) = (&explore.filter, &explore.block) {
            return syntax_error(input, problem::where_with_block(filter.span));
        }
        Ok((input, StatementKind::Explore(Box::new(explore))))
    }

    fn explore_clause(&self, input: &'s str, explore: &mut Explore<'s>) -> Parsed<'s, ()> {
        let (rest, word) = self.require(input, |input| self.word(input), "a clause", EXPLORE)?;
        let mut clauses = CLAUSES.into_iter();
        let clause = match clauses.find(|&clause| self.keyword(clause)(input).is_ok()) {
            Some(Keyword::From) => &mut explore.from,
            Some(Keyword::Facing) => &mut explore.facing,
            Some(Keyword::Until) => &mut explore.until,
            Some(Keyword::Where) => &mut explore.filter,
            Some(Keyword::Carrying) if explore.carrying.is_empty() => {
                let help = "name the variables: `carrying keys, fuel`";
                let name = |input| self.name(input, Expected::Variable, help);
                let (rest, names) = separated_list1(self.symbol(","), name).parse(rest)?;
                explore.carrying = names;
                return Ok((rest, ()));
            }
            Some(Keyword::Carrying) => {
                return syntax_error(rest, problem::duplicate_clause(word.span, word.text));
            }
            _ => return self.expected(input, "a clause", EXPLORE),
        };
        if clause.is_some() {
            return syntax_error(rest, problem::duplicate_clause(word.span, word.text));
        }
        let (rest, value) = self.condition(rest)?;
        *clause = Some(value);
        Ok((rest, ()))
    }
}

const STATEMENT: &str = "a statement starts with a keyword, a name or a route such as `5R1`";

const CLAUSES: [Keyword; 5] = [
    Keyword::From,
    Keyword::Facing,
    Keyword::Carrying,
    Keyword::Until,
    Keyword::Where,
];
const EXPLORE: &str =
    "the clauses are `from`, `facing`, `carrying`, `until`, and `where` or a block";
