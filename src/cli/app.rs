//! `App`, which every `walk` command works with: the arguments, the console and a session.

use super::arguments::Arguments;
use super::console::Console;
use super::problem;
use super::status::{FatalErrors, Outcome, Status, usage_error};
use crate::check::{BUILT_IN_WORLDS, DEFAULT_WORLD, UnitKind};
use crate::eval::Options;
use crate::report::diagnostic::{Diagnostics, Fallible, closest};
use crate::report::source::{FileId, MAX_SCRIPT_BYTES, Source};
use crate::session::Session;
use crate::session::decode::Stream;
use std::path::Path;
use std::rc::Rc;

pub(super) struct App<'a> {
    pub arguments: &'a Arguments,
    pub console: Rc<Console>,
    pub session: Session,
    /// What `--svg` writes, if the session has since repeated its last run without a picture.
    pub earlier_svg: Option<Fallible<String>>,
}

impl<'a> App<'a> {
    pub fn new(
        arguments: &'a Arguments,
        console: &Rc<Console>,
        options: Options,
    ) -> Result<App<'a>, Diagnostics> {
        let mut session = Session::new(console.clone(), options, None)?;
        session.overrides = arguments.overrides();
        Ok(App {
            arguments,
            console: console.clone(),
            session,
            earlier_svg: None,
        })
    }

    pub fn read_script(&mut self, mut stream: Stream) -> Fallible<FileId> {
        let text = stream.read_all(MAX_SCRIPT_BYTES, self.session.evaluator.sources_mut())?;
        Ok(self
            .session
            .add_source(Source::new(&stream.name, Rc::new(text))))
    }

    /// Reports a `--let` that no script has used as a usage error.
    pub fn check_overrides(&self) -> Outcome<()> {
        let Some(unused) = self.session.overrides.iter().find(|given| !given.is_used) else {
            return Ok(());
        };
        let suggestion = closest(
            &unused.name,
            self.session.evaluator.program().names.variables.all(),
        );
        Err(usage_error(
            problem::unknown_let(None, &unused.name).suggest(None, suggestion),
        ))
    }

    /// Selects the world that `--world` names, and returns code that would do the same.
    pub fn enter_world(&mut self) -> Outcome<String> {
        match &self.arguments.world {
            Some(path) => self.enter_named_world(path),
            None => Ok(format!("world {DEFAULT_WORLD}")),
        }
    }

    /// Selects a built-in world, or the last world of a world file.
    pub fn enter_named_world(&mut self, path: &Path) -> Outcome<String> {
        let name = path.to_string_lossy();
        let is_built_in = BUILT_IN_WORLDS
            .iter()
            .any(|(built_in, _)| *built_in == name);
        if is_built_in || !path.exists() && !name.contains(['.', '/', '\\']) {
            return self
                .session
                .select_built_in(&name)
                .map(|()| format!("world {name}"))
                .map_err(|errors| FatalErrors(errors, Status::UsageError));
        }
        let file = self.read_script(Stream::open(path).map_err(usage_error)?)?;
        let unit = self.session.compile(file, UnitKind::WorldFile)?;
        if !unit.info.is_world_file {
            return Err(usage_error(problem::no_world_file(None, name)));
        }
        self.session.load_world_file(&unit)?;
        Ok(self.session.sources().get(file).text().to_owned())
    }
}

pub(super) fn is_script(path: &Path, stream: &mut Stream) -> Fallible<bool> {
    Ok(path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("walk"))
        || stream.starts_with(b"#!")?)
}
