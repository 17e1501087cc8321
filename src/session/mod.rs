//! A `Session` runs the sequence that all front ends share: parse, check, compile, run and answer.

pub(crate) mod api;
pub(crate) mod decode;
pub(crate) mod entry;
pub(crate) mod journal;
pub(crate) mod problem;

use crate::check::{DEFAULT_WORLD, Effects, Override, UnitInfo, UnitKind};
use crate::eval::{Compiled, Evaluator, Host, Options};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, Source, Sources};
use crate::syntax::parse_script;
use crate::world::World;
use std::rc::Rc;

pub(crate) struct Session {
    pub evaluator: Evaluator,
    pub overrides: Vec<Override>,
    pub host: Rc<dyn Host>,
}

/// The result of running a file.
pub(crate) enum Ending {
    /// It was a world file, whose last world now answers routes.
    AwaitsRoutes,
    /// The script finished. This has its answer, unless it prints for itself or only checks.
    Finished(Option<String>),
}

impl Session {
    /// Starts in `world`, or else in the default one.
    pub fn new(
        host: Rc<dyn Host>,
        options: Options,
        world: Option<Box<dyn World>>,
    ) -> Result<Session, Diagnostics> {
        let has_world = world.is_some();
        let mut session = Session {
            evaluator: Evaluator::new(host.clone(), options, world),
            overrides: Vec::new(),
            host,
        };
        if !has_world {
            session.select_built_in(DEFAULT_WORLD)?;
        }
        Ok(session)
    }

    pub fn sources(&self) -> &Sources {
        self.evaluator.sources()
    }

    pub fn add_source(&mut self, source: Source) -> FileId {
        self.evaluator.sources_mut().add(source)
    }

    pub fn select_built_in(&mut self, name: &str) -> Result<(), Diagnostics> {
        let (_, world) = self
            .evaluator
            .compile(UnitKind::WorldFile, &mut [], |resolver| {
                resolver.built_in(name)
            })?;
        Ok(self.evaluator.select_unlimited(world)?)
    }

    fn resolve(&mut self, file: FileId, unit_kind: UnitKind) -> Result<Compiled, Diagnostics> {
        let text = self.sources().get(file).shared_text();
        let (unit, ()) = self
            .evaluator
            .compile(unit_kind, &mut self.overrides, |resolver| {
                Ok((resolver.script(parse_script((*text).as_ref(), file))?, ()))
            })?;
        Ok(unit)
    }

    /// Compiles `file`, and passes its warnings to the host.
    pub fn compile(&mut self, file: FileId, unit_kind: UnitKind) -> Result<Compiled, Diagnostics> {
        let mut unit = self.resolve(file, unit_kind)?;
        self.host
            .warn(std::mem::take(&mut unit.info.warnings), self.sources())?;
        Ok(unit)
    }

    /// All the errors and warnings in `file` that can be found without running it.
    pub fn check(&mut self, file: FileId) -> Result<UnitInfo, Diagnostics> {
        let mut info = self.resolve(file, UnitKind::Check)?.info;
        let world_errors = self.evaluator.try_worlds(&info);
        info.errors.merge(world_errors);
        Ok(info)
    }

    /// Runs the definitions of a world file. The walks that this starts are not the user's, so they
    /// run no rules.
    pub fn load_world_file(&mut self, unit: &Compiled) -> Fallible {
        // A debugger still follows the functions that the definitions call.
        let is_traced = self.evaluator.options().debugs && unit.info.runs_code;
        let loaded = self.evaluator.quietly(|evaluator| {
            if is_traced {
                evaluator.set_trace(true);
            }
            evaluator.run(unit)
        });
        loaded.map(drop)
    }

    /// Runs a script from a new walk, or loads a world file.
    pub fn run(&mut self, unit: &Compiled) -> Fallible<Ending> {
        if unit.info.is_world_file {
            return self.load_world_file(unit).map(|()| Ending::AwaitsRoutes);
        }
        if !unit.info.has_output {
            self.evaluator.track_answers();
        }
        self.evaluator.restart()?;
        self.evaluator.run(unit)?;
        let has_answer = !unit.info.has_output && !self.is_checker(&unit.info);
        let answer = has_answer.then(|| self.evaluator.answer());
        Ok(Ending::Finished(answer.transpose()?))
    }

    /// Whether a script that has just run can only `fail` or pass. Its answer would merely name the
    /// start cell.
    fn is_checker(&self, script: &UnitInfo) -> bool {
        let affects_answer =
            Effects::WALKING | Effects::NOTE | Effects::START_WALK | Effects::RELABEL;
        script.has_fail
            && !script.effects.intersects(affects_answer)
            && !self.evaluator.world_shapes_answer()
    }
}
