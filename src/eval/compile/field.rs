//! The fields of cells.

use super::Compiler;
use super::operand::{Code, Operand};
use crate::eval::fields::{FIELDS, Field, Reader, mark};
use crate::eval::footprint::{Effects, Use};
use crate::eval::machine::Slot;
use crate::eval::problem;
use crate::eval::value::Kinds;
use crate::report::diagnostic::did_you_mean;
use crate::report::source::Span;
use crate::syntax::ast::{Expr, Name};

impl Compiler<'_> {
    /// Any use of a local that holds `here` looks at the pose, as `here` itself does.
    pub(super) fn touch(&mut self, slot: Slot) {
        if self.scope.holds_here(slot) {
            self.does(Effects::LOOK);
        }
    }

    fn is_walkers(&self, cell: &Operand) -> bool {
        matches!(cell.code, Code::Here) || cell.slot().is_some_and(|slot| self.scope.holds_here(slot))
    }

    /// Records the effect of using the mark of the walker's cell, or of one `elsewhere`.
    pub(super) fn uses_mark(&mut self, cell: &Operand, effects: Effects, elsewhere: Effects) {
        match cell.slot() {
            _ if !self.is_walkers(cell) => self.does(elsewhere),
            Some(slot) => self.uses.push(Use::Held(slot, effects)),
            None => self.does(effects),
        }
    }

    /// The cell before a dot. Reading `here` is left out of the footprint, to be counted with its field.
    pub(super) fn owner(&mut self, of: &Expr) -> Operand {
        let cell = self.expect(of, Kinds::CELL);
        if self.is_walkers(&cell) {
            self.uses.pop();
        }
        cell
    }

    pub(super) fn known_field(&mut self, name: Name) -> Option<&'static Field> {
        let field = FIELDS.iter().find(|field| field.name == name.text);
        if field.is_none() {
            let names = || FIELDS.iter().map(|field| field.name);
            let help = match name.text {
                "len" | "length" | "size" => Some("write `len(xs)`".into()),
                "column" => Some("did you mean `col`?".into()),
                _ => did_you_mean(name.text, names()),
            };
            self.report(|_| {
                problem::unknown_field(name.span, name.text, names().collect::<Vec<_>>().join(", ")).or_help(help)
            });
        }
        field
    }

    pub(super) fn field(&mut self, of: &Expr, name: Name, span: Span) -> Operand {
        let Some(field) = self.known_field(name) else {
            self.expression(of);
            return self.stand_in(span);
        };
        let cell = self.owner(of);
        let at = cell.span;
        if field.name == "mark" {
            self.uses_mark(&cell, Effects::READ_MARK_HERE, field.effects);
            return match cell.code {
                Code::Here => Operand { code: Code::MarkHere, kinds: Kinds::NUMBER, span },
                // Called by name, so that the commonest field is inlined.
                _ => Operand::of_number(span, move |m| cell.cell(m).and_then(|cell| mark(m, cell, at))),
            };
        }
        self.does(if self.is_walkers(&cell) { field.effects | Effects::LOOK } else { field.effects });
        match field.read {
            // A step that is remembered leads to an open cell.
            Reader::Truth(read) if matches!((&cell.code, field.name), (Code::Ahead, "open" | "wall")) => {
                let when_open = field.name == "open";
                Operand::of_truth(span, move |m| match m.links.get(m.state.walk.pose) {
                    Some(_) => Ok(when_open),
                    None => cell.cell(m).and_then(|cell| read(m, cell, at)),
                })
            }
            Reader::Truth(read) => Operand::of_truth(span, move |m| cell.cell(m).and_then(|cell| read(m, cell, at))),
            Reader::Number(read) => Operand::of_number(span, move |m| cell.cell(m).and_then(|cell| read(m, cell, at))),
            Reader::Text(read) => {
                Operand::of(Kinds::TEXT, span, move |m| cell.cell(m).and_then(|cell| read(m, cell, at)))
            }
        }
    }
}
