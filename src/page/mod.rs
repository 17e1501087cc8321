//! The playground's back end: the requests that its workers make, as a function from JSON to JSON.
//! This is not part of the public API. `playground/src/protocol.ts` describes it, and must change
//! with it.

mod answer;
mod brush;
mod chapter;
mod console;
mod host;
mod job;
mod painting;
mod position;
mod problem;
mod recorder;
mod recording;
mod steering;
mod viewer;

pub use host::OutputListener;

use crate::draw::Viewport;
use crate::lsp::Server;
use crate::report::diagnostic::Fallible;
use crate::report::render;
use crate::report::source::Sources;
use crate::session::decode::Stream;
use answer::AnswerRun;
use brush::Brush;
use job::{Job, MAX_TEXT_BYTES};
use recording::Recording;
use serde::Deserialize;
use serde_json::{Value, json};
use viewer::Pointer;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Request {
    Answer(Job),
    Record(Job),
    Moment {
        moment: usize,
        window: Viewport,
    },
    Svg {
        moment: usize,
    },
    Point(Pointer),
    Paint {
        pointers: Vec<Pointer>,
        brush: Brush,
    },
    Steer {
        route: String,
        choice: usize,
    },
    Lead(Pointer),
    Enter {
        entry: String,
    },
    Complete {
        before: String,
        after: String,
    },
    Language {
        message: lsp_server::Message,
    },
}

/// The state of one worker.
pub struct Playground {
    listener: OutputListener,
    answered: Option<AnswerRun>,
    recording: Option<Recording>,
    server: Server,
}

impl Playground {
    /// Creates a playground that has not run anything yet.
    pub fn new(listener: OutputListener) -> Playground {
        Playground {
            listener,
            answered: None,
            recording: None,
            server: Server::default(),
        }
    }

    /// Handles one request. The error says why `request` is invalid.
    pub fn handle(&mut self, request: &str) -> Result<String, String> {
        let ask = serde_json::from_str(request).map_err(|error| error.to_string())?;
        Ok(self.reply(ask).unwrap_or_default().to_string())
    }

    fn reply(&mut self, ask: Request) -> Option<Value> {
        let recording = self.recording.as_mut();
        Some(match ask {
            Request::Answer(job) => {
                self.recording = None;
                let answered = self
                    .answered
                    .insert(answer::run(&job, self.listener.clone()));
                answered.has_run.into()
            }
            Request::Record(job) => {
                self.recording = None;
                self.recording = Recording::new(job, self.answered.take(), self.listener.clone());
                self.recording.as_ref()?.summary()
            }
            Request::Moment { moment, window } => recording?.moment(moment, &window)?,
            Request::Svg { moment } => recording?.svg(moment)?.into(),
            Request::Point(pointer) => recording?.describe(pointer)?,
            Request::Paint { pointers, brush } => json!(recording?.paint(&pointers, &brush)),
            Request::Steer { route, choice } => recording?.steer(&route, choice)?.into(),
            Request::Lead(pointer) => recording?.lead(pointer)?.into(),
            Request::Enter { entry } => recording?.enter(&entry)?,
            Request::Complete { before, after } => recording?.complete(&before, &after),
            Request::Language { message } => {
                let framed = |message| {
                    let mut message = json!(message);
                    message["jsonrpc"] = "2.0".into();
                    message
                };
                self.server
                    .handle(message)
                    .into_iter()
                    .map(framed)
                    .collect()
            }
        })
    }
}

/// Decodes a file as the command line would. The error is the rendered diagnostic.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String, String> {
    let mut sources = Sources::default();
    let mut stream = Stream::new(name.into(), std::io::Cursor::new(bytes));
    let text: Fallible<String> = stream.read_all(MAX_TEXT_BYTES, &mut sources);
    text.map_err(|problem| render::full(&job::adapt_to_browser(*problem), &sources, false))
}
