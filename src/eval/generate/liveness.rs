//! Liveness analysis: finds the slots that will never be read again. A string, a list or a table
//! can be changed in place only if it is not shared, so the VM clears dead slots before it resorts
//! to a copy.
//!
//! A function is analysed as a whole, but a script one statement at a time, from the last. That way
//! a long script does not need a set of all its variables for every instruction.

use super::callees::CalleeAnalysis;
use crate::check::{Storage, VariableId};
use crate::eval::code::{Code, Instruction, Operand, RegionKind, Slot};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The limit on instructions times tracked slots in one analysis. Untracked slots count as live.
const MAX_BITS: usize = 1 << 24;
const MIN_TRACKED: usize = 64;

/// A bit for each tracked slot.
type SlotSet = FixedBitSet;

/// An instruction in the control-flow graph. Nodes are numbered from the start of the analysed
/// range.
#[derive(Default)]
struct Node {
    reads: Vec<usize>,
    writes: Vec<usize>,
    successors: Vec<usize>,
    /// Where control goes, before anything is written, if the walk ends or the function returns.
    escape: Option<usize>,
    /// The slots that are live after the instruction has read its operands. `live_in` has those
    /// live before it.
    live_out: SlotSet,
    live_in: SlotSet,
}

pub(super) struct Liveness<'l> {
    pub callees: CalleeAnalysis<'l>,
    /// The slot of each top-level variable.
    globals: FxHashMap<Slot, VariableId>,
    /// Whether the later statements can read each slot. `None` if unknown code can follow.
    pub read_later: Option<FxHashMap<Slot, bool>>,
}

impl<'l> Liveness<'l> {
    pub fn new(code: &Code, callees: CalleeAnalysis<'l>) -> Liveness<'l> {
        let variables = (0..).map(VariableId).zip(&callees.program.variables);
        let globals = variables
            .filter(|(_, variable)| variable.storage == Storage::Global)
            .filter_map(|(id, _)| Some((code.register(id)?.slot()?, id)))
            .collect();
        Liveness {
            callees,
            globals,
            read_later: None,
        }
    }

    /// Records the dead slots at each mutation and call in `addresses`.
    pub fn analyse(&mut self, code: &mut Code, addresses: Range<usize>) {
        let instructions = &code.instructions[addresses.clone()];
        let mut slots = self.named_slots(instructions);
        let max_tracked = MIN_TRACKED.max(MAX_BITS / instructions.len().max(1));
        let untracked = slots.split_off(slots.len().min(max_tracked));
        if slots.is_empty() {
            return;
        }
        let node = |address| self.node(code, address, &addresses, &slots);
        let mut nodes: Vec<Node> = addresses.clone().map(node).collect();
        let live_in = self.globals_where(&slots, |slot, variable| match &self.read_later {
            Some(later) => later.get(&slot) == Some(&true) || self.callees.any_may_read(variable),
            None => true,
        });
        nodes.push(Node {
            live_in,
            ..Node::default()
        });
        solve(&mut nodes);
        for ((address, instruction), node) in addresses.zip(instructions).zip(&nodes) {
            // The callee's frame starts inside the caller's.
            let own = match instruction.call_site() {
                Some((_, offset)) => offset.slots,
                None if instruction.flags().mutates => u32::MAX,
                None => continue,
            };
            let dead = node.live_out.zeroes().map(|bit| slots[bit]);
            let dead = dead.filter(|slot| !slot.is_local || slot.index < own);
            code.dead_slots.insert(address, dead.collect());
        }
        if let Some(read_later) = &mut self.read_later {
            let is_live = |bit| bit >= slots.len() || nodes[0].live_in.contains(bit);
            let all = slots.iter().chain(&untracked).enumerate();
            read_later.extend(all.map(|(bit, &slot)| (slot, is_live(bit))));
        }
    }

    /// The sorted slots that `instructions` use, excluding constants.
    fn named_slots(&self, instructions: &[Instruction]) -> Vec<Slot> {
        let operands = instructions
            .iter()
            .flat_map(|it| [it.reads(), it.writes()].concat());
        let mut slots: Vec<Slot> = operands.filter_map(|it| it.slot()).collect();
        slots.retain(|slot| slot.is_local || self.globals.contains_key(slot));
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    fn globals_where(&self, slots: &[Slot], test: impl Fn(Slot, VariableId) -> bool) -> SlotSet {
        let mut set = SlotSet::with_capacity(slots.len());
        for (bit, &slot) in slots.iter().enumerate() {
            let variable = self.globals.get(&slot);
            set.set(bit, variable.is_some_and(|&it| test(slot, it)));
        }
        set
    }

    /// The control-flow node for the instruction at `address`, with the slots that it uses.
    fn node(&self, code: &Code, address: usize, all: &Range<usize>, slots: &[Slot]) -> Node {
        let (instruction, callees) = (&code.instructions[address], &self.callees);
        let flags = instruction.flags();
        let mut live_out = SlotSet::with_capacity(slots.len());
        let mut may_be_interrupted = flags.acts;
        if let Some((call, _)) = instruction.call_site() {
            let may_read = callees.may_read(call.function);
            live_out = self.globals_where(slots, |_, variable| may_read(variable));
            may_be_interrupted = callees.may_be_interrupted(call.function);
        } else if flags.acts {
            live_out = self.globals_where(slots, |_, variable| callees.world_may_read(variable));
        }
        let catch_address = code
            .regions_at(address)
            .find_map(|region| region.catch_address);
        let escape = match catch_address {
            Some(catch_address) if may_be_interrupted => Some(catch_address),
            _ => (may_be_interrupted || flags.returns).then_some(all.end),
        };
        // A search can run any of its code at its start, and again whenever some of it has
        // finished.
        let outermost = code.regions_at(address).last().map(|region| region.kind);
        let ends_search_code =
            escape == Some(all.end) && matches!(outermost, Some(RegionKind::Search));
        if ends_search_code || matches!(instruction, Instruction::Explore(_)) {
            live_out.insert_range(..);
        }
        let bits = |operands: Vec<Operand>| {
            let bit = |operand: &Operand| slots.binary_search(&operand.slot()?).ok();
            operands.iter().filter_map(bit).collect()
        };
        let target = instruction.target().map(|label| label.0 as usize);
        let following = (!flags.ends).then_some(address + 1);
        let successors = target.into_iter().chain(following);
        Node {
            reads: bits(instruction.reads()),
            writes: bits(instruction.writes()),
            successors: successors.map(|it| it - all.start).collect(),
            escape: escape.map(|it| it - all.start),
            live_in: SlotSet::new(),
            live_out,
        }
    }
}

/// Iterates backwards over the code to a fixed point. The last node stands for whatever follows the
/// code.
fn solve(nodes: &mut [Node]) {
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for number in (0..nodes.len() - 1).rev() {
            let node = &nodes[number];
            let mut live = SlotSet::with_capacity(node.live_out.len());
            for &next in &node.successors {
                live |= &nodes[next].live_in;
            }
            node.writes.iter().for_each(|&bit| live.remove(bit));
            if let Some(next) = node.escape {
                live |= &nodes[next].live_in;
            }
            let node = &mut nodes[number];
            node.live_out |= live;
            let mut live_in = node.live_out.clone();
            live_in.extend(node.reads.iter().copied());
            has_grown |= live_in != node.live_in;
            node.live_in = live_in;
        }
    }
}
