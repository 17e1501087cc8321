//! Converts diagnostics and quick fixes to their form in the protocol.

use super::document::Document;
use super::protocol::{DiagnosticSeverity, TextRange, UNNECESSARY_TAG};
use crate::assist::Analysis;
use crate::report::diagnostic::{Diagnostic, Diagnostics, Fix, Label, Severity};
use crate::report::render;
use crate::report::source::{printable_line, shorten};
use serde_json::{Value, json};

pub(super) const QUICK_FIX: &str = "quickfix";

fn groups(document: &Document) -> [&Diagnostics; 2] {
    [&document.findings.errors, &document.findings.warnings]
}

pub(super) fn all(document: &Document) -> Vec<Value> {
    let mut all = Vec::new();
    for group in groups(document) {
        for (index, diagnostic) in group.shown.iter().enumerate() {
            let rest = render::omitted_summary(group).filter(|_| index + 1 == group.shown.len());
            all.push(describe(document, diagnostic, rest));
        }
    }
    all
}

/// The labels and call sites that are in the document, starting with the primary one.
fn labels(document: &Document, diagnostic: &Diagnostic) -> Vec<Label> {
    let calls = diagnostic
        .call_stack
        .inner
        .iter()
        .chain(&diagnostic.call_stack.outer);
    let places = diagnostic
        .labels
        .iter()
        .cloned()
        .chain(calls.map(render::call_label));
    places.filter(|label| document.has(label.span)).collect()
}

fn range(document: &Document, places: &[Label]) -> TextRange {
    places
        .first()
        .map_or_else(TextRange::default, |cause| document.range(cause.span))
}

/// `rest` is the summary of the diagnostics that are omitted after this one.
fn describe(document: &Document, diagnostic: &Diagnostic, rest: Option<String>) -> Value {
    let places = labels(document, diagnostic);
    let related =
        |label: &Label| json!({ "location": document.location(label.span), "message": label.text });
    let help = (!diagnostic.help.is_empty()).then(|| format!("help: {}", diagnostic.help));
    let lines: Vec<_> = [diagnostic.message.clone()]
        .into_iter()
        .chain(help)
        .chain(rest)
        .collect();
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
    };
    let is_unnecessary = matches!(diagnostic.code, "unused" | "unreachable");
    json!({
        "range": range(document, &places),
        "severity": severity as u8,
        "code": diagnostic.code,
        "source": "walk",
        "message": lines.join("\n"),
        "relatedInformation": places.iter().skip(1).map(related).collect::<Value>(),
        "tags": is_unnecessary.then_some(UNNECESSARY_TAG).as_slice(),
    })
}

/// The quick fixes of the diagnostics that touch `requested`.
pub(super) fn quick_fixes(document: &Document, requested: TextRange) -> Vec<Value> {
    let Some(analysis) = &document.analysis else {
        return Vec::new();
    };
    let mut actions = Vec::new();
    for diagnostic in groups(document).into_iter().flat_map(|group| &group.shown) {
        let range = range(document, &labels(document, diagnostic));
        if range.end < requested.start || requested.end < range.start {
            continue;
        }
        let fixes = diagnostic.fixes.iter().filter(|fix| document.has(fix.span));
        actions.extend(fixes.map(|fix| {
            json!({
                "title": title(fix, analysis),
                "kind": QUICK_FIX,
                "diagnostics": [describe(document, diagnostic, None)],
                "isPreferred": diagnostic.fixes.len() == 1,
                "edit": document.edit(&[fix.span], &fix.text),
            })
        }));
    }
    actions
}

fn title(fix: &Fix, analysis: &Analysis) -> String {
    let shown = |code: &str| {
        let mut lines = code.trim().lines().map(str::trim);
        let ends: Vec<_> = lines.next().into_iter().chain(lines.next_back()).collect();
        printable_line(&shorten(&ends.join(" … "), 60))
    };
    match (shown(analysis.slice(fix.span)), shown(&fix.text)) {
        (old, new) if new.is_empty() => format!("Remove `{old}`"),
        (old, new) if old.is_empty() => format!("Insert `{new}`"),
        (_, new) => format!("Write `{new}`"),
    }
}
