//! Unwinds regions and calls when code exits early, which it does after an error or at the end of
//! the walk.

use super::Vm;
use crate::check::FunctionId;
use crate::eval::code::{Region, RegionKind};
use crate::eval::problem;
use crate::eval::runtime::Action;
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::Span;

/// An early exit that is being unwound.
struct Unwinding<'u, 'm> {
    vm: &'u mut Vm<'m>,
    exit: EarlyExit,
    /// The outermost `for` that the end of the walk has interrupted.
    interrupted_loop: Option<Span>,
    /// The outermost interrupted call whose value was needed.
    interrupted_call: Option<Span>,
}

impl Vm<'_> {
    /// Exits regions and calls until one catches what was raised at `address`, and returns where to
    /// resume. The frames up to `depth` belong to the calling Rust code.
    #[inline(never)]
    pub(super) fn unwind(&mut self, address: usize, depth: usize) -> Flow<usize> {
        let exit = self.raised.take().unwrap_or(EarlyExit::Ended);
        if let EarlyExit::Failed(_) = exit {
            self.address = Some(address);
            // Ignore a second error from the host, because the first is the one to report.
            _ = self.report(Action::Fail, self.code.locations[address].span);
        }
        Unwinding {
            vm: self,
            exit,
            interrupted_loop: None,
            interrupted_call: None,
        }
        .run(address, depth)
    }
}

impl Unwinding<'_, '_> {
    /// Unwinds from `address` down to the call `depth`. Returns the address to resume at if a
    /// region catches the exit.
    pub(super) fn run(mut self, mut address: usize, depth: usize) -> Flow<usize> {
        let code = self.vm.code;
        loop {
            let size = code.frame_size(Some(address));
            for region in code.regions_at(address) {
                if let (EarlyExit::Ended, Some(catch_address)) = (&self.exit, region.catch_address)
                {
                    match self.warn_of_interruption(region.kind) {
                        Ok(()) => {
                            self.vm.registers.clear_slots(region.first_slot..size.slots);
                            return Ok(catch_address);
                        }
                        Err(problem) => self.exit = problem.into(),
                    }
                }
                self.leave_region(region);
            }
            if self.vm.registers.callers.len() <= depth {
                break;
            }
            address = self.vm.leave_frame(size).unwrap_or(0) as usize;
            if let Some((call, _)) = code.instructions[address].call_site() {
                let at = code.locations[address].span;
                self.leave_call(call.function, call.needs_value, at);
            }
        }
        if let EarlyExit::Ended = self.exit {
            self.warn_of_lost_value()?;
        }
        Err(self.exit)
    }

    fn leave_region(&mut self, Region { kind, span, .. }: Region) {
        let (runtime, registers) = (&mut *self.vm.runtime, &self.vm.registers);
        match (kind, &mut self.exit) {
            (RegionKind::With, _) => runtime.state.walkers.leave(),
            (RegionKind::Loop { is_for: true, .. }, EarlyExit::Ended) => {
                self.interrupted_loop = Some(span)
            }
            (RegionKind::Loop { start_work, .. }, EarlyExit::Failed(problem))
                if runtime.budget.blames(registers.word(start_work) as u64) =>
            {
                problem.blame(span, "this loop was still running");
            }
            (RegionKind::Inlined(function, needs_value), _) => {
                self.leave_call(function, needs_value, span)
            }
            (RegionKind::Assert, EarlyExit::Ended) if !runtime.is_searching() => {
                self.exit = problem::assertion_cut_short(span).into();
            }
            _ => {}
        }
    }

    fn leave_call(&mut self, function: FunctionId, needs_value: bool, at: Span) {
        match &mut self.exit {
            EarlyExit::Failed(problem) => {
                let name = &self.vm.program.functions[function.index()].name;
                problem.call_stack.push(at, &format!("`{name}`"));
            }
            EarlyExit::Ended if needs_value => self.interrupted_call = Some(at),
            EarlyExit::Ended => {}
        }
    }

    /// Warns about what the end of the walk skipped, once a region has caught it.
    fn warn_of_interruption(&mut self, region: RegionKind) -> Fallible {
        match (region, self.interrupted_loop, self.interrupted_call) {
            (RegionKind::TopLevel, Some(cut), None) => {
                self.vm.runtime.warn(problem::cut_short(cut))
            }
            _ => self.warn_of_lost_value(),
        }
    }

    /// There is no warning in a search, where discarding a move is normal.
    fn warn_of_lost_value(&mut self) -> Fallible {
        match self.interrupted_call {
            Some(call) if !self.vm.runtime.is_searching() => {
                self.vm.runtime.warn(problem::lost_value(call))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) enum EarlyExit {
    /// `stop`, or a move after the walk has ended. In a search, also a bump or a fall.
    Ended,
    Failed(Problem),
}

pub(crate) type Flow<T = ()> = Result<T, EarlyExit>;

impl From<Problem> for EarlyExit {
    fn from(problem: Problem) -> EarlyExit {
        EarlyExit::Failed(problem)
    }
}

impl EarlyExit {
    /// Converts the exit to an error. A setting must produce its value, so the end of the walk is
    /// an error there.
    pub fn in_setting(self, at: impl Into<Option<Span>>) -> Problem {
        match self {
            EarlyExit::Ended => problem::ended_in_setting(at.into()),
            EarlyExit::Failed(problem) => problem,
        }
    }
}
