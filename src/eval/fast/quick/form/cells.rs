//! The forms of instructions on cells, and of the facts of a walk.

use super::{Form, cell, count_of, number, slot, word};
use crate::check::builtins::{Fact, Property, Query};
use crate::eval::code::{Instruction as I, Operand};
use crate::eval::fast::quick::ops::Op;
use crate::eval::fast::quick::{Register, short};

pub(super) fn on_cells(instruction: &I) -> Option<Form> {
    Some(match *instruction {
        I::Fact { to, fact } => reading(fact)?.to(word(to)?),
        I::Field {
            to,
            owner: owner @ (Operand::Value(_) | Operand::Temporary(_)),
            field,
        } => Op::OfWalker(Register::of(owner)?, field.of_walker?).to(word(to)?),
        I::Field { to, owner, field } => match field.of_cell? {
            Property::Mark if owner == Operand::Here => Op::MarkHere().to(word(to)?),
            Property::Label => Op::LabelText(slot(to)?).of(cell(owner)?),
            property => measuring(property)?.of(cell(owner)?).to(word(to)?),
        },
        I::SetField {
            owner,
            field,
            value,
        } => match field.of_cell? {
            Property::Mark if owner == Operand::Here => Op::SetMarkHere().of(number(value)?),
            Property::Mark => Op::SetMark(cell(owner)?).of(number(value)?),
            Property::Label => Op::SetLabel(Register::of(value)?).of(cell(owner)?),
            _ => return None,
        },
        I::Gather {
            to,
            query,
            cell: of,
        } => {
            let op = if query == Query::Around {
                Op::Around
            } else {
                Op::Touching
            };
            op(count_of(to)?).of(cell(of)?).to(short(to.count)?)
        }
        I::LabelNumber { to, cell: owner } => Op::LabelNumber().of(cell(owner)?).to(word(to)?),
        I::Query {
            to,
            query,
            ref arguments,
        } => match (query, &arguments[..]) {
            (Query::Reflect, &[mirror]) if word(to).is_some() => {
                Op::Reflect(Register::of(mirror)?).alone()
            }
            (Query::Beside, &[turns]) => Op::Beside().of(number(turns)?).to(word(to)?),
            (Query::Cell, &[row, col]) => Op::CellAt(number(col)?).of(number(row)?).to(word(to)?),
            (Query::Next, &[of, way]) => Op::Neighbour(Register::of(way)?)
                .of(cell(of)?)
                .to(word(to)?),
            _ => return None,
        },
        _ => return None,
    })
}

fn reading(fact: Fact) -> Option<Op> {
    Some(match fact {
        Fact::Ahead => Op::Ahead(),
        Fact::Behind => Op::Behind(),
        Fact::Facing => Op::Facing(),
        Fact::Steps => Op::Steps(),
        Fact::Cost => Op::Cost(),
        Fact::Looped => Op::Looped(),
        Fact::Fell => Op::Fell(),
        Fact::Ended => Op::Ended(),
        _ => return None,
    })
}

fn measuring(property: Property) -> Option<Op> {
    Some(match property {
        Property::Mark => Op::Mark(),
        Property::Open => Op::Open(),
        Property::Wall => Op::Wall(),
        Property::Visited => Op::Visited(),
        Property::First => Op::First(),
        Property::Cost => Op::CellCost(),
        Property::Row => Op::Row(),
        Property::Col => Op::Col(),
        Property::X => Op::X(),
        Property::Y => Op::Y(),
        _ => return None,
    })
}
