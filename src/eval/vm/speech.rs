//! `show`, and the errors of `assert` and `fail`.

use super::state::Vm;
use crate::eval::code::Operand;
use crate::eval::problem;
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::Span;
use crate::syntax::keyword::Keyword;

/// The work that a picture counts as.
const SHOWING: u64 = 1000;

impl Vm<'_> {
    pub(super) fn show(&mut self, at: Span) -> Fallible {
        self.runtime.charge(SHOWING, at)?;
        self.runtime.lasting_acts += 1;
        let others = self.runtime.walkers_in(self.registers.values);
        self.runtime.host.show(&self.runtime.scene(&others))
    }

    pub(super) fn refutation(&mut self, sides: Option<[Operand; 2]>, at: Span) -> Problem {
        let values = sides.map(|sides| {
            let [a, b] =
                sides.map(|side| self.runtime.site(at).glimpse(&self.registers.take(side)));
            format!(": the left side is {a}, the right side is {b}")
        });
        problem::assertion(at, values.unwrap_or_default())
    }

    pub(super) fn failure(&mut self, text: &str, place: Option<Operand>, at: Span) -> Problem {
        let drawn = place.and_then(|place| self.runtime.drawn_at(&self.registers.take(place)));
        let keyword = at.first(Keyword::Fail.text().len() as u32);
        match drawn.filter(|span| !at.holds(*span)) {
            Some(span) => problem::failure(span, text).also(keyword, "refused here"),
            None => problem::failure(at, text),
        }
    }
}
