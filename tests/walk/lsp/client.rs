//! A language client with one open document. In the text of a test, `‸` marks the caret.

use crate::harness::WALK;
use lsp_server::{Message, Notification, Request, Response, ResponseError};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

pub const URI: &str = "untitled:Untitled 1";

pub struct Client {
    pub server: Child,
    input: BufWriter<ChildStdin>,
    output: BufReader<ChildStdout>,
    pub capabilities: Value,
    pub text: String,
    pub caret: Value,
}

/// The position at the end of `text`.
pub fn end_of(text: &str) -> Value {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let last = text.rsplit('\n').next().unwrap();
    json!({ "line": text.matches('\n').count(), "character": last.encode_utf16().count() })
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is no list"))
}

/// Returns the string under `key` in each item of `list`.
pub fn string_fields<'v>(list: &'v Value, key: &str) -> Vec<&'v str> {
    items(list)
        .iter()
        .map(|item| item[key].as_str().unwrap())
        .collect()
}

impl Client {
    pub fn uninitialized() -> Client {
        let mut command = Command::new(WALK);
        command
            .args(["lsp", "--stdio", "--clientProcessId=1"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        Client {
            input: BufWriter::new(server.stdin.take().unwrap()),
            output: BufReader::new(server.stdout.take().unwrap()),
            server,
            capabilities: Value::Null,
            text: String::new(),
            caret: Value::Null,
        }
    }

    pub fn new() -> Client {
        let mut client = Client::uninitialized();
        client.capabilities = client
            .request("initialize", json!({ "capabilities": {} }))
            .unwrap()["capabilities"]
            .take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(&mut self.input)
            .unwrap();
    }

    /// Sends a message body that `serde_json` could not produce.
    pub fn send_raw(&mut self, body: &[u8]) {
        write!(self.input, "Content-Length: {}\r\n\r\n", body.len()).unwrap();
        self.input.write_all(body).unwrap();
    }

    fn read(&mut self) -> String {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            let read = self.output.read_line(&mut header).unwrap();
            assert!(
                read > 0,
                "the server died at {} of {:?}",
                self.caret,
                self.text
            );
        }
        let length = header.trim().strip_prefix("Content-Length: ").unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        String::from_utf8(body).unwrap()
    }

    /// Sends a request and returns the response unparsed, which is faster.
    pub fn request_raw(&mut self, method: &str, params: Value) -> String {
        let request = Message::from(Request::new(7.into(), method.into(), params));
        request.write(&mut self.input).unwrap();
        self.read()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let response: Response = serde_json::from_str(&self.request_raw(method, params)).unwrap();
        assert_eq!(response.id, 7.into());
        response.response_result
    }

    pub fn next_diagnostics(&mut self) -> Value {
        let note: Notification = serde_json::from_str(&self.read()).unwrap();
        assert_eq!(
            (note.method.as_str(), &note.params["uri"]),
            ("textDocument/publishDiagnostics", &json!(URI))
        );
        note.params
    }

    /// Opens a document and returns its diagnostics.
    pub fn open(&mut self, marked: &str) -> Value {
        self.text = marked.replace('‸', "");
        self.caret = end_of(marked.split('‸').next().unwrap());
        let document = json!({ "uri": URI, "languageId": "walk", "version": 1, "text": self.text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.next_diagnostics()["diagnostics"].take()
    }

    /// Sends a request at the caret, with `more` as extra parameters.
    pub fn request_with(&mut self, method: &str, mut more: Value) -> Result<Value, ResponseError> {
        more["textDocument"] = json!({ "uri": URI });
        more["position"] = self.caret.clone();
        self.request(&format!("textDocument/{method}"), more)
    }

    pub fn request_at_caret(&mut self, method: &str, marked: &str) -> Value {
        self.open(marked);
        self.request_with(method, json!({})).unwrap()
    }

    /// Converts a position to a byte offset. Panics if the text has no such position.
    pub fn offset(&self, position: &Value) -> usize {
        let mut offsets =
            (0..=self.text.len()).filter(|&offset| self.text.is_char_boundary(offset));
        let is_in_crlf =
            |offset| self.text[..offset].ends_with('\r') && self.text[offset..].starts_with('\n');
        let found = offsets
            .find(|&offset| !is_in_crlf(offset) && end_of(&self.text[..offset]) == *position);
        found.unwrap_or_else(|| panic!("{position} is not in {:?}", self.text))
    }

    pub fn slice(&self, range: &Value) -> &str {
        &self.text[self.offset(&range["start"])..self.offset(&range["end"])]
    }

    pub fn apply_edits(&self, edits: &Value) -> String {
        let mut text = self.text.clone();
        for edit in items(edits).iter().rev() {
            let bytes = self.offset(&edit["range"]["start"])..self.offset(&edit["range"]["end"]);
            text.replace_range(bytes, edit["newText"].as_str().unwrap());
        }
        text
    }

    /// Closes the server's input, and returns its exit status.
    pub fn close(self) -> Option<i32> {
        let Client {
            mut server, input, ..
        } = self;
        drop(input);
        server.wait().unwrap().code()
    }
}
