//! The bytecode: instructions for a register machine, and the side tables that describe them.
//! `generate` produces it and `vm` runs it.

mod debug_info;
mod disassembler;
mod instruction;
mod operand;

pub(crate) use debug_info::{Address, DebugInfo};
pub(crate) use disassembler::Disassembler;
pub(crate) use instruction::Instruction;
pub(crate) use operand::{
    Argument, BatchedLoop, CallSite, CallTarget, Global, Label, LoopTarget, Neighbours, Operand,
    Operands, RayState, RegisterCount, Scalar, SearchCode, Slot, Spanned, StartOperands, Store,
    TupleItems, Word,
};

use crate::check::{BodyId, EffectSummary, FunctionId, VariableId};
use crate::report::source::Span;
use rustc_hash::FxHashMap;
use std::num::NonZeroU32;

/// A range of code that needs handling when an error or the end of the walk unwinds through it.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub kind: RegionKind,
    pub span: Span,
    /// Where execution resumes if the walk ends inside the region, if the region catches that.
    pub catch_address: Option<usize>,
    pub outer: Option<RegionId>,
    /// The slots from this one on belong to the code inside it.
    pub first_slot: u32,
}

/// An index into [`Code::regions`], from 1.
#[derive(Clone, Copy)]
pub(crate) struct RegionId(pub NonZeroU32);

#[derive(Clone, Copy)]
pub(crate) enum RegionKind {
    TopLevel,
    Walk,
    With,
    Move,
    /// A condition or the block of an `explore`. Unwinding from it returns to the search.
    Search,
    Loop {
        start_work: Word,
        is_for: bool,
    },
    /// An inlined call, and whether its value is needed.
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

/// An index into [`Code::scopes`], from 1.
#[derive(Clone, Copy)]
pub(crate) struct ScopeId(pub NonZeroU32);

/// A linked list of the statements and locals around an instruction, innermost first.
pub(crate) struct ScopeLink {
    pub entry: ScopeEntry,
    pub outer: Option<ScopeId>,
}

#[derive(Clone, Copy)]
pub(crate) enum ScopeEntry {
    Statement(Span),
    /// A local variable that has been initialised.
    Local(VariableId),
}

/// An index into [`Code::summaries`].
#[derive(Clone, Copy)]
pub(crate) struct SummaryId(pub u32);

/// An index into [`Code::loops`].
#[derive(Clone, Copy)]
pub(crate) struct LoopId(pub u32);

impl LoopId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The effects of the body of a [`BatchedLoop`].
pub(crate) struct LoopBody {
    pub summary: EffectSummary,
    /// The outer variables that the body assigns directly.
    pub assigned: Operands,
}

/// A compiled body.
#[derive(Default)]
pub(crate) struct Function {
    pub entry: usize,
    /// The address after its last instruction.
    pub end: usize,
    pub title: String,
    /// Whether this is the script itself, rather than one of its functions or settings.
    pub is_top_level: bool,
    pub parameters: Vec<Operand>,
    pub size: RegisterCount,
}

#[derive(Default)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    /// The source location of each instruction.
    pub locations: Vec<Location>,
    pub functions: Vec<Function>,
    pub regions: Vec<Region>,
    /// Empty unless the code is compiled for debugging.
    pub scopes: Vec<ScopeLink>,
    pub loops: Vec<LoopBody>,
    pub summaries: Vec<EffectSummary>,
    /// For the address of each mutation and call, the slots that are dead once it has read its
    /// operands.
    pub dead_slots: FxHashMap<usize, Box<[Slot]>>,
    /// The register of each variable. `globals` lists those of the top-level variables.
    pub variables: Vec<Option<Operand>>,
    pub globals: Vec<Operand>,
    /// The registers of the globals that a function, a key or a rule assigns.
    pub volatile: Vec<Operand>,
    /// The size of the frame that all top-level code runs in. `global_words` of its words are
    /// variables.
    pub script_frame: RegisterCount,
    pub global_words: u32,
    pub static_slots: u32,
}

impl Code {
    pub fn function(&self, body: BodyId) -> &Function {
        &self.functions[body.index()]
    }

    /// The size of the frame that an instruction runs in. Without an address, that of the script's
    /// frame.
    pub fn frame_size(&self, address: Option<usize>) -> RegisterCount {
        address.map_or(self.script_frame, |it| {
            self.function(self.locations[it].body).size
        })
    }

    pub fn region(&self, id: RegionId) -> Region {
        self.regions[id.0.get() as usize - 1]
    }

    /// The regions around an instruction, innermost first.
    pub fn regions_at(&self, address: usize) -> impl Iterator<Item = Region> {
        let region = |id: Option<RegionId>| Some(self.region(id?));
        std::iter::successors(region(self.locations[address].region), move |inner| {
            region(inner.outer)
        })
    }

    /// The entries of a scope and of those around it, innermost first.
    fn scope_chain(&self, scope: Option<ScopeId>) -> impl Iterator<Item = ScopeEntry> {
        let link = |id: Option<ScopeId>| Some(&self.scopes[id?.0.get() as usize - 1]);
        std::iter::successors(link(scope), move |inner| link(inner.outer)).map(|link| link.entry)
    }

    /// The register of a variable that is not a local.
    pub fn register(&self, variable: VariableId) -> Option<Operand> {
        *self.variables.get(variable.index())?
    }
}
