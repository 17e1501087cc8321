//! The run that gives the output. It keeps no more than the command line does, and so is as quick.

use super::OutputListener;
use super::job::{self, INPUT, Job};
use super::place::{Pane, pane};
use super::problem;
use super::transcript::Transcript;
use crate::check::Purpose;
use crate::draw::{self, Screen};
use crate::eval::{Host, Progress};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{Sources, Span};
use crate::route;
use crate::session::{Ending, Session};
use crate::timeline::Timeline;
use crate::walker::Scene;
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// What has been printed is sent after so many pulses, and at the first.
const PULSES_A_MESSAGE: u64 = 256;

/// The host of every run in a page.
pub(super) struct PageHost {
    input: Fallible<String>,
    pub transcript: RefCell<Transcript>,
    pub is_input_read: Cell<bool>,
    pulses: Cell<u64>,
    work: Cell<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Verdict {
    /// Nothing has run.
    Invalid,
    Failed,
    Finished,
}

pub(super) struct Answered {
    pub ending: Verdict,
    pub work: u64,
    pub has_met_a_limit: bool,
    /// One moment: how a script has left its world.
    pub end: Option<Timeline>,
}

impl PageHost {
    pub fn new(job: &Job, listener: OutputListener) -> PageHost {
        PageHost {
            input: job.tidy_input(),
            transcript: Transcript::new(listener).into(),
            is_input_read: false.into(),
            pulses: 0.into(),
            work: 0.into(),
        }
    }
}

impl Host for PageHost {
    fn print(&self, line: &str) -> Fallible {
        self.transcript.borrow_mut().print(line);
        Ok(())
    }

    fn input(&self, _: &mut Sources) -> Fallible<(String, String)> {
        self.is_input_read.set(true);
        Ok((INPUT.into(), self.input.clone()?))
    }

    fn show(&self, scene: &Scene) -> Fallible {
        if self.transcript.borrow().is_muted {
            return Ok(());
        }
        self.print(&draw::text(scene, Screen::PLAIN))
    }

    fn warn(&self, warnings: Diagnostics, sources: &Sources) -> Fallible {
        self.transcript.borrow_mut().warn(warnings, sources);
        Ok(())
    }

    fn pulse(&self, progress: Progress, _: Span) -> Fallible {
        self.work.set(progress.work);
        if self
            .pulses
            .replace(self.pulses.get() + 1)
            .is_multiple_of(PULSES_A_MESSAGE)
        {
            self.transcript.borrow_mut().send();
        }
        Ok(())
    }
}

pub(super) fn is_limit(errors: &Diagnostics) -> bool {
    errors
        .shown
        .iter()
        .any(|error| error.code.starts_with("max-"))
}

pub(super) fn run(job: &Job, listener: OutputListener) -> Answered {
    let host = Rc::new(PageHost::new(job, listener));
    let mut answered = Answered {
        ending: Verdict::Invalid,
        work: 0,
        has_met_a_limit: false,
        end: None,
    };
    let Some(mut session) = job::session(host.clone(), job::options()) else {
        return answered;
    };
    let ran = job.compile(&mut session, Purpose::Script).and_then(|unit| {
        answered.ending = Verdict::Failed;
        let ran = session.run(&unit);
        if !unit.traits.is_world_file {
            answered.end = Some(last_moment(
                &mut session,
                ran.as_ref().err().map(|error| error.span()),
            ));
        }
        match ran? {
            Ending::Finished(answer) => answer.iter().try_for_each(|answer| host.print(answer))?,
            Ending::AwaitsRoutes if !answer_routes(&mut session, &host)? => return Ok(()),
            Ending::AwaitsRoutes => {}
        }
        answered.ending = Verdict::Finished;
        Ok(())
    });
    // The end of what was printed stands before the error.
    let mut transcript = host.transcript.borrow_mut();
    transcript.finish();
    if let Err(errors) = ran {
        answered.has_met_a_limit = is_limit(&errors);
        transcript.report(&errors, session.sources());
        transcript.finish();
    }
    answered.work = host.work.get();
    answered
}

/// A timeline of the present state alone. If the run has `failed`, that holds the place of its error.
pub(super) fn last_moment(session: &mut Session, failed: Option<Option<Span>>) -> Timeline {
    let mut timeline = Timeline::default();
    session
        .evaluator
        .probe(|probe| timeline.record(probe, |_, _| false));
    if let Some(place) = failed {
        timeline.blame(place.filter(|&span| pane(span, session.sources()) == Some(Pane::Script)));
    }
    timeline.close();
    timeline
}

/// Says whether each line had an answer.
fn answer_routes(session: &mut Session, host: &PageHost) -> Fallible<bool> {
    session.evaluator.prepare_for_routes()?;
    if host.is_input_read.get() {
        host.warn(problem::map_took_routes(None).into(), session.sources())?;
        return Ok(true);
    }
    let mut are_all_answered = true;
    for (number, line) in (1..).zip(host.input.clone()?.lines()) {
        if route::is_blank(line, session.evaluator.dialect()) {
            continue;
        }
        let answer = session.evaluator.answer_route(line, INPUT, number);
        let mut transcript = host.transcript.borrow_mut();
        transcript.print(answer.as_deref().unwrap_or_default());
        if let Err(problem) = answer {
            are_all_answered = false;
            transcript.report(&problem.into(), session.sources());
            transcript.send();
        }
    }
    Ok(are_all_answered)
}
