//! The examples and their sample inputs, which are built into the binary.

use super::problem;
use super::status::{Outcome, usage_error};
use crate::report::diagnostic::closest;
use crate::session::decode::Stream;

pub(super) struct Example {
    pub name: &'static str,
    pub script: &'static str,
    /// A sample input, which is empty if the script reads none.
    pub sample: &'static str,
}

macro_rules! examples {
    ($($name:literal)*) => { &[$(Example {
        name: $name,
        script: include_str!(concat!("../../examples/", $name, ".walk")),
        sample: include_str!(concat!("../../samples/", $name, ".txt")),
    }),*] };
}

pub(super) const EXAMPLES: &[Example] = examples!(
    "ant" "carts" "crucible" "die" "garden" "guard" "hex-path" "hextiles" "honeycomb"
    "hyperbolic-ant" "hyperbolic-pentagons" "icosian" "island" "maze" "moebius" "monkey-map"
    "moving-ai" "octagons" "pentagon" "presents" "rails" "random-maze" "reindeer" "ring-of-five"
    "ring-of-three" "robot" "seats" "snake" "switches" "taxicab" "tilt" "turtle-road" "vault"
    "virus" "warped" "wires" "y-junction"
);

impl Example {
    pub fn named(name: &str) -> Outcome<&'static Example> {
        let name = name.trim_end_matches(".walk");
        EXAMPLES
            .iter()
            .find(|example| example.name == name)
            .ok_or_else(|| {
                let suggestion = closest(name, EXAMPLES.iter().map(|example| example.name));
                usage_error(problem::unknown_example(None, name).suggest(None, suggestion))
            })
    }

    pub fn sample_stream(&self) -> Stream {
        Stream::new(format!("{}.txt", self.name), self.sample.as_bytes())
    }
}
