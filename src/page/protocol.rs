//! The requests that the page can make. `playground/src/protocol.generated.ts` is generated from this
//! table and the types in it, by a test.

use super::Playground;
use super::animation::{self, AnimationRequest};
use super::answer::{self, AnswerResult};
use super::console::{
    self, CompletionRequest, Completions, Entry, EntryPair, EntryResult, Evaluation,
};
use super::job::Job;
use super::navigation::{self, Anchor, Search, Seek, SeekResult};
use super::painting::{Painting, Stroke};
use super::recording::{Recording, Refill, Summary, Survey};
use super::steering::{Extension, Lead, Steer};
use super::view_request::ViewRequest;
use super::viewer::{MomentView, PointedCell, Pointer};
use crate::timeline::MomentId;
use serde::Deserialize;

macro_rules! requests {
    (|$this:ident| $(
        $(#[doc = $about:literal])*
        $name:ident($parameter:ident: $parameter_type:ty) -> $reply:ty $body:block
    )*) => {
        #[derive(Deserialize)]
        #[serde(tag = "name", content = "params")]
        #[allow(non_camel_case_types)]
        pub(super) enum Request {
            $($name($parameter_type),)*
        }

        /// The parameter and the reply of each request.
        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[allow(dead_code)]
        pub(crate) struct Requests {
            $($(#[doc = $about])* $name: ($parameter_type, $reply),)*
        }

        impl Playground {
            pub(super) fn reply(&mut self, request: Request) -> serde_json::Result<String> {
                match request {$(
                    Request::$name($parameter) => {
                        let handle = |$this: &mut Playground| -> $reply { $body };
                        serde_json::to_string(&handle(self))
                    }
                )*}
            }
        }
    };
}

#[cfg(test)]
pub(crate) use super::transcript::Update;

requests! { |this|
    // These run the script, and discard the worker's recording first to free its memory.

    /// Runs a script for its output. The reply is null if it does not compile.
    answer(job: Job) -> Option<AnswerResult> {
        this.recording = None;
        let (result, preview) = answer::run(job, &this.context)?;
        this.recording = preview;
        Some(result)
    }
    /// Counts the moments of a run, and records the last ones.
    survey(survey: Survey) -> Option<Summary> {
        this.recording = None;
        Some(this.recording.insert(Recording::survey(survey, &this.context)?).summary())
    }
    /// Records one earlier moment of the statement at which a long run was cut short.
    sample(survey: Survey) -> Option<Summary> {
        this.recording = None;
        Some(this.recording.insert(Recording::sample(survey, &this.context)?).summary())
    }
    /// Records the moments around a given one.
    refill(refill: Refill) -> Option<Summary> {
        this.recording = None;
        Some(this.recording.insert(Recording::refill(refill, &this.context)?).summary())
    }
    /// Finds a moment for which `seek` replied `outside`.
    search(search: Search) -> Option<MomentId> {
        this.recording = None;
        navigation::search(search, &this.context)
    }
    /// Runs a console entry on a copy of the state at a moment. The result is sent as output.
    evaluate(evaluation: Evaluation) -> bool {
        this.recording = None;
        console::evaluate(evaluation, &this.context).is_some()
    }
    /// The animated SVG of the whole run, or null if it is too large.
    animation(request: AnimationRequest) -> Option<String> {
        this.recording = None;
        animation::animated_svg(request, &this.context)
    }

    // These use the worker's recording. Without one, the reply is null.

    view(request: ViewRequest) -> Option<MomentView> { this.recording.as_mut()?.view(&request) }
    svg(moment: MomentId) -> Option<String> { this.recording.as_mut()?.svg(moment) }
    point(pointer: Pointer) -> Option<PointedCell> { this.recording.as_mut()?.point(pointer) }
    seek(seek: Seek) -> Option<SeekResult> { Some(this.recording.as_ref()?.seek(seek)) }
    /// Describes a moment in terms that still apply after an edit.
    anchor(moment: MomentId) -> Option<Anchor> { this.recording.as_ref()?.anchor(moment) }
    paint(stroke: Stroke) -> Option<Painting> { this.recording.as_mut()?.paint(stroke) }
    /// Extends a route by one command.
    steer(steer: Steer) -> Option<Extension> { Some(this.recording.as_ref()?.steer(&steer).into()) }
    /// Extends the recorded route to a cell.
    lead(lead: Lead) -> Option<Extension> { Some(this.recording.as_mut()?.lead(lead).into()) }
    enter(entry: Entry) -> Option<EntryResult> { this.recording.as_mut()?.enter(&entry) }
    /// Whether the next entry starts with an `else` or a `{` that belongs to the previous one.
    continues(pair: EntryPair) -> Option<bool> {
        Some(this.recording.as_ref()?.session.continues_entry(&pair.previous, &pair.next))
    }
    complete(request: CompletionRequest) -> Option<Completions> {
        Some(this.recording.as_ref()?.complete(&request))
    }

    /// Passes one message to the language server, and returns those that it sends.
    language(message: String) -> Vec<String> {
        let replies = serde_json::from_str(&message).map(|message| this.server.handle(message));
        replies.into_iter().flatten().map(json_rpc).collect()
    }
}

fn json_rpc(message: lsp_server::Message) -> String {
    let mut message = serde_json::json!(message);
    message["jsonrpc"] = "2.0".into();
    message.to_string()
}
