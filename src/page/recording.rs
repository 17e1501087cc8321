//! A recording: a window of the moments of a run, with the session that its values and spans belong
//! to. The first replay surveys the whole run, and later ones refill the window elsewhere.

use super::WorkerContext;
use super::brush::{Palette, drawing_obstacle};
use super::choices::{CommandChoice, choices};
use super::host::PageHost;
use super::job::{self, Job};
use super::outline::{Ending, MAX_WORK_RATIO, Outline, RunEnd};
use super::protocol_types::protocol_types;
use super::replay::{FollowedRoute, Replay, ReplayEnd, run_job};
use super::replay_host::{Cut, Extent, ReplayHost};
use crate::check::UnitKind;
use crate::draw::WorldLayout;
use crate::eval::{Clock, Options};
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::session::Session;
use crate::session::journal::Journal;
use crate::timeline::{MomentContext, MomentId, Timeline, WindowRecorder};
use serde::Serialize;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// The survey of a run with more work than this takes long enough to show a sample meanwhile.
const MIN_SAMPLED_WORK: u64 = 8_000_000;

protocol_types! {
    pub(crate) struct Survey {
        job: Job,
        end: Option<RunEnd>,
        /// Whether to record the whole run if it fits. Recording only its tail is faster.
        is_from_start: bool,
    }

    pub(crate) struct Refill {
        pub job: Job,
        pub outline: Outline,
        pub focus: MomentId,
    }

}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    outline: Outline,
    /// The moments that can be shown, and those of them that have a call stack and variables.
    window: Range<MomentId>,
    window_with_frames: Range<MomentId>,
    /// The moment that the window was recorded for, if any.
    focus: Option<MomentId>,
    /// The console entries that are part of the run.
    entries: Vec<String>,
    world: String,
    /// Null unless the script is a world file.
    choices: Option<Vec<CommandChoice>>,
    /// Why the walk cannot be steered.
    steering_obstacle: Option<&'static str>,
}

/// The end of a run, from which the console can continue.
pub(super) struct Continuation {
    pub host: Rc<ReplayHost>,
    pub journal: Journal,
    /// The clock after the script, and after each entry.
    pub clocks: Vec<Clock>,
}

/// The layout of the world that was shown last.
pub(super) struct CachedLayout {
    /// The index of the stage's first moment.
    pub stage: usize,
    pub layout: WorldLayout,
    pub palette: Palette,
}

pub(super) struct Recording {
    pub job: Job,
    pub context: WorkerContext,
    pub outline: Outline,
    pub session: Session,
    pub timeline: Timeline,
    pub focus: Option<MomentId>,
    pub followed: Option<FollowedRoute>,
    /// Where the script's error points, for one that no statement raised.
    pub error: Option<Span>,
    pub continuation: Option<Continuation>,
    pub cached_layout: Option<CachedLayout>,
}

impl Outline {
    /// Whether the last moment is the final state of a run without the debugger. That holds for a
    /// run too long to replay, until a console entry continues from its last recorded moment.
    pub(super) fn has_plain_end(self, entry_count: usize) -> bool {
        self.ending == Ending::TooLong && entry_count == 0
    }

    /// Compiles `job` for a replay of the run that this outlines. The number of moments ends that,
    /// so its limits only have to be no lower than those of the survey.
    pub(super) fn replay(self, job: &Job, context: &WorkerContext) -> Option<(Replay, Cut)> {
        let limits = Options {
            max_work: Some(2 * MAX_WORK_RATIO * job::MAX_WORK),
            max_memory: Some(job::MAX_REPLAY_MEMORY + job::WINDOW.frame_bytes),
            ..job::options()
        };
        let replay = Replay::new(job, limits, context.listener.clone())?;
        Some((replay, Cut::At(self.script_end)))
    }
}

