//! Generators of worlds and scripts, and helpers that run them.

pub mod dice;
pub mod run;
pub mod scripts;
pub mod tally;
pub mod texts;
pub mod worlds;
