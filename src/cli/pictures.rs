//! Implements `--show`, `--animate` and `--svg`.

use super::app::App;
use super::output::{Channel, is_dumb, write_control};
use super::signals::{INTERRUPT, TERMINATING};
use super::status::{Outcome, Status, usage_error};
use super::{files, problem};
use crate::draw::{self, Framing, Screen};
use crate::report::diagnostic::Fallible;
use crate::walker::{Replay, Scene};
use std::path::Path;
use std::time::{Duration, Instant};

/// A replay takes about this long at most. A long walk advances several moves in each frame.
const MAX_REPLAY_TIME: Duration = Duration::from_secs(12);
const FRAME_TIMES: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(200)];
/// The spread of a search takes at most this many frames.
const SPREAD_FRAMES: usize = 60;
const ENTER_ALTERNATE_SCREEN: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?25h\x1b[?1049l";

impl App<'_> {
    /// Animates and shows the current walk, if the options ask for that.
    pub(super) fn present_walk(&self) -> Outcome {
        if self.arguments.animates_terminal() && self.animate(Framing::of)? == Status::Interrupted {
            return Ok(Status::Interrupted);
        }
        if self.arguments.draws_in_terminal() {
            self.console.message(&draw::text(
                &self.session.evaluator.scene(),
                self.console.screen(Channel::Messages),
            ))?;
        }
        Ok(Status::Success)
    }

    /// Animates the walk. Every frame uses the framing that `choose` picks for the last.
    pub(super) fn animate(&self, choose: fn(&Scene, Screen) -> Framing) -> Fallible<Status> {
        if !self.console.is_terminal(Channel::Messages) || is_dumb() {
            return Ok(Status::Success);
        }
        self.console.flush()?;
        let scene = self.session.evaluator.scene();
        let framing = choose(&scene, self.console.screen(Channel::Messages));
        let mut replay = Replay::new(&scene);
        let cells = replay.cells_left().div_ceil(SPREAD_FRAMES);
        let spread_frames = replay.cells_left().div_ceil(cells.max(1));
        let max_frames = (MAX_REPLAY_TIME.as_millis() / FRAME_TIMES[0].as_millis()) as usize;
        let frames = replay.frames_left().clamp(1, max_frames - spread_frames);
        let advance_by = replay.frames_left().div_ceil(frames);
        let pause = FRAME_TIMES[1].min(MAX_REPLAY_TIME / (spread_frames + frames) as u32);
        let _guards: Vec<_> = TERMINATING
            .iter()
            .chain([&INTERRUPT])
            .map(|signal| signal.catch())
            .collect();
        write_control(ENTER_ALTERNATE_SCREEN);
        while !INTERRUPT.was_received() {
            let began = Instant::now();
            let frame = framing.draw(&replay.scene(), self.console.screen(Channel::Messages));
            write_control(&format!("\x1b[H{}\x1b[J", frame.replace('\n', "\x1b[K\n")));
            // If a frame is slow to draw, drop the following ones to keep up.
            let drawing = began.elapsed();
            let frames_due = (drawing.div_duration_f64(pause) as u32).saturating_add(1);
            std::thread::sleep(pause.saturating_mul(frames_due).saturating_sub(drawing));
            for signal in TERMINATING.iter().filter(|signal| signal.was_received()) {
                write_control(LEAVE_ALTERNATE_SCREEN);
                signal.raise_default();
                write_control(ENTER_ALTERNATE_SCREEN);
            }
            if replay.frames_left() == 0 {
                break;
            }
            for _frame in 0..frames_due {
                if replay.cells_left() > 0 {
                    replay.spread(cells);
                } else {
                    replay.advance(advance_by);
                }
            }
        }
        write_control(LEAVE_ALTERNATE_SCREEN);
        self.console.flush()?;
        Ok(if INTERRUPT.was_received() {
            Status::Interrupted
        } else {
            Status::Success
        })
    }

    /// Rejects a bad `--svg` path before a long run, rather than after it.
    pub(super) fn check_svg_path(&self) -> Outcome<()> {
        let path = self.arguments.svg.as_deref();
        let Some(path) = path.filter(|path| files::stream_of_picture(path).is_none()) else {
            return Ok(());
        };
        check_name(path).map_err(usage_error)?;
        let writable = files::check_writable(path);
        Ok(writable.map_err(|error| problem::write_error(&path.to_string_lossy(), &error))?)
    }

    /// The document that `--svg` asks for, if any.
    pub(super) fn requested_svg(&self) -> Option<Fallible<String>> {
        self.arguments.svg.is_some().then(|| self.still_svg())
    }

    pub(super) fn still_svg(&self) -> Fallible<String> {
        let evaluator = &self.session.evaluator;
        draw::svg(&evaluator.scene(), evaluator.free_memory())
            .ok_or_else(|| self.picture_too_large())
    }

    pub(super) fn write_requested_svg(&mut self) -> Fallible {
        self.console.flush()?;
        let document = self.earlier_svg.take().or_else(|| self.requested_svg());
        match (&self.arguments.svg, document) {
            (Some(path), Some(document)) => self.write_svg(path, &document?),
            _ => Ok(()),
        }
    }

    pub(super) fn write_svg(&self, path: &Path, document: &str) -> Fallible {
        if let Some(stream) = files::stream_of_picture(path) {
            return self.console.deliver(stream, document);
        }
        check_name(path)?;
        files::replace(path, document.as_bytes())
            .map_err(|error| problem::write_error(&path.to_string_lossy(), &error))
    }
}

/// Refuses a name that promises another format. Also refuses to overwrite a file that is not an SVG,
/// so that `walk --svg script.walk` cannot destroy the script.
fn check_name(path: &Path) -> Fallible {
    draw::check_svg_name(&path.to_string_lossy())?;
    let is_picture = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if !is_picture
        && path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0)
    {
        return Err(problem::file_exists(
            None,
            path.display(),
            "a picture replaces only a file whose name ends in `.svg`",
        ));
    }
    Ok(())
}
