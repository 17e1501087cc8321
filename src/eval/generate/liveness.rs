//! Finds the slots that nothing will read again. A text, a list or a table is changed in place only
//! if nothing else holds it, so those are emptied before such a change, and before a call.

use super::callees::Callees;
use crate::check::{GlobalSet, Storage, Unit, VariableId};
use crate::eval::code::{Code, Instruction, Operand, RegionKind, Slot};
use rustc_hash::FxHashMap;
use std::num::NonZeroU32;
use std::ops::Range;

/// A bit for each slot that is followed. Any further ones count as live.
type SlotSet = u64;

/// The analysis of one function.
struct Liveness<'l> {
    code: &'l Code,
    callees: Callees<'l>,
    addresses: Range<usize>,
    /// Each slot that is followed, with its variable if that is a top-level one.
    followed: Vec<(Slot, Option<VariableId>)>,
    /// What can be read once the function has ended.
    live_at_end: GlobalSet,
    /// For each instruction, what can be read from there on.
    live: Vec<SlotSet>,
}

/// Notes the dead slots in the functions of `unit`, which begin with number `first`.
pub(super) fn note_dead_slots(code: &mut Code, mut callees: Callees, unit: &Unit, first: usize) {
    let globals = global_slots(code, callees);
    for number in first..code.functions.len() {
        let function = &code.functions[number];
        let is_main = number == unit.main.index();
        callees.are_final = unit.is_last || is_main;
        let next = code.functions.get(number + 1);
        let end = next.map_or(code.instructions.len(), |next| next.entry);
        let mut liveness = Liveness {
            code,
            callees,
            addresses: function.entry..end,
            followed: Vec::new(),
            live_at_end: if is_main && unit.is_last {
                callees.reads_of_worlds()
            } else {
                GlobalSet::ALL
            },
            live: Vec::new(),
        };
        liveness.choose_slots(&globals, is_main);
        for (address, slots) in liveness.dead_slots() {
            code.dead_slots.push(slots);
            code.locations[address].dead_slots = NonZeroU32::new(code.dead_slots.len() as u32);
        }
    }
}

fn global_slots(code: &Code, callees: Callees) -> FxHashMap<Slot, VariableId> {
    let variables = (0..).map(VariableId).zip(&callees.program.variables);
    variables
        .filter(|(_, variable)| variable.storage == Storage::Global)
        .filter_map(|(id, _)| Some((code.register(id)?.slot()?, id)))
        .collect()
}

impl Liveness<'_> {
    /// Follows the variables that are read by code which can run again and again. Any other causes
    /// one copy at most.
    fn choose_slots(&mut self, globals: &FxHashMap<Slot, VariableId>, runs_once: bool) {
        for address in self.addresses.clone() {
            let repeats = |kind| matches!(kind, RegionKind::Loop { .. } | RegionKind::Search);
            let mut regions = self.code.regions_at(address);
            if runs_once && !regions.any(|region| repeats(region.kind)) {
                continue;
            }
            for operand in self.code.instructions[address].reads() {
                if let Operand::Value(slot) = operand
                    && (slot.is_local || globals.contains_key(&slot))
                    && self.followed.len() < SlotSet::BITS as usize
                    && self.set_of(operand) == 0
                {
                    self.followed.push((slot, globals.get(&slot).copied()));
                }
            }
        }
    }

    fn set_of(&self, operand: Operand) -> SlotSet {
        let mut slots = self.followed.iter().map(|&(slot, _)| Some(slot));
        let place = slots.position(|slot| slot == operand.slot());
        place.map_or(0, |place| 1 << place)
    }

    fn set_of_globals(&self, globals: GlobalSet) -> SlotSet {
        let mut set = 0;
        for (place, (_, variable)) in self.followed.iter().enumerate() {
            if variable.is_some_and(|variable| globals.may_hold(variable)) {
                set |= 1 << place;
            }
        }
        set
    }

    fn live_at(&self, address: usize) -> SlotSet {
        self.live[address - self.addresses.start]
    }

    /// What can be read after the function, or the code of a search, is left at `address`.
    fn live_outside(&self, address: usize) -> SlotSet {
        let outermost = self.code.regions_at(address).last();
        match outermost.map(|region| region.kind) {
            Some(RegionKind::Search) => SlotSet::MAX,
            _ => self.set_of_globals(self.live_at_end),
        }
    }

    fn live_if_walk_ends(&self, address: usize) -> SlotSet {
        let mut regions = self.code.regions_at(address);
        match regions.find_map(|region| region.landing) {
            Some(landing) => self.live_at(landing),
            None => self.live_outside(address),
        }
    }

    /// What can be read once an instruction has taken its operands.
    fn live_after(&self, address: usize) -> SlotSet {
        let instruction = &self.code.instructions[address];
        let mut live = 0;
        if let Some(label) = instruction.target() {
            live |= self.live_at(label.0 as usize);
        }
        if !instruction.flags().ends {
            live |= self.live_at(address + 1);
        }
        for to in instruction.writes() {
            live &= !self.set_of(to);
        }
        match instruction {
            Instruction::Return(_) | Instruction::ReturnScalar(_) | Instruction::Exit(_) => {
                self.live_outside(address)
            }
            Instruction::Explore(_) => SlotSet::MAX,
            Instruction::Call(.., call) | Instruction::CallByName(_, call) => {
                if self.callees.may_be_cut(call.function) {
                    live |= self.live_if_walk_ends(address);
                }
                live | self.set_of_globals(self.callees.reads(call.function))
            }
            _ if instruction.flags().acts => {
                live | self.live_if_walk_ends(address)
                    | self.set_of_globals(self.callees.reads_of_worlds())
            }
            _ => live,
        }
    }

    fn read_at(&self, address: usize) -> SlotSet {
        let reads = self.code.instructions[address].reads();
        reads.iter().fold(0, |set, &read| set | self.set_of(read))
    }

    /// Goes backwards through the code until nothing more is found to be live.
    fn solve(&mut self) {
        self.live = self.addresses.clone().map(|at| self.read_at(at)).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for address in self.addresses.clone().rev() {
                let live = self.live_at(address) | self.live_after(address);
                has_grown |= live != self.live_at(address);
                self.live[address - self.addresses.start] = live;
            }
        }
    }

    fn dead_slots(mut self) -> Vec<(usize, Box<[Slot]>)> {
        let mut found = Vec::new();
        if self.followed.is_empty() {
            return found;
        }
        self.solve();
        for address in self.addresses.clone() {
            if let instruction = &self.code.instructions[address]
                && (instruction.flags().mutates || instruction.call_site().is_some())
            {
                let live = self.live_after(address);
                let dead = (0..)
                    .zip(&self.followed)
                    .filter(|(place, _)| live >> place & 1 == 0);
                let slots: Box<[Slot]> = dead.map(|(_, &(slot, _))| slot).collect();
                if !slots.is_empty() {
                    found.push((address, slots));
                }
            }
        }
        found
    }
}
