//! Text to an AST with spans. This layer knows nothing of worlds.

pub(crate) mod ast;
pub(crate) mod diagnostic;
mod expression;
pub(crate) mod habits;
mod literal;
mod parser;
pub(crate) mod problem;
mod recovery;
pub(crate) mod route;
mod setting;
pub(crate) mod source;
mod statement;
pub(crate) mod token;

pub(crate) use literal::quote;
pub(crate) use parser::{parse_expression, parse_script};
