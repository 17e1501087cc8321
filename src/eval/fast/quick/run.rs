//! What each op does. Its helpers are always inlined, or the words would have to pass through
//! memory.

use super::{Address, Op, Spot};
use crate::eval::builtins::queries::around;
use crate::eval::code::{Slot, Word};
use crate::eval::fast::skipping::FEWEST_ROUNDS;
use crate::eval::registers::QUICK_WORDS;
use crate::eval::runtime::Runtime;
use crate::eval::walkers::Traveller;
use crate::value::operators::{modulo, quotient};
use crate::value::{Cell, Epoch, Value};
use crate::walker::{Ground, Watch};
use crate::world::{CellId, Label, RowCol, Side};

/// All that ops touch but the words, borrowed once.
pub(super) struct Parts<'p> {
    values: &'p mut [Value],
    pub traveller: &'p mut Traveller,
    pub ground: &'p mut Ground,
    pub reflex_rounds: &'p mut u64,
    epoch: Epoch,
    pub fuel: i64,
    granted: u64,
}

pub(super) type Words = [i64; QUICK_WORDS];

/// Unless it is `THOROUGH`, it leaves out the rarer cases, whose calls would slow the usual one
/// down.
pub(super) struct Core<'c, 'p, const THOROUGH: bool> {
    pub words: &'c mut Words,
    pub parts: &'c mut Parts<'p>,
}

pub(super) enum Next {
    Following,
    At(Address),
}

impl<'p> Parts<'p> {
    #[inline]
    pub fn new(values: &'p mut [Value], runtime: &'p mut Runtime) -> Parts<'p> {
        Parts {
            values,
            traveller: &mut runtime.state.walkers.current,
            ground: &mut runtime.state.ground,
            reflex_rounds: &mut runtime.reflex_rounds,
            epoch: runtime.state.epoch,
            fuel: runtime.budget.fuel,
            granted: runtime.budget.granted,
        }
    }
}

impl<const THOROUGH: bool> Core<'_, '_, THOROUGH> {
    #[inline(always)]
    fn get(&self, word: Word) -> Option<i64> {
        self.words.get(usize::from(word.0 as u16)).copied()
    }

    #[inline(always)]
    fn set(&mut self, word: Word, value: impl Into<i64>) -> Option<()> {
        *self.words.get_mut(usize::from(word.0 as u16))? = value.into();
        Some(())
    }

    #[inline(always)]
    fn value(&mut self, slot: Slot) -> Option<&mut Value> {
        self.parts.values.get_mut(slot.0 as usize)
    }

    #[inline(always)]
    fn consume(&mut self, slot: Slot, is_temporary: bool) -> Option<()> {
        if is_temporary {
            *self.value(slot)? = Value::Unset;
        }
        Some(())
    }

    #[inline(always)]
    fn cell(&self, spot: Spot) -> Option<CellId> {
        let pose = &self.parts.traveller.walk.pose;
        match spot {
            Spot::HERE => Some(pose.cell),
            Spot::AHEAD if THOROUGH => Some(self.parts.ground.known_step(*pose)?.cell),
            Spot::AHEAD => self.parts.ground.grid().step(pose.cell, pose.side),
            Spot(word) => Cell(self.get(Word(word))?).id(self.parts.epoch),
        }
    }

    #[inline(always)]
    fn row_col(&self, spot: Spot) -> Option<RowCol> {
        let (ground, cell) = (&self.parts.ground, self.cell(spot)?);
        if THOROUGH {
            ground.row_col(cell)
        } else {
            ground.grid().row_col(cell)
        }
    }

    #[inline(always)]
    fn position(&self, spot: Spot) -> Option<(i64, i64)> {
        if THOROUGH {
            self.parts.ground.position(self.cell(spot)?)
        } else {
            self.row_col(spot).map(|at| (at.col, -at.row))
        }
    }

