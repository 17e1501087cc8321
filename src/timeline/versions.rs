//! Stores the successive states of a large value as one base and a list of patches.

use crate::value::{self, Epoch, OpContext, Patch, Value};
use std::cell::RefCell;

/// Only this many of the latest values are still patched. Any other starts again with a new base.
const MAX_OPEN_CHAINS: usize = 16;
/// The state that is shown, and the one that it is compared with.
const MAX_CACHED: usize = 2;
/// Patches cannot be undone, so a step back starts from a checkpoint at a multiple of this many.
const CHECKPOINT_INTERVAL: u32 = 1 << 12;

/// The state of a value after some of its patches.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Version {
    chain: u32,
    patches: u32,
}

struct Chain {
    base: Value,
    patches: Vec<Patch>,
    /// The script's own value, by which it is recognised. It is released during each change.
    latest: Value,
    /// The cells in the patches belong to this.
    epoch: Epoch,
    cache: RefCell<Cache>,
}

/// A value, after this many patches.
type State = (u32, Value);

#[derive(Default)]
struct Cache {
    /// The states that were asked for last, least recent first.
    recent: Vec<State>,
    checkpoint: Option<State>,
}

impl Chain {
    fn advance(&self, (applied, mut value): State, to: u32, context: &mut OpContext) -> State {
        for patch in &self.patches[applied as usize..to as usize] {
            // It succeeded in the run, on an equal value.
            _ = patch.clone().apply(context, &mut value);
        }
        (to, value)
    }
}

#[derive(Default)]
pub(crate) struct Versions {
    chains: Vec<Chain>,
    /// The chain whose value is being changed, and the size of all values before.
    changing: Option<(usize, usize)>,
    /// The size of the patches, without their values.
    pub(super) patch_bytes: usize,
    /// What the script had to copy because of the bases.
    pub(super) base_bytes: usize,
}

impl Versions {
    /// The version that `value` is the latest state of, if any.
    pub(super) fn find(&self, value: &Value) -> Option<Version> {
        let mut open = self.chains.iter().enumerate().rev().take(MAX_OPEN_CHAINS);
        let (chain, found) = open.find(|(_, chain)| chain.latest.is_identical(value))?;
        Some(Version {
            chain: chain as u32,
            patches: found.patches.len() as u32,
        })
    }

    /// Releases `value`, so that it can be changed in place.
    pub fn begin_change(&mut self, value: &Value, epoch: Epoch) {
        let known = self.find(value).map(|it| it.chain as usize);
        let known = known.filter(|&chain| self.chains[chain].epoch == epoch);
        let chain = known.unwrap_or(self.chains.len());
        match self.chains.get_mut(chain) {
            Some(chain) => chain.latest = Value::Unset,
            None => self.chains.push(Chain {
                base: value.clone(),
                patches: Vec::new(),
                latest: Value::Unset,
                epoch,
                cache: RefCell::default(),
            }),
        }
        self.changing = Some((chain, value::allocated_bytes()));
    }

    pub fn end_change(&mut self, value: &Value, patch: Patch) {
        let Some((chain, bytes_before)) = self.changing.take() else {
            return;
        };
        let chain = &mut self.chains[chain];
        if chain.patches.is_empty() {
            self.base_bytes += value::allocated_bytes().saturating_sub(bytes_before);
            self.patch_bytes += size_of::<Chain>();
        }
        chain.patches.push(patch);
        chain.latest = value.clone();
        self.patch_bytes += size_of::<Patch>();
    }

    pub(super) fn epoch(&self, version: Version) -> Epoch {
        self.chains[version.chain as usize].epoch
    }

    /// Builds a version. The `context` must be in its [epoch](Versions::epoch).
    pub(super) fn value(
        &self,
        Version { chain, patches }: Version,
        context: &mut OpContext,
    ) -> Value {
        let chain = &self.chains[chain as usize];
        if patches as usize == chain.patches.len() && !matches!(chain.latest, Value::Unset) {
            return chain.latest.clone();
        }
        let Cache { recent, checkpoint } = &mut *chain.cache.borrow_mut();
        let known = recent.iter().position(|&(applied, _)| applied == patches);
        let reused = known.or((recent.len() == MAX_CACHED).then_some(0));
        let starts = [reused.map(|it| recent.remove(it)), checkpoint.clone()];
        let start = (starts.into_iter().flatten()).find(|&(applied, _)| applied <= patches);
        let mut state = start.unwrap_or_else(|| (0, chain.base.clone()));
        let rounded = patches - patches % CHECKPOINT_INTERVAL;
        if state.0 < rounded {
            state = checkpoint
                .insert(chain.advance(state, rounded, context))
                .clone();
        }
        recent
            .push_mut(chain.advance(state, patches, context))
            .1
            .clone()
    }
}
