//! Code for `explore`, whose conditions and block are run by the search.

use super::statement::Generator;
use super::{Explore, Instruction, Label, Operand, Start};
use crate::check::tree::{self};
use crate::report::source::Span;

impl Generator<'_> {
    pub(super) fn start(&mut self, start: &tree::Start) -> Start {
        let mut operands = self
            .operands(start.from.iter().chain(&start.facing))
            .into_iter();
        let [from, facing] = [&start.from, &start.facing].map(|half| {
            half.as_ref()
                .and_then(|half| Some((operands.next()?, half.span)))
        });
        Start { from, facing }
    }

    pub(super) fn explore(&mut self, explore: &tree::Explore, span: Span) -> Instruction {
        let after = self.out.label();
        self.out.emit(Instruction::Jump(after), span);
        // The search catches what leaves its code.
        let outer_region = self.out.region.take();
        let outer_carries = std::mem::replace(&mut self.carries, !explore.carried.is_empty());
        let [until, filter] = [&explore.until, &explore.filter].map(|condition| {
            let condition = condition.as_ref()?;
            let holds = self.out.word();
            Some((
                self.subroutine(span, |this| {
                    this.value_into(condition, Operand::Truth(holds))
                }),
                holds,
            ))
        });
        let block = explore
            .block
            .as_ref()
            .map(|block| self.subroutine(span, |this| this.block(block)));
        self.carries = outer_carries;
        self.out.region = outer_region;
        self.out.place(after);

        let start = self.start(&explore.start);
        let mut carried = Vec::new();
        for (variable, span) in explore
            .carried
            .iter()
            .filter_map(|read| Some((read.variable()?, read.span)))
        {
            self.check_defined(variable, span);
            carried.push(self.register(variable));
        }
        let conditions_act = explore
            .until
            .iter()
            .chain(&explore.filter)
            .any(|condition| condition.runs_code);
        Instruction::Explore(Box::new(Explore {
            start,
            carried: carried.into(),
            until,
            filter,
            block,
            conditions_act,
        }))
    }

    fn subroutine(&mut self, span: Span, code: impl FnOnce(&mut Self)) -> Label {
        let entry = self.out.label();
        self.out.place(entry);
        code(self);
        self.out.emit(Instruction::Exit(None), span);
        entry
    }
}
