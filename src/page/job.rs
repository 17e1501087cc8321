//! What a page wants run, and the limits that suit a browser.

use crate::check::UnitKind;
use crate::eval::{Compiled, Host, Options};
use crate::report::diagnostic::{Diagnostic, Diagnostics};
use crate::report::source::Source;
use crate::session::Session;
use crate::session::decode::normalise_within;
use serde::Deserialize;
use std::rc::Rc;

pub(super) const SCRIPT: &str = "<script>";
pub(super) const INPUT: &str = "<input>";
/// In the script, and in the input.
pub(super) const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_WORK: u64 = 500_000_000;
pub(super) const MAX_MEMORY: usize = 256 << 20;
/// The stack of a worker is small, and its end cannot be seen.
const MAX_NESTING: usize = 100;

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Job {
    pub script: String,
    pub input: String,
    /// Of a world file's input, the line that is recorded, from 1.
    pub line: usize,
    /// What has been entered in the console since.
    pub entries: Vec<String>,
    /// The run was stopped, so only its beginning is wanted.
    pub is_stopped: bool,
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
    pub fn compile(
        &self,
        session: &mut Session,
        purpose: UnitKind,
    ) -> Result<Compiled, Diagnostics> {
        let text = Rc::new(normalise_within(&self.script, SCRIPT, MAX_TEXT_BYTES)?);
        let file = session.add_source(Source::new(SCRIPT, text));
        session.compile(file, purpose)
    }
}

/// The default world is built in, and cannot fail.
pub(super) fn session(host: Rc<dyn Host>, options: Options) -> Option<Session> {
    Session::new(host, options, None).ok()
}

pub(super) fn is_limit(error: &Diagnostic) -> bool {
    error.code.starts_with("max-")
}

/// The help of a limit names options and figures that are the command line's.
pub(super) fn adapt_to_browser(mut diagnostic: Diagnostic) -> Diagnostic {
    if is_limit(&diagnostic) || ["too-large", "call-depth"].contains(&diagnostic.code) {
        diagnostic.help += "\nthis page has lower limits than the command `walk`, and no options";
    }
    diagnostic
}
