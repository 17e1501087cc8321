//! Generates code for `explore`. Its conditions and block are subroutines that the search calls.

use super::Generator;
use crate::check::EffectSummary;
use crate::check::tree::{self, Block, Expr};
use crate::eval::code::{Instruction, Operand, RegionKind, SearchCode, Spanned, StartOperands};
use crate::report::source::Span;
use crate::value::TypeSet;

impl Generator<'_> {
    pub(super) fn start(&mut self, start: &tree::Start) -> StartOperands {
        let halves = [start.from.as_ref(), start.facing.as_ref()];
        let mut operands = self.operands(halves.into_iter().flatten()).into_iter();
        let [from, facing] = halves.map(|half| {
            let span = half?.span;
            Some(Spanned(operands.next()?, span))
        });
        StartOperands { from, facing }
    }

    pub(super) fn explore(&mut self, explore: &tree::Explore, span: Span) {
        let after = self.out.label();
        self.emit(Instruction::Jump(after), span);
        // The search catches anything that unwinds from its code, so it has no outer region.
        let outer_region = self.out.region.take();
        self.out.open_region(RegionKind::Search, span);
        let variables = explore.carried.iter().filter_map(Expr::variable);
        let carried = variables.map(|id| self.register(id)).collect();
        let outer_carried = std::mem::replace(&mut self.carried, carried);
        let [until, filter] = [&explore.until, &explore.filter].map(|condition| {
            let condition = condition.as_ref()?;
            let result = self.out.word();
            let code = |this: &mut Self| {
                this.value_into(condition, Operand::Unboxed(TypeSet::BOOL, result.into()))
            };
            Some((self.subroutine(span, code), result))
        });
        let block = explore.block.as_ref();
        let block = block.map(|block| self.subroutine(span, |this| this.block(block)));
        let carried = std::mem::replace(&mut self.carried, outer_carried);
        self.out.region = outer_region;
        self.out.bind_label(after);

        let start = self.start(&explore.start);
        for read in &explore.carried {
            if let Some(variable) = read.variable() {
                self.check_defined(variable, read.span);
            }
        }
        let filter_summary = match &explore.filter {
            Some(filter) => EffectSummary::of_expression(filter, &self.program.variables),
            None => EffectSummary::default(),
        };
        let mut conditions = explore.until.iter().chain(&explore.filter);
        let search = SearchCode {
            start,
            carried,
            until,
            filter,
            filter_summary: self.out.summary(filter_summary),
            block,
            conditions_have_effects: conditions.any(|condition| condition.runs_code),
        };
        self.emit(Instruction::Explore(Box::new(search)), span);
    }

    /// Emits `move { … }`, which saves and restores the carried variables.
    pub(super) fn search_move(&mut self, body: &Block, span: Span) {
        if self.optimises && body.statements.is_empty() && self.carried.is_empty() {
            return self.emit(Instruction::EmptyMove(), span);
        }
        let mut saved = Vec::new();
        for from in self.carried.clone() {
            let to = self.out.temporary(from.types());
            self.emit(Instruction::Copy(to, from), span);
            saved.push((from, to));
        }
        self.emit(Instruction::BeginMove(), span);
        self.until_walk_ends(RegionKind::Move, body, span);
        self.emit(Instruction::EndMove(self.carried.clone()), span);
        for (to, from) in saved {
            self.emit(Instruction::Copy(to, from), span);
        }
    }

    fn subroutine(&mut self, span: Span, code: impl FnOnce(&mut Self)) -> usize {
        let entry = self.out.next_address();
        code(self);
        self.emit(Instruction::Exit(None), span);
        entry
    }
}