    #[inline(always)]
    fn set_mark(&mut self, cell: CellId, mark: Word) -> Option<()> {
        self.unwatched(Watch::HISTORY)?;
        let mark = self.get(mark)?;
        if THOROUGH {
            self.parts.ground.set_mark(cell, mark);
        } else {
            self.parts.ground.set_mark_at_once(cell, mark)?;
        }
        Some(())
    }

    #[inline(always)]
    pub fn forward(&mut self, tolerated: Watch) -> Option<()> {
        self.unwatched(Watch::all() - tolerated)?;
        let (ground, from) = (&mut *self.parts.ground, self.parts.traveller.walk.pose);
        let to = if THOROUGH {
            ground.step(from).ok()?
        } else {
            ground.known_step(from)?
        };
        if ground.is_wall(to.cell) || to.mirrored != from.mirrored {
            return None;
        }
        self.spend()?;
        let walk = &mut self.parts.traveller.walk;
        (walk.pose.cell, walk.pose.side, walk.pose.sides) = (to.cell, to.side, to.sides);
        walk.steps += 1;
        if (walk.watch & tolerated).contains(Watch::VISITS) {
            walk.visit();
        }
        Some(())
    }

    /// Takes a unit of work, if the slice has one left. Nothing after this may fail.
    #[inline(always)]
    fn spend(&mut self) -> Option<()> {
        (self.parts.fuel > 0).then(|| self.parts.fuel -= 1)
    }

    #[inline(always)]
    fn unwatched(&self, watch: Watch) -> Option<()> {
        (!self.parts.traveller.walk.watch.intersects(watch)).then_some(())
    }

    /// The facts of a walk cannot be read in a search.
    #[inline(always)]
    fn not_searching(&self) -> Option<()> {
        self.parts.traveller.searching.is_none().then_some(())
    }

    #[inline(always)]
    fn face(&mut self, side: Side) -> Option<()> {
        self.unwatched(Watch::ENDED | Watch::HISTORY | Watch::TRACE)?;
        self.spend()?;
        self.parts.traveller.walk.pose.side = side;
        Some(())
    }

