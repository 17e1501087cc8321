//! The bytecode builder: appends instructions, and allocates registers, labels and regions.

use super::specialise::specialise;
use crate::check::{BodyId, EffectSummary, Storage, Variable, VariableId};
use crate::eval::code::{
    Code, Function, Global, Instruction, Label, Location, Operand, Region, RegionId, RegionKind,
    RegisterCount, ScopeEntry, ScopeId, ScopeLink, Slot, SummaryId, Word,
};
use crate::report::source::Span;
use crate::value::{TypeSet, Value};
use std::num::NonZeroU32;

/// A frame has 65,536 words. Beyond these counts a scalar is boxed in a slot instead, which leaves
/// enough words for the state of loops and calls at the deepest nesting.
const MAX_CONSTANT_GLOBALS: u32 = 1 << 14;
const MAX_GLOBALS: u32 = 2 << 14;
const MAX_SCALARS: u32 = 3 << 14;

pub(super) struct Builder<'b> {
    pub code: &'b mut Code,
    specialises: bool,
    /// The loops that may get a transition table: each `Repeat` whose body assigns no outer
    /// variable, with its `start_work`.
    pub table_candidates: Vec<(usize, Word)>,
    /// The initial values of the new static slots.
    pub statics: Vec<Value>,
    /// Registers are allocated as a stack. Restoring an earlier count frees those above it.
    pub in_use: RegisterCount,
    /// The function that is being built.
    pub function: Function,
    pub region: Option<RegionId>,
    pub scope: Option<ScopeId>,
    /// The address of each label in that function.
    addresses: Vec<u32>,
    /// The address of the last label, or of the function's entry.
    last_label_address: usize,
}

pub(super) fn is_unboxed(types: TypeSet) -> bool {
    matches!(types.outer(), TypeSet::INT | TypeSet::BOOL | TypeSet::CELL)
}

