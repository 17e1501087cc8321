//! The first run of a script, which produces its output. It records no more than the command line
//! does, and so is as fast.

use super::OutputListener;
use super::chapter::with_final_moment;
use super::host::PageHost;
use super::job::{self, INPUT, Job};
use super::problem;
use crate::check::UnitKind;
use crate::eval::Host;
use crate::report::diagnostic::Fallible;
use crate::route;
use crate::session::{Ending, Session};
use crate::timeline::Timeline;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct AnswerRun {
    /// Whether the script compiled and started.
    pub has_run: bool,
    pub work: u64,
    pub hit_limit: bool,
    /// A single moment, with the state that the script ended in.
    pub end: Option<Timeline>,
}

pub(super) fn run(job: &Job, listener: OutputListener) -> AnswerRun {
    let host = Rc::new(PageHost::new(job, listener));
    let mut result = AnswerRun::default();
    let Some(mut session) = job::session(host.clone(), job::options()) else {
        return result;
    };
    let ran = job
        .compile(&mut session, UnitKind::Script)
        .and_then(|unit| {
            result.has_run = true;
            let ran = session.run(&unit);
            if !unit.info.is_world_file {
                result.end = Some(with_final_moment(
                    Timeline::default(),
                    &mut session,
                    ran.as_ref().err(),
                ));
            }
            match ran? {
                Ending::Finished(answer) => {
                    answer.iter().try_for_each(|answer| host.print(answer))?
                }
                Ending::AwaitsRoutes => answer_routes(&mut session, &host)?,
            }
            Ok(())
        });
    // Send the end of the output before the error.
    let mut transcript = host.transcript.borrow_mut();
    transcript.finish();
    if let Err(errors) = ran {
        result.hit_limit = errors.shown.iter().any(job::is_limit);
        transcript.report(&errors, session.sources());
        transcript.finish();
    }
    result.work = host.work.get();
    result
}

fn answer_routes(session: &mut Session, host: &PageHost) -> Fallible {
    session.evaluator.prepare_for_routes()?;
    if host.is_input_read.get() {
        return host.warn(problem::no_routes_left(None).into(), session.sources());
    }
    for (number, line) in (1..).zip(host.text()?.lines()) {
        if route::is_blank(line, session.evaluator.command_set()) {
            continue;
        }
        let answer = session.evaluator.answer_route(line, INPUT, number);
        let mut transcript = host.transcript.borrow_mut();
        transcript.print(answer.as_deref().unwrap_or_default());
        if let Err(problem) = answer {
            transcript.report(&problem.into(), session.sources());
            transcript.send();
        }
    }
    Ok(())
}
