//! Gives the terminal its echo back if a signal ends or stops the process while a line is edited.
//! The editor goes on reading after a signal, so a thread of its own does that.

#[cfg(unix)]
mod guard {
    use crate::cli::signals::TERMINATING;
    use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
    use std::io::{self, Read, stdin};
    use std::os::unix::net::UnixStream;
    use std::sync::{Arc, Mutex};

    const PASTE_MODE_OFF: &[u8] = b"\x1b[?2004l\r\n";
    const PASTE_MODE_ON: &[u8] = b"\x1b[?2004h";

    /// The modes that the terminal had before the editor, for as long as that is reading.
    #[derive(Clone, Default)]
    pub struct RawModeGuard(Arc<Mutex<Option<Termios>>>);

    impl RawModeGuard {
        pub fn new() -> io::Result<RawModeGuard> {
            let (mut receiver, sender) = UnixStream::pair()?;
            for signal in &TERMINATING {
                signal.also_write_to(sender.try_clone()?)?;
            }
            let guard = RawModeGuard::default();
            let watcher = guard.clone();
            std::thread::Builder::new().spawn(move || {
                while receiver.read_exact(&mut [0]).is_ok() {
                    watcher.handle_signals();
                }
            })?;
            Ok(guard)
        }

        pub fn while_editing<T>(&self, edit: impl FnOnce() -> T) -> T {
            self.keep(tcgetattr(stdin()).ok());
            let guards = TERMINATING.each_ref().map(|signal| signal.catch());
            let edited = edit();
            drop(guards);
            // One may have come too late for the thread.
            self.handle_signals();
            self.keep(None);
            edited
        }

        fn keep(&self, modes: Option<Termios>) {
            if let Ok(mut kept) = self.0.lock() {
                *kept = modes;
            }
        }

        /// If the terminal has gone, there is nothing to give back.
        fn handle_signals(&self) {
            let Ok(kept) = self.0.lock() else { return };
            let Some(before) = &*kept else { return };
            for signal in TERMINATING.iter().filter(|signal| signal.was_received()) {
                let raw = tcgetattr(stdin());
                _ = tcsetattr(stdin(), OptionalActions::Now, before);
                _ = rustix::io::write(stdin(), PASTE_MODE_OFF);
                signal.raise_default();
                // It was only stopped, and goes on.
                _ = raw.and_then(|raw| tcsetattr(stdin(), OptionalActions::Now, &raw));
                _ = rustix::io::write(stdin(), PASTE_MODE_ON);
            }
        }
    }
}

#[cfg(not(unix))]
mod guard {
    pub struct RawModeGuard;

    impl RawModeGuard {
        pub fn new() -> std::io::Result<RawModeGuard> {
            Ok(RawModeGuard)
        }

        pub fn while_editing<T>(&self, edit: impl FnOnce() -> T) -> T {
            edit()
        }
    }
}

pub(super) use guard::RawModeGuard;
