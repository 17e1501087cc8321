//! Runs a script in-process and records its output.

use crate::check::UnitKind;
use crate::draw::{self, Screen};
use crate::eval::{Host, Options, Probe};
use crate::report::diagnostic::{Diagnostics, Problem};
use crate::report::render;
use crate::report::source::{FileId, Source, Sources, normalise};
use crate::session::{Ending, Session};
use crate::timeline::AnimationRecorder;
use crate::walker::{MapState, Scene};
use std::cell::RefCell;
use std::rc::Rc;

/// Is shown the map after each action of a traced run.
type MapWatcher = Box<dyn Fn(&MapState)>;

pub struct Recorder {
    input: String,
    pub printed: RefCell<String>,
    pub animation: RefCell<AnimationRecorder>,
    pub on_action: RefCell<Option<MapWatcher>>,
}

impl Host for Recorder {
    fn print(&self, line: &str) -> Result<(), Problem> {
        self.printed.borrow_mut().extend([line, "\n"]);
        Ok(())
    }

    fn input(&self, _: &mut Sources) -> Result<(String, String), Problem> {
        Ok(("input".into(), normalise(&self.input)))
    }

    fn trace(&self, probe: &mut Probe) -> Result<(), Problem> {
        self.animation.borrow_mut().record(probe);
        if let Some(watch) = &*self.on_action.borrow() {
            watch(probe.world().1);
        }
        Ok(())
    }

    fn show(&self, scene: &Scene) -> Result<(), Problem> {
        self.print(&draw::text(
            scene,
            Screen {
                columns: 30,
                lines: 9,
                colour: true,
            },
        ))
    }
}

pub struct Run {
    pub session: Session,
    pub recorder: Rc<Recorder>,
    pub has_compiled: bool,
}

impl Run {
    pub fn new(options: Options, input: &str) -> Run {
        let recorder = Rc::new(Recorder {
            input: input.into(),
            printed: RefCell::default(),
            animation: AnimationRecorder::new(options.max_memory).into(),
            on_action: RefCell::default(),
        });
        Run {
            session: Session::new(recorder.clone(), options, None).unwrap(),
            recorder,
            has_compiled: false,
        }
    }

    pub fn add(&mut self, script: &str) -> FileId {
        self.session
            .add_source(Source::new("script", Rc::new(normalise(script))))
    }

    pub fn script(&mut self, script: &str) -> Result<(), Diagnostics> {
        let file = self.add(script);
        let unit = self.session.compile(file, UnitKind::Script)?;
        self.has_compiled = true;
        if let Ending::Finished(Some(answer)) = self.session.run(&unit)? {
            self.recorder.print(&answer)?;
        }
        Ok(())
    }

    /// Runs `script` with a small work limit, and returns its output and error codes. Neither
    /// depends on source positions.
    pub fn outcome(script: &str) -> (String, Vec<&'static str>) {
        let options = Options {
            max_work: Some(3000),
            ..Options::default()
        };
        let mut run = Run::new(options, "2R1");
        let errors = run.script(script).err().unwrap_or_default();
        let codes = errors.shown.iter().map(|error| error.code).collect();
        (run.recorder.printed.take(), codes)
    }

    /// Returns the output of `script`, followed by the report of any error.
    pub fn transcript(&mut self, script: &str) -> String {
        let errors = self.script(script).err().unwrap_or_default();
        self.recorder.printed.take() + &render::all(&errors, self.session.sources(), false)
    }
}
