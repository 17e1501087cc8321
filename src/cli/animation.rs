//! Plays an animation in the terminal.

use super::app::App;
use super::output::{Channel, write_control};
use super::signals::{INTERRUPT, TERMINATING};
use super::status::Status;
use crate::draw::{Frames, Framing, LEAD_IN_SECONDS, Screen};
use crate::report::diagnostic::Fallible;
use crate::walker::Scene;
use std::time::{Duration, Instant};

/// Signals are handled at least this often.
const MAX_SLEEP_SECONDS: f64 = 0.1;
const ENTER_ALTERNATE_SCREEN: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?25h\x1b[?1049l";

impl App<'_> {
    /// Animates the walk. Every frame uses the framing that `choose` picks for the last.
    pub(super) fn animate(&mut self, choose: fn(&Scene, Screen) -> Framing) -> Fallible<Status> {
        // If it is too large, the final picture must do.
        let Ok(Some(mut animation)) = self.take_animation() else {
            return Ok(Status::Success);
        };
        self.console.flush()?;
        let screen = || self.console.screen(Channel::Messages);
        let framing = choose(&self.session.evaluator.scene(), screen());
        let signals = TERMINATING.iter().chain([&INTERRUPT]);
        let _guards: Vec<_> = signals.map(|signal| signal.catch()).collect();

        // When each frame gives way to the next. The last one stays for as long as the first.
        let times = animation.times();
        let mut ends: Vec<f64> = times[1..].iter().map(|it| it + LEAD_IN_SECONDS).collect();
        ends.push(times[times.len() - 1] + 2.0 * LEAD_IN_SECONDS);
        write_control(ENTER_ALTERNATE_SCREEN);
        let (mut now, mut shown) = (0.0, None);
        while !INTERRUPT.was_received() {
            // If a frame is slow to draw, the following ones are dropped to keep up.
            let (frame, began) = (ends.partition_point(|&end| end <= now), Instant::now());
            let Some(&end) = ends.get(frame) else { break };
            if shown.replace(frame) != Some(frame) {
                let text = framing.draw(&animation.scene(frame), screen());
                write_control(&format!("\x1b[H{}\x1b[J", text.replace('\n', "\x1b[K\n")));
            }
            let drawn = now + began.elapsed().as_secs_f64();
            now = end.min(now + MAX_SLEEP_SECONDS).max(drawn);
            std::thread::sleep(Duration::from_secs_f64(now - drawn));
            for signal in TERMINATING.iter().filter(|signal| signal.was_received()) {
                write_control(LEAVE_ALTERNATE_SCREEN);
                signal.raise_default();
                write_control(ENTER_ALTERNATE_SCREEN);
                shown = None;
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
}
