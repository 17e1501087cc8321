//! The JSON objects that `--format json` writes.

use crate::report::diagnostic::Diagnostic;
use crate::report::source::Sources;
use crate::walker::Scene;
use serde_json::{Map, Value, json};

/// An object with these `fields`, preceded by the `route` if there is one.
fn of_route<const N: usize>(route: Option<&str>, fields: [(&str, Value); N]) -> Value {
    let fields = route
        .map(|route| ("route", route.into()))
        .into_iter()
        .chain(fields);
    fields
        .map(|(name, value)| (name.to_owned(), value))
        .collect::<Map<_, _>>()
        .into()
}

pub(super) fn walk(
    Scene { map, walk, .. }: &Scene,
    route: Option<&str>,
    answer: Option<&str>,
) -> Value {
    let (cell, side) = (walk.pose.cell, walk.pose.side);
    let (point, place) = (map.geometry.position(cell), map.geometry.row_col(cell));
    let position = json!({
        "x": point.map(|(x, _)| x),
        "y": point.map(|(_, y)| y),
        "row": place.map(|place| place.row),
        "col": place.map(|place| place.col),
        "label": map.label(cell),
        "facing": side.0,
        "heading": map.topology().heading(cell, side),
        "mirrored": walk.pose.mirrored,
    });
    let fell = walk.fall.is_some();
    of_route(
        route,
        [
            ("answer", answer.into()),
            ("steps", walk.steps().into()),
            ("fell", fell.into()),
            ("position", position),
        ],
    )
}

pub(super) fn diagnostic(diagnostic: &Diagnostic, sources: &Sources, route: Option<&str>) -> Value {
    let span = diagnostic.span();
    let position = span.map(|span| sources.position(span));
    let details = json!({
        "code": diagnostic.code,
        "message": diagnostic.message,
        "file": span.map(|span| &sources.get(span.file).name),
        "line": position.map(|position| position.line),
        "column": position.map(|position| position.column),
        "help": diagnostic.help,
    });
    of_route(route, [(diagnostic.severity.name(), details)])
}
