//! Turns signals into flags for as long as some code wants to handle them itself.

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// The exit status that a shell reports for a process ended by Ctrl-C.
pub(super) const INTERRUPTED: u8 = 130;

pub(super) struct Signal {
    number: c_int,
    was_received: LazyLock<Arc<AtomicBool>>,
    /// Whether the signal has its default effect.
    is_default: LazyLock<Arc<AtomicBool>>,
    handler: std::sync::Once,
}

pub(super) static INTERRUPT: Signal = Signal::new(SIGINT);
/// The other signals that end or suspend a process. They would leave the terminal in the state that
/// an animation or the line editor set.
#[cfg(unix)]
pub(super) static TERMINATING: [Signal; 3] = [
    Signal::new(SIGTERM),
    Signal::new(SIGQUIT),
    Signal::new(SIGTSTP),
];
#[cfg(not(unix))]
pub(super) static TERMINATING: [Signal; 1] = [Signal::new(SIGTERM)];

#[cfg(unix)]
static HANG_UP: Signal = Signal::new(SIGHUP);

/// The signals that would end this process, and that a child in another process group does not get.
pub(super) fn fatal() -> Vec<&'static Signal> {
    #[cfg(unix)]
    {
        let [terminate, quit, _suspend] = &TERMINATING;
        // Without a terminal a hang-up may be ignored, as under `nohup`, and must stay so.
        let has_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
        let hang_up = has_terminal.then_some(&HANG_UP);
        [&INTERRUPT, terminate, quit]
            .into_iter()
            .chain(hang_up)
            .collect()
    }
    #[cfg(not(unix))]
    TERMINATING.iter().chain([&INTERRUPT]).collect()
}

/// While this exists, its signal only sets a flag.
pub(super) struct SignalGuard {
    signal: &'static Signal,
    was_default: bool,
}

impl Signal {
    const fn new(number: c_int) -> Signal {
        Signal {
            number,
            was_received: LazyLock::new(Arc::default),
            is_default: LazyLock::new(|| Arc::new(true.into())),
            handler: std::sync::Once::new(),
        }
    }

    fn install_handler(&self) {
        self.handler.call_once(|| {
            // If registering fails, the signal keeps its default effect, which is an acceptable
            // fallback.
            _ = flag::register_conditional_default(self.number, self.is_default.clone());
            _ = flag::register(self.number, self.was_received.clone());
        });
    }

    /// Makes the signal also write a byte to `stream`, after setting its flag.
    #[cfg(unix)]
    pub fn also_write_to(&self, stream: std::os::unix::net::UnixStream) -> std::io::Result<()> {
        self.install_handler();
        low_level::pipe::register(self.number, stream).map(drop)
    }

    pub fn catch(&'static self) -> SignalGuard {
        self.was_received.store(false, SeqCst);
        self.install_handler();
        SignalGuard {
            signal: self,
            was_default: self.is_default.swap(false, SeqCst),
        }
    }

    /// Whether the signal has arrived since the newest guard was created.
    pub fn was_received(&self) -> bool {
        self.was_received.load(SeqCst)
    }

    /// Ends or suspends the process as if the signal had not been caught, so that the shell sees
    /// it.
    pub fn raise_default(&self) {
        self.was_received.store(false, SeqCst);
        _ = low_level::emulate_default_handler(self.number);
    }
}

impl Drop for SignalGuard {
    fn drop(&mut self) {
        self.signal.is_default.store(self.was_default, SeqCst);
    }
}
