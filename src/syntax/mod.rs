//! Text to an AST with spans. This layer knows nothing of worlds.

pub(crate) mod ast;
mod expression;
pub(crate) mod habits;
pub(crate) mod keyword;
mod literal;
pub(crate) mod notes;
mod operand;
mod parser;
pub(crate) mod problem;
mod recovery;
mod setting;
mod slips;
mod statement;
pub(crate) mod token;
mod unkeyworded;
mod unreserved;

pub(crate) use literal::margin;
pub(crate) use parser::{
    is_unfinished, is_well_formed, on_deep_stack, parse_expression, parse_script, parse_with_notes,
};
pub(crate) use slips::foreign_word;
