//! The table of opcodes: what each does with the number `a` and its other [fields](super::core::OpFields).
//! One that needs more takes its instruction apart, with the pattern in brackets.
//!
//! After `else` stands an opcode to try if the first does not apply. It has the rarer cases, whose
//! calls would slow the usual one. If the first gives a result, so must it.

use super::core::{Core, Next};
use super::thread::{Meaning, Runner, load_and_perform, perform};
use super::values::{character_code, item_word};
use crate::check::builtins::Fact;
use crate::check::fields::Property;
use crate::check::tree::operator;
use crate::eval::builtins::{fields, queries};
use crate::eval::code::{Instruction as I, Operand, Word};
use crate::syntax::ast::Motion;
use crate::value::indexing::range_length;
use crate::value::operators::{append, modulo, quotient};
use crate::value::{List, Value};
use crate::world::Side;

/// Makes the enum `Opcode`, and for each of its variants a type in `meanings`.
macro_rules! opcodes {
    (|$core:ident, $a:ident| $($(#[$about:meta])* $name:ident $(($instruction:pat))? => $meaning:expr $(, else $other:ident)?;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        #[allow(dead_code, reason = "some are only tried after another")]
        pub(super) enum Opcode {
            $($(#[$about])* $name,)*
        }

        pub(super) mod meanings {
            $(pub struct $name;)*
        }

        $(impl Meaning for meanings::$name {
            $(const OTHERWISE: Runner = perform::<meanings::$other>;)?

            #[cfg_attr(not(target_family = "wasm"), inline)]
            #[cfg_attr(target_family = "wasm", inline(always))]
            #[allow(unused_variables)]
            fn apply($core: &mut Core, $a: i64) -> Option<Next> {
                $(let $instruction = *$core.code.instructions.get($core.address)? else {
                    return None;
                };)?
                $meaning
            }
        })*

        impl Opcode {
            pub(super) fn runner(self, loads: bool) -> Runner {
                match (self, loads) {
                    $((Opcode::$name, true) => load_and_perform::<meanings::$name>,)*
                    $((Opcode::$name, false) => perform::<meanings::$name>,)*
                }
            }

            /// Gives the address to go on at, if the op applies. Each arm makes a core of its own: one
            /// that all of them shared would be written to memory for every op.
            #[cfg(target_family = "wasm")]
            #[inline(always)]
            pub(super) fn step(
                self,
                code: &crate::eval::code::Code,
                address: usize,
                op: &super::core::OpFields,
                words: &mut [i64],
                values: &mut [Value],
                runtime: &mut crate::eval::runtime::Runtime,
            ) -> Option<usize> {
                use {super::switch::step, crate::eval::code::Registers};
                match self {
                    $(Opcode::$name => {
                        let registers = Registers { words, values };
                        step::<meanings::$name>(Core { code, address, op, registers, runtime })
                    })*
                }
            }

            /// What is run if that does not apply.
            #[cfg(target_family = "wasm")]
            pub(super) fn otherwise(self) -> Runner {
                match self {
                    $(Opcode::$name => meanings::$name::OTHERWISE,)*
                }
            }
        }
    };
}

#[inline]
fn give(result: impl Into<i64>) -> Option<Next> {
    Some(Next::Gives(result.into()))
}

#[inline]
fn done(applied: Option<()>) -> Option<Next> {
    applied.map(|()| Next::Following)
}

#[inline]
fn product(a: i64, b: i64) -> Option<i64> {
    // In WebAssembly the check is a call, which small factors do not need.
    if cfg!(target_family = "wasm")
        && let (Ok(a), Ok(b)) = (i32::try_from(a), i32::try_from(b))
    {
        return Some(i64::from(a) * i64::from(b));
    }
    a.checked_mul(b)
}

/// Lemire, Kaser and Kurz, "Faster remainder by direct computation".
#[inline]
fn remainder_by(number: u32, divisor: i64, inverse: u64) -> i64 {
    // WebAssembly has no wide product.
    if cfg!(target_family = "wasm") {
        return (number % divisor as u32).into();
    }
    let fraction = inverse.wrapping_mul(number.into());
    ((u128::from(fraction) * u128::from(divisor as u64)) >> 64) as i64
}

opcodes! { |core, a|
    // Control.
    General => None;
    /// It tells whoever runs the ops that the code has ended.
    Exit => None;
    Goto => core.goto_if(true);
    IfTrue => core.goto_if(a != 0);
    IfFalse => core.goto_if(a == 0);
    IfEqual => core.goto_if(a == core.b());
    IfUnequal => core.goto_if(a != core.b());
    IfLess => core.goto_if(a < core.b());
    IfAtMost => core.goto_if(a <= core.b());
    IfGreater => core.goto_if(a > core.b());
    IfAtLeast => core.goto_if(a >= core.b());
    IfSameCell => core.goto_if(core.is_same_cell(a)?);
    IfOtherCell => core.goto_if(!core.is_same_cell(a)?);
    IfKind => core.goto_if(core.of_kinds().is_some());
    IfHolds(I::GotoIfHolds(a, comparison, b, _)) => {
        core.compare(a, comparison, b).and_then(|holds| core.goto_if(holds))
    }, else IfAnyHolds;
    IfAnyHolds(I::GotoIfHolds(a, comparison, b, _)) => {
        core.calculate(|it| it.compare(a, comparison, b)).and_then(|holds| core.goto_if(holds))
    };
    IfSearching => core.goto_if(core.runtime.is_searching());
    CallWithWords => core.call_with_words(), else Call;
    CallLargeWithWords => core.call_large_with_words(), else Call;
    Call(I::Call(ref call)) => core.call(call);
    ReturnWord => core.return_word(a), else Return;
    ReturnWordFromLarge => core.return_word_from_large(a), else Return;
    Return(I::Return(value)) => {
        let after = core.runtime.calls.give_back(value, core.code, &mut core.registers)?;
        Some(Next::At(after as u32))
    };

    // Loops.
    EnterLoop => core.enter_loop();
    Loop => core.round(|_, _| true);
    Round => core.round(|registers, op| registers.next_round(op.b.into()));
    /// The same, of a loop that is a [reflex](super::reflex).
    Reflex => None;
    NextNumber => core.round_with(|registers, op| registers.next_number(op.b.into(), a));
    NextWord => core.round_with(|registers, op| registers.next_word(op.slot, op.b.into()));
    NextGathered => match core.b() {
        ..0 => None,
        _ => core.round_with(|registers, op| registers.next_gathered(op.b.into())),
    };
    NextOnRay => core.next_on_ray(a);
    Cast(I::Cast(ray, _, direction)) => done(core.cast(ray, a, direction));
    Items => core.begin_items(|items| items.clone()), else AnyItems;
    LastItems => core.begin_items(std::mem::take), else AnyItems;
    NextParts => core.next_parts(), else NextAnyItem;
    NextItem => core.next_item(), else NextAnyItem;
    NextAnyItem(I::NextItem(to, items, next, _)) => core.round(|registers, _| {
        registers.next_item(items, next).map(|item| registers.put(to, item)).is_some()
    });
    Bounds(I::Bounds(numbers, _, _, end)) => {
        let length = range_length(a, end.at(Some(core.b())))?;
        core.registers.set(numbers.next, a);
        give(a.wrapping_add_unsigned(length))
    };
    Rounds => give((a >= 0).then_some(a)?);
    BeginSkipping(I::BeginSkipping(ref counted)) => {
        core.registers.begin_skipping(core.registers.word(counted.counter), counted.first_words());
        Some(Next::Following)
    };
    /// All three instructions that begin a run of `a` rounds.
    EnterSkipping => {
        let [rest, left, glances, ticket] = core.op.words.map(Word::from);
        core.registers.begin_skipping((a >= 0).then_some(a)?, [core.op.b.into(), rest, left, glances, ticket]);
        core.enter_loop()
    };
    Glance => core.glance(a);

    // Words.
    Copy => give(a);
    Add => give(a.checked_add(core.b())?);
    Subtract => give(a.checked_sub(core.b())?);
    Multiply => give(product(a, core.b())?);
    Divide => give(quotient(a, core.b())?);
    Remainder => give(modulo(a, core.b())?);
    /// These two divide by a power of two.
    Shift => give(a >> (core.b().trailing_zeros() % i64::BITS));
    Mask => give(a & core.b().wrapping_sub(1));
    /// The remainder by a constant of 32 bits, which needs no division.
    RemainderBy => give(remainder_by(a.try_into().ok()?, core.b(), core.op.inverse)), else Remainder;
    Min => give(a.min(core.b()));
    Max => give(a.max(core.b()));
    Abs => give(a.checked_abs()?);
    Sign => give(a.signum());
    Negate => give(a.checked_neg()?);
    Not => give(a == 0);
    Equal => give(a == core.b());
    Unequal => give(a != core.b());
    Less => give(a < core.b());
    AtMost => give(a <= core.b());
    SameCell => give(core.is_same_cell(a)?);

    // Values. Mostly the slot is the list, the text or the table, and `a` the index or the key.
    CopyValue(I::Copy(to, from)) => {
        core.registers.copy(to, from);
        Some(Next::Following)
    };
    Boxed => core.put(Value::of_word(a, core.op.kinds));
    Share => core.put(core.slot().clone());
    Move => {
        let value = std::mem::take(core.registers.slot_mut(core.op.slot));
        core.put(value)
    };
    Unbox => give(core.of_kinds()?.word()?);
    Expect => done(core.of_kinds().map(drop));
    Clear => {
        core.registers.clear(core.op.slot);
        Some(Next::Following)
    };
    Len => give(i64::try_from(core.slot().len()?).ok()?);
    ItemWord => give(item_word(core.slot(), a)?), else EntryWord;
    Item => core.copy_item(a), else Entry;
    CharacterCode => give(character_code(core.slot(), a)?);
    LetterCode => give(core.slot().letter_code());
    /// These four are the last to read the slot.
    LastLen => core.give_last(i64::try_from(core.slot().len()?).ok()?);
    LastItemWord => core.give_last(item_word(core.slot(), a)?), else IndexWord;
    LastCharacterCode => core.give_last(character_code(core.slot(), a)?);
    LastLetterCode => core.give_last(core.slot().letter_code());
    /// Both indexes of `rows[a][b]`.
    InnerWord => Some(Next::GivesAt(item_word(core.row(a)?, core.b())?)), else Index;
    InnerCode => Some(Next::GivesAt(character_code(core.row(a)?, core.b())?)), else Index;
    EntryWord => give(core.entry(core.niche(a)?)?.word()?), else IndexWord;
    Entry => core.put(core.entry(core.niche(a)?)?.clone()), else Index;
    HasEntry => give(core.niche(a)?.is_taken()), else Contains;
    /// In these four, the key is in the other slot.
    KeyedWord => {
        let word = core.entry(core.other_niche()?)?.word()?;
        core.finish_with_other();
        give(word)
    }, else IndexWord;
    HasKey => {
        let is_taken = core.other_niche()?.is_taken();
        core.finish_with_other();
        give(is_taken)
    }, else Contains;
    StoreKeyed => done(core.store_keyed(|_| Some(a))), else Store;
    AddKeyed => done(core.store_keyed(|old| old?.as_number()?.checked_add(a))), else Store;
    SetItemWord => done(core.set_item_word(a)), else StoreWord;
    /// In these two, `b` is the value.
    StoreWord => {
        let word = core.b();
        done(core.store_word(|_| Some(word)))
    }, else Store;
    AddToItem => {
        let more = core.b();
        done(core.store_word(|old| old.as_number()?.checked_add(more)))
    }, else Store;
    Tuple => core.put(Value::List(List::Tuple(core.tuple()?))), else List;
    AppendWord => done(core.append(Value::of_word(a, core.op.kinds)).ok()), else AppendAnyhow;
    Append(I::Append(.., item)) => {
        let value = core.registers.take(item);
        done(core.append(value).map_err(|value| core.registers.put(item, value)).ok())
    }, else AppendAnyhow;
    UnpackWords => done(core.unpack_words()), else Unpack;
    LastUnpackWords => done(core.unpack_words().map(|()| core.registers.clear(core.op.slot))), else Unpack;
    Contains(I::Contains(_, item, whole)) => give(core.contains(item, whole)?), else ContainsAnyhow;
    Holds(I::Compare(_, a, comparison, b)) => give(core.compare(a, comparison, b)?), else AnyHolds;
    OnNumbers(I::Arithmetic(to, a, operator, b)) => done(core.on_numbers(to, a, operator, b)), else Operate;

    // The same in every case, and the other instructions on values.
    AnyItems(I::Items(to, next, of)) => core.calculate(|it| it.list_items(to, next, of)).and(give(0));
    List(I::List(to, ref items)) => done(core.calculate(|it| it.list(to, items)));
    Unpack(I::Unpack(whole, ref parts)) => done(core.calculate(|it| it.unpack(whole, parts)));
    Index(I::Index(to, of, index)) => done(core.calculate(|it| it.index(to, of, index)));
    IndexWord(I::Index(to, of, index)) => {
        core.calculate(|it| it.index(to, of, index))?;
        give(core.registers.word(to.word()?))
    };
    Slice(I::Slice(to, of, from, last, end)) => done(core.calculate(|it| it.slice(to, [of, from], last, end)));
    Store(I::Store(ref store)) => done(core.calculate(|it| it.store(store)));
    AppendAnyhow(I::Append(to, list, item)) => done(core.calculate(|it| it.operate(to, append, [list, item])));
    Operate(I::Arithmetic(to, a, arithmetic, b)) => done(core.calculate(|it| it.operate(to, operator(arithmetic), [a, b])));
    ContainsAnyhow(I::Contains(_, item, whole)) => give(core.calculate(|it| it.contains(item, whole))?);
    AnyHolds(I::Compare(_, a, comparison, b)) => give(core.calculate(|it| it.compare(a, comparison, b))?);
    Template(I::Template(to, ref parts)) => done(core.calculate(|it| it.template(to, parts)));
    Pure(I::Pure(to, ref call)) => done(core.calculate(|it| it.pure(to, call.0, &call.1)));
    Ask(I::Query(to, query, ref arguments)) => done(core.calculate(|it| it.ask(to, query, arguments)));
    AskCell(I::Query(to, query, ref arguments)) => {
        core.calculate(|it| it.ask(to, query, arguments))?;
        give(core.registers.word(to.word()?))
    };

    // Cells. Mostly `a` is the cell.
    Mark => give(core.ground().small_mark(core.id(a)?)?), else Field;
    MarkHere => give(core.ground().small_mark(core.pose().cell)?), else Field;
    Open => give(fields::word(core.runtime, core.id(a)?, Property::Open)?), else Field;
    Wall => give(fields::word(core.runtime, core.id(a)?, Property::Wall)?), else Field;
    Row => give(core.ground().geometry.grid().row_col(core.id(a)?)?.row), else Field;
    Col => give(core.ground().geometry.grid().row_col(core.id(a)?)?.col), else Field;
    X => give(core.ground().geometry.known_position(core.id(a)?)?.0), else Field;
    Y => give(core.ground().geometry.known_position(core.id(a)?)?.1), else Field;
    Field(I::Field(_, Operand::Cell(cell), field)) => give(core.field(cell, field.of_cell?)?);
    /// In these two, `a` is the mark.
    SetMark => done(core.set_small_mark(core.id(core.b())?, a)), else SetAnyMark;
    SetMarkHere => done(core.set_small_mark(core.pose().cell, a)), else SetAnyMark;
    SetAnyMark => done(core.set_mark(core.id(core.b())?, a));
    LabelCode => give(core.label(a)?.0);
    LabelNumber => give(core.label(a)?.letter()?.to_digit(10)?);
    LabelText => done(core.label_text(a));
    SetLabel(I::SetField(.., text)) => done(core.set_label(a, text));
    Swap => done(core.swap(a));
    Around => give(core.gather(&core.open_grid()?.around(core.id(a)?)?)?), else Gather;
    Touching => give(core.gather(&core.open_grid()?.ring(core.id(a)?)?)?), else Gather;
    Gather(I::Gather(_, query, _)) => give(core.gather_anywhere(query, a)?);
    Neighbour(I::Query(.., ref arguments)) => give(core.neighbour(a, *arguments.last()?)?.0), else AskCell;
    /// `a` is the row.
    CellAt => give(core.cell_at(a)?.0), else AskCell;
    /// `a` is its `x`.
    Point => give(queries::point(core.runtime, a, core.b())?.0);
    Ahead => give(core.look_straight(core.pose().side)?.0), else AnyAhead;
    AnyAhead => give(core.look(core.pose().side).0);
    Behind => give(core.look(core.pose().flipped().side).0);
    /// `a` is the number of turns.
    Beside => give(core.look(core.pose().beside(a)).0);

    // The walk. What moves the walker gives `here`.
    Width => give(core.ground().geometry.far_corner?.col);
    Height => give(core.ground().geometry.far_corner?.row);
    Facing => give(core.fact(Fact::Facing)?);
    Steps => give(core.fact(Fact::Steps)?);
    Fact(I::Fact(_, fact)) => give(core.fact(fact)?);
    OfWalker(I::Field(_, walker, field)) => give(core.walker_fact(walker, field.of_walker?)?);
    EnterWith => give(core.enter_walker()?.0);
    LeaveWith => {
        core.runtime.state.walkers.leave();
        give(core.runtime.here().0)
    };
    Back => give(core.step_straight(core.pose().flipped().side)?.0);
    Forward => give(core.step_straight(core.pose().side)?.0), else AnyForward;
    Jump => give(core.jump(a)?.0);
    AnyForward => core.forward();
    Right => done(core.face_at_once(core.pose().next_side(true))), else Turn;
    Left => done(core.face_at_once(core.pose().next_side(false))), else Turn;
    Turn(I::Turn(_, motion, _)) => done(core.turn(motion == Motion::Left));
    /// All of `if a == b { right } else { left }`, with no branch to mispredict; and the same with
    /// the turns swapped.
    SteerRight => core.steer(a == core.b());
    SteerLeft => core.steer(a != core.b());
    Face => done(core.face(Side(a.try_into().ok()?)));
    FaceTowards(I::Face(direction, _)) => done(core.face_towards(direction));
    Pay => done((a >= 0).then(|| core.runtime.state.walkers.current.pay(a))?);
    BeginMove => done(core.runtime.state.walkers.current.begin_move());
    EndMove(I::EndMove(ref carried)) => give(core.end_move(carried)?.0);
    /// A `move` with nothing in it.
    Offer => core.runtime.state.walkers.current.offer(0).and(core.goto_if(true));
}
