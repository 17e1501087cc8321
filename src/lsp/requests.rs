//! Handles the requests about a document. Each calls `assist` or `format`, and converts the result.

use super::document::{Document, utf16_length};
use super::protocol::{CompletionKind, Params, Reply, SymbolKind, TextRange, failure, required};
use super::{diagnostics, semantic_tokens};
use crate::assist::{self, Analysis, Category, Completion, Paragraph};
use crate::check::name_index::{Occurrence, Section, SectionKind};
use crate::format::{format, format_range};
use crate::report::source::{Span, printable_lines};
use lsp_server::{ErrorCode, ResponseError};
use serde_json::{Value, json};
use std::iter::Peekable;

type RequestHandler = fn(&mut Document, Params) -> Reply;

pub(super) fn handler(method: &str) -> Option<RequestHandler> {
    Some(match method.strip_prefix("textDocument/")? {
        "codeAction" => |document, params| unless_stale(code_actions, document, params),
        "hover" => hover,
        "completion" => completion,
        "signatureHelp" => signature_help,
        "documentSymbol" => document_symbols,
        "definition" => definition,
        "references" => references,
        "prepareRename" => prepare_rename,
        "rename" => |document, params| unless_stale(rename, document, params),
        "semanticTokens/full" => colours,
        "formatting" => |document, params| unless_stale(formatting, document, params),
        "rangeFormatting" => |document, params| unless_stale(range_formatting, document, params),
        _ => return None,
    })
}

/// Guards a request that returns edits. Edits for an older text would destroy what was typed since.
fn unless_stale(handler: RequestHandler, document: &mut Document, params: Params) -> Reply {
    if document.is_stale {
        Ok(Value::Null)
    } else {
        handler(document, params)
    }
}

/// The analysis, and the offset in it that the request is about.
fn requested_position<'d>(
    document: &'d Document,
    params: &Params,
) -> Result<Option<(&'d Analysis, usize)>, ResponseError> {
    Ok(document.locate(required(params.position, "position")?))
}

fn code_actions(document: &mut Document, params: Params) -> Reply {
    let mut fixes = diagnostics::quick_fixes(document, required(params.range, "range")?);
    if let Some(requested_kinds) = params.context.and_then(|context| context.only)
        && !requested_kinds
            .iter()
            .any(|sort| diagnostics::QUICK_FIX.starts_with(sort))
    {
        fixes.clear();
    }
    Ok(fixes.into())
}

fn hover(document: &mut Document, params: Params) -> Reply {
    let offset = requested_position(document, &params)?.map(|(_, offset)| offset);
    let explained = offset.and_then(|offset| document.analysis.as_mut()?.explain(offset));
    Ok(json!(explained.map(|(span, paragraphs)| {
        let blocks: Vec<_> = paragraphs.into_iter().map(markdown).collect();
        json!({
            "range": document.range(span),
            "contents": { "kind": "markdown", "value": blocks.join("\n\n") },
        })
    })))
}

fn markdown(paragraph: Paragraph) -> String {
    let (language, text) = match paragraph {
        Paragraph::Prose(text) => return text,
        Paragraph::Code(text) => ("walk", text),
        Paragraph::Picture(text) => ("text", text),
    };
    // Use a fence longer than any run of backticks in the text, so that the text cannot close it.
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", printable_lines(&text))
}

fn completion(document: &mut Document, params: Params) -> Reply {
    let (before, after) = document.split_at(required(params.position, "position")?);
    Ok(assist::completions(before, after, &[])
        .into_iter()
        .map(completion_item)
        .collect())
}

fn completion_item(completion: Completion) -> Value {
    let kind = match completion.category {
        Category::Function | Category::BuiltInFunction => CompletionKind::Function,
        Category::BuiltInValue => CompletionKind::Constant,
        Category::Field => CompletionKind::Field,
        Category::World => CompletionKind::Class,
        Category::Keyword => CompletionKind::Keyword,
        _ => CompletionKind::Variable,
    };
    json!({
        "label": completion.word,
        "kind": kind as u8,
        "sortText": completion.sort_key(),
        "detail": completion.detail,
        "documentation": { "kind": "markdown", "value": completion.help },
    })
}

fn signature_help(document: &mut Document, params: Params) -> Reply {
    let (before, after) = document.split_at(required(params.position, "position")?);
    let Some(call) = assist::call_at(before, after) else {
        return Ok(Value::Null);
    };
    let signatures = call.forms.iter().map(|form| {
        let parameters = form.parameters.iter().map(|bytes| {
            // Prefer offsets: a client searches for a string label from the start, and finds the
            // `n` of `min(n)` too early.
            let offsets = [bytes.start, bytes.end].map(|end| utf16_length(&form.text[..end]));
            match params.supports_label_offsets {
                true => json!({ "label": offsets }),
                false => json!({ "label": form.text[bytes.clone()] }),
            }
        });
        json!({ "label": form.text, "documentation": form.help, "parameters": parameters.collect::<Value>() })
    });
    let fitting = call
        .forms
        .iter()
        .position(|form| call.argument < form.parameters.len());
    Ok(json!({
        "signatures": signatures.collect::<Value>(),
        "activeSignature": fitting.unwrap_or(0),
        "activeParameter": call.argument,
    }))
}

