//! Parses the statements whose keyword is also a valid name: `explore`, `move`, `pay`, `jump`,
//! `with` and `continue`.

use super::ast::{Explore, ExprKind, Name, StatementKind};
use super::keyword::Keyword;
use super::keyword::classes::UnreservedStatement as Word;
use super::parser::{Parsed, Parser, syntax_error};
use super::problem;
use super::token::{TokenKind, at_end_of_statement, skip_lines};
use super::token_log::Expected;
use nom::Parser as _;
use nom::multi::separated_list1;

const CLAUSES: [Keyword; 5] = [
    Keyword::From,
    Keyword::Facing,
    Keyword::Carrying,
    Keyword::Until,
    Keyword::Where,
];
const EXPLORE: &str =
    "the clauses are `from`, `facing`, `carrying`, `until`, and `where` or a block";

impl<'s> Parser<'s> {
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
