//! Ctrl-C as a flag, for as long as something wants to outlive it.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

/// What a shell reports for a process that Ctrl-C ended.
pub(super) const STATUS: u8 = 130;

static CATCHERS: AtomicUsize = AtomicUsize::new(0);
static PRESSED: AtomicBool = AtomicBool::new(false);

/// While one lives, Ctrl-C does not end the process.
pub(super) struct Catcher(());

impl Catcher {
    pub fn new() -> Catcher {
        static HANDLER: Once = Once::new();
        PRESSED.store(false, SeqCst);
        CATCHERS.fetch_add(1, SeqCst);
        HANDLER.call_once(|| {
            // Without a handler Ctrl-C ends the process, which is the most that can be done.
            _ = ctrlc::set_handler(|| match CATCHERS.load(SeqCst) {
                0 => std::process::exit(STATUS.into()),
                _ => PRESSED.store(true, SeqCst),
            });
        });
        Catcher(())
    }
}

impl Drop for Catcher {
    fn drop(&mut self) {
        CATCHERS.fetch_sub(1, SeqCst);
    }
}

/// Whether Ctrl-C was pressed since the newest catcher was made.
pub(super) fn pressed() -> bool {
    PRESSED.load(SeqCst)
}
