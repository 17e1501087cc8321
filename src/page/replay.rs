//! Runs a job again, compiled for debugging, under an observer. Each replay has the same moments:
//! those of the script or the route, and then those of each console entry.

use super::UpdateListener;
use super::host::PageHost;
use super::job::{self, INPUT, Job};
use super::position::script_file;
use super::replay_host::{Cut, Extent, ReplayHost};
use super::saving::InterruptedScript;
use super::transcript::Transcript;
use crate::check::UnitKind;
use crate::eval::{Clock, Compiled, Host, Options};
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::text::quote;
use crate::route;
use crate::session::journal::Journal;
use crate::session::{self, Session};
use crate::timeline::Observer;
use std::cell::{RefCell, RefMut};
use std::rc::Rc;

/// The line of a world file's input that is followed.
pub(super) struct FollowedRoute {
    /// The route, up to its first error.
    pub route: String,
    /// Whether the whole line was followed without an error.
    pub is_complete: bool,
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
    /// The index of an entry that failed, which ended the replay.
    pub failed_entry: Option<usize>,
    pub(super) journal: Journal,
    /// Whether it reached the last moment, so that the console can continue from there.
    pub is_complete: bool,
}

impl Replay {
    /// Returns `None` if the script does not compile.
    pub fn new(job: &Job, limits: Options, listener: UpdateListener) -> Option<Replay> {
        let host = Rc::new(ReplayHost::new(PageHost::muted(job, listener)));
        let options = Options {
            trace: true,
            debugs: true,
            tracks_everything: true,
            ..limits
        };
        let mut session = job::session(host.clone(), options)?;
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
        host.begin((cut, extent), observer, job.entries.is_empty());
        let mut followed = None;
        let ran = run_job(
            &mut self.session,
            &self.unit,
            job,
            &host.page,
            &mut followed,
        );
        let is_cut = host.is_cut();
        let mut clocks = vec![self.end_part()];
        let is_aborted = is_cut
            && match cut {
                Cut::At(moment) => clocks[0].moments <= moment,
                Cut::After(..) | Cut::Never => false,
            };

        // Spans apply to the script as it was compiled, not as the job has it.
        let sources = self.session.sources();
        let script = script_file(sources).map_or("", |file| sources.get(file).text());
        let opening = match &followed {
            _ if ran.is_err() => {
                let running = host.last_statement.get();
                let running = running.filter(|_| !self.unit.info.is_world_file);
                let interrupted = || InterruptedScript::new(script, running);
                host.interrupted.get_or_init(interrupted).completed.clone()
            }
            Some(followed) => format!("{script}\nfollow {}", quote(&followed.route)),
            None => script.to_owned(),
        };
        let mut journal = Journal::new(opening);
        self.session.evaluator.set_max_work(job::options().max_work);
        let mut failed_entry = None;
        for (number, entry) in (1..).zip(&job.entries) {
            if !host.is_observed() {
                break;
            }
            host.run_entry(
                &mut self.session,
                &mut journal,
                entry,
                number == job.entries.len(),
            );
            // It has been rolled back, which no observer can follow.
            if journal.entries().len() < number {
                failed_entry = Some(number - 1);
                break;
            }
            clocks.push(self.end_part());
        }
        host.end_observation();
        ReplayEnd {
            followed,
            error: ran.err().filter(|_| !is_cut),
            is_cut,
            is_complete: !is_aborted && clocks.len() > job.entries.len(),
            clocks,
            failed_entry,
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
        is_complete: false,
    });
    evaluator.answer_route(commands, INPUT, job.line.max(1))?;
    followed.is_complete = valid == line;
    Ok(())
}
