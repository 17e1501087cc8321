//! Bytecode for a register machine.

mod argument;
mod disassembler;
mod instruction;
mod operand;

pub(crate) use argument::{
    Argument, BatchedLoop, CallSite, CallTarget, Label, LoopTarget, Neighbours, RayState,
    SearchCode, Spanned, StartOperands, Store, TupleItems,
};
pub(crate) use disassembler::Disassembler;
pub(crate) use instruction::Instruction;
pub(crate) use operand::{Global, Operand, Operands, RegisterCount, Scalar, Slot, Word};

use crate::check::{BodyId, EffectSummary, FunctionId, VariableId};
use crate::report::source::Span;
use rustc_hash::FxHashMap;
use std::num::NonZeroU32;

/// A stretch of code that has something to do when it is left by an error or by the end of the
/// walk.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub kind: RegionKind,
    pub span: Span,
    /// Where the code goes on if the walk ends inside it, for a region that catches that.
    pub catch_address: Option<usize>,
    pub outer: Option<RegionId>,
    /// The slots from this one on belong to the code inside it.
    pub first_slot: u32,
}

/// Its place in [`Code::regions`], from 1.
#[derive(Clone, Copy)]
pub(crate) struct RegionId(pub NonZeroU32);

#[derive(Clone, Copy)]
pub(crate) enum RegionKind {
    TopLevel,
    Walk,
    With,
    Move,
    /// A condition or the block of an `explore`. What leaves it goes back to the search.
    Search,
    Loop {
        start_work: Word,
        is_for: bool,
    },
    /// With whether its value is needed.
    Inlined(FunctionId, bool),
    Assert,
}

#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub span: Span,
    pub body: BodyId,
    pub region: Option<RegionId>,
    pub scope: Option<ScopeId>,
}

/// Its place in [`Code::scopes`], from 1.
#[derive(Clone, Copy)]
pub(crate) struct ScopeId(pub NonZeroU32);

/// What a trace shows of the code around an instruction, from the inside out.
pub(crate) struct ScopeLink {
    pub entry: ScopeEntry,
    pub outer: Option<ScopeId>,
}

#[derive(Clone, Copy)]
pub(crate) enum ScopeEntry {
    Statement(Span),
    /// It has got its value.
    Local(VariableId),
}

/// Its place in [`Code::summaries`].
#[derive(Clone, Copy)]
pub(crate) struct SummaryId(pub u32);

/// Its place in [`Code::loops`].
#[derive(Clone, Copy)]
pub(crate) struct LoopId(pub u32);

impl LoopId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the iterations of a [`BatchedLoop`] do.
pub(crate) struct LoopBody {
    pub summary: EffectSummary,
    /// The variables from outside that its own code assigns.
    pub assigned: Operands,
}

/// A body as code.
#[derive(Default)]
pub(crate) struct Function {
    pub entry: usize,
    /// The address after its last instruction.
    pub end: usize,
    pub title: String,
    /// It is a script itself, and none of its functions or worlds.
    pub is_top_level: bool,
    pub parameters: Vec<Operand>,
    pub size: RegisterCount,
}

#[derive(Default)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    /// For each instruction, where it comes from.
    pub locations: Vec<Location>,
    pub functions: Vec<Function>,
    pub regions: Vec<Region>,
    /// Only if variables are kept for a trace.
    pub scopes: Vec<ScopeLink>,
    pub loops: Vec<LoopBody>,
    pub summaries: Vec<EffectSummary>,
    /// For the address of each change and each call, the slots that nothing reads again once it has
    /// taken its operands.
    pub dead_slots: FxHashMap<usize, Box<[Slot]>>,
    /// The register of each variable, and those of the top-level ones.
    pub variables: Vec<Option<Operand>>,
    pub globals: Vec<Operand>,
    /// Those that a function, a key or a rule assigns.
    pub volatile: Vec<Operand>,
    /// The size of the frame that all top-level code runs in, and how many of its words are variables.
    pub script_frame: RegisterCount,
    pub global_words: u32,
    pub static_slots: u32,
}

impl Code {
    pub fn function(&self, body: BodyId) -> &Function {
        &self.functions[body.index()]
    }

    /// Of the frame that an instruction runs in. Rust code runs in the script's own.
    pub fn frame_size(&self, address: Option<usize>) -> RegisterCount {
        address.map_or(self.script_frame, |it| {
            self.function(self.locations[it].body).size
        })
    }

    pub fn region(&self, id: RegionId) -> Region {
        self.regions[id.0.get() as usize - 1]
    }

    /// The regions around an instruction, the innermost first.
    pub fn regions_at(&self, address: usize) -> impl Iterator<Item = Region> {
        let region = |id: Option<RegionId>| Some(self.region(id?));
        std::iter::successors(region(self.locations[address].region), move |inner| {
            region(inner.outer)
        })
    }

    pub fn scope_at(&self, address: usize) -> impl Iterator<Item = ScopeEntry> {
        let link = |id: Option<ScopeId>| Some(&self.scopes[id?.0.get() as usize - 1]);
        let innermost = link(self.locations[address].scope);
        std::iter::successors(innermost, move |inner| link(inner.outer)).map(|link| link.entry)
    }

    /// The register of a variable that is no local.
    pub fn register(&self, variable: VariableId) -> Option<Operand> {
        *self.variables.get(variable.index())?
    }
}
