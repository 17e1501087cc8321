//! Text to an AST with spans. This layer knows nothing of worlds.

pub(crate) mod ast;
mod expression;
pub(crate) mod habits;
pub(crate) mod keyword;
mod literal;
mod parser;
pub(crate) mod problem;
mod recovery;
mod setting;
mod statement;
pub(crate) mod token;
mod unreserved;

pub(crate) use parser::{is_unfinished, is_well_formed, parse_expression, parse_script};