impl Recording {
    /// Returns `None` if the script does not compile, or is a world file that fails before it has a
    /// map to draw on.
    pub fn survey(mut survey: Survey, context: &WorkerContext) -> Option<Recording> {
        let (job, end, is_from_start) = (&survey.job, survey.end, survey.is_from_start);
        let work = end.map_or(0, |end| end.work);
        let limits = Options {
            max_work: Some(job::MAX_WORK.max(MAX_WORK_RATIO * work.min(job::MAX_WORK))),
            max_memory: Some(job::MAX_REPLAY_MEMORY),
            ..job::options()
        };
        let planned = end.and_then(|end| Some((end.cut?, Cut::After(end.work, end.offset))));
        let extent = end.map_or(Extent::Unknown, |end| Extent::Work(end.work));
        let recorder = Rc::new(RefCell::new(match is_from_start {
            true => WindowRecorder::up_to_end(context.capacity, work),
            false => WindowRecorder::tail(context.capacity, work),
        }));
        let mut replay = Replay::new(job, limits, context.listener.clone())?;
        let cut = planned.map_or(Cut::Never, |(_, cut)| cut);
        let end = replay.run(job, (cut, extent), recorder.clone());

        let hit_limit = end.error.as_ref().is_some_and(|error| error.is_limit());
        // Entries that were made after another run may fail after this one.
        if let Some(index) = end.failed_entry {
            drop((replay, recorder, end));
            survey.job.entries.truncate(index);
            return Recording::survey(survey, context);
        }
        let job = survey.job;
        let (script_end, last) = (end.clocks.first()?.moments - 1, end.clocks.last()?);
        // A world that lacks its start, for example, has a map but no walk.
        let is_drawable = replay.session.evaluator.probe(|probe| {
            let selected = probe.selection_id();
            drawing_obstacle(selected.drawing(), probe.world().1, probe.sources()).is_none()
        });
        let outline = Outline {
            moments: last.moments,
            visual_moments: last.visual_moments.max(is_drawable.into()),
            script_end,
            ending: match (planned, &end.error) {
                (Some((ending, _)), _) if end.is_cut || hit_limit => ending,
                (_, Some(_)) => Ending::Failed,
                (_, None) => Ending::Finished,
            },
            ends_early: hit_limit
                && planned.is_some()
                && replay.session.evaluator.work_spent() < work / 10 * 9,
        };
        if hit_limit && planned.is_none() && job.entries.is_empty() {
            let too_long = Outline {
                moments: outline.moments + 1,
                ending: Ending::TooLong,
                ..outline
            };
            // Free the memory first. If the plain run fails too, the error is the script's own.
            drop((replay, recorder, end));
            let focus = script_end;
            return Recording::plain_end(&job, too_long, context).or_else(|| {
                Recording::refill(
                    Refill {
                        job,
                        outline,
                        focus,
                    },
                    context,
                )
            });
        }
        (script_end > 0 || end.error.is_none() || is_drawable).then_some(())?;
        let timeline = recorder.borrow_mut().timeline.take()?;
        Some(Recording::of_replay(
            job,
            outline,
            (replay, end),
            timeline,
            context,
        ))
    }

    pub fn refill(refill: Refill, context: &WorkerContext) -> Option<Recording> {
        let Refill {
            job,
            outline,
            focus,
        } = refill;
        if outline.has_plain_end(job.entries.len()) && focus > outline.script_end {
            return Recording::plain_end(&job, outline, context);
        }
        let recorder = WindowRecorder::around(context.capacity, focus, outline.moments);
        let recorder = Rc::new(RefCell::new(recorder));
        let (mut replay, cut) = outline.replay(&job, context)?;
        let extent = Extent::Moments(outline.moments.min(focus + context.capacity.moments / 2));
        let end = replay.run(&job, (cut, extent), recorder.clone());
        let timeline = recorder.borrow_mut().timeline.take()?;
        Some(Recording {
            focus: Some(focus),
            ..Recording::of_replay(job, outline, (replay, end), timeline, context)
        })
    }

