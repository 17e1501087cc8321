//! A job that the page wants run, and the limits that suit a browser.

use super::protocol_types::protocol_types;
use crate::check::UnitKind;
use crate::eval::{Compiled, Host, Options};
use crate::report::diagnostic::{Diagnostic, Diagnostics};
use crate::report::source::Source;
use crate::session::Session;
use crate::session::decode::normalise_within;
use crate::timeline::Capacity;
use std::rc::Rc;

pub(super) const SCRIPT: &str = "<script>";
pub(super) const INPUT: &str = "<input>";
/// The limit for the script, and for the input.
pub(super) const MAX_TEXT_BYTES: usize = 16 << 20;
pub(super) const MAX_WORK: u64 = 500_000_000;
pub(super) const MAX_MEMORY: usize = 256 << 20;
/// A replay also keeps paths, and the values in its window.
pub(super) const MAX_REPLAY_MEMORY: usize = MAX_MEMORY + (64 << 20);
pub(crate) const WINDOW: Capacity = Capacity {
    moments: 1 << 20,
    scene_bytes: 32 << 20,
    frame_bytes: 32 << 20,
};
/// A worker's stack is small, and its remaining size cannot be measured.
const MAX_NESTING: usize = 100;

protocol_types! {
    #[derive(Clone, Default)]
    pub(crate) struct Job {
        pub script: String,
        pub input: String,
        /// For a world file, the line of the input to record, from 1.
        pub line: usize,
        /// The entries made in the console after the run.
        pub entries: Vec<String>,
    }
}

pub(super) fn options() -> Options {
    Options {
        max_work: Some(MAX_WORK),
        max_memory: Some(MAX_MEMORY),
        max_nesting: MAX_NESTING,
        ..Options::default()
    }
}

impl Job {
    pub(super) fn compile(
        &self,
        session: &mut Session,
        unit_kind: UnitKind,
    ) -> Result<Compiled, Diagnostics> {
        let text = Rc::new(normalise_within(&self.script, SCRIPT, MAX_TEXT_BYTES)?);
        let file = session.add_source(Source::new(SCRIPT, text));
        session.compile(file, unit_kind)
    }
}

/// Creates a session. The default world is built in, so this does not fail.
pub(super) fn session(host: Rc<dyn Host>, options: Options) -> Option<Session> {
    Session::new(host, options, None).ok()
}

/// Adds a remark to a limit error, whose help describes the command line's options and limits.
pub(super) fn adapt_to_browser(mut diagnostic: Diagnostic) -> Diagnostic {
    if diagnostic.is_limit() || ["too-large", "call-depth"].contains(&diagnostic.code) {
        diagnostic.help +=
            "\nthe playground has lower limits than the `walk` command, and no options";
    }
    diagnostic
}
