//! The console. At the end of a run it is the REPL, and its entries extend the timeline. At any other
//! moment an entry runs on a copy of the state, which takes a replay.

use super::WorkerContext;
use super::job::Job;
use super::outline::{Ending, Outline};
use super::protocol_types::protocol_types;
use super::recording::{Continuation, Recording, Refill, Summary};
use super::replay_host::Extent;
use crate::assist::{Category, Completion};
use crate::eval::{FrameState, Probe};
use crate::repl;
use crate::report::source::FileId;
use crate::session::journal::Journal;
use crate::syntax::keyword::{Keyword, statement_words};
use crate::syntax::token::first_word;
use crate::syntax::{is_unfinished, on_deep_stack, parse_expression};
use crate::timeline::{MomentContext, MomentId, Observer, WindowRecorder};
use serde::Serialize;
use std::cell::RefCell;
use std::rc::Rc;

protocol_types! {
    /// A frame of the call stack at a moment.
    #[derive(Clone, Copy)]
    pub(crate) struct FrameId {
        moment: MomentId,
        /// Null for the running frame.
        depth: Option<u32>,
    }

    pub(crate) struct Entry {
        text: String,
        frame: FrameId,
        /// Whether it continues the last entry of the run, and so takes its place.
        replaces_last: bool,
    }

    pub(crate) struct EntryPair {
        pub previous: String,
        pub next: String,
    }

    pub(crate) struct Evaluation {
        job: Job,
        outline: Outline,
        entry: Entry,
    }

    pub(crate) struct CompletionRequest {
        /// The text on each side of the cursor.
        before: String,
        after: String,
        frame: FrameId,
    }

    pub(crate) struct Completions {
        /// How many UTF-16 units of the word have been typed.
        typed: usize,
        words: Vec<String>,
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub(crate) enum EntryResult {
    /// The entry needs more lines.
    Unfinished,
    /// The entry is about a past moment, and needs the request `evaluate`.
    InThePast,
    Done {
        summary: Summary,
        /// Whether the last entry of the run would do the same after any other route.
        is_independent: bool,
    },
}

/// Whether `text` is an expression or a `print`, which asks about the state rather than changes it.
fn is_question(text: &str) -> bool {
    let word = first_word(text);
    let is_expression = || on_deep_stack(|| parse_expression(text, FileId::default()).is_some());
    word == Keyword::Print.text()
        || !statement_words().any(|keyword| keyword == word) && is_expression()
}

impl Recording {
    /// The names of the variables in a frame, if it is in the window.
    fn variables_in(&self, FrameId { moment, depth }: FrameId) -> Vec<&str> {
        let (timeline, info) = (&self.timeline, self.session.evaluator.debug_info());
        let depth = || depth.unwrap_or(timeline.moment(moment).depth) as usize;
        let frame = (timeline.moments().contains(&moment)).then(|| timeline.frame(moment, depth()));
        let variables = frame
            .flatten()
            .into_iter()
            .flat_map(|it| it.variables(info));
        variables.map(|(variable, _)| info.name(variable)).collect()
    }

    pub fn enter(&mut self, entry: &Entry) -> Option<EntryResult> {
        let Entry { text, frame, .. } = entry;
        let (trimmed, outline) = (text.trim(), self.outline);
        let is_route =
            self.session.is_route(trimmed) && !self.variables_in(*frame).contains(&trimmed);
        if !trimmed.starts_with(':') {
            if !is_route && is_unfinished(trimmed) {
                return Some(EntryResult::Unfinished);
            }
            // After an error or Stop the last moment still has its frames, but the run's end has not.
            let is_interrupted =
                frame.moment == outline.script_end && outline.ending != Ending::Finished;
            if frame.moment + 1 < outline.moments
                || is_interrupted && !is_route && is_question(trimmed)
            {
                return Some(EntryResult::InThePast);
            }
        }
        if self.continuation.is_none() {
            self.run_to_end()?;
        }
        let world = self.session.evaluator.probe(|probe| probe.selection_id());
        self.continue_run(entry)?;
        let is_same_world = (self.session.evaluator).probe(|probe| probe.is_selected(&world));
        let last = self.continuation.as_ref()?.journal.entries().last();
        Some(EntryResult::Done {
            summary: self.summary(),
            is_independent: is_same_world
                && last.is_some_and(|it| it.is_independent || !it.changes),
        })
    }

    fn run_to_end(&mut self) -> Option<()> {
        let (job, outline) = (self.job.clone(), self.outline);
        let is_too_long = outline.has_plain_end(job.entries.len());
        let focus = outline.moments - 1 - u64::from(is_too_long);
        *self = Recording::refill(
            Refill {
                job,
                outline,
                focus,
            },
            &self.context,
        )?;
        if is_too_long {
            let transcript = &self.continuation.as_ref()?.host.page.transcript;
            let mut transcript = transcript.borrow_mut();
            transcript.is_muted = false;
            transcript.remark("The console continues from the last moment that could be recorded.");
        }
        Some(())
    }

    /// Runs an entry at the end of the run. If that changes the run, the window becomes its new last
    /// moment.
    fn continue_run(&mut self, entry: &Entry) -> Option<()> {
        let Continuation {
            host,
            journal,
            clocks,
        } = self.continuation.as_mut()?;
        if entry.replaces_last {
            journal.undo(&mut self.session.evaluator);
            self.job.entries.truncate(journal.entries().len());
            clocks.truncate(journal.entries().len() + 1);
            *self.session.evaluator.clock() = *clocks.last()?;
        }
        host.page.transcript.borrow_mut().is_muted = false;
        host.run_entry(&mut self.session, journal, &entry.text, true);
        let (evaluator, entries) = (&mut self.session.evaluator, journal.entries().len());
        let is_changed = entry.replaces_last || entries != self.job.entries.len();
        if entries > self.job.entries.len() {
            self.job.entries.push(entry.text.clone());
            evaluator.clock().moments += 1;
            clocks.push(*evaluator.clock());
        }
        self.job.entries.truncate(entries);
        clocks.truncate(entries + 1);
        let clock = *clocks.last()?;
        *evaluator.clock() = clock;
        if is_changed {
            let mut recorder = WindowRecorder::up_to_end(self.context.capacity, 0);
            evaluator.probe(|probe| {
                probe.moment = clock.moments - 1;
                recorder.observe(probe, MomentContext::LAST)
            });
            (self.timeline, self.focus, self.cached_layout) = (recorder.timeline?, None, None);
            let has_plain_end = self.outline.has_plain_end(entries);
            self.outline.moments = clock.moments + u64::from(has_plain_end);
            let had_picture = self.outline.visual_moments > 0;
            self.outline.visual_moments = clock.visual_moments.max(had_picture.into());
        }
        Some(())
    }

    pub fn complete(&self, request: &CompletionRequest) -> Completions {
        let CompletionRequest {
            before,
            after,
            frame,
        } = request;
        let mut names = repl::names_so_far(&self.session.evaluator.program().names);
        let variables = self.variables_in(*frame).into_iter();
        names.extend(variables.map(|name| Completion::new(name, Category::Variable)));
        let (above, typed) = before.split_at(before.rfind('\n').map_or(0, |end| end + 1));
        let (start, words) = repl::complete(&names, above, typed, after);
        let typed = typed[start..].encode_utf16().count();
        Completions { typed, words }
    }
}

/// Copies the state of one frame from a replay.
struct FrameCopier {
    frame: FrameId,
    state: Option<FrameState>,
}

impl Observer for FrameCopier {
    fn observe(&mut self, probe: &mut Probe, context: MomentContext) -> Option<MomentId> {
        if probe.moment < self.frame.moment && !context.is_last {
            return Some(self.frame.moment);
        }
        let depth = self.frame.depth.map_or(usize::MAX, |depth| depth as usize);
        self.state = Some(probe.frame_state(depth.min(probe.depth()), context.can_abort));
        None
    }
}

/// Runs an entry in a frame at a past moment, and sends its output.
pub(super) fn evaluate(evaluation: Evaluation, context: &WorkerContext) -> Option<()> {
    let Evaluation {
        job,
        outline,
        entry: Entry { text, frame, .. },
    } = evaluation;
    let (mut replay, cut) = outline.replay(&job, context)?;
    let copier = Rc::new(RefCell::new(FrameCopier { frame, state: None }));
    replay.run(&job, (cut, Extent::Moments(frame.moment)), copier.clone());
    let state = copier.borrow_mut().state.take()?;
    replay.session.evaluator.enter_frame_state(state).ok()?;

    replay.transcript().is_muted = false;
    let is_change = replay.session.is_route(text.trim()) || !is_question(text.trim());
    let mut journal = Journal::new(String::new());
    (replay.host).run_entry(&mut replay.session, &mut journal, &text, true);
    if is_change && !journal.entries().is_empty() {
        let mut transcript = replay.transcript();
        transcript.remark("This ran on a copy of the moment. To continue the run, go to its end.");
        transcript.send();
    }
    Some(())
}
