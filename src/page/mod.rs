//! The playground's back end: the requests that its workers make, as a function from JSON to JSON.
//! This is not part of the public API. `protocol` lists the requests.

mod animation;
mod answer;
mod brush;
mod choices;
mod console;
mod frontend;
mod host;
mod inspector;
pub(crate) mod job;
mod navigation;
mod outline;
mod painting;
mod position;
mod problem;
pub(crate) mod protocol;
mod protocol_types;
mod recording;
pub(crate) mod replay;
pub(crate) mod replay_host;
mod saving;
mod steering;
mod transcript;
mod values;
mod view_request;
mod viewer;

pub use transcript::UpdateListener;

use crate::lsp::Server;
use crate::report::diagnostic::Fallible;
use crate::report::render;
use crate::report::source::Sources;
use crate::session::decode::Stream;
use crate::timeline::Capacity;
use job::MAX_TEXT_BYTES;
use recording::Recording;

/// The state of one worker.
pub struct Playground {
    context: WorkerContext,
    recording: Option<Recording>,
    server: Server,
}

/// What all the runs in one worker share.
#[derive(Clone)]
struct WorkerContext {
    listener: UpdateListener,
    capacity: Capacity,
}

impl Playground {
    /// Creates a playground that has not run anything yet.
    pub fn new(listener: UpdateListener) -> Playground {
        Playground::with_capacity(listener, job::WINDOW)
    }

    pub(crate) fn with_capacity(listener: UpdateListener, capacity: Capacity) -> Playground {
        Playground {
            context: WorkerContext { listener, capacity },
            recording: None,
            server: Server::default(),
        }
    }

    /// Handles one request. The error says why `request` is invalid.
    pub fn handle(&mut self, request: &str) -> Result<String, String> {
        let reply = serde_json::from_str(request).and_then(|request| self.reply(request));
        reply.map_err(|error| error.to_string())
    }
}

/// Decodes a file as the command line would. The error is the rendered diagnostic.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String, String> {
    let mut sources = Sources::default();
    let mut stream = Stream::new(name.into(), std::io::Cursor::new(bytes));
    let text: Fallible<String> = stream.read_all(MAX_TEXT_BYTES, &mut sources);
    text.map_err(|problem| render::full(&job::adapt_to_browser(*problem), &sources, false))
}
