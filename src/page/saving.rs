//! The script that the console's `:save` begins with, which must reach the state in which the run
//! ended.

use super::host::PageHost;
use super::job::{self, Job, SCRIPT};
use super::problem;
use crate::check::{Effects, UnitKind};
use crate::report::diagnostic::Fallible;
use crate::report::source::{Source, Span};
use crate::session::entry::whole_statements;
use crate::syntax::ast::{Expr, StatementKind};
use crate::syntax::on_deep_stack;
use std::rc::Rc;

/// A statement without these effects has changed nothing when it fails.
const CHANGES: Effects = (Effects::MUTATING.difference(Effects::OTHER))
    .union(Effects::ROUTE)
    .union(Effects::WRITE_MAP)
    .union(Effects::START_WALK)
    .union(Effects::HIDDEN);

/// A script that an error or Stop interrupted.
pub(super) struct InterruptedScript {
    /// The script, with the interrupted statement and all that did not run as comments.
    pub completed: String,
    /// Code with the effects that the interrupted top-level statement may have had. It is `None` in
    /// a world file.
    statement: Option<String>,
}

impl InterruptedScript {
    /// `running` is the statement that the outermost frame was at.
    pub fn new(script: &str, running: Option<Span>) -> InterruptedScript {
        let (mut completed, mut statement) = (String::new(), None);
        on_deep_stack(|| {
            for (parsed, bytes) in whole_statements(script) {
                let text = &script[bytes.clone()];
                if running.is_some_and(|span| bytes.contains(&span.bytes().start)) {
                    completed = format!(
                        "{}\n# The run ended here:",
                        script[..bytes.start].trim_end()
                    );
                    let code = |expression: &Expr| &script[expression.span.bytes()];
                    // An assignment that fails has only evaluated its operands.
                    statement = Some(match &parsed.kind {
                        StatementKind::Let(_, value) => format!("print {}", code(value)),
                        StatementKind::Assign(target, _, value) => {
                            format!("print {}, {}", code(target), code(value))
                        }
                        _ => text.to_owned(),
                    });
                }
                // Functions are hoisted, so the completed part may use later ones.
                let is_kept = matches!(parsed.kind, StatementKind::Def(_));
                for line in text.lines().filter(|_| statement.is_some()) {
                    completed.extend([if is_kept { "\n" } else { "\n# " }, line]);
                }
            }
        });
        InterruptedScript {
            completed,
            statement,
        }
    }

    /// Fails unless the completed part alone reaches the state in which the run ended, and the
    /// entries after it in the `saved` script need nothing of the rest.
    pub fn check_reproducible(&self, saved: &str) -> Fallible {
        let statement = self.statement.as_deref();
        let effects = statement.and_then(|it| effects_of_last(&[&self.completed, it]));
        let is_unchanged = effects.is_some_and(|effects| !effects.intersects(CHANGES));
        match is_unchanged && effects_of_last(&[saved]).is_some() {
            true => Ok(()),
            false => Err(problem::interrupted_run(None)),
        }
    }
}

/// Compiles pieces of code one after another. Returns `None` if any has an error.
fn effects_of_last(pieces: &[&str]) -> Option<Effects> {
    let host = Rc::new(PageHost::muted(&Job::default(), Rc::new(|_| ())));
    let mut session = job::session(host, job::options())?;
    let mut effects = None;
    for &code in pieces {
        let file = session.add_source(Source::new(SCRIPT, Rc::new(code.to_owned())));
        let unit = session.compile(file, UnitKind::ReplEntry).ok()?;
        effects = Some(unit.info.effects);
    }
    effects
}