    /// Nothing if the op does not apply.
    #[inline(always)]
    pub fn apply(&mut self, op: &Op) -> Option<Next> {
        let jump =
            |holds: bool, to: Address| Some(if holds { Next::At(to) } else { Next::Following });
        match *op {
            Op::General | Op::Exit => return None,

            Op::Jump(to) => return jump(true, to),
            Op::IfTrue(test, to) => return jump(self.get(test)? != 0, to),
            Op::IfFalse(test, to) => return jump(self.get(test)? == 0, to),
            Op::IfEqual(a, b, to) => return jump(self.get(a)? == self.get(b)?, to),
            Op::IfUnequal(a, b, to) => return jump(self.get(a)? != self.get(b)?, to),
            Op::IfLess(a, b, to) => return jump(self.get(a)? < self.get(b)?, to),
            Op::IfAtMost(a, b, to) => return jump(self.get(a)? <= self.get(b)?, to),
            Op::IfSameCell(a, b, is, to) => {
                return jump((self.cell(a)? == self.cell(b)?) == is, to);
            }
            Op::IfSearching(to) => return jump(self.not_searching().is_none(), to),
            Op::Zero(word) => (self.get(word)? == 0).then_some(()),
            Op::Spend => self.spend(),
            Op::EnterLoop(began, test) => {
                self.set(
                    began,
                    (self.parts.granted as i64).wrapping_sub(self.parts.fuel),
                )?;
                return jump(true, test);
            }
            Op::Loop(body) => {
                self.spend()?;
                return jump(true, body);
            }
            Op::Round(counter, body) | Op::Reflex(counter, body) => {
                let left = self.get(counter)?;
                if left != 0 {
                    self.spend()?;
                    self.set(counter, left.wrapping_sub(1))?;
                }
                return jump(left != 0, body);
            }
            Op::NextNumber(to, counter, end, body) => {
                let number = self.get(counter)?;
                let goes_on = number < self.get(end)?;
                if goes_on {
                    self.spend()?;
                    self.set(to, number)?;
                    self.set(counter, number + 1)?;
                }
                return jump(goes_on, body);
            }
            Op::NextCell(to, items, counter, body) if !THOROUGH => {
                let index = self.get(counter)? as usize;
                let Value::List(items) = self.value(items)? else {
                    return None;
                };
                let Some(cell) = items.compact_cell(index)? else {
                    return Some(Next::Following);
                };
                self.spend()?;
                self.set(to, cell.0)?;
                self.set(counter, (index + 1) as i64)?;
                return jump(true, body);
            }
            Op::NextWord(to, items, counter, body) | Op::NextCell(to, items, counter, body) => {
                let index = self.get(counter)? as u64;
                let Value::List(items) = self.value(items)? else {
                    return None;
                };
                if index < items.len() {
                    let item = items.word_at(index)?;
                    self.spend()?;
                    self.set(to, item)?;
                    self.set(counter, (index + 1) as i64)?;
                    return jump(true, body);
                }
                Some(())
            }
            Op::NextValue(to, items, counter, body) => {
                let index = self.get(counter)? as u64;
                let Value::List(items) = self.value(items)? else {
                    return None;
                };
                if index < items.len() {
                    let item = items.get(index)?.clone();
                    self.spend()?;
                    *self.value(to)? = item;
                    self.set(counter, (index + 1) as i64)?;
                    return jump(true, body);
                }
                Some(())
            }
            Op::Rounds(to, count) => self.set(to, self.get(count).filter(|&count| count >= 0)?),
            Op::FewRounds(counter, left) if (self.get(counter)? as u64) < FEWEST_ROUNDS => {
                self.set(left, 0)
            }
            Op::FewRounds(..) => None,

            Op::Copy(to, from) => self.set(to, self.get(from)?),
            Op::CopyCell(to, cell) => self.set(to, Cell::new(self.cell(cell)?, self.parts.epoch).0),
            Op::CopyValue(to, from, is_temporary) => {
                let from = self.value(from)?;
                let value = if is_temporary {
                    std::mem::take(from)
                } else {
                    from.clone()
                };
                self.value(to).map(|to| *to = value)
            }
            Op::BoxNumber(to, from) => {
                let number = self.get(from)?;
                match self.value(to)? {
                    Value::Number(old) => *old = number,
                    other => *other = Value::Number(number),
                }
                Some(())
            }
            Op::Unbox(to, from, kind) => {
                let word = self
                    .value(from)
                    .filter(|value| value.kind() == kind)?
                    .word()?;
                self.set(to, word)
            }
            Op::Expect(slot, kinds) => kinds.contains(self.value(slot)?.kind()).then_some(()),
            Op::Clear(slot) if THOROUGH => self.consume(slot, true),
            Op::Clear(slot) => matches!(self.value(slot)?, Value::Unset).then_some(()),

            Op::Add(to, a, b) => self.set(to, self.get(a)?.checked_add(self.get(b)?)?),
            Op::Subtract(to, a, b) => self.set(to, self.get(a)?.checked_sub(self.get(b)?)?),
            Op::Multiply(to, a, b) => self.set(to, self.get(a)?.checked_mul(self.get(b)?)?),
            Op::Divide(to, a, b) => self.set(to, quotient(self.get(a)?, self.get(b)?)?),
            Op::Remainder(to, a, b) => self.set(to, modulo(self.get(a)?, self.get(b)?)?),
            Op::RemainderBy(to, a, divisor, inverse) => match u32::try_from(self.get(a)?) {
                // Lemire, Kaser and Kurz, "Faster remainder by direct computation".
                Ok(small) => self.set(
                    to,
                    ((u128::from(inverse.wrapping_mul(small.into())) * u128::from(divisor)) >> 64)
                        as i64,
                ),
                Err(_) => self.set(to, modulo(self.get(a)?, divisor.into())?),
            },
            Op::Mask(to, a, mask) => self.set(to, self.get(a)? & i64::from(mask)),
            Op::Min(to, a, b) => self.set(to, self.get(a)?.min(self.get(b)?)),
            Op::Max(to, a, b) => self.set(to, self.get(a)?.max(self.get(b)?)),
            Op::Abs(to, a) => self.set(to, self.get(a)?.checked_abs()?),
            Op::Negate(to, a) => self.set(to, self.get(a)?.checked_neg()?),
            Op::Not(to, test) => self.set(to, self.get(test)? == 0),
            Op::Equal(to, a, b) => self.set(to, self.get(a)? == self.get(b)?),
            Op::Compare(to, a, comparison, b) => {
                self.set(to, comparison.holds(self.get(a)?.cmp(&self.get(b)?)))
            }
            Op::SameCell(to, a, b, is) => self.set(to, (self.cell(a)? == self.cell(b)?) == is),

            Op::Len(to, of) => {
                let length = match self.value(of)? {
                    Value::List(list) => i64::try_from(list.len()).ok()?,
                    Value::Text(text) => text.len() as i64,
                    _ => return None,
                };
                self.set(to, length)
            }
            Op::ItemWord(to, of, index, is_temporary) => {
                let index = u64::try_from(self.get(index)?).ok()?;
                let Value::List(list) = self.value(of)? else {
                    return None;
                };
                let item = list.word_at(index)?;
                self.consume(of, is_temporary)?;
                self.set(to, item)
            }
            Op::ItemValue(to, of, index) => {
                let index = u64::try_from(self.get(index)?).ok()?;
                let Value::List(list) = self.value(of)? else {
                    return None;
                };
                let item = list.get(index)?.clone();
                self.value(to).map(|to| *to = item)
            }
            Op::SetItem(of, index, number) => {
                let (index, number) = (u64::try_from(self.get(index)?).ok()?, self.get(number)?);
                let Value::List(list) = self.value(of)? else {
                    return None;
                };
                let Value::Number(item) = list.get_mut(index)? else {
                    return None;
                };
                *item = number;
                Some(())
            }
            Op::CharacterCode(to, of, index) => {
                let index = usize::try_from(self.get(index)?).ok()?;
                let Value::Text(text) = self.value(of)? else {
                    return None;
                };
                let label = Label::fixed(&[text.ascii_at(index)?])?;
                self.set(to, label.0)
            }
            Op::TextCode(to, of, is_temporary) => {
                let Value::Text(text) = self.value(of)? else {
                    return None;
                };
                let code = Label::fixed(text.bytes()).map_or(-1, |label| i64::from(label.0));
                self.consume(of, is_temporary)?;
                self.set(to, code)
            }

            Op::Facing(to) => self.set(to, self.parts.traveller.walk.pose.side.0),
            Op::Steps(to) => self
                .not_searching()
                .and_then(|()| self.set(to, i64::try_from(self.parts.traveller.walk.steps).ok()?)),
            Op::Cost(to) => self.set(to, self.parts.traveller.walk.cost),
            Op::Looped(to) => self
                .not_searching()
                .and_then(|()| self.set(to, self.parts.traveller.walk.visits.looped)),
            Op::Fell(to) => self
                .not_searching()
                .and_then(|()| self.set(to, self.parts.traveller.walk.fall.is_some())),
            Op::MarkHere(to) => self.set(
                to,
                self.parts.ground.mark(self.parts.traveller.walk.pose.cell),
            ),
            Op::Mark(to, cell) => self.set(to, self.parts.ground.mark(self.cell(cell)?)),
            Op::SetMarkHere(mark) => self.set_mark(self.parts.traveller.walk.pose.cell, mark),
            Op::SetMark(cell, mark) => self.set_mark(self.cell(cell)?, mark),
            Op::Wall(to, cell, is) => {
                self.set(to, self.parts.ground.is_wall(self.cell(cell)?) == is)
            }
            Op::Visited(to, cell) => {
                self.not_searching()?;
                self.set(
                    to,
                    self.parts
                        .traveller
                        .walk
                        .visits
                        .first(self.cell(cell)?)
                        .is_some(),
                )
            }
            Op::Row(to, cell) => self.set(to, self.row_col(cell)?.row),
            Op::Col(to, cell) => self.set(to, self.row_col(cell)?.col),
            Op::X(to, cell) => self.set(to, self.position(cell)?.0),
            Op::Y(to, cell) => self.set(to, self.position(cell)?.1),
            Op::LabelCode(to, cell) => {
                self.set(to, self.parts.ground.label_number(self.cell(cell)?)?.0)
            }
            Op::LabelNumber(to, cell) => {
                let digit = self
                    .parts
                    .ground
                    .label_number(self.cell(cell)?)?
                    .0
                    .checked_sub(b'0'.into())
                    .filter(|&digit| digit < 10)?;
                self.set(to, digit)
            }
            Op::SetLabel(cell, text, is_temporary) => {
                self.unwatched(Watch::HISTORY)?;
                let cell = self.cell(cell)?;
                // A label that only the terrain can tell must be learned first.
                self.parts.ground.label_number(cell)?;
                let Value::Text(label) = self.value(text)? else {
                    return None;
                };
                let label = Label::fixed(label.bytes())?;
                self.parts.ground.relabel(cell, label);
                self.consume(text, is_temporary)
            }
            Op::Around(list, cell) => {
                let cell = self
                    .cell(cell)
                    .filter(|&cell| self.parts.ground.sides(cell) < 16)?;
                let Value::List(list) = self.parts.values.get_mut(list.0 as usize)? else {
                    return None;
                };
                list.refill(self.parts.epoch, |cells| {
                    around(self.parts.ground, cell, cells)
                })
            }
            Op::Touching(list, cell) => {
                let ring = self.parts.ground.grid().ring(self.cell(cell)?)?;
                let Value::List(list) = self.parts.values.get_mut(list.0 as usize)? else {
                    return None;
                };
                list.refill(self.parts.epoch, |cells| {
                    self.parts.ground.push_open(&ring, cells)
                })
            }

            Op::Forward if THOROUGH => self.forward(Watch::VISITS),
            Op::Forward => self.forward(Watch::empty()),
            Op::Right => self.face(self.parts.traveller.walk.pose.next_side(true)),
            Op::Left => self.face(self.parts.traveller.walk.pose.next_side(false)),
            Op::Turn(turns, leftwards) => {
                let pose = self.parts.traveller.walk.pose;
                let turns = self
                    .get(turns)
                    .filter(|turns| turns.unsigned_abs() <= pose.sides.into())?;
                self.face(pose.beside(if leftwards { -turns } else { turns }))
            }
            Op::Steer(a, comparison, b, after) => {
                let to_the_right = comparison.holds(self.get(a)?.cmp(&self.get(b)?));
                self.face(self.parts.traveller.walk.pose.next_side(to_the_right))?;
                return jump(true, after);
            }
            Op::Face(side) => {
                let side = u32::try_from(self.get(side)?)
                    .ok()
                    .filter(|&side| side < self.parts.traveller.walk.pose.sides)?;
                self.face(Side(side))
            }
            Op::Pay(amount) => self
                .parts
                .traveller
                .pay(self.get(amount).filter(|&amount| amount >= 0)?),
            Op::BeginMove => {
                let Traveller {
                    walk, searching, ..
                } = &mut *self.parts.traveller;
                searching
                    .as_mut()
                    .map(|searching| searching.checkpoints.push(walk.checkpoint()))
            }
            Op::EndMove => self
                .parts
                .traveller
                .offer(0)
                .map(|()| self.parts.traveller.take_back()),
            Op::Offer(after) => return self.parts.traveller.offer(0).map(|()| Next::At(after)),
        }?;
        Some(Next::Following)
    }
}
