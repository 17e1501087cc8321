//! All that code acts on, apart from its registers: the world, the walkers, the limits and the
//! host.

use super::budget::Budget;
use super::calls::Calls;
use super::fast::ShortCuts;
use super::fast::splits::Splits;
use super::selection::Selection;
use super::walkers::Walkers;
use super::{Host, Options, problem};
use crate::check::Effects;
use crate::report::diagnostic::{Fallible, Problem, grouped};
use crate::report::source::{Anchor, FileId, Source, Sources, Span};
use crate::report::text::{describe_bytes, quote};
use crate::value::{self, Cell, Context, Epoch, LARGEST_VALUE, Site, Text, Value, Walker};
use crate::walker::{Ground, Pose, Scene, Search, Walk, Watch};
use crate::world::{CellId, Distances, Side, SideOf};
use rustc_hash::FxHashSet;
use std::cmp::Ordering;
use std::rc::Rc;

/// What a script can change of its surroundings. Undoing is putting back a clone of it.
#[derive(Clone)]
pub(super) struct State {
    pub walkers: Walkers,
    pub ground: Ground,
    pub epoch: Epoch,
    pub selection: Rc<Selection>,
    /// The last search of any walker.
    pub search: Option<Rc<Search>>,
}

/// What is kept only to save time. It is given up before memory is refused.
#[derive(Default)]
pub(super) struct Caches {
    /// Worlds that were selected earlier, the latest first, with their bytes.
    pub worlds: Vec<(Rc<Selection>, Ground, usize)>,
    pub splits: Splits,
    /// The trail of the walk with this serial number, as far as it has been read.
    pub trail: Option<(u64, Text)>,
    pub distances: Option<Distances>,
    /// The cell that `distance` was last asked the way to.
    pub last_goal: Option<CellId>,
    /// Room to find the neighbours of a cell in.
    pub neighbours: Vec<CellId>,
}

/// A label that `find` did not find.
pub(super) struct Unfound {
    pub label: Text,
    pub at: Span,
    /// The script has asked whether it was found.
    pub is_checked: bool,
}

pub(super) struct Runtime {
    pub state: State,
    pub budget: Budget,
    pub calls: Calls,
    pub caches: Caches,
    /// What the scripts so far can read.
    pub needs: Effects,
    pub options: Options,
    pub sources: Sources,
    pub host: Rc<dyn Host>,
    /// Holds the line of a stream that is being answered, while something may point at it.
    pub line: FileId,
    pub unfound: Vec<Unfound>,
    /// The bytes of the settings for a world that is being built, and of values that only undo
    /// states hold.
    pub settings_bytes: usize,
    pub uncounted_bytes: usize,
    /// A warning is an error, because the code is only being tried.
    pub refuses_warnings: bool,
    /// How often the current walker has been ordered or written as a value. No effect foretells it.
    pub looks_at_self: u64,
    pub short_cuts: ShortCuts,
    input: Option<Text>,
    warned: FxHashSet<(Option<Span>, String)>,
    last_serial: u64,
    last_epoch: Epoch,
}

impl State {
    /// The memory that a copy takes.
    pub fn copied_bytes(&self) -> usize {
        self.walkers.bytes() + self.ground.written_bytes()
    }

    pub fn shared_bytes(&self) -> usize {
        self.ground.bytes() - self.ground.written_bytes()
            + self.search.as_ref().map_or(0, |search| search.bytes())
    }
}

impl Runtime {
    pub fn new(
        host: Rc<dyn Host>,
        options: Options,
        selection: Selection,
        ground: Ground,
    ) -> Runtime {
        let mut sources = Sources::default();
        let line = sources.add(Source::line("", 1, ""));
        let mut walkers = Walkers::default();
        walkers.current.walk.pose = selection.start;
        Runtime {
            state: State {
                walkers,
                ground,
                epoch: Epoch::FIRST,
                selection: Rc::new(selection),
                search: None,
            },
            budget: Budget::new(None),
            calls: Calls::default(),
            caches: Caches::default(),
            needs: options.needs(),
            options,
            sources,
            host,
            line,
            unfound: Vec::new(),
            settings_bytes: 0,
            uncounted_bytes: 0,
            refuses_warnings: false,
            looks_at_self: 0,
            short_cuts: ShortCuts::default(),
            input: None,
            warned: FxHashSet::default(),
            last_serial: 0,
            last_epoch: Epoch::FIRST,
        }
    }

    #[inline]
    pub fn walk(&self) -> &Walk {
        &self.state.walkers.current.walk
    }

