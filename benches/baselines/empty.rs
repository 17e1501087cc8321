//! The least that a Rust program can take to start.

fn main() {}