    fn of_replay(
        job: Job,
        outline: Outline,
        (replay, end): (Replay, ReplayEnd),
        timeline: Timeline,
        context: &WorkerContext,
    ) -> Recording {
        Recording {
            job,
            context: context.clone(),
            outline,
            session: replay.session,
            timeline,
            focus: None,
            followed: end.followed,
            error: end.error.and_then(|error| error.span()),
            continuation: end.is_complete.then_some(Continuation {
                host: replay.host,
                journal: end.journal,
                clocks: end.clocks,
            }),
            cached_layout: None,
        }
    }

    /// Shows the statement at which a run was cut short, at an earlier time that is quick to reach.
    /// Returns `None` if it does not run then, or if the run is short anyway.
    pub fn sample(survey: Survey, context: &WorkerContext) -> Option<Recording> {
        let end = survey.end.filter(|end| end.work > MIN_SAMPLED_WORK)?;
        let (offset, work) = (end.offset?, MIN_SAMPLED_WORK / MAX_WORK_RATIO / 2);
        let (end, mut context) = (Some(RunEnd { work, ..end }), context.clone());
        context.capacity.moments = 1;
        let sample = Recording::survey(Survey { end, ..survey }, &context)?;
        let last = sample.timeline.moment(sample.outline.moments - 1);
        let statement = sample
            .session
            .evaluator
            .debug_info()
            .statement(last.address)?;
        (statement.start..=statement.end)
            .contains(&offset)
            .then_some(sample)
    }

    /// The final picture of the first run, to show until the survey has finished.
    pub fn preview(
        job: Job,
        session: Session,
        error: Option<&Problem>,
        context: &WorkerContext,
    ) -> Recording {
        let outline = Outline {
            moments: 1,
            visual_moments: 1,
            script_end: 0,
            ending: error.map_or(Ending::Finished, |_| Ending::Failed),
            ends_early: false,
        };
        Recording::of_final_state(job, outline, session, error, context)
    }

    /// Runs the job without recording it. Returns `None` if that hits a limit.
    fn plain_end(job: &Job, outline: Outline, context: &WorkerContext) -> Option<Recording> {
        let host = Rc::new(PageHost::muted(job, context.listener.clone()));
        let mut session = job::session(host.clone(), job::options())?;
        let unit = job.compile(&mut session, UnitKind::Script).ok()?;
        let mut followed = None;
        let error = run_job(&mut session, &unit, job, &host, &mut followed).err();
        (!error.as_ref().is_some_and(|error| error.is_limit())).then_some(())?;
        let end = Recording::of_final_state(job.clone(), outline, session, error.as_ref(), context);
        Some(Recording { followed, ..end })
    }

    /// A recording of only the last moment, without paths or variables.
    fn of_final_state(
        job: Job,
        outline: Outline,
        mut session: Session,
        error: Option<&Problem>,
        context: &WorkerContext,
    ) -> Recording {
        let mut timeline = Timeline::starting_at(outline.moments - 1);
        session
            .evaluator
            .probe(|probe| timeline.record(probe, MomentContext::LAST.lines_printed));
        Recording {
            job,
            context: context.clone(),
            outline,
            session,
            timeline,
            focus: Some(outline.moments - 1),
            followed: None,
            error: error.and_then(|error| error.span()),
            continuation: None,
            cached_layout: None,
        }
    }

    pub fn summary(&self) -> Summary {
        Summary {
            outline: self.outline,
            window: self.timeline.moments(),
            window_with_frames: self.timeline.moments_with_frames(),
            focus: self.focus,
            entries: self.job.entries.clone(),
            world: self.session.evaluator.current_walk_scene().name.into(),
            choices: self
                .followed
                .as_ref()
                .map(|_| choices(&self.session.evaluator)),
            steering_obstacle: self.steering_obstacle(),
        }
    }
}
