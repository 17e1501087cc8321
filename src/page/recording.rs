//! The second run of a script, which makes its timeline and stays for the console. Runs are
//! deterministic, so it does what the first did.

use super::OutputListener;
use super::answer::{self, Answered, PageHost, is_limit, last_moment};
use super::job::{self, INPUT, Job};
use super::place::{Pane, pane};
use super::recorder::{Patience, RecordingHost};
use super::viewer::Viewer;
use crate::check::Purpose;
use crate::eval::{Action, Compiled, Host, Options};
use crate::report::diagnostic::{Diagnostics, Fallible, Problem, grouped};
use crate::report::text::quote;
use crate::route;
use crate::session::journal::Journal;
use crate::session::{Ending, Session};
use crate::timeline::Timeline;
use crate::walker::Pose;
use serde_json::{Value, json};
use std::rc::Rc;

/// About a second of work while all is kept for a picture.
const A_WHILE: u64 = 10_000_000;
/// Short cuts are off, so a recording may count so many times the work of the answer.
const SLOWDOWN: u64 = 4;

/// A stretch of moments without a gap.
pub(super) struct Chapter {
    pub timeline: Timeline,
    /// The length of the journal from which on it has happened.
    pub entries: usize,
    /// What the timeline leaves out after it.
    pub omission: Option<String>,
}

/// The line of a world file's input that was followed.
pub(super) struct Followed {
    pub route: String,
    /// Nothing if the walk cannot go on.
    pub end: Option<Pose>,
}

pub(super) struct Recording {
    pub job: Job,
    pub listener: OutputListener,
    pub host: Rc<RecordingHost>,
    pub session: Session,
    pub journal: Journal,
    pub chapters: Vec<Chapter>,
    pub followed: Option<Followed>,
    /// The session has come to the end of the run.
    pub is_whole: bool,
    pub viewer: Option<Viewer>,
}

fn patience(answered: Option<&Answered>) -> Patience {
    match answered {
        Some(answered) if answered.work > A_WHILE => Patience {
            while_recording: if answered.has_met_a_limit {
                A_WHILE
            } else {
                SLOWDOWN * answered.work
            },
            once_full: 0,
        },
        _ => Patience {
            while_recording: SLOWDOWN * A_WHILE,
            once_full: A_WHILE,
        },
    }
}

impl Recording {
    /// Nothing if the script cannot run, or is a world file whose world cannot be built.
    pub fn new(
        job: Job,
        answered: Option<Answered>,
        listener: OutputListener,
    ) -> Option<Recording> {
        let patience = if !job.entries.is_empty() {
            Patience::ENDLESS
        } else if job.is_stopped {
            Patience {
                while_recording: A_WHILE,
                once_full: 0,
            }
        } else {
            patience(answered.as_ref())
        };
        let entries = job.entries.clone();
        let mut recording = Recording::with(job, patience, listener)?;
        if !recording.is_whole {
            recording.add_plain_end(answered.and_then(|answered| answered.end));
        }
        for entry in &entries {
            recording.run_entry(entry);
        }
        Some(recording)
    }

    pub fn with(job: Job, patience: Patience, listener: OutputListener) -> Option<Recording> {
        let host = Rc::new(RecordingHost::new(
            PageHost::new(&job, listener.clone()),
            patience,
        ));
        host.page.transcript.borrow_mut().is_muted = true;
        let options = Options {
            trace: true,
            keeps_variables: true,
            open_ended: true,
            ..job::options()
        };
        let mut session = job::session(host.clone(), options)?;
        let unit = job.compile(&mut session, Purpose::Entry).ok()?;
        let mut followed = None;
        let ran = run(&mut session, &unit, &job, &host.page, &mut followed);
        if unit.traits.is_world_file && host.timeline.borrow().len() == 0 {
            return None;
        }
        let follow = followed
            .iter()
            .map(|line| format!("\nfollow {}", quote(&line.route)));
        let mut recording = Recording {
            journal: Journal::new(job.script.trim_end().to_owned() + &follow.collect::<String>()),
            is_whole: !host.has_given_up.get(),
            job,
            listener,
            host,
            session,
            chapters: Vec::new(),
            followed,
            viewer: None,
        };
        recording.close_chapter(ran.err());
        recording.host.patience.set(Patience::ENDLESS);
        Some(recording)
    }

