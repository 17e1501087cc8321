//! Restores the terminal's modes if a signal ends or suspends the process while a line is being
//! edited. The editor keeps reading after a signal, so a separate thread does this.

#[cfg(unix)]
mod guard {
    use crate::cli::signals::TERMINATING;
    use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
    use std::io::{self, Read, stdin};
    use std::os::unix::net::UnixStream;
    use std::sync::{Arc, Mutex};

    const PASTE_MODE_OFF: &[u8] = b"\x1b[?2004l\r\n";
    const PASTE_MODE_ON: &[u8] = b"\x1b[?2004h";

    /// The terminal's original modes, while the editor is reading.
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
            // A signal may have arrived too late for the thread to see it.
            self.handle_signals();
            self.keep(None);
            edited
        }

        fn keep(&self, modes: Option<Termios>) {
            if let Ok(mut kept) = self.0.lock() {
                *kept = modes;
            }
        }

        /// Restores the terminal and acts on any pending signal. Errors are ignored, because the
        /// terminal may be gone.
        fn handle_signals(&self) {
            let Ok(kept) = self.0.lock() else { return };
            let Some(before) = &*kept else { return };
            for signal in TERMINATING.iter().filter(|signal| signal.was_received()) {
                let raw = tcgetattr(stdin());
                _ = tcsetattr(stdin(), OptionalActions::Now, before);
                _ = rustix::io::write(stdin(), PASTE_MODE_OFF);
                signal.raise_default();
                // The process was only suspended, and has resumed.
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
