//! A way as a route.

use crate::route::{Command, CommandSet, KeyId};
use crate::walker::{Moment, Pose, Way};
use crate::world::Side;

/// What the commands of a world have no words for.
#[derive(Clone, Copy)]
pub(crate) enum Unsayable {
    Jump,
    Turn,
    Step,
    /// The commands exist, but would be read as others.
    Keys,
}

/// What a key is known to do.
type Meanings<'m> = &'m dyn Fn(Command) -> Option<KeyId>;

struct Speller<'s> {
    dialect: &'s CommandSet,
    /// The key that does just what a standard command does.
    synonym: Meanings<'s>,
    /// The key that faces a side and steps.
    arrow: &'s dyn Fn(Side) -> Option<Command>,
    commands: Vec<Command>,
    /// As the commands so far leave the walker.
    pose: Pose,
}

/// The route that leads from `start` through `moments`.
pub(crate) fn describe_way(
    start: Pose,
    moments: &[Moment],
    dialect: &CommandSet,
    synonym: Meanings,
    arrow: &dyn Fn(Side) -> Option<Command>,
) -> Result<String, Unsayable> {
    let mut speller = Speller {
        dialect,
        synonym,
        arrow,
        commands: Vec::new(),
        pose: start,
    };
    // Turns are gathered up to the next step. What keys and rules do needs no command of its own.
    let mut facing = start.side;
    let mut depth = 0;
    for &moment in moments {
        match moment {
            Moment::Begun(key) => {
                if let (Some(key), 0) = (key, depth) {
                    speller.face(facing)?;
                    speller.commands.push(key);
                }
                depth += 1;
            }
            Moment::Done => depth -= 1,
            Moment::Turn(side) => {
                facing = side;
                if depth > 0 {
                    speller.pose.side = side;
                }
            }
            Moment::Step(way, to) => {
                if depth == 0 {
                    speller.step(facing, way)?;
                }
                speller.pose = to;
                facing = to.side;
            }
            Moment::Mark(..) | Moment::Label(..) | Moment::Wall(_) | Moment::Skip(_) => {}
        }
    }
    speller.face(facing)?;
    dialect.write(&speller.commands).ok_or(Unsayable::Keys)
}

impl Speller<'_> {
    fn word_for(&self, command: Command) -> Option<Command> {
        if self.dialect.can_write(command) {
            Some(command)
        } else {
            Some(Command::Key((self.synonym)(command)?, None))
        }
    }

    /// The fewest turns that face `side`.
    fn turns(&self, side: Side) -> Option<Vec<Command>> {
        let right = self.pose.turns_to(side) as usize;
        let mut choices = [
            (right, Command::Right),
            (self.pose.sides as usize - right, Command::Left),
        ];
        choices.sort_by_key(|&(count, _)| count);
        choices.into_iter().find_map(|(count, turn)| {
            if count == 0 {
                Some(Vec::new())
            } else {
                Some(vec![self.word_for(turn)?; count])
            }
        })
    }

    fn face(&mut self, side: Side) -> Result<(), Unsayable> {
        self.commands
            .extend(self.turns(side).ok_or(Unsayable::Turn)?);
        self.pose.side = side;
        Ok(())
    }

    fn step(&mut self, facing: Side, way: Way) -> Result<(), Unsayable> {
        let step = match way {
            Way::Forward => self.word_for(Command::Forward(1)),
            Way::Back => self.word_for(Command::Back),
            Way::Jump => return Err(Unsayable::Jump),
        };
        match (self.turns(facing), step, (self.arrow)(facing)) {
            (Some(turns), Some(step), _) => {
                self.commands.extend(turns);
                self.dialect.add(&mut self.commands, step);
            }
            (_, _, Some(arrow)) if way == Way::Forward => {
                self.dialect.add(&mut self.commands, arrow)
            }
            (None, ..) => return Err(Unsayable::Turn),
            (_, None, _) => return Err(Unsayable::Step),
        }
        Ok(())
    }
}
