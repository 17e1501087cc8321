//! Code for `explore`, whose conditions and block are run by the search.

use super::generator::Generator;
use crate::check::Summary;
use crate::check::tree::{self, Block};
use crate::eval::code::{Instruction, Landing, Operand, RegionKind, SearchCode, StartOperands};
use crate::report::source::Span;

impl Generator<'_> {
    pub(super) fn start(&mut self, start: &tree::Start) -> StartOperands {
        let mut operands = self
            .operands(start.from.iter().chain(&start.facing))
            .into_iter();
        let [from, facing] = [&start.from, &start.facing].map(|half| {
            half.as_ref()
                .and_then(|half| Some((operands.next()?, half.span)))
        });
        StartOperands { from, facing }
    }

    pub(super) fn explore(&mut self, explore: &tree::Explore, span: Span) -> Instruction {
        let after = self.out.landing();
        self.out.emit(Instruction::Goto(after), span);
        // The search catches what leaves its code.
        let outer_region = self.out.region.take();
        self.out.open_region(RegionKind::Search, span);
        let variables = || {
            explore
                .carried
                .iter()
                .filter_map(|read| Some((read.variable()?, read.span)))
        };
        let carried = variables()
            .map(|(variable, _)| self.register(variable))
            .collect();
        let outer_carried = std::mem::replace(&mut self.carried, carried);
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
        let carried = std::mem::replace(&mut self.carried, outer_carried);
        self.out.region = outer_region;
        self.out.place(after);

        let start = self.start(&explore.start);
        for (variable, span) in variables() {
            self.check_defined(variable, span);
        }
        let filter_summary = explore
            .filter
            .as_ref()
            .map_or_else(Summary::default, |filter| {
                Summary::of_expression(filter, &self.program.variables)
            });
        let conditions_act = explore
            .until
            .iter()
            .chain(&explore.filter)
            .any(|condition| condition.runs_code);
        Instruction::Explore(Box::new(SearchCode {
            start,
            carried,
            until,
            filter,
            filter_summary,
            block,
            conditions_act,
        }))
    }

    /// `move { … }`, after which the carried variables are as they were.
    pub(super) fn offer(&mut self, body: &Block, span: Span) {
        let mut saved = Vec::new();
        for &from in &self.carried {
            let to = self.out.temporary(from.kinds());
            self.out.emit(Instruction::Copy(to, from), span);
            saved.push((from, to));
        }
        self.out.emit(Instruction::BeginMove, span);
        self.until_walk_ends(RegionKind::Move, body, span);
        self.out
            .emit(Instruction::EndMove(self.carried.clone()), span);
        for (to, from) in saved {
            self.out.emit(Instruction::Copy(to, from), span);
        }
    }

    fn subroutine(&mut self, span: Span, code: impl FnOnce(&mut Self)) -> Landing {
        let entry = self.out.landing();
        self.out.place(entry);
        code(self);
        self.out.emit(Instruction::Exit(None), span);
        entry
    }
}
