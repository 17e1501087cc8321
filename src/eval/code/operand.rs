//! The operands of instructions, and the `Argument` trait that they all implement. There are two
//! register files: words for unboxed scalars, and slots for any value.

use super::{LoopId, SummaryId};
use crate::check::builtins::{Builtin, Fact, WorldFunction};
use crate::check::definition::Setting;
use crate::check::fields::{CellProperty, Field};
use crate::check::{BodyId, FunctionId, VariableId, WorldId};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison, Motion, RangeEnd};
use crate::value::{Tuple, TypeSet};

/// A register of the current frame that holds an integer, a boolean or a cell, unboxed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Word(pub u16);

impl Word {
    /// The first word of a frame is always 0, until the function returns a scalar in it.
    pub const ZERO: Word = Word(0);
}

/// A word of the script's frame, as seen from another frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Global(pub Word);

/// An unboxed input: the sum of a word and a constant. One of the two is zero, so an opcode needs
/// neither a branch nor a second variant to accept a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scalar {
    pub word: Word,
    pub constant: i32,
}

impl From<Word> for Scalar {
    fn from(word: Word) -> Scalar {
        Scalar { word, constant: 0 }
    }
}

impl From<i32> for Scalar {
    fn from(constant: i32) -> Scalar {
        let word = Word::ZERO;
        Scalar { word, constant }
    }
}

/// A register that holds any value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub index: u32,
    /// Whether it belongs to the current frame. Any other slot is static: a constant or a top-level
    /// variable.
    pub is_local: bool,
}

impl Slot {
    pub fn local(index: u32) -> Slot {
        let is_local = true;
        Slot { index, is_local }
    }

    /// The slot's index in the whole stack, if the current frame starts at `base`.
    pub fn index_from(self, base: RegisterCount) -> usize {
        (self.index + if self.is_local { base.slots } else { 0 }) as usize
    }
}

/// A number of words and of slots: the size of a frame, or a position in the stack.
#[derive(Clone, Copy, Default)]
pub(crate) struct RegisterCount {
    pub words: u32,
    pub slots: u32,
}

impl RegisterCount {
    pub fn max(self, other: RegisterCount) -> RegisterCount {
        RegisterCount {
            words: self.words.max(other.words),
            slots: self.slots.max(other.slots),
        }
    }
}

impl std::ops::Add for RegisterCount {
    type Output = RegisterCount;

    fn add(self, other: RegisterCount) -> RegisterCount {
        let (words, slots) = (self.words + other.words, self.slots + other.slots);
        RegisterCount { words, slots }
    }
}

/// Any register or constant, for the generic opcodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    /// An unboxed scalar, with its type.
    Unboxed(TypeSet, Scalar),
    Global(TypeSet, Global),
    Value(Slot),
    /// Reading a temporary moves the value out, so that it does not prevent a list from being
    /// changed in place.
    Temporary(Slot),
}

pub(crate) type Operands = Box<[Operand]>;

