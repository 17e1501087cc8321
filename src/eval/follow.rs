//! Following a route.

use super::machine::{Flow, Machine};
use super::motion::Way;
use super::problem;
use super::stage::{Key, Stage};
use super::text::Text;
use crate::report::source::Span;
use crate::route::{Command, Dialect, Stray};

impl Machine {
    /// Follows `route` for the statement `at`. In the body of a key, the commands are the `standard` ones.
    pub(super) fn follow_text(&mut self, route: &Text, standard: bool, at: Span) -> Flow {
        let stage = self.state.stage.clone();
        let dialect = if standard { &stage.standard } else { &stage.dialect };
        self.scan(route.as_str().len(), at)?;
        if let Err(Stray(bytes)) = dialect.check(route.as_str()) {
            let stray = route.part(&route.as_str()[bytes]);
            return Err(self.fail_in(&stray, at, |span| dialect.explain(stray.as_str(), span, &stage.name)));
        }
        let span = route.span().unwrap_or(at);
        self.follow(route.as_str(), dialect, &stage, span)
            .map_err(|exit| if span.file == at.file { exit } else { self.through(exit, at, "the route") })
    }

    /// Follows a route that has been checked, and stands at `span`.
    pub(super) fn follow(&mut self, route: &str, dialect: &Dialect, stage: &Stage, span: Span) -> Flow {
        let verbatim = span.bytes().len() == route.len();
        for (command, bytes) in dialect.commands(route).flatten() {
            let start = span.start as usize;
            let at = if verbatim { Span::new(span.file, start + bytes.start..start + bytes.end) } else { span };
            self.perform(command, stage, at)?;
            if self.state.walk.has_ended() {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn perform(&mut self, command: Command, stage: &Stage, at: Span) -> Flow {
        match command {
            Command::Forward(steps) => self.advance(steps, at),
            Command::Back => self.advance(-1, at),
            Command::Left => self.turn(-1, at),
            Command::Right => self.turn(1, at),
            Command::Key(id) => self.press(&stage.keys[id.0 as usize], at),
        }
    }

    fn press(&mut self, key: &Key, at: Span) -> Flow {
        self.check_walking()?;
        let sides = self.state.walk.pose.sides;
        match key {
            Key::Code(body) => self.react(body, at),
            Key::Arrow(side) if side.0 >= sides => Err(self.fail(problem::no_such_side(at, side.0, sides - 1))),
            Key::Arrow(side) => {
                self.face(*side, "face", at)?;
                self.step(Way::Forward, at).map(drop)
            }
        }
    }
}
