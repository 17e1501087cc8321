//! Runs a job again, compiled for debugging, under an observer. Each replay has the same moments:
//! those of the script or the route, and then those of each console entry.

use super::UpdateListener;
use super::console::run_entry;
use super::host::PageHost;
use super::job::{self, INPUT, Job};
use super::protocol::protocol_types;
use super::recording::Ending;
use super::transcript::{Transcript, Update};
use crate::check::UnitKind;
use crate::draw::{self, Screen};
use crate::eval::{self, Clock, Compiled, Host, Options, Probe, Progress};
use crate::report::diagnostic::{Diagnostics, Fallible, Problem};
use crate::report::source::{FileId, Sources, Span};
use crate::report::text::quote;
use crate::route;
use crate::session::journal::Journal;
use crate::session::{self, Session};
use crate::timeline::{MomentContext, MomentId, Observer};
use crate::walker::{Pose, Scene};
use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

/// A replay copies more and skips less, so it can take more work than the first run. It is assumed to
/// take at most this many times as much.
pub(super) const MAX_WORK_RATIO: u64 = 4;

protocol_types! {
    /// How far the first run of a script got.
    #[derive(Clone, Copy)]
    pub(crate) struct RunEnd {
        pub work: u64,
        /// The byte of the script that was running, if the run was cut short there.
        pub offset: Option<u32>,
        /// Set if Stop or a limit cut the run short, which a replay must imitate.
        pub cut: Option<Ending>,
    }
}

/// Where a replay ends the script, unless it ends sooner.
#[derive(Clone, Copy)]
pub(crate) enum Cut {
    Never,
    At(MomentId),
    /// After this much work, as soon as this byte of the script is running.
    After(u64, Option<u32>),
}

impl Cut {
    /// The first moment at which the cut may apply. That is the current one only if it does.
    fn earliest(self, probe: &Probe, script: FileId) -> MomentId {
        match self {
            Cut::At(moment) => moment.max(probe.moment),
            Cut::After(work, offset) if probe.work() >= work => {
                let statement = probe.debug_info().statement(probe.address(probe.depth()));
                let is_there = offset.is_none_or(|start| {
                    let byte = Span::new(script, start as usize..start as usize);
                    statement.is_some_and(|statement| statement.contains(byte))
                });
                let is_overdue = probe.work() / MAX_WORK_RATIO > work;
                probe.moment + u64::from(!is_there && !is_overdue)
            }
            Cut::After(..) | Cut::Never => MomentId::MAX,
        }
    }
}

/// What a replay's progress is measured against.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    Unknown,
    Work(u64),
    Moments(u64),
}

/// The script, or one entry.
#[derive(Clone, Copy)]
struct Part {
    cut: Cut,
    /// An entry must run to its end, because the REPL would roll it back.
    can_abort: bool,
    is_last: bool,
    /// Set after its last moment, while the VM unwinds.
    has_ended: bool,
    is_cut: bool,
}

impl Part {
    fn entry(is_last: bool) -> Part {
        Part {
            cut: Cut::Never,
            can_abort: false,
            is_last,
            has_ended: false,
            is_cut: false,
        }
    }
}

pub(super) struct ReplayHost {
    pub page: PageHost,
    script: Cell<FileId>,
    /// `None` once it has finished.
    observer: RefCell<Option<Rc<RefCell<dyn Observer>>>>,
    part: Cell<Part>,
    extent: Cell<Extent>,
    moment: Cell<MomentId>,
    lines_printed: Cell<u64>,
}

impl ReplayHost {
    /// Runs a console entry as the next part.
    pub fn run_entry(
        &self,
        session: &mut Session,
        journal: &mut Journal,
        entry: &str,
        is_last: bool,
    ) {
        self.part.set(Part::entry(is_last));
        run_entry(session, journal, &self.page.transcript, entry);
    }

    fn observe(&self, probe: &mut Probe, context: MomentContext) -> Option<MomentId> {
        let mut observer = self.observer.borrow_mut();
        let next = observer.as_ref()?.borrow_mut().observe(probe, context);
        if next.is_none() {
            *observer = None;
        }
        next
    }
}

impl Host for ReplayHost {
    fn print(&self, line: &str) -> Fallible {
        let lines = line.split('\n').count() as u64;
        self.lines_printed.update(|before| before + lines);
        self.page.print(line)
    }

    fn input(&self, sources: &mut Sources) -> Fallible<(String, String)> {
        self.page.input(sources)
    }

    fn show(&self, scene: &Scene) -> Fallible {
        self.print(&draw::text(scene, Screen::PLAIN))
    }

    fn warn(&self, warnings: Diagnostics, sources: &Sources) -> Fallible {
        self.page.warn(warnings, sources)
    }

    fn trace(&self, probe: &mut Probe) -> Fallible {
        let mut part = self.part.get();
        if part.has_ended {
            return Ok(());
        }
        let (moment, is_final) = (probe.moment, probe.action.is_final());
        self.moment.set(moment);
        let cut = part.cut.earliest(probe, self.script.get());
        let ends_part = is_final || cut == moment;
        let context = MomentContext {
            lines_printed: self.lines_printed.get(),
            is_last: ends_part && part.is_last,
            can_abort: part.can_abort,
        };
        let next = self.observe(probe, context);
        probe.clock().next_report = next.unwrap_or(MomentId::MAX).min(cut);
        if ends_part || next.is_none() && part.can_abort {
            (part.has_ended, part.is_cut) = (true, !is_final);
            self.part.set(part);
            let clock = probe.clock();
            (clock.moments, clock.next_report) = (moment + 1, 0);
        }
        match part.is_cut {
            true => Err(eval::problem::interrupted(probe.cause.at)),
            false => Ok(()),
        }
    }