fn document_symbols(document: &mut Document, _: Params) -> Reply {
    Ok(json!(document.analysis.as_ref().map(|analysis| {
        let whole = Span::new(analysis.file, 0..analysis.text().len());
        symbols_in(
            whole,
            &mut analysis.index.sections.iter().peekable(),
            document,
            analysis,
        )
    })))
}

/// Consumes the `sections` inside `outer`, and nests those that lie inside each other.
fn symbols_in<'a>(
    outer: Span,
    sections: &mut Peekable<impl Iterator<Item = &'a Section>>,
    document: &Document,
    analysis: &Analysis,
) -> Vec<Value> {
    let mut symbols = Vec::new();
    while let Some(section) = sections.next_if(|section| outer.contains(section.full_span)) {
        let (kind, detail) = match section.kind {
            SectionKind::Function(_) => (
                SymbolKind::Function,
                format!("def {}", analysis.heading(section)),
            ),
            SectionKind::World => (SymbolKind::Class, "world".into()),
            SectionKind::Key => (SymbolKind::Key, "key".into()),
        };
        let mut symbol = json!({
            "name": analysis.slice(section.name),
            "detail": detail,
            "kind": kind as u8,
            "range": document.range(section.full_span),
            "selectionRange": document.range(section.name),
        });
        symbol["children"] = symbols_in(section.full_span, sections, document, analysis).into();
        symbols.push(symbol);
    }
    symbols
}

/// The locations of the requested name, for the occurrences that match `is_wanted`.
fn locations(
    document: &Document,
    params: &Params,
    is_wanted: impl Fn(Occurrence) -> bool,
) -> Reply {
    Ok(json!(requested_position(document, params)?.and_then(
        |(analysis, offset)| {
            let references = analysis
                .index
                .references_to(analysis.reference_at(offset)?.symbol);
            let wanted = references.filter(|reference| is_wanted(reference.occurrence));
            Some(
                wanted
                    .map(|reference| document.location(reference.span))
                    .collect::<Value>(),
            )
        }
    )))
}

fn definition(document: &mut Document, params: Params) -> Reply {
    locations(document, &params, |occurrence| {
        occurrence != Occurrence::Use
    })
}

fn references(document: &mut Document, params: Params) -> Reply {
    let with_definitions = params
        .context
        .as_ref()
        .and_then(|context| context.include_declaration);
    locations(document, &params, |occurrence| {
        occurrence == Occurrence::Use || with_definitions != Some(false)
    })
}

fn prepare_rename(document: &mut Document, params: Params) -> Reply {
    let name = requested_position(document, &params)?
        .and_then(|(analysis, offset)| analysis.renameable(offset).ok());
    Ok(json!(name.map(|name| document.range(name.span))))
}

fn rename(document: &mut Document, params: Params) -> Reply {
    let Some((analysis, offset)) = requested_position(document, &params)? else {
        return Ok(Value::Null);
    };
    let new = required(params.new_name, "newName")?;
    let spans = analysis
        .rename(offset, &new)
        .map_err(|why| failure(ErrorCode::RequestFailed, why))?;
    Ok(document.edit(&spans, &new))
}

fn colours(document: &mut Document, _: Params) -> Reply {
    let data = document
        .analysis
        .as_ref()
        .map(|analysis| semantic_tokens::encode(document, analysis));
    Ok(json!({ "data": data.unwrap_or_default() }))
}

/// Formats a document. A script that does not parse gets no edit, and its diagnostics say why.
fn formatting(document: &mut Document, _: Params) -> Reply {
    let is_small_enough = document.analysis.is_some();
    let formatted = is_small_enough
        .then(|| format(&document.text).ok())
        .flatten();
    let changed = formatted.filter(|formatted| *formatted != document.text);
    let edit = changed
        .map(|text| json!({ "range": document.range_of_lines(0..usize::MAX), "newText": text }));
    Ok(edit.into_iter().collect())
}

/// Formats each line that the range touches.
fn range_formatting(document: &mut Document, params: Params) -> Reply {
    let TextRange { start, end } = required(params.range, "range")?;
    // A selection of whole lines ends at the start of the next.
    let has_last_line = end.character > 0 || end.line == start.line;
    let lines = start.line as usize..(end.line as usize).saturating_add(has_last_line.into());
    let is_small_enough = document.analysis.is_some();
    let replacement = is_small_enough
        .then(|| format_range(&document.text, lines).ok()?)
        .flatten();
    let edit = replacement
        .map(|it| json!({ "range": document.range_of_lines(it.lines), "newText": it.text }));
    Ok(edit.into_iter().collect())
}
