//! Generators of worlds and scripts, and helpers that run them.

pub mod comparer;
pub mod mutation;
pub mod random;
pub mod run;
pub mod scripts;
pub mod worker;
pub mod worlds;
