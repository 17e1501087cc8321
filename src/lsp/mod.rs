//! The language server, as a function from a message to its replies. It does no I/O, so `walk lsp`
//! and the playground can both carry it.

mod diagnostics;
mod document;
mod protocol;
mod requests;
mod semantic_tokens;

use document::{Document, edited};
use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use protocol::{DidChangeParams, DidOpenParams, Params, Reply, Uri, failure, read};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

const LABEL_OFFSETS: &str = "/capabilities/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
pub(crate) struct Server {
    phase: Phase,
    has_exited: bool,
    supports_label_offsets: bool,
    documents: FxHashMap<Uri, Document>,
}

impl Server {
    pub fn handle(&mut self, message: Message) -> Vec<Message> {
        match message {
            Message::Request(Request { id, method, params }) => {
                let response_result = self.handle_request(&method, params);
                vec![
                    Response {
                        id,
                        response_result,
                    }
                    .into(),
                ]
            }
            Message::Notification(Notification { method, params }) => {
                let published = self.handle_notification(&method, params);
                let publish = |params| {
                    Notification::new("textDocument/publishDiagnostics".into(), params).into()
                };
                published.into_iter().map(publish).collect()
            }
            Message::Response(_) => Vec::new(),
        }
    }

    /// Called when a message could not be read, since it may have changed any document.
    pub fn mark_all_stale(&mut self) {
        for document in self.documents.values_mut() {
            document.is_stale = true;
        }
    }

    pub fn has_exited(&self) -> bool {
        self.has_exited
    }

    pub fn was_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    fn handle_request(&mut self, method: &str, params: Value) -> Reply {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                self.supports_label_offsets =
                    params.pointer(LABEL_OFFSETS) == Some(&Value::Bool(true));
                Ok(initialize_result())
            }
            (Phase::Starting, _) => Err(failure(
                ErrorCode::ServerNotInitialized,
                "the server is not initialised",
            )),
            (Phase::ShutDown, _) | (_, "initialize") => Err(failure(
                ErrorCode::InvalidRequest,
                "this request is not valid in the server's current state",
            )),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, _) => {
                let handler = requests::handler(method).ok_or_else(|| unknown(method))?;
                let params = Params {
                    supports_label_offsets: self.supports_label_offsets,
                    ..read(params)?
                };
                let document = self.documents.get_mut(&params.text_document.uri);
                document.map_or(Ok(Value::Null), |document| handler(document, params))
            }
        }
    }

    /// Returns the document's diagnostics, if they need publishing.
    fn handle_notification(&mut self, method: &str, params: Value) -> Option<Value> {
        self.has_exited |= method == "exit";
        if self.phase != Phase::Serving {
            return None;
        }
        let (uri, version, text) = match method {
            "textDocument/didOpen" => {
                let DidOpenParams {
                    text_document: opened,
                } = read(params).map_err(|_| self.mark_all_stale()).ok()?;
                (opened.uri, opened.version, opened.text)
            }
            "textDocument/didChange" => {
                let DidChangeParams {
                    text_document: changed,
                    content_changes,
                } = read(params).map_err(|_| self.mark_all_stale()).ok()?;
                let known = self.documents.get(&changed.uri).filter(|it| !it.is_stale);
                let text = edited(known.map(|it| it.text.clone()), content_changes)?;
                (changed.uri, changed.version, text)
            }
            "textDocument/didClose" => {
                let uri = read::<Params>(params).ok()?.text_document.uri;
                self.documents.remove(&uri);
                return Some(json!({ "uri": uri, "diagnostics": [] }));
            }
            _ => return None,
        };
        let document = Document::new(uri.clone(), text);
        let mut published = json!({ "uri": uri, "diagnostics": diagnostics::all(&document) });
        if let Some(version) = version {
            published["version"] = version.into();
        }
        self.documents.insert(uri, document);
        Some(published)
    }
}

fn unknown(method: &str) -> ResponseError {
    failure(
        ErrorCode::MethodNotFound,
        format!("unsupported method `{method}`"),
    )
}

fn initialize_result() -> Value {
    json!({
        "serverInfo": { "name": "walk", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": protocol::FULL_SYNC },
            "codeActionProvider": true,
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "documentSymbolProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "semanticTokensProvider": { "legend": semantic_tokens::legend(), "full": true },
            "documentFormattingProvider": true,
            "documentRangeFormattingProvider": true,
        },
    })
}
