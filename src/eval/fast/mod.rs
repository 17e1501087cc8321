//! Short cuts that give the same result as the plain instructions. Each says when it applies.

pub(super) mod lines;
pub(super) mod quick;
pub(super) mod skipping;
pub(super) mod splits;

/// How often short cuts and caches have fired, so that tests can tell that they did.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShortCuts {
    pub skipped: u64,
    pub kept_worlds: u64,
    pub splits: u64,
    pub quick_rules: u64,
    pub floods: u64,
    pub reflex_rounds: u64,
    /// The instructions that no quick op did.
    pub left_to_machine: u64,
}