impl Operand {
    pub fn integer(scalar: impl Into<Scalar>) -> Operand {
        Operand::Unboxed(TypeSet::INT, scalar.into())
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Operand::Unboxed(_, scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<Word> {
        Some(self.scalar()?.word).filter(|&word| word != Word::ZERO)
    }

    pub fn slot(&self) -> Option<Slot> {
        match *self {
            Operand::Value(slot) | Operand::Temporary(slot) => Some(slot),
            _ => None,
        }
    }

    /// The types that the operand can have.
    pub fn types(self) -> TypeSet {
        match self {
            Operand::Unboxed(types, _) | Operand::Global(types, _) => types,
            Operand::Value(_) | Operand::Temporary(_) => TypeSet::ANY,
        }
    }

    /// The same register, read by moving its value out.
    pub fn last_use(self) -> Operand {
        self.slot().map_or(self, Operand::Temporary)
    }

    /// The same register, read by copying its value.
    pub fn non_consuming(self) -> Operand {
        self.slot().map_or(self, Operand::Value)
    }
}

/// A jump target. It is a serial number while its function is being generated, and an address
/// afterwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Label(pub u32);

/// The start of a loop's body. Jumping there costs one unit of work.
#[derive(Clone, Copy)]
pub(crate) struct LoopTarget(pub Label);

/// An operand with the span of its expression, for errors.
#[derive(Clone, Copy)]
pub(crate) struct Spanned(pub Operand, pub Span);

/// The target and return address of a call. Everything but `body` is filled in after the unit has
/// been generated.
#[derive(Clone, Copy, Default)]
pub(crate) struct CallTarget {
    pub body: BodyId,
    pub entry: u32,
    pub slots: u32,
    /// The address of the call itself.
    pub address: u32,
}

#[derive(Clone)]
pub(crate) struct CallSite {
    pub function: FunctionId,
    pub needs_value: bool,
    /// Whether the call costs no work.
    pub is_free: bool,
    /// The registers that become the callee's parameters.
    pub arguments: Operands,
}

/// An assignment to an item: `whole[i][j] = value`, possibly with an operator.
#[derive(Clone)]
pub(crate) struct Store {
    pub whole: Operand,
    pub path: Operands,
    pub operator: Option<Arithmetic>,
    /// The item's value from before the right side was evaluated, if that evaluation could change
    /// it.
    pub old: Option<Operand>,
    pub value: Operand,
    /// Set on the store that empties an item ahead of its assignment. A bad index is reported by
    /// the assignment itself, after the value has been evaluated.
    pub ignores_errors: bool,
}

#[derive(Clone)]
pub(crate) struct StartOperands {
    pub from: Option<Spanned>,
    pub facing: Option<Spanned>,
}

/// The code of an `explore`. The search runs each part from its address up to an `Exit`, in the
/// frame of the `explore`. A condition leaves its result in a word.
#[derive(Clone)]
pub(crate) struct SearchCode {
    pub start: StartOperands,
    pub carried: Operands,
    pub until: Option<(usize, Word)>,
    pub filter: Option<(usize, Word)>,
    pub filter_summary: SummaryId,
    pub block: Option<usize>,
    /// Whether a condition can move the walker, or assign a carried variable.
    pub conditions_have_effects: bool,
}

/// A counted loop whose iterations may be skipped. It runs in batches, and the cycle detector
/// samples it between them.
#[derive(Clone, Copy)]
pub(crate) struct BatchedLoop {
    pub id: LoopId,
    /// The iterations that remain in this batch. `remaining` has those after it.
    pub counter: Word,
    pub remaining: Word,
    /// The work that had been spent when the loop was entered.
    pub start_work: Word,
}

impl BatchedLoop {
    /// A shorter loop is faster to run than to sample.
    pub const MIN_ITERATIONS: u64 = 16;
}

/// The items of a short list of integers and cells. Those past its length are 0.
#[derive(Clone, Copy)]
pub(crate) struct TupleItems {
    pub scalars: [Scalar; Tuple::MAX_LEN],
    pub len: u8,
    /// A bit for each item that is a cell.
    pub cells: u8,
}

/// The cells that a `for` over `around` or `touching` has yet to visit.
#[derive(Clone, Copy)]
pub(crate) struct Neighbours {
    /// How many there are. The cells are in the words after this one, in reverse order. If they do
    /// not fit there, this counts down from -1 as an index into `list`.
    pub remaining: Word,
    pub list: Slot,
}

impl Neighbours {
    pub const MAX_IN_WORDS: usize = 8;
}

/// The state of a ray that a `for` iterates over.
#[derive(Clone, Copy)]
pub(crate) struct RayState {
    /// The ray's current cell, or nowhere.
    pub cell: Word,
    /// The rest of the [`Ray`](crate::walker::Ray).
    pub direction: Word,
    /// The states that it has passed, if it could loop without returning to its origin.
    pub seen: Slot,
}

/// A field of an instruction.
pub(crate) trait Argument {
    /// The operands in this field. Liveness analysis relies on every slot being included.
    fn operands(&self) -> Vec<Operand> {
        Vec::new()
    }

    /// How the disassembler shows this field, apart from its operands.
    fn describe(&self) -> Option<String> {
        None
    }

    fn label(&self) -> Option<Label> {
        None
    }

    fn label_mut(&mut self) -> Option<&mut Label> {
        None
    }
}

/// Implements [`Argument`] for types that need only one of its methods.
macro_rules! arguments {
    ($method:ident -> $result:ty, |$it:ident| { $($type:ty => $body:expr,)* }) => {
        $(impl Argument for $type {
            fn $method(&self) -> $result {
                let $it = self;
                $body.into()
            }
        })*
    };
}

arguments!(operands -> Vec<Operand>, |it| {
    Operand => [*it],
    Word => [Operand::integer(*it)],
    Global => [Operand::Global(TypeSet::INT, *it)],
    Scalar => [Operand::integer(*it)],
    Slot => [Operand::Value(*it)],
    Spanned => [it.0],
    Neighbours => [Operand::integer(it.remaining), Operand::Value(it.list)],
    CallSite => it.arguments.to_vec(),
    StartOperands => [it.from.operands(), it.facing.operands()].concat(),
    SearchCode => [it.start.operands(), it.carried.to_vec()].concat(),
    BatchedLoop => [it.counter, it.remaining].map(Operand::integer),
    RayState => [Operand::integer(it.cell), Operand::integer(it.direction), Operand::Value(it.seen)],
});

arguments!(describe -> Option<String>, |it| {
    bool => it.to_string(),
    TypeSet => TypeSet::describe(*it),
    &Builtin => it.name.to_owned(),
    &Field => it.name.to_owned(),
    Fact => it.name().to_owned(),
    Setting => it.keyword().text().to_owned(),
    WorldFunction => format!("{it:?}"),
    CellProperty => it.name().to_owned(),
    Motion => format!("{it:?}"),
    Arithmetic => format!("{it:?}"),
    Comparison => format!("{it:?}"),
    RangeEnd => format!("{it:?}"),
    BodyId => format!("body {}", it.0),
    CallTarget => format!("body {}", it.body.0),
    FunctionId => format!("function {}", it.0),
    VariableId => format!("variable {}", it.0),
    WorldId => format!("world {}", it.0),
});

impl Argument for Span {}
impl Argument for SummaryId {}
impl Argument for RegisterCount {}

impl Argument for TupleItems {
    fn operands(&self) -> Vec<Operand> {
        let types = |index| [TypeSet::INT, TypeSet::CELL][usize::from(self.cells >> index & 1)];
        let items = (0..self.len).zip(self.scalars);
        items
            .map(|(index, it)| Operand::Unboxed(types(index), it))
            .collect()
    }
}

impl Argument for Store {
    fn operands(&self) -> Vec<Operand> {
        [
            &[self.whole],
            &*self.path,
            &[self.value],
            self.old.as_slice(),
        ]
        .concat()
    }

    fn describe(&self) -> Option<String> {
        self.operator.describe()
    }
}

impl Argument for Label {
    fn label(&self) -> Option<Label> {
        Some(*self)
    }

    fn label_mut(&mut self) -> Option<&mut Label> {
        Some(self)
    }
}

impl Argument for LoopTarget {
    fn label(&self) -> Option<Label> {
        Some(self.0)
    }

    fn label_mut(&mut self) -> Option<&mut Label> {
        Some(&mut self.0)
    }
}

impl<T: Argument> Argument for Option<T> {
    fn operands(&self) -> Vec<Operand> {
        self.iter().flat_map(T::operands).collect()
    }

    fn describe(&self) -> Option<String> {
        self.as_ref()?.describe()
    }
}

impl<T: Argument> Argument for Box<[T]> {
    fn operands(&self) -> Vec<Operand> {
        self.iter().flat_map(T::operands).collect()
    }
}

impl<T: Argument> Argument for Box<T> {
    fn operands(&self) -> Vec<Operand> {
        T::operands(self)
    }

    fn describe(&self) -> Option<String> {
        T::describe(self)
    }
}
