//! Implements `note`, `print` and `show`, and the errors of `assert` and `fail`.

use super::Vm;
use crate::eval::code::{Operand, Spanned};
use crate::eval::problem;
use crate::eval::runtime::Action;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::syntax::keyword::Keyword;

/// The work that is charged for a picture.
const WORK_PER_PICTURE: u64 = 1000;

impl Vm<'_> {
    pub(super) fn note(&mut self, note: &Operand, at: Span) -> Fallible {
        let text = self.format_parts(&[Spanned(*note, at)], "")?;
        self.runtime.walk_mut().note(&text);
        Ok(())
    }

    pub(super) fn print(&mut self, values: &[Spanned], at: Span) -> Fallible {
        let line = self.format_parts(values, " ")?;
        self.runtime.visible_effects += 1;
        self.runtime.host.print(&line)?;
        self.report(Action::Print, at)
    }

    pub(super) fn show(&mut self, at: Span) -> Fallible {
        self.runtime.charge(WORK_PER_PICTURE, at)?;
        self.runtime.visible_effects += 1;
        let others = self.runtime.walkers_in(self.registers.values);
        self.runtime.host.show(&self.runtime.scene(&others))?;
        self.report(Action::Print, at)
    }

    pub(super) fn fail_assertion(&mut self, sides: &[Operand], at: Span) -> Fallible {
        let mut values = String::new();
        if let &[a, b] = sides {
            let [a, b] = [a, b].map(|side| {
                self.runtime
                    .context(at)
                    .preview(&self.registers.take(&side))
            });
            values = format!(": the left side is {a}, the right side is {b}");
        }
        Err(problem::assertion(at, values))
    }

    pub(super) fn fail(&mut self, message: &Operand, place: Option<Operand>, at: Span) -> Fallible {
        let text = self.format_parts(&[Spanned(*message, at)], "")?;
        let drawn =
            place.and_then(|place| self.runtime.source_span_of(&self.registers.take(&place)));
        let keyword = at.prefix(Keyword::Fail.text().len() as u32);
        Err(match drawn.filter(|span| !at.contains(*span)) {
            Some(span) => problem::failure(span, &text).with_label(keyword, "raised here"),
            None => problem::failure(at, &text),
        })
    }
}
