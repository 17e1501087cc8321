//! The worlds and examples that the binary holds.

use super::console::Console;
use super::problem;
use super::status::{Outcome, Status, wrong_call};
use crate::assist::help::summary;
use crate::check::{BUILT_IN_WORLDS, unknown_built_in};
use crate::report::diagnostic::{Problem, closest};
use serde_json::json;

/// A name, and a script whose first line is a comment that says what it is.
type NamedScript = (&'static str, &'static str);

macro_rules! examples {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../examples/", $name, ".walk")))),*] };
}

pub(super) const EXAMPLES: &[NamedScript] = examples!(
    "ant" "carts" "crucible" "die" "guard" "hex-path" "hextiles" "honeycomb" "hyperbolic-ant"
    "hyperbolic-pentagons" "icosian" "island" "maze" "moebius" "monkey-map" "moving-ai" "octagons"
    "pentagon" "presents" "rails" "reindeer" "ring-of-five" "ring-of-three" "robot" "snake"
    "switches" "taxicab" "turtle-road" "virus" "warped" "wires" "y-junction"
);

pub(super) fn worlds(console: &Console, name: Option<&str>) -> Outcome {
    present(console, &BUILT_IN_WORLDS, name, unknown_built_in)
}

pub(super) fn examples(console: &Console, name: Option<&str>) -> Outcome {
    present(
        console,
        EXAMPLES,
        name.map(|name| name.trim_end_matches(".walk")),
        |name| {
            problem::unknown_example(None, name)
                .suggest(None, closest(name, EXAMPLES.iter().map(|(name, _)| *name)))
        },
    )
}

/// Prints the entry that is `wanted`, or else lists them all.
fn present(
    console: &Console,
    entries: &[NamedScript],
    wanted: Option<&str>,
    unknown: fn(&str) -> Problem,
) -> Outcome {
    let object = |(name, script): NamedScript| json!({ "name": name, "summary": summary(script), "script": script });
    if let Some(wanted) = wanted {
        let entry = entries
            .iter()
            .find(|(name, _)| *name == wanted)
            .ok_or_else(|| wrong_call(unknown(wanted)))?;
        console.answer_as(Some(entry.1.trim_end()), || object(*entry))?;
        return Ok(Status::Success);
    }
    let width = entries
        .iter()
        .map(|(name, _)| name.len())
        .max()
        .unwrap_or(0);
    for &(name, script) in entries {
        console.answer_as(Some(&format!("{name:width$}  {}", summary(script))), || {
            object((name, script))
        })?;
    }
    Ok(Status::Success)
}