impl<'b> Builder<'b> {
    pub fn new(code: &'b mut Code, specialises: bool) -> Builder<'b> {
        Builder {
            code,
            specialises,
            table_candidates: Vec::new(),
            statics: Vec::new(),
            in_use: RegisterCount::default(),
            function: Function::default(),
            region: None,
            scope: None,
            addresses: Vec::new(),
            last_label_address: 0,
        }
    }

    pub fn begin_function(&mut self, title: &str, is_top_level: bool) {
        self.last_label_address = self.code.instructions.len();
        let words = 1 + u32::from(is_top_level) * self.code.global_words;
        self.in_use = RegisterCount { words, slots: 0 };
        self.scope = None;
        self.function = Function {
            entry: self.last_label_address,
            title: title.into(),
            is_top_level,
            size: self.in_use,
            ..Function::default()
        };
    }

    /// Patches in the address of each label and the size of the frame, and specialises the opcodes.
    pub fn end_function(&mut self) {
        for instruction in &mut self.code.instructions[self.function.entry..] {
            if let Instruction::Return(_, size) | Instruction::ReturnScalar(_, size) = instruction {
                *size = self.function.size;
            } else if let Some(label) = instruction.target_mut() {
                label.0 = self.addresses[label.0 as usize];
            }
        }
        self.addresses.clear();
        if self.specialises {
            let code = &mut self.code.instructions;
            specialise(code, self.function.entry, &self.table_candidates);
        }
        self.table_candidates.clear();
        if self.function.is_top_level {
            self.code.script_frame = self.code.script_frame.max(self.function.size);
        }
        self.function.end = self.code.instructions.len();
        self.code.functions.push(std::mem::take(&mut self.function));
    }

    pub fn emit(&mut self, instruction: Instruction, span: Span) {
        let instructions = &mut self.code.instructions;
        let is_unreached = self.last_label_address < instructions.len()
            && instructions.last().is_some_and(|last| last.flags().ends);
        if is_unreached && matches!(instruction, Instruction::Jump(_)) {
            return;
        }
        instructions.push(instruction);
        self.code.locations.push(Location {
            span,
            body: BodyId(self.code.functions.len() as u32),
            region: self.region,
            scope: self.scope,
        });
    }

    pub fn label(&mut self) -> Label {
        self.addresses.push(0);
        Label(self.addresses.len() as u32 - 1)
    }

    /// Makes `label` refer to the next instruction.
    pub fn bind_label(&mut self, label: Label) {
        self.remove_redundant_jump(label);
        self.addresses[label.0 as usize] = self.next_address() as u32;
    }

    /// The address of the next instruction, for use as a jump target.
    pub fn next_address(&mut self) -> usize {
        self.last_label_address = self.code.instructions.len();
        self.last_label_address
    }

    /// Removes a preceding jump that is redundant because `label` is the next instruction.
    fn remove_redundant_jump(&mut self, label: Label) {
        use Instruction::{Jump, JumpIf};
        let unnamed = self.code.instructions.len() - self.last_label_address;
        match &mut self.code.instructions[..] {
            [.., Jump(to)] if *to == label && unnamed > 0 => {}
            // Invert a conditional jump over a jump, as in `if test { break }`.
            [.., JumpIf(to, _, comparison, _), Jump(further)] if *to == label && unnamed > 1 => {
                (*comparison, *to) = (comparison.negated(), *further);
            }
            _ => return,
        }
        self.code.instructions.pop();
        self.code.locations.pop();
    }

    pub fn open_region(&mut self, kind: RegionKind, span: Span) {
        self.code.regions.push(Region {
            kind,
            span,
            outer: self.region,
            catch_address: None,
            first_slot: self.in_use.slots,
        });
        self.region = NonZeroU32::new(self.code.regions.len() as u32).map(RegionId);
    }

    pub fn close_region(&mut self) {
        self.region = self.region.and_then(|it| self.code.region(it).outer);
    }

    /// Closes the region, and makes execution resume here if the walk ends inside it.
    pub fn close_catching_region(&mut self) {
        let catch_address = Some(self.next_address());
        if let Some(RegionId(number)) = self.region {
            self.code.regions[number.get() as usize - 1].catch_address = catch_address;
        }
        self.close_region();
    }

    pub fn extend_scope(&mut self, entry: ScopeEntry) {
        let outer = self.scope;
        self.code.scopes.push(ScopeLink { entry, outer });
        self.scope = NonZeroU32::new(self.code.scopes.len() as u32).map(ScopeId);
    }

    /// Stores an effect summary for the VM to consult.
    pub fn summary(&mut self, summary: EffectSummary) -> SummaryId {
        self.code.summaries.push(summary);
        SummaryId(self.code.summaries.len() as u32 - 1)
    }

    pub fn word(&mut self) -> Word {
        self.in_use.words += 1;
        self.function.size = self.function.size.max(self.in_use);
        Word(self.in_use.words as u16 - 1)
    }

    pub fn slot(&mut self) -> Slot {
        self.in_use.slots += 1;
        self.function.size = self.function.size.max(self.in_use);
        Slot::local(self.in_use.slots - 1)
    }

    fn static_slot(&mut self, value: Value) -> Operand {
        self.statics.push(value);
        let (index, is_local) = (self.code.static_slots, false);
        self.code.static_slots += 1;
        Operand::Value(Slot { index, is_local })
    }

    /// A register for a value that is read once.
    pub fn temporary(&mut self, types: TypeSet) -> Operand {
        self.register(types, self.in_use.words < MAX_SCALARS)
    }

    /// The register of the parameter at `index`. Caller and callee must agree on it.
    pub fn parameter(&mut self, index: usize, types: TypeSet) -> Operand {
        self.register(types, index < 32)
    }

    fn register(&mut self, types: TypeSet, may_be_word: bool) -> Operand {
        if may_be_word && is_unboxed(types) {
            Operand::Unboxed(types.outer(), self.word().into())
        } else {
            Operand::Temporary(self.slot())
        }
    }

    pub fn constant(&mut self, value: &Value) -> Operand {
        match value.to_scalar().map(i32::try_from) {
            Some(Ok(constant)) => Operand::Unboxed(value.value_type(), constant.into()),
            _ => self.static_slot(value.clone()),
        }
    }

    /// Assigns a permanent register to a variable that is not a local.
    pub fn declare_static(&mut self, id: VariableId, variable: &Variable) {
        let max = match variable.is_assigned {
            true => MAX_GLOBALS,
            false => MAX_CONSTANT_GLOBALS,
        };
        let (is_global, types) = (variable.storage == Storage::Global, variable.types.outer());
        let may_be_word = is_global && !variable.may_be_unset && is_unboxed(types);
        let register = if may_be_word && self.code.global_words < max {
            self.code.global_words += 1;
            Operand::Global(types, Global(Word(self.code.global_words as u16)))
        } else {
            self.static_slot(Value::Unset)
        };
        self.code.globals.extend(is_global.then_some(register));
        self.bind(id, register);
    }

    pub fn bind(&mut self, variable: VariableId, register: Operand) -> Operand {
        *self.code.variables[variable.index()].insert(register)
    }
}
