//! The second run of a script, which records its timeline and is kept for the console. Runs are
//! deterministic, so it does what the first run did.

use super::OutputListener;
use super::answer::AnswerRun;
use super::brush::Brush;
use super::chapter::{Chapter, Omission, with_final_moment};
use super::host::PageHost;
use super::job::{self, INPUT, Job};
use super::recorder::{RecordingHost, WorkLimits};
use crate::check::UnitKind;
use crate::draw::WorldLayout;
use crate::eval::{Compiled, Options};
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::text::quote;
use crate::route;
use crate::session::journal::Journal;
use crate::session::{Ending, Session};
use crate::timeline::Timeline;
use crate::walker::Pose;
use serde_json::{Value, json};
use std::rc::Rc;

/// The line of a world file's input that was followed.
pub(super) struct FollowedRoute {
    /// The route, up to its first error.
    pub route: String,
    /// The final pose, or `None` if the route cannot be extended.
    pub end: Option<Pose>,
}

/// The cached layout of the world that was shown last.
pub(super) struct CachedLayout {
    /// The index of the chapter, and the first moment of the stage.
    pub stage: (usize, usize),
    pub layout: WorldLayout,
    pub brushes: Option<Vec<Brush>>,
}

pub(super) struct Recording {
    pub job: Job,
    pub listener: OutputListener,
    pub host: Rc<RecordingHost>,
    pub session: Session,
    pub journal: Journal,
    pub chapters: Vec<Chapter>,
    pub followed: Option<FollowedRoute>,
    /// Whether the session reached the end of the run.
    pub is_complete: bool,
    /// The limit error that ended the run, if any.
    pub limit: Option<Problem>,
    pub cached_layout: Option<CachedLayout>,
}

impl Recording {
    /// Returns `None` if the script cannot run, or is a world file whose world cannot be built.
    pub fn new(
        job: Job,
        first_run: Option<AnswerRun>,
        listener: OutputListener,
    ) -> Option<Recording> {
        let limits = WorkLimits::for_job(&job, first_run.as_ref());
        let entries = job.entries.clone();
        let mut recording = Recording::with_limits(job, limits, listener)?;
        if !recording.is_complete {
            recording.add_plain_end(first_run.and_then(|first_run| first_run.end));
        }
        for entry in &entries {
            recording.run_entry(entry);
        }
        Some(recording)
    }

    pub fn with_limits(
        job: Job,
        limits: WorkLimits,
        listener: OutputListener,
    ) -> Option<Recording> {
        let host = Rc::new(RecordingHost::new(
            PageHost::muted(&job, listener.clone()),
            limits,
        ));
        let options = Options {
            trace: true,
            keeps_variables: true,
            tracks_everything: true,
            ..job::options()
        };
        let mut session = job::session(host.clone(), options)?;
        let unit = job.compile(&mut session, UnitKind::ReplEntry).ok()?;
        let mut followed = None;
        let error = run(&mut session, &unit, &job, &host.page, &mut followed).err();
        // A world that cannot be built leaves no moment.
        host.timeline.borrow().last_action()?;
        host.limits.set(WorkLimits::UNLIMITED);

        let mut opening = job.script.trim_end().to_owned();
        opening.extend(
            followed
                .iter()
                .map(|line| format!("\nfollow {}", quote(&line.route))),
        );
        // A recording tracks more and optimises less, so it hits a limit sooner than the first run.
        let limit = error.clone().filter(|error| job::is_limit(error));
        let mut recording = Recording {
            journal: Journal::new(opening),
            is_complete: !host.has_given_up.get()
                && (limit.is_none() || limits == WorkLimits::UNLIMITED),
            job,
            listener,
            host,
            session,
            chapters: Vec::new(),
            followed,
            limit,
            cached_layout: None,
        };
        recording.close_chapter(error.as_ref());
        Some(recording)
    }

    /// Stores what has been recorded, and the state that it led to, as a chapter.
    pub fn close_chapter(&mut self, error: Option<&Problem>) {
        let mut timeline = self.host.timeline.take();
        if self.host.full_after.take().is_some() || !self.is_complete {
            timeline.close();
            self.add_chapter(std::mem::take(&mut timeline), Some(Omission::Middle));
        }
        if !self.is_complete {
            return;
        }
        // Nothing happens after the last action of a route.
        let is_route = self.followed.is_some() && self.chapters.is_empty() && error.is_none();
        if is_route {
            timeline.close();
        } else {
            timeline = with_final_moment(timeline, &mut self.session, error);
        }
        self.add_chapter(timeline, None);
    }

    fn add_chapter(&mut self, timeline: Timeline, omission: Option<Omission>) {
        self.chapters.push(Chapter {
            timeline,
            journal_len: self.journal.len(),
            omission,
        });
    }

    /// Adds the final state of an abandoned recording, as the first run left it.
    fn add_plain_end(&mut self, of_script: Option<Timeline>) {
        if let Some(end) = of_script.or_else(|| self.plain_end_of_route()) {
            self.add_chapter(end, Some(Omission::PathsAndVariables));
        } else if let Some(last) = self.chapters.last_mut() {
            last.omission = Some(Omission::End);
        }
    }

    fn plain_end_of_route(&self) -> Option<Timeline> {
        self.followed.as_ref().filter(|_| !self.job.is_stopped)?;
        let host = Rc::new(PageHost::muted(&self.job, self.listener.clone()));
        let mut session = job::session(host.clone(), job::options())?;
        let unit = self.job.compile(&mut session, UnitKind::Script).ok()?;
        let error = run(&mut session, &unit, &self.job, &host, &mut None).err();
        Some(with_final_moment(
            Timeline::default(),
            &mut session,
            error.as_ref(),
        ))
    }

    pub fn summary(&self) -> Value {
        let (mut moments, mut omissions) = (0, Vec::new());
        for Chapter {
            timeline, omission, ..
        } in &self.chapters
        {
            moments += timeline.len();
            omissions.extend(omission.map(|omission| omission.describe(moments.saturating_sub(1))));
        }
        json!({
            "moments": moments,
            "omission": omissions.join(" "),
            "world": self.session.evaluator.current_walk_scene().name,
            "choices": self.followed.as_ref().map(|_| self.choices()),
        })
    }
}

/// Runs a script, or a world file on the `job`'s line of input, which is stored in `followed`.
fn run(
    session: &mut Session,
    unit: &Compiled,
    job: &Job,
    host: &PageHost,
    followed: &mut Option<FollowedRoute>,
) -> Fallible {
    if let Ending::Finished(_) = session.run(unit)? {
        return Ok(());
    }
    let evaluator = &mut session.evaluator;
    evaluator.prepare_for_routes()?;
    if host.is_input_read.get() {
        return evaluator.answer_route("", INPUT, 1).map(drop);
    }
    let input = host.text()?;
    let line = input
        .lines()
        .nth(job.line.saturating_sub(1))
        .unwrap_or_default();
    // A route that is being typed is followed up to its first error.
    let valid = evaluator
        .command_set()
        .check(line)
        .map_or_else(|invalid| &line[..invalid.bytes.start], |()| line);
    let route = if route::is_blank(valid, evaluator.command_set()) {
        ""
    } else {
        valid
    };
    let answer = evaluator.answer_route(route, INPUT, job.line.max(1));
    let walk = evaluator.current_walk_scene().walk;
    *followed = Some(FollowedRoute {
        route: valid.to_owned(),
        end: Some(walk.pose).filter(|_| answer.is_ok() && valid == line && !walk.has_ended()),
    });
    answer.map(drop)
}
