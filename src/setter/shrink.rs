//! The ways to make a route simpler: dropping commands, and lowering numbers.

use super::Alphabet;
use super::alphabet::{number_of, with_number};
use crate::route::Command;

/// Every smaller number up to this is tried. Above it, only those that halve the distance are.
const SMALL_NUMBERS: i64 = 32;

#[derive(Clone, Copy)]
pub(super) enum Simplification {
    /// Drop this many consecutive commands.
    Drop(usize),
    LowerNumber,
}

impl Simplification {
    /// All that apply to a route of this length, with those that remove the most first.
    pub fn all(length: usize) -> impl Iterator<Item = Simplification> {
        let halves = std::iter::successors(Some(length / 2), |size| Some(size / 2));
        let sizes = halves.take_while(|&size| size > 4).chain([4, 3, 2, 1]);
        sizes
            .map(Simplification::Drop)
            .chain([Simplification::LowerNumber])
    }

    /// The routes that result from simplifying `route` at this command.
    pub fn at(self, index: usize, route: &[Command], alphabet: &Alphabet) -> Vec<String> {
        let spliced = |length: usize, replacement: Option<Command>| {
            let (before, after) = (&route[..index], route.get(index + length..)?);
            let commands = before.iter().chain(&replacement).chain(after).copied();
            alphabet.write(&with_numbers_added(commands, alphabet))
        };
        match self {
            // A long block is tried only at multiples of its length, and at the end.
            Simplification::Drop(size @ 5..)
                if !index.is_multiple_of(size) && index + size != route.len() =>
            {
                Vec::new()
            }
            Simplification::Drop(size) => Vec::from_iter(spliced(size, None)),
            Simplification::LowerNumber => {
                let number = number_of(route[index]).unwrap_or(0);
                let lowered = smaller_numbers(number).map(|it| with_number(route[index], it));
                lowered.filter_map(|it| spliced(1, Some(it))).collect()
            }
        }
    }
}

/// Positive numbers below `number`, in ascending order.
fn smaller_numbers(number: i64) -> impl Iterator<Item = i64> {
    let distances = std::iter::successors(Some(number / 2), |it| Some(it / 2));
    let large = distances
        .take_while(|&it| it > 0)
        .map(move |it| number - it);
    (1..number.min(SMALL_NUMBERS + 1)).chain(large.filter(|&it| it > SMALL_NUMBERS))
}

/// Adds up numbers that have become adjacent. A separator between them might break the solver in a
/// new way.
fn with_numbers_added(
    commands: impl Iterator<Item = Command>,
    alphabet: &Alphabet,
) -> Vec<Command> {
    let mut joined: Vec<Command> = Vec::new();
    for command in commands {
        match (joined.last_mut(), command) {
            (Some(Command::Forward(sum)), Command::Forward(steps))
                if alphabet.run_together(Command::Forward(*sum), command) =>
            {
                *sum = sum.saturating_add(steps);
            }
            _ => joined.push(command),
        }
    }
    joined
}
