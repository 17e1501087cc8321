//! The table of ops: for each, its operands and what it does. Most also read one word, their
//! `input`, and many give one. Both are named by the [step](super::Step) that holds the op.

use super::{Address, Core, Next, Register, ShortSlot, ShortWord};
use crate::check::builtins::Fact;
use crate::eval::fast::skipping::FEWEST_ROUNDS;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::Kinds;
use crate::value::operators::{modulo, quotient};
use crate::world::Side;

/// Makes the enum `Op`, and for each of its variants a type of the same name in `sorts`, so that
/// each can be compiled into a function of its own.
macro_rules! ops {
    (|$core:ident, $input:ident|
        $($(#[$about:meta])* $name:ident($($operand:ident: $type:ty),*) => $meaning:expr;)*
    ) => {
        #[derive(Clone, Copy)]
        pub(super) enum Op {
            $($(#[$about])* $name($($type),*),)*
        }

        pub(super) mod sorts {
            $(pub struct $name;)*
        }

        $(impl Sort for sorts::$name {
            #[inline(always)]
            #[allow(unused_variables)]
            fn apply<const THOROUGH: bool>(
                op: &Op,
                $core: &mut Core<THOROUGH>,
                $input: i64,
            ) -> Option<Next> {
                let Op::$name($($operand),*) = *op else { return None };
                $meaning
            }
        })*

        impl Op {
            /// Hands the type of its sort to `visitor`.
            pub(super) fn visit<V: Visitor>(&self, visitor: V) -> V::Result {
                match self {
                    $(Op::$name(..) => visitor.visit::<sorts::$name>(),)*
                }
            }
        }
    };
}

/// A variant of [`Op`], as a type.
pub(super) trait Sort {
    /// Nothing if the op does not apply.
    fn apply<const THOROUGH: bool>(op: &Op, core: &mut Core<THOROUGH>, input: i64) -> Option<Next>;
}

pub(super) trait Visitor {
    type Result;

    fn visit<S: Sort>(self) -> Self::Result;
}

#[inline(always)]
fn give(result: impl Into<i64>) -> Option<Next> {
    Some(Next::Gives(result.into()))
}

#[inline(always)]
fn done(applied: Option<()>) -> Option<Next> {
    applied.map(|()| Next::Following)
}

#[inline(always)]
fn jump_if(holds: bool, to: Address) -> Option<Next> {
    Some(if holds { Next::At(to) } else { Next::Following })
}

/// Lemire, Kaser and Kurz, "Faster remainder by direct computation".
#[inline(always)]
fn remainder_by(number: u32, divisor: u32, inverse: u64) -> i64 {
    let fraction = inverse.wrapping_mul(number.into());
    ((u128::from(fraction) * u128::from(divisor)) >> 64) as i64
}

ops! { |core, input|
    // Control.
    General() => None;
    /// Tells whoever runs the ops that the code has ended, with no value.
    Exit() => None;
    Jump(to: Address) => jump_if(true, to);
    IfTrue(to: Address) => jump_if(input != 0, to);
    IfFalse(to: Address) => jump_if(input == 0, to);
    IfEqual(b: ShortWord, to: Address) => jump_if(input == core.word(b), to);
    IfUnequal(b: ShortWord, to: Address) => jump_if(input != core.word(b), to);
    IfLess(b: ShortWord, to: Address) => jump_if(input < core.word(b), to);
    IfAtMost(b: ShortWord, to: Address) => jump_if(input <= core.word(b), to);
    IfGreater(b: ShortWord, to: Address) => jump_if(input > core.word(b), to);
    IfAtLeast(b: ShortWord, to: Address) => jump_if(input >= core.word(b), to);
    IfSameCell(b: ShortWord, is: bool, to: Address) => jump_if(core.same_cell(input, b)? == is, to);
    IfHolds(a: Register, comparison: Comparison, b: Register, to: Address) => {
        jump_if(core.compare(a, comparison, b)?, to)
    };
    IfSearching(to: Address) => jump_if(core.runtime.is_searching(), to);
    Zero() => done((input == 0).then_some(()));
    Call(from: Address) => core.call(from).map(Next::At);
    Return(value: Option<Register>) => core.give_back(value).map(Next::At);

    // Loops.
    EnterLoop(began: ShortWord, test: Address) => {
        core.set(began, core.runtime.budget.spent() as i64);
        jump_if(true, test)
    };
    Loop(body: Address) => core.spend(1).map(|()| Next::At(body));
    Round(counter: ShortWord, body: Address) => jump_if(core.next_round(counter)?, body);
    /// The same, of a loop that is a [reflex](super::reflex).
    Reflex(counter: ShortWord, body: Address) => jump_if(core.next_round(counter)?, body);
    NextNumber(to: ShortWord, counter: ShortWord, end: ShortWord, body: Address) => {
        jump_if(core.next_number(to, counter, end)?, body)
    };
    NextWord(to: ShortWord, items: ShortSlot, counter: ShortWord, body: Address) => {
        jump_if(core.next_word(to, items, counter)?, body)
    };
    NextGathered(to: ShortWord, count: ShortWord, body: Address) => {
        jump_if(core.next_gathered(to, count)?, body)
    };
    NextValue(to: ShortSlot, items: ShortSlot, counter: ShortWord, body: Address) => {
        jump_if(core.next_value(to, items, counter)?, body)
    };
    Rounds() => give((input >= 0).then_some(input)?);
    /// A loop that is too short to skip keeps no rounds back.
    FewRounds() => give(((input as u64) < FEWEST_ROUNDS).then_some(0)?);

    // Words.
    Copy() => give(input);
    Add(b: ShortWord) => give(input.checked_add(core.word(b))?);
    Subtract(b: ShortWord) => give(input.checked_sub(core.word(b))?);
    Multiply(b: ShortWord) => give(input.checked_mul(core.word(b))?);
    Divide(b: ShortWord) => give(quotient(input, core.word(b))?);
    /// Divides by a power of two.
    Shift(bits: u8) => give(input >> (bits % 64));
    Remainder(b: ShortWord) => give(modulo(input, core.word(b))?);
    /// The remainder by a constant, with 2^64 divided by it and rounded up, which saves dividing.
    RemainderBy(divisor: u32, inverse: u64) => match u32::try_from(input) {
        Ok(small) => give(remainder_by(small, divisor, inverse)),
        Err(_) => give(core.rarely().and_then(|()| modulo(input, divisor.into()))?),
    };
    /// The remainder by a power of two.
    Mask(mask: i64) => give(input & mask);
    Min(b: ShortWord) => give(input.min(core.word(b)));
    Max(b: ShortWord) => give(input.max(core.word(b)));
    Abs() => give(input.checked_abs()?);
    Negate() => give(input.checked_neg()?);
    Not() => give(input == 0);
    Equal(b: ShortWord) => give(input == core.word(b));
    Compare(comparison: Comparison, b: ShortWord) => {
        give(comparison.holds(input.cmp(&core.word(b))))
    };
    SameCell(b: ShortWord, is: bool) => give(core.same_cell(input, b)? == is);

    // Values.
    CopyValue(to: Register, from: Register) => done(core.copy(to, from));
    CopyList(to: Register, from: Register, count: Option<u16>) => {
        done(core.copy_list(to, from, count))
    };
    List(to: ShortSlot, address: Address) => done(core.refill(to, address));
    Unbox(from: ShortSlot, kind: Kinds) => give(core.of_kinds(from, kind)?.word()?);
    Expect(slot: ShortSlot, kinds: Kinds) => done(core.of_kinds(slot, kinds).map(drop));
    Clear(slot: ShortSlot) => done(core.clear(slot));
    Len(of: ShortSlot) => give(core.len(of)?);
    /// The input is the index.
    ItemWord(of: ShortSlot) => give(core.item_word(of, input)?);
    Item(to: Register, of: Register, index: Register) => done(core.item(to, of, index));
    Store(whole: ShortSlot, index: Register, operator: Option<Arithmetic>, value: Register) => {
        done(core.store(whole, None, index, operator, value))
    };
    /// `rows[input][index] = value`.
    StoreInRow(rows: ShortSlot, index: Register, operator: Option<Arithmetic>, value: Register) => {
        done(core.store(rows, Some(input), index, operator, value))
    };
    Append(list: ShortSlot, item: Register) => done(core.append(list, item));
    Contains(whole: Register, item: Register) => give(core.contains(whole, item)?);
    Holds(a: Register, comparison: Comparison, b: Register) => {
        give(core.compare(a, comparison, b)?)
    };
    Calculate(to: Register, a: Register, operator: Arithmetic, b: Register) => {
        done(core.calculate(to, a, operator, b))
    };
    /// The input is the index.
    CharacterCode(of: ShortSlot) => give(core.character_code(of, input)?);
    TextCode(of: Register) => give(core.text_code(of)?);

    // Cells. The input is the cell.
    Mark() => give(core.id(input).map_or(core.if_nowhere(input, 0), |id| core.mark(id))?);
    MarkHere() => give(core.mark(core.pose().cell)?);
    /// The input of these two is the mark.
    SetMark(cell: ShortWord) => done(core.set_mark(core.id(core.word(cell))?, input));
    SetMarkHere() => done(core.set_mark(core.pose().cell, input));
    Open() => give(core.is_open(input)?);
    Wall() => give(core.is_wall(input)?);
    Visited() => give(core.first_visit(input)? >= 0);
    First() => give(core.first_visit(input)?);
    CellCost() => give(core.cost_of(input)?);
    Row() => give(core.row_col(input)?.row);
    Col() => give(core.row_col(input)?.col);
    X() => give(core.position(input)?.0);
    Y() => give(core.position(input)?.1);
    LabelCode() => give(core.label(input)?.0);
    LabelNumber() => give(core.label(input)?.letter()?.to_digit(10)?);
    LabelText(to: ShortSlot) => done(core.label_text(to, input));
    SetLabel(text: Register) => done(core.set_label(input, text));
    Around(count: ShortWord) => give(core.gather::<false>(count, input)?);
    Touching(count: ShortWord) => give(core.gather::<true>(count, input)?);
    Neighbour(direction: Register) => give(core.neighbour(input, direction)?.0);
    /// The input is the row.
    CellAt(col: ShortWord) => give(core.cell_at(input, core.word(col))?.0);
    Ahead() => give(core.look(core.pose().side)?.0);
    Behind() => give(core.look(core.pose().flipped().side)?.0);
    /// The input is the number of turns.
    Beside() => give(core.look(core.beside(input)?)?.0);

    // The walk. What moves the walker gives `here`.
    Facing() => give(core.pose().side.0);
    Steps() => give(i64::try_from(core.whole_walk()?.steps).ok()?);
    Cost() => give(core.runtime.walk().cost);
    Looped() => give(core.whole_walk()?.visits.looped);
    Fell() => give(core.whole_walk()?.fall.is_some());
    Ended() => give(core.runtime.walk().has_ended());
    OfWalker(walker: Register, fact: Fact) => give(core.walker_fact(walker, fact)?);
    EnterWith(walker: Register) => give(core.enter_walker(walker)?.0);
    LeaveWith() => give(core.leave_walker().0);
    Leap() => give(core.leap(input)?.0);
    Back() => give(core.back()?.0);
    Forward() => give(core.forward()?.0);
    /// The same in a `move`, whose end it goes to after a bump.
    ForwardInMove(end: Address) => match core.forward() {
        Some(here) => give(here.0),
        None => core.drop_move().map(|()| Next::At(end)),
    };
    /// The input is the number of steps.
    Travel() => give(core.travel(input)?.0);
    Right() => done(core.face(core.pose().next_side(true)));
    Left() => done(core.face(core.pose().next_side(false)));
    Turn(leftwards: bool) => {
        let turns = if leftwards { input.checked_neg()? } else { input };
        done(core.face(core.beside(turns)?))
    };
    /// All of `if input == b { right } else { left }`, with no branch to mispredict. Unless it is
    /// `rightwards`, the turns are swapped.
    SteerIfEqual(b: ShortWord, rightwards: bool, after: Address) => {
        core.steer((input == core.word(b)) == rightwards).map(|()| Next::At(after))
    };
    SteerIfLess(b: ShortWord, rightwards: bool, after: Address) => {
        core.steer((input < core.word(b)) == rightwards).map(|()| Next::At(after))
    };
    Face() => match u32::try_from(input) {
        Ok(side) if side < core.pose().sides => done(core.face(Side(side))),
        _ => None,
    };
    FaceTowards(direction: Register) => done(core.face_towards(direction));
    Reflect(mirror: Register) => done(core.reflect(mirror));
    Pay() => done(core.pay(input));
    BeginMove() => done(core.runtime.state.walkers.current.begin_move());
    EndMove(carried: Option<Register>) => give(core.end_move(carried)?.0);
    /// A `move` with nothing in it, and what follows its end.
    Offer(after: Address) => core.offer(None).map(|()| Next::At(after));
}
