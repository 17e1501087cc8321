//! Converts the path that a search found into a route, for the built-in `route`.

use crate::route::{Command, CommandSet, KeyId};
use crate::walker::{HistoryEvent, Pose, StepKind};
use crate::world::Side;

/// An action that the world's commands cannot express.
#[derive(Clone, Copy)]
pub(crate) enum MissingCommand {
    Jump,
    Turn,
    Step,
    /// The commands exist, but written together they would parse as others.
    Keys,
}

/// Finds a key that is equivalent to a standard command.
type SynonymLookup<'m> = &'m dyn Fn(Command) -> Option<KeyId>;

struct RouteBuilder<'s> {
    command_set: &'s CommandSet,
    /// The key that does exactly what a standard command does.
    synonym: SynonymLookup<'s>,
    /// The key that faces a side and steps.
    arrow: &'s dyn Fn(Side) -> Option<Command>,
    commands: Vec<Command>,
    /// The walker's pose after the commands so far.
    pose: Pose,
}

/// The route that leads from `start` through `events`.
pub(crate) fn path_to_route(
    start: Pose,
    events: &[HistoryEvent],
    command_set: &CommandSet,
    synonym: SynonymLookup,
    arrow: &dyn Fn(Side) -> Option<Command>,
) -> Result<String, MissingCommand> {
    let mut builder = RouteBuilder {
        command_set,
        synonym,
        arrow,
        commands: Vec::new(),
        pose: start,
    };
    // Turns are accumulated until the next step. Actions inside keys and rules need no commands of
    // their own.
    let mut facing = start.side;
    let mut depth = 0;
    for &event in events {
        match event {
            HistoryEvent::Begin(key) => {
                if let (Some(key), 0) = (key, depth) {
                    builder.face(facing)?;
                    builder.commands.push(key);
                }
                depth += 1;
            }
            HistoryEvent::End => depth -= 1,
            HistoryEvent::Turn(side) => {
                facing = side;
                if depth > 0 {
                    builder.pose.side = side;
                }
            }
            HistoryEvent::Step(kind, to) => {
                if depth == 0 {
                    builder.step(facing, kind)?;
                }
                builder.pose = to;
                facing = to.side;
            }
        }
    }
    builder.face(facing)?;
    command_set
        .write(&builder.commands)
        .ok_or(MissingCommand::Keys)
}

impl RouteBuilder<'_> {
    fn command_for(&self, command: Command) -> Option<Command> {
        if self.command_set.can_write(command) {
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
                Some(vec![self.command_for(turn)?; count])
            }
        })
    }

    fn face(&mut self, side: Side) -> Result<(), MissingCommand> {
        self.commands
            .extend(self.turns(side).ok_or(MissingCommand::Turn)?);
        self.pose.side = side;
        Ok(())
    }

    fn step(&mut self, facing: Side, kind: StepKind) -> Result<(), MissingCommand> {
        let step = match kind {
            StepKind::Forward => self.command_for(Command::Forward(1)),
            StepKind::Back => self.command_for(Command::Back),
            StepKind::Jump => return Err(MissingCommand::Jump),
        };
        match (self.turns(facing), step, (self.arrow)(facing)) {
            (Some(turns), Some(step), _) => {
                self.commands.extend(turns);
                self.command_set.add(&mut self.commands, step);
            }
            (_, _, Some(arrow)) if kind == StepKind::Forward => {
                self.command_set.add(&mut self.commands, arrow)
            }
            (None, ..) => return Err(MissingCommand::Turn),
            (_, None, _) => return Err(MissingCommand::Step),
        }
        Ok(())
    }
}
