//! `walk worlds` and `walk examples`, which list or print what is built into the binary.

use super::console::Console;
use super::examples::{EXAMPLES, Example};
use super::status::{Outcome, Status, usage_error};
use crate::assist::help::summary;
use crate::check::{BUILT_IN_WORLDS, unknown_built_in};
use serde_json::{Value, json};

/// A name, and a script whose first line is a comment that describes it.
type NamedScript = (&'static str, &'static str);

pub(super) fn worlds(console: &Console, name: Option<&str>) -> Outcome {
    let Some(name) = name else {
        return list(console, &BUILT_IN_WORLDS);
    };
    let world = BUILT_IN_WORLDS.iter().find(|(known, _)| *known == name);
    print(
        console,
        *world.ok_or_else(|| usage_error(unknown_built_in(name)))?,
    )
}

pub(super) fn examples(console: &Console, name: Option<&str>) -> Outcome {
    let named = |example: &Example| (example.name, example.script);
    match name {
        Some(name) => print(console, named(Example::named(name)?)),
        None => list(console, &EXAMPLES.iter().map(named).collect::<Vec<_>>()),
    }
}

pub(super) fn sample(console: &Console, Example { name, sample, .. }: &Example) -> Outcome {
    console.answer_as(
        sample.strip_suffix('\n'),
        || json!({ "name": name, "sample": sample }),
    )?;
    Ok(Status::Success)
}

fn object((name, script): NamedScript) -> Value {
    json!({ "name": name, "summary": summary(script), "script": script })
}

fn print(console: &Console, entry: NamedScript) -> Outcome {
    console.answer_as(Some(entry.1.trim_end()), || object(entry))?;
    Ok(Status::Success)
}

fn list(console: &Console, entries: &[NamedScript]) -> Outcome {
    let width = entries
        .iter()
        .map(|(name, _)| name.len())
        .max()
        .unwrap_or(0);
    for &(name, script) in entries {
        let line = format!("{name:width$}  {}", summary(script));
        console.answer_as(Some(&line), || object((name, script)))?;
    }
    Ok(Status::Success)
}