    /// Keeps what has been recorded, and the state that it has led to.
    pub fn close_chapter(&mut self, error: Option<Problem>) {
        // A limit that only the recording has met is no error of the script.
        let is_spoilt = error
            .as_ref()
            .is_some_and(|error| is_limit(&Diagnostics::from(error.clone())));
        self.is_whole &= !is_spoilt || self.host.patience.get().once_full == u64::MAX;
        let (entries, host) = (self.journal.len(), self.host.clone());
        let is_full = host.full_after.take().is_some();
        let last = host.timeline.borrow().last_action();
        // The last action of a route is its end.
        let shows_the_end = last == Some(Action::Fail)
            || self.followed.is_some() && last.is_some() && error.is_none() && entries == 1;
        if self.is_whole && !is_full && !shows_the_end {
            _ = self.session.evaluator.probe(|probe| host.trace(probe));
        }
        let mut timeline = host.timeline.take();
        let failed = error.map(|error| error.span());
        if let Some(place) = failed.filter(|_| self.is_whole && !is_full) {
            timeline.blame(
                place.filter(|&span| pane(span, self.session.sources()) == Some(Pane::Script)),
            );
        }
        timeline.close();
        let omission = (is_full || !self.is_whole).then(|| {
            let kept = grouped(timeline.len() as u64);
            format!("This run is too long to keep whole. The timeline leaves out what lies between its first {kept} moments and its end.")
        });
        self.chapters.push(Chapter {
            timeline,
            entries,
            omission,
        });
        if self.is_whole && is_full {
            let timeline = last_moment(&mut self.session, failed);
            self.chapters.push(Chapter {
                timeline,
                entries,
                omission: None,
            });
        }
    }

    /// The end of a run that was given up, as the answer's run left it.
    fn add_plain_end(&mut self, of_script: Option<Timeline>) {
        let end = of_script.or_else(|| self.plain_end_of_route());
        let Some(last) = self.chapters.last_mut() else {
            return;
        };
        match end {
            Some(timeline) => {
                let omission = Some("The end is shown without its paths and variables.".into());
                self.chapters.push(Chapter {
                    timeline,
                    entries: 1,
                    omission,
                });
            }
            None => {
                let kept = grouped(last.timeline.len() as u64);
                last.omission = Some(format!(
                    "The run was stopped. The timeline has its first {kept} moments, and leaves out the rest."
                ));
            }
        }
    }

    fn plain_end_of_route(&self) -> Option<Timeline> {
        self.followed.as_ref().filter(|_| !self.job.is_stopped)?;
        let host = Rc::new(PageHost::new(&self.job, self.listener.clone()));
        host.transcript.borrow_mut().is_muted = true;
        let mut session = job::session(host.clone(), job::options())?;
        let unit = self.job.compile(&mut session, Purpose::Script).ok()?;
        let ran = run(&mut session, &unit, &self.job, &host, &mut None);
        Some(answer::last_moment(&mut session, ran.err().map(|_| None)))
    }

    pub fn summary(&self) -> Value {
        let moments: usize = self
            .chapters
            .iter()
            .map(|chapter| chapter.timeline.len())
            .sum();
        let omissions: Vec<_> = self
            .chapters
            .iter()
            .flat_map(|chapter| chapter.omission.as_deref())
            .collect();
        json!({
            "moments": moments,
            "omission": omissions.join(" "),
            "world": self.session.evaluator.own_scene().name,
            "choices": self.followed.as_ref().map(|_| self.choices()),
        })
    }
}

/// Runs a script, or a world file with the line of the `job`, which is then `followed`.
fn run(
    session: &mut Session,
    unit: &Compiled,
    job: &Job,
    host: &PageHost,
    followed: &mut Option<Followed>,
) -> Fallible {
    if let Ending::Finished(_) = session.run(unit)? {
        return Ok(());
    }
    let evaluator = &mut session.evaluator;
    evaluator.prepare_for_routes()?;
    if host.is_input_read.get() {
        return evaluator.answer_route("", INPUT, 1).map(drop);
    }
    let input = job.tidy_input()?;
    let line = input
        .lines()
        .nth(job.line.saturating_sub(1))
        .unwrap_or_default();
    // A route that is being typed is followed up to its first mistake.
    let sound = evaluator
        .dialect()
        .check(line)
        .map_or_else(|stray| &line[..stray.bytes.start], |()| line);
    let route = if route::is_blank(sound, evaluator.dialect()) {
        ""
    } else {
        sound
    };
    let answer = evaluator.answer_route(route, INPUT, job.line.max(1));
    let walk = evaluator.own_scene().walk;
    *followed = Some(Followed {
        route: line.to_owned(),
        end: Some(walk.pose).filter(|_| answer.is_ok() && sound == line && !walk.has_ended()),
    });
    answer.map(drop)
}
