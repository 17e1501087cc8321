//! Signals as flags, for as long as something wants to outlive them.

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// What a shell reports for a process that Ctrl-C ended.
pub(super) const INTERRUPTED: u8 = 130;

pub(super) struct Signal {
    number: c_int,
    was_received: LazyLock<Arc<AtomicBool>>,
    /// Whether it does what it would without a handler.
    is_default: LazyLock<Arc<AtomicBool>>,
    handler: std::sync::Once,
}

pub(super) static INTERRUPT: Signal = Signal::new(SIGINT);
/// The others that end or stop a process, and would leave the terminal as an animation or the line
/// editor had it.
#[cfg(unix)]
pub(super) static TERMINATING: [Signal; 3] = [
    Signal::new(SIGTERM),
    Signal::new(SIGQUIT),
    Signal::new(SIGTSTP),
];
#[cfg(not(unix))]
pub(super) static ENDINGS: [Signal; 1] = [Signal::new(SIGTERM)];

/// While one lives, its signal only sets a flag.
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
            // Without a handler the signal ends the process, which is the most that can be done.
            _ = flag::register_conditional_default(self.number, self.is_default.clone());
            _ = flag::register(self.number, self.was_received.clone());
        });
    }

    /// Makes it write a byte each time that it comes, after it has set its flag.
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

    /// Whether it has come since the newest catcher was made.
    pub fn was_received(&self) -> bool {
        self.was_received.load(SeqCst)
    }

    /// Ends or stops the process as if the signal had not been caught, so that the shell sees it.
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
