//! Implements `--show`, `--animate` and `--svg`.

use super::app::App;
use super::output::Channel;
use super::status::{Outcome, Status, usage_error};
use super::{files, problem};
use crate::draw::{self, Framing};
use crate::report::diagnostic::Fallible;
use crate::timeline::Animation;
use std::path::Path;

impl App<'_> {
    /// Animates and shows the current walk, if the options ask for that.
    pub(super) fn present_walk(&mut self) -> Outcome {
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

    /// Takes what has been recorded for `--animate`, if anything is.
    pub(super) fn take_animation(&mut self) -> Fallible<Option<Animation>> {
        let Some(recorder) = &self.console.recorder else {
            return Ok(None);
        };
        let animation = recorder.borrow_mut().finish(&mut self.session.evaluator);
        animation.map(Some).map_err(|_| self.picture_too_large())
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

    /// The document that `--svg` asks for.
    pub(super) fn requested_svg(&mut self) -> Fallible<String> {
        let Some(mut animation) = self.take_animation()? else {
            return self.still_svg();
        };
        let evaluator = &self.session.evaluator;
        draw::animated_svg(&evaluator.scene(), &mut animation, evaluator.free_memory())
            .ok_or_else(|| self.picture_too_large())
    }

    pub(super) fn still_svg(&self) -> Fallible<String> {
        let evaluator = &self.session.evaluator;
        draw::svg(&evaluator.scene(), evaluator.free_memory())
            .ok_or_else(|| self.picture_too_large())
    }

    pub(super) fn write_requested_svg(&mut self) -> Fallible {
        let Some(path) = &self.arguments.svg else {
            return Ok(());
        };
        self.console.flush()?;
        let document = self
            .earlier_svg
            .take()
            .unwrap_or_else(|| self.requested_svg());
        self.write_svg(path, &document?)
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
