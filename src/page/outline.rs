//! What one run of a script finds out for the next. The page only passes it on.

use super::protocol_types::protocol_types;
use crate::timeline::MomentId;

/// A replay copies more and skips less, so it can take more work than the first run. It is assumed to
/// take at most this many times as much.
pub(super) const MAX_WORK_RATIO: u64 = 4;

protocol_types! {
    /// How far the first run of a script got.
    #[derive(Clone, Copy)]
    pub(crate) struct RunEnd {
        pub work: u64,
        /// The byte of the script that was running, if the run was cut short there.
        pub offset: Option<u32>,
        /// Set if Stop or a limit cut the run short, which a replay must imitate.
        pub cut: Option<Ending>,
    }

    /// Why the moments of the script end.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) enum Ending {
        Finished,
        Failed,
        Stopped,
        /// The script is within the limits, but its replay is not. One more moment has the final
        /// picture, from a run that records nothing.
        TooLong,
    }

    /// What a survey finds out about a run, and each later replay needs.
    #[derive(Clone, Copy)]
    pub(crate) struct Outline {
        pub moments: u64,
        /// How many of them change the picture.
        pub visual_moments: u64,
        /// The script's last moment. Those of console entries come after it.
        pub script_end: MomentId,
        pub ending: Ending,
        /// Whether a limit ended the replay well before the cut that it was to reach.
        pub ends_early: bool,
    }
}
