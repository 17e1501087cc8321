//! The parts of the Language Server Protocol that the server uses. A crate with the whole protocol
//! would make the first build a tenth longer.

use lsp_server::{ErrorCode, ResponseError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Each change sends the whole text, so the server can recover from one that it could not read.
pub(super) const FULL_SYNC: u8 = 1;
pub(super) const UNNECESSARY_TAG: u8 = 1;

pub(super) type Reply = Result<Value, ResponseError>;

/// Used only to identify documents, so any scheme is accepted.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Uri(pub String);

/// Both count from 0, and `character` in UTF-16 units.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct TextPosition {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct TextRange {
    pub start: TextPosition,
    pub end: TextPosition,
}

#[derive(Clone, Copy)]
pub(super) enum DiagnosticSeverity {
    Error = 1,
    Warning = 2,
}

#[derive(Clone, Copy)]
pub(super) enum CompletionKind {
    Function = 3,
    Field = 5,
    Variable = 6,
    Class = 7,
    Keyword = 14,
    Constant = 21,
}

#[derive(Clone, Copy)]
pub(super) enum SymbolKind {
    Class = 5,
    Function = 12,
    Key = 20,
}

#[derive(Deserialize)]
pub(super) struct DocumentId {
    pub uri: Uri,
    pub version: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct DocumentItem {
    pub uri: Uri,
    pub version: Option<i64>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DidOpenParams {
    pub text_document: DocumentItem,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DidChangeParams {
    pub text_document: DocumentId,
    pub content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
pub(super) struct ContentChange {
    /// `None` for the whole document.
    pub range: Option<TextRange>,
    pub text: String,
}

/// The parameters of any request about a document. Each request has only some of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params {
    pub text_document: DocumentId,
    pub position: Option<TextPosition>,
    pub range: Option<TextRange>,
    pub new_name: Option<String>,
    pub context: Option<RequestContext>,
    /// From the client's capabilities.
    #[serde(skip)]
    pub supports_label_offsets: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RequestContext {
    pub include_declaration: Option<bool>,
    /// The kinds of code action that are requested.
    pub only: Option<Vec<String>>,
}

pub(super) fn read<T: DeserializeOwned>(params: Value) -> Result<T, ResponseError> {
    serde_json::from_value(params)
        .map_err(|error| failure(ErrorCode::InvalidParams, error.to_string()))
}

pub(super) fn required<T>(param: Option<T>, name: &str) -> Result<T, ResponseError> {
    param.ok_or_else(|| failure(ErrorCode::InvalidParams, format!("missing field `{name}`")))
}

pub(super) fn failure(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError {
        code: code as i32,
        message: message.into(),
        data: None,
    }
}
