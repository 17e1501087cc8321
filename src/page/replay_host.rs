//! The `Host` of a replay. It passes moments to the observer, and ends the script at its cut.

use super::frontend::run_entry;
use super::host::PageHost;
use super::outline::MAX_WORK_RATIO;
use super::position::has_script_byte;
use super::saving::InterruptedScript;
use super::transcript::Update;
use crate::draw::{self, Screen};
use crate::eval::{self, Host, Probe, Progress};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{Sources, Span};
use crate::session::Session;
use crate::session::journal::Journal;
use crate::timeline::{MomentContext, MomentId, Observer, Versions};
use crate::value::{Epoch, Patch, Value};
use crate::walker::Scene;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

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
    fn earliest(self, probe: &Probe) -> MomentId {
        match self {
            Cut::At(moment) => moment.max(probe.moment),
            Cut::After(work, offset) if probe.work() >= work => {
                let statement = probe.debug_info().statement(probe.address(probe.depth()));
                let is_there = offset.is_none_or(|start| {
                    let contains = |it| has_script_byte(it, start as usize, probe.sources());
                    statement.is_some_and(contains)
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
    /// The statement that the outermost frame was at when the latest part ended.
    pub last_statement: Cell<Option<Span>>,
    /// Set if the script did not finish.
    pub interrupted: OnceCell<InterruptedScript>,
    /// `None` once it has finished.
    observer: RefCell<Option<Rc<RefCell<dyn Observer>>>>,
    part: Cell<Part>,
    extent: Cell<Extent>,
    moment: Cell<MomentId>,
    lines_printed: Cell<u64>,
}

impl ReplayHost {
    pub fn new(page: PageHost) -> ReplayHost {
        ReplayHost {
            page,
            last_statement: Cell::default(),
            interrupted: OnceCell::new(),
            observer: RefCell::default(),
            part: Part::entry(false).into(),
            extent: Extent::Unknown.into(),
            moment: Cell::default(),
            lines_printed: Cell::default(),
        }
    }

    /// Prepares for the script, which is the first part.
    pub fn begin(
        &self,
        (cut, extent): (Cut, Extent),
        observer: Rc<RefCell<dyn Observer>>,
        is_last: bool,
    ) {
        self.observer.replace(Some(observer));
        self.extent.set(extent);
        self.part.set(Part {
            cut,
            can_abort: true,
            ..Part::entry(is_last)
        });
    }

    /// Whether the cut or the observer ended the current part.
    pub fn is_cut(&self) -> bool {
        self.part.get().is_cut
    }

    pub fn is_observed(&self) -> bool {
        self.observer.borrow().is_some()
    }

    pub fn end_observation(&self) {
        self.observer.take();
    }

    /// Runs a console entry as the next part.
    pub fn run_entry(
        &self,
        session: &mut Session,
        journal: &mut Journal,
        entry: &str,
        is_last: bool,
    ) {
        self.part.set(Part::entry(is_last));
        run_entry(
            session,
            journal,
            &self.page.transcript,
            self.interrupted.get(),
            entry,
        );
    }

    fn with_versions(&self, change: impl FnOnce(&mut Versions)) -> Option<()> {
        let observer = self.observer.borrow();
        observer.as_ref()?.borrow_mut().versions().map(change)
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
        let cut = part.cut.earliest(probe);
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
            (self.last_statement).set(probe.debug_info().statement(probe.address(0)));
            let clock = probe.clock();
            (clock.moments, clock.next_report) = (moment + 1, 0);
        }
        match part.is_cut {
            true => Err(eval::problem::interrupted(probe.cause.at)),
            false => Ok(()),
        }
    }

    fn begin_mutation(&self, value: &Value, epoch: Epoch) -> bool {
        self.with_versions(|versions| versions.begin_change(value, epoch))
            .is_some()
    }

    fn end_mutation(&self, changed: &Value, patch: Patch) {
        self.with_versions(|versions| versions.end_change(changed, patch));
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