    #[inline]
    pub fn walk_mut(&mut self) -> &mut Walk {
        &mut self.state.walkers.current.walk
    }

    #[inline]
    pub fn is_searching(&self) -> bool {
        self.state.walkers.current.searching.is_some()
    }

    /// The search that `c.cost` and `reached` speak of.
    pub fn search(&self) -> Option<&Search> {
        let walkers = &self.state.walkers;
        let going_on = |slot| {
            walkers
                .get(slot)
                .searching
                .as_ref()
                .map(|searching| &searching.search)
        };
        let ended = self.state.search.as_deref();
        going_on(walkers.current_slot())
            .or(ended)
            .or_else(|| walkers.suspended().find_map(going_on))
    }

    #[inline]
    pub fn site(&mut self, at: Span) -> Site<'_> {
        Site { context: self, at }
    }

    #[inline]
    pub fn cell(&self, id: CellId) -> Cell {
        Cell::new(id, self.state.epoch)
    }

    /// Makes all cells and walkers so far stale.
    pub fn begin_epoch(&mut self) {
        self.last_epoch = self.last_epoch.next();
        self.state.epoch = self.last_epoch;
        self.caches.distances = None;
    }

    pub fn reads(&self) -> Effects {
        self.state.selection.reads(self.needs, &self.state.ground)
    }

    /// Begins a fresh walk that keeps what can be read of it. The walker has yet to arrive.
    pub fn restart_walk(&mut self, pose: Pose) {
        use crate::syntax::ast::Event;
        let (reads, selection) = (self.reads(), &self.state.selection);
        let mut watch = Watch::empty();
        let may_have_labels = self.state.ground.has_labels() || reads.contains(Effects::RELABEL);
        watch.set(
            Watch::LABELS,
            reads.contains(Effects::TRAIL) && may_have_labels,
        );
        watch.set(Watch::VISITS, reads.contains(Effects::VISITS));
        watch.set(
            Watch::RULES,
            selection
                .rule(Event::Enter)
                .or(selection.rule(Event::Revisit))
                .is_some(),
        );
        watch.set(Watch::PATH, reads.contains(Effects::PICTURE));
        watch.set(Watch::HISTORY, self.options.history);
        watch.set(Watch::TRACE, self.options.trace);
        self.last_serial += 1;
        self.state.walkers.current.walk.restart(
            pose,
            watch,
            reads.contains(Effects::TRAIL),
            self.last_serial,
        );
    }

    #[inline]
    pub fn charge(&mut self, work: u64, at: Span) -> Fallible {
        self.budget.fuel -= work.min(1 << 62) as i64;
        if self.budget.fuel < 0 {
            self.refuel(at)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn refuel(&mut self, at: Span) -> Fallible {
        if !self.budget.refuel() {
            return Err(problem::too_much_work(at, grouped(self.budget.limit)));
        }
        let states = self
            .state
            .walkers
            .current
            .searching
            .as_ref()
            .map(|searching| searching.search.states());
        self.host.pulse(
            super::Progress {
                work: self.budget.spent(),
                steps: self.walk().steps,
                states,
            },
            at,
        )?;
        self.make_room(0, self.walk().trail.len(), at)
    }

    /// How many more bytes may be taken, unless there are too many already.
    pub fn room(&self) -> Option<usize> {
        let Some(limit) = self.options.max_memory else {
            return Some(usize::MAX);
        };
        let caches = self
            .caches
            .worlds
            .iter()
            .map(|(.., bytes)| bytes)
            .sum::<usize>()
            + self.caches.distances.as_ref().map_or(0, Distances::bytes);
        let values = value::held().saturating_sub(self.uncounted_bytes)
            + self.settings_bytes
            + self.calls.bytes();
        limit.checked_sub(values + caches + self.state.copied_bytes() + self.state.shared_bytes())
    }

    pub fn input(&mut self, at: Span) -> Fallible<Text> {
        if let Some(input) = &self.input {
            return Ok(input.clone());
        }
        let (name, text) = self
            .host
            .input(&mut self.sources)
            .map_err(|problem| problem.also(at, "read here"))?;
        let text = Text::anchored(text, self.sources.next_id(), &[Anchor::default()]);
        self.sources.add(Source::new(&name, Rc::new(text.clone())));
        Ok(self.input.insert(text).clone())
    }

    pub fn input_so_far(&self) -> Value {
        self.input.clone().map_or(Value::Unset, Value::Text)
    }

    /// The current walk with its world, and the walkers in these slots.
    pub fn scene(&self, others: &[usize]) -> Scene<'_> {
        let search = if self.is_searching() {
            None
        } else {
            self.search()
        };
        Scene {
            name: &self.state.selection.name,
            ground: &self.state.ground,
            walk: self.walk(),
            others: others
                .iter()
                .map(|&slot| &self.state.walkers.get(slot).walk)
                .collect(),
            search,
            spread: search.map_or(0, |search| search.reached().cells().len()),
        }
    }

    /// The slots of the walkers that `values` or calls hold, but for the current one.
    pub fn walkers_in(&self, values: &[Value]) -> Vec<usize> {
        let walkers = &self.state.walkers;
        let mut slots: Vec<usize> = walkers.suspended().collect();
        if walkers.has_others() {
            let values = values.iter().chain(self.calls.saved_values());
            value::survey(values, |value| match value {
                Value::Walker(walker) if walker.epoch == self.state.epoch => {
                    slots.push(*walker.slot)
                }
                _ => {}
            });
        }
        slots.retain(|&slot| slot != walkers.current_slot());
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}

impl Context for Runtime {
    fn spend(&mut self, work: u64, at: Span) -> Fallible {
        self.charge(work, at)
    }

    fn make_room(&mut self, more: usize, in_all: usize, at: Span) -> Fallible {
        let fits = |runtime: &Runtime| runtime.room().is_some_and(|room| more <= room);
        if !fits(self) {
            self.caches.worlds.clear();
            self.caches.splits.clear();
            self.caches.trail = None;
            self.state.walkers.sweep();
        }
        match self.options.max_memory {
            Some(limit) if !fits(self) => {
                Err(value::problem::too_much_memory(at, describe_bytes(limit)))
            }
            _ if in_all > LARGEST_VALUE => Err(value::problem::too_much_memory(
                at,
                describe_bytes(LARGEST_VALUE + 1),
            )),
            _ => Ok(()),
        }
    }

    /// A run may come by the same slip many times, and in many lines of its input.
    fn warn(&mut self, warning: Problem) -> Fallible {
        if self.refuses_warnings {
            return Err(warning);
        }
        let place = warning
            .labels
            .last()
            .map(|label| label.span)
            .filter(|span| span.file != self.line);
        let sort = warning.help.chars().take_while(|&c| c != '`').collect();
        if self.warned.insert((place, sort)) {
            self.host.warn(warning.into(), &self.sources)
        } else {
            Ok(())
        }
    }

    fn is_input(&self, span: Span) -> bool {
        self.input
            .as_ref()
            .and_then(Text::span)
            .is_some_and(|input| input.file == span.file)
    }

    #[inline]
    fn cell_id(&self, cell: Cell, at: Span) -> Fallible<Option<CellId>> {
        match cell.id(self.state.epoch) {
            None if !cell.is_nowhere() => Err(value::problem::stale_cell(at)),
            id => Ok(id),
        }
    }

    fn compare_nowhere(&mut self, cell: Cell, at: Span) -> Fallible {
        let Some(unfound) = cell
            .failed_search()
            .and_then(|number| self.unfound.get_mut(number))
        else {
            return Ok(());
        };
        if std::mem::replace(&mut unfound.is_checked, true) {
            return Ok(());
        }
        let warning = problem::compared_with_unfound(unfound.at, quote(unfound.label.as_str()));
        let warning = if at.holds(unfound.at) {
            warning
        } else {
            warning.also(at, "compared here")
        };
        self.warn(warning)
    }

    fn cell_text(&self, cell: CellId) -> String {
        self.state.ground.cell_text(cell)
    }

    fn order_cells(&self, a: CellId, b: CellId) -> Ordering {
        self.state.ground.terrain().compare(a, b)
    }

    fn check_walker(&self, walker: &Walker, at: Span) -> Fallible {
        if walker.epoch != self.state.epoch {
            return Err(value::problem::stale_walker(at));
        }
        Ok(())
    }

    fn look_at_walker(&mut self, walker: &Walker, at: Span) -> Fallible<SideOf> {
        self.check_walker(walker, at)?;
        let walkers = &self.state.walkers;
        self.looks_at_self += u64::from(*walker.slot == walkers.current_slot());
        let pose = walkers.get(*walker.slot).walk.pose;
        Ok((pose.cell, pose.side))
    }

    fn heading(&self, cell: CellId, side: Side) -> String {
        self.state.ground.heading(cell, side)
    }
}
