//! The parser, which turns source text into an AST with spans. It knows nothing about names or
//! worlds: the `check` layer handles those.
//!
//! Start at `parser::parse_script`. The grammar is in `grammar/walk.ebnf`.

pub(crate) mod ast;
mod expression;
pub(crate) mod hints;
pub(crate) mod keyword;
mod literal;
mod parser;
pub(crate) mod problem;
mod recovery;
mod setting;
mod statement;
pub(crate) mod token;
pub(crate) mod token_log;

pub(crate) use hints::foreign_word;
pub(crate) use literal::common_indent;
pub(crate) use parser::{
    is_unfinished, is_well_formed, on_deep_stack, parse_expression, parse_script, parse_with_tokens,
};
