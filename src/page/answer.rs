//! The first run of a script, which produces its output. It records no more than the command line
//! does, and so is as fast.

use super::WorkerContext;
use super::host::PageHost;
use super::job::{self, INPUT, Job, SCRIPT};
use super::outline::{Ending, RunEnd};
use super::position::script_file;
use super::problem;
use super::recording::{Recording, Summary};
use crate::check::{Effects, UnitKind};
use crate::eval::Host;
use crate::report::diagnostic::Fallible;
use crate::report::source::Source;
use crate::route;
use crate::session::{self, Session};
use serde::Serialize;
use std::rc::Rc;

/// After a run with this much work, the recording takes long enough to show a preview meanwhile.
const MIN_PREVIEW_WORK: u64 = 1_500_000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct AnswerResult {
    /// Null for a world file, which does a run for each line of its input.
    end: Option<RunEnd>,
    /// If this is set, the worker now has a recording of just the final picture.
    preview: Option<Summary>,
    /// For a world file, the first line of the input whose walk has not ended.
    steerable_line: Option<usize>,
}

/// Returns `None` if the script does not compile.
pub(super) fn run(job: Job, context: &WorkerContext) -> Option<(AnswerResult, Option<Recording>)> {
    let host = Rc::new(PageHost::new(&job, context.listener.clone()));
    let mut session = job::session(host.clone(), job::options())?;
    let unit = match job.compile(&mut session, UnitKind::Script) {
        Ok(unit) => unit,
        Err(errors) => {
            host.transcript
                .borrow_mut()
                .end_with(&errors, session.sources());
            return None;
        }
    };
    let script = script_file(session.sources())?;
    let text = session.sources().get(script).shared_text();
    host.script
        .get_or_init(|| (script, Source::new(SCRIPT, text)));
    let mut steerable_line = None;
    let ran = session.run(&unit).and_then(|ending| match ending {
        session::Ending::Finished(answer) => answer.iter().try_for_each(|it| host.print(it)),
        session::Ending::AwaitsRoutes => answer_routes(&mut session, &host, &mut steerable_line),
    });
    let error = ran.err();
    let errors = error.clone().map(Into::into).unwrap_or_default();
    host.transcript
        .borrow_mut()
        .end_with(&errors, session.sources());

    let limit = error.as_ref().filter(|error| error.is_limit());
    let end = (!unit.info.is_world_file).then(|| RunEnd {
        work: host.work.get().max(session.evaluator.work_spent()),
        offset: limit.and_then(|limit| host.script_offset(limit.span()?)),
        cut: limit.map(|_| Ending::Failed),
    });
    let is_slow = end.is_some_and(|end| end.work > MIN_PREVIEW_WORK);
    let has_picture =
        (unit.info.effects).intersects(Effects::WALKING | Effects::HIDDEN | Effects::WRITE_MAP);
    let preview =
        (is_slow && has_picture).then(|| Recording::preview(job, session, error.as_ref(), context));
    let result = AnswerResult {
        end,
        preview: preview.as_ref().map(Recording::summary),
        steerable_line,
    };
    Some((result, preview))
}

fn answer_routes(
    session: &mut Session,
    host: &PageHost,
    steerable_line: &mut Option<usize>,
) -> Fallible {
    session.evaluator.prepare_for_routes()?;
    if host.is_input_read.get() {
        return host.warn(problem::no_routes_left(None).into(), session.sources());
    }
    for (number, line) in (1..).zip(host.text()?.lines()) {
        if route::is_blank(line, session.evaluator.command_set()) {
            continue;
        }
        host.transcript.borrow_mut().route = Some(number);
        let answer = session.evaluator.answer_route(line, INPUT, number);
        let mut transcript = host.transcript.borrow_mut();
        transcript.print(answer.as_deref().unwrap_or_default());
        if let Err(problem) = answer {
            transcript.report(&problem.into(), session.sources());
        } else if !session.evaluator.walk().has_ended() {
            steerable_line.get_or_insert(number);
        }
    }
    Ok(())
}