    fn poll(&self, progress: Progress, _: Span) -> Fallible {
        let (done, all) = match self.extent.get() {
            Extent::Work(work) => (progress.work, work),
            Extent::Moments(moments) => (self.moment.get(), moments),
            Extent::Unknown => (0, 0),
        };
        let fraction = (done < all).then(|| done as f64 / all as f64);
        self.page.send_regularly(|| Update::Progress { fraction });
        Ok(())
    }
}

/// The line of a world file's input that is followed.
pub(super) struct FollowedRoute {
    /// The route, up to its first error.
    pub route: String,
    /// The final pose, or `None` if the route cannot be extended.
    pub end: Option<Pose>,
}

/// A job that is compiled and ready to run once.
pub(crate) struct Replay {
    pub(super) host: Rc<ReplayHost>,
    pub session: Session,
    unit: Compiled,
}

/// What a replay leaves, beside its session.
pub(crate) struct ReplayEnd {
    pub(super) followed: Option<FollowedRoute>,
    /// The error that ended the script, unless a cut or the observer did.
    pub error: Option<Problem>,
    pub is_cut: bool,
    /// The clock after the script and after each entry, as far as they ran.
    pub clocks: Vec<Clock>,
    pub(super) journal: Journal,
    /// Whether it reached the last moment, so that the console can continue from there.
    pub is_complete: bool,
}

impl Replay {
    /// Returns `None` if the script does not compile.
    pub fn new(job: &Job, limits: Options, listener: UpdateListener) -> Option<Replay> {
        let host = Rc::new(ReplayHost {
            page: PageHost::muted(job, listener),
            script: Cell::default(),
            observer: RefCell::default(),
            part: Part::entry(false).into(),
            extent: Extent::Unknown.into(),
            moment: Cell::default(),
            lines_printed: Cell::default(),
        });
        let options = Options {
            trace: true,
            debugs: true,
            tracks_everything: true,
            ..limits
        };
        let mut session = job::session(host.clone(), options)?;
        host.script.set(session.sources().next_id());
        let unit = job.compile(&mut session, UnitKind::ReplEntry).ok()?;
        Some(Replay {
            host,
            session,
            unit,
        })
    }

    /// It starts muted, because the page already has the output.
    pub fn transcript(&self) -> RefMut<'_, Transcript> {
        self.host.page.transcript.borrow_mut()
    }

    /// Runs the job until `observer` has finished.
    pub fn run(
        &mut self,
        job: &Job,
        (cut, extent): (Cut, Extent),
        observer: Rc<RefCell<dyn Observer>>,
    ) -> ReplayEnd {
        let host = self.host.clone();
        host.observer.replace(Some(observer));
        host.extent.set(extent);
        host.part.set(Part {
            cut,
            can_abort: true,
            ..Part::entry(job.entries.is_empty())
        });
        let mut followed = None;
        let ran = run_job(
            &mut self.session,
            &self.unit,
            job,
            &host.page,
            &mut followed,
        );
        let is_cut = host.part.get().is_cut;
        let mut clocks = vec![self.end_part()];
        let is_aborted = is_cut
            && match cut {
                Cut::At(moment) => clocks[0].moments <= moment,
                Cut::After(..) | Cut::Never => false,
            };

        let mut opening = job.script.trim_end().to_owned();
        opening.extend(
            followed
                .iter()
                .map(|it| format!("\nfollow {}", quote(&it.route))),
        );
        let mut journal = Journal::new(opening);
        self.session.evaluator.set_max_work(job::options().max_work);
        for (number, entry) in (1..).zip(&job.entries) {
            if host.observer.borrow().is_none() {
                break;
            }
            host.run_entry(
                &mut self.session,
                &mut journal,
                entry,
                number == job.entries.len(),
            );
            clocks.push(self.end_part());
        }
        host.observer.take();
        ReplayEnd {
            followed,
            error: ran.err().filter(|_| !is_cut),
            is_cut,
            is_complete: !is_aborted && clocks.len() > job.entries.len(),
            clocks,
            journal,
        }
    }

    /// Adds the final moment of the script or of an entry, unless it had one.
    fn end_part(&mut self) -> Clock {
        let evaluator = &mut self.session.evaluator;
        // The host raises no error at a final moment.
        _ = evaluator.probe(|probe| self.host.trace(probe));
        *evaluator.clock()
    }
}

/// Runs a script, or a world file on the `job`'s line of input, which is stored in `followed`.
pub(super) fn run_job(
    session: &mut Session,
    unit: &Compiled,
    job: &Job,
    host: &PageHost,
    followed: &mut Option<FollowedRoute>,
) -> Fallible {
    if let session::Ending::Finished(_) = session.run(unit)? {
        return Ok(());
    }
    let evaluator = &mut session.evaluator;
    evaluator.prepare_for_routes()?;
    if host.is_input_read.get() {
        return evaluator.answer_route("", INPUT, 1).map(drop);
    }
    let line = host.text()?.lines().nth(job.line.saturating_sub(1));
    let (line, command_set) = (line.unwrap_or_default(), evaluator.command_set());
    // A route that is being typed is followed up to its first error.
    let checked = command_set.check(line);
    let valid = checked.map_or_else(|invalid| &line[..invalid.bytes.start], |()| line);
    let commands = if route::is_blank(valid, command_set) {
        ""
    } else {
        valid
    };
    let followed = followed.insert(FollowedRoute {
        route: valid.to_owned(),
        end: None,
    });
    evaluator.answer_route(commands, INPUT, job.line.max(1))?;
    let walk = evaluator.walk();
    followed.end = (valid == line && !walk.has_ended()).then_some(walk.pose);
    Ok(())
}
