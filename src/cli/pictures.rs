//! `--show`, `--animate` and `--svg`.

use super::app::{App, Outcome, Status, wrong_call};
use super::interrupt::{self, Catcher};
use super::output::{Channel, control};
use super::problem;
use crate::draw::{self, Replay};
use crate::report::diagnostic::Problem;
use std::path::Path;
use std::time::Duration;

/// A replay takes about this long at most; a long walk makes several moves a frame.
const LONGEST: Duration = Duration::from_secs(12);
const FRAME_TIMES: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(200)];
const ENTER_SPARE_SCREEN: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE_SPARE_SCREEN: &str = "\x1b[?25h\x1b[?1049l";

impl App<'_> {
    /// Animates and shows the current walk, if that was asked for.
    pub(super) fn present_walk(&self) -> Outcome {
        if self.arguments.animate && self.animate()? == Status::Interrupted {
            return Ok(Status::Interrupted);
        }
        if self.arguments.show || self.arguments.animate {
            self.console.message(&draw::text(self.session.state(), self.console.screen(Channel::Messages)))?;
        }
        Ok(Status::Success)
    }

    pub(super) fn animate(&self) -> Result<Status, Problem> {
        if !self.console.is_terminal(Channel::Messages) {
            return Ok(Status::Success);
        }
        self.console.settle()?;
        let mut replay = Replay::new(self.session.state());
        let frames = replay.moves_left().clamp(1, (LONGEST.as_millis() / FRAME_TIMES[0].as_millis()) as usize);
        let (moves, pause) = (replay.moves_left().div_ceil(frames), FRAME_TIMES[1].min(LONGEST / frames as u32));
        let _catcher = Catcher::new();
        control(ENTER_SPARE_SCREEN);
        while !interrupt::pressed() {
            let frame = draw::text(replay.state(), self.console.screen(Channel::Messages));
            control(&format!("\x1b[H{}\x1b[J", frame.replace('\n', "\x1b[K\n")));
            std::thread::sleep(pause);
            if replay.moves_left() == 0 {
                break;
            }
            replay.advance(moves);
        }
        control(LEAVE_SPARE_SCREEN);
        self.console.settle()?;
        Ok(if interrupt::pressed() { Status::Interrupted } else { Status::Success })
    }

    /// A wrong path is refused before a long run, not after it.
    pub(super) fn check_svg_path(&self) -> Outcome<()> {
        self.arguments.svg.as_deref().map_or(Ok(()), spare_other_files).map_err(wrong_call)
    }

    pub(super) fn write_asked_svg(&self) -> Result<(), Problem> {
        self.arguments.svg.as_deref().map_or(Ok(()), |path| self.write_svg(path))
    }

    pub(super) fn write_svg(&self, path: &Path) -> Result<(), Problem> {
        spare_other_files(path)?;
        self.console.settle()?;
        let written = std::fs::write(path, draw::svg(self.session.state()));
        written.map_err(|error| problem::of_writing(&path.to_string_lossy(), &error))
    }
}

/// `walk --svg script.walk` lacks a word, and must not cost the script.
fn spare_other_files(path: &Path) -> Result<(), Problem> {
    let is_picture = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if !is_picture && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Err(problem::file_exists(
            None,
            path.display(),
            "a picture replaces only a file whose name ends in `.svg`",
        ));
    }
    Ok(())
}
