//! Runs a solver's program for `walk judge`, and makes sure that nothing of it is left running.

use super::console::Console;
use super::orphans::Reaper;
use super::problem;
use super::signals::{self, Signal};
use crate::report::diagnostic::Fallible;
use crate::session::problem::reason;
use crate::setter::{Reply, Solver, Termination};
use std::ffi::OsString;
use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// How much of the end of standard error is kept.
const MESSAGE_BYTES: usize = 4096;
/// The shortest and the longest pause between checks of a running program.
const POLL_INTERVALS: [Duration; 2] = [Duration::from_micros(200), Duration::from_millis(20)];
/// How long a pipe may stay open after the program has been killed.
const PIPE_GRACE: Duration = Duration::from_secs(1);

pub(super) struct Program<'p> {
    name: &'p OsString,
    arguments: &'p [OsString],
    timeout: Duration,
    console: &'p Console,
    orphans: Reaper,
}

impl<'p> Program<'p> {
    pub fn new(
        (name, arguments): (&'p OsString, &'p [OsString]),
        timeout: Duration,
        console: &'p Console,
    ) -> Program<'p> {
        Program {
            name,
            arguments,
            timeout,
            console,
            orphans: Reaper::new(),
        }
    }

    fn start(&self) -> Fallible<Child> {
        let mut command = Command::new(self.name);
        command.args(self.arguments).stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, it can be killed together with the processes that it starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
            .spawn()
            .map_err(|error| problem::cannot_run(None, self.name.display(), reason(&error)))
    }

    /// Waits until the program ends, runs out of time or `is_flooding`, or a signal arrives.
    fn wait(
        &self,
        child: &mut Child,
        mut is_flooding: impl FnMut() -> bool,
        signals: &[&Signal],
        purpose: &str,
    ) -> Fallible<Termination> {
        let began = Instant::now();
        loop {
            match child.try_wait() {
                Ok(Some(status)) if status.success() => return Ok(Termination::Success),
                Ok(Some(status)) => return Ok(Termination::Crashed(describe(status))),
                Err(error) => return Ok(Termination::Crashed(reason(&error))),
                Ok(None) if is_flooding() => return Ok(Termination::Flooded),
                Ok(None) => {}
            }
            if began.elapsed() > self.timeout || signals.iter().any(|it| it.was_received()) {
                return Ok(Termination::TimedOut);
            }
            self.console.show_progress(|| purpose.into())?;
            let [shortest, longest] = POLL_INTERVALS;
            std::thread::sleep((began.elapsed() / 16).clamp(shortest, longest));
        }
    }

    fn kill(&self, child: &mut Child) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        }
        _ = child.kill();
        _ = child.wait();
        self.orphans.kill_all();
    }
}

impl Solver for Program<'_> {
    /// Each pipe has its own thread, so none of them can fill up and block the others.
    fn run(&mut self, input: String, max_output: usize, purpose: &str) -> Fallible<Reply> {
        let signals = signals::fatal();
        let guards: Vec<_> = signals.iter().map(|signal| signal.catch()).collect();
        let mut child = self.start()?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        // A write error is ignored, because the program need not read all of its input.
        in_thread(stdin, move |mut pipe, _| {
            _ = pipe.write_all(input.as_bytes())
        });
        let output = in_thread(stdout, move |pipe, bytes| {
            _ = pipe.take(max_output as u64).read_to_end(bytes);
        });
        let messages = in_thread(stderr, |mut pipe, tail| {
            while let Ok(1..) = (&mut pipe).take(MESSAGE_BYTES as u64).read_to_end(tail) {
                tail.drain(..tail.len().saturating_sub(MESSAGE_BYTES));
            }
        });

        let mut read = None;
        let is_flooding = || {
            read = read.take().or_else(|| output.try_recv().ok());
            read.as_ref().is_some_and(|it| it.len() == max_output)
        };
        let termination = self.wait(&mut child, is_flooding, &signals, purpose);
        self.kill(&mut child);
        drop(guards);
        if let Some(signal) = signals.iter().find(|signal| signal.was_received()) {
            _ = self.console.flush();
            signal.raise_default();
        }

        let rest_of = |pipe: Receiver<_>| pipe.recv_timeout(PIPE_GRACE).unwrap_or_default();
        let output: Vec<u8> = read.unwrap_or_else(|| rest_of(output));
        Ok(Reply {
            // A program that is cut off usually dies of the broken pipe.
            termination: match termination? {
                _ if output.len() == max_output => Termination::Flooded,
                other => other,
            },
            output: String::from_utf8_lossy(&output).into_owned(),
            messages: String::from_utf8_lossy(&rest_of(messages)).into_owned(),
        })
    }
}

/// Serves a pipe on a new thread, which then sends the bytes that it has collected.
fn in_thread<P: Send + 'static>(
    pipe: Option<P>,
    serve: impl FnOnce(P, &mut Vec<u8>) + Send + 'static,
) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(pipe) = pipe {
            serve(pipe, &mut bytes);
        }
        _ = sender.send(bytes);
    });
    receiver
}

fn describe(status: ExitStatus) -> String {
    status.to_string().replacen(':', "", 1)
}
