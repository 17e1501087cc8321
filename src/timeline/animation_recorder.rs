//! Records an [`Animation`] during a run of unknown length. The longer a section of the run is, the
//! more actions go into each new frame, and whenever the recording has doubled, its frames are thinned.

use super::animation::Animation;
use super::pacing::{FrameSpan, Sections, Selection, Tick};
use super::stage::Stage;
use super::{MomentContext, MomentId, Observer};
use crate::eval::{Action, Evaluator, Probe};
use crate::world::CellId;

/// Thinning leaves each section this many frames, several times what can be played, unless they take
/// more memory than the target. Then it leaves fewer, down to the minimum.
const MAX_QUOTA: u64 = 1024;
const MIN_QUOTA: u64 = 32;
const TARGET_BYTES: usize = 24 << 20;
/// The target is at most this part of the memory limit. A recording is first thinned when it has grown
/// by the same part of the target.
const TARGET_DIVISOR: usize = 16;

pub(crate) struct AnimationRecorder {
    max_bytes: usize,
    recording: Option<Recording>,
}

/// The recording needed more than its memory.
pub(crate) struct TooLarge;

struct Recording {
    stage: Stage,
    frames: Vec<FrameSpan>,
    tick: Tick,
    sections: Sections,
    is_searching: bool,
    /// The current walker's slot, cell and steps at the last action.
    position: (usize, CellId, u64),
    pending: Pending,
    quota: u64,
    /// The size of the stage at its first frame, and after it was last thinned.
    initial_bytes: usize,
    thinned_bytes: usize,
    is_too_large: bool,
}

/// What has happened since the last frame.
#[derive(Default)]
struct Pending {
    events: u64,
    cells: Vec<CellId>,
    slots: Vec<usize>,
}

impl AnimationRecorder {
    pub fn new(max_bytes: Option<usize>) -> AnimationRecorder {
        AnimationRecorder {
            max_bytes: max_bytes.unwrap_or(usize::MAX),
            recording: None,
        }
    }

    /// Discards what has been recorded, and starts with the current state.
    pub fn restart(&mut self, probe: &Probe) {
        self.recording = Some(Recording::new(probe));
    }

    /// Must be called for every visual action.
    pub fn record(&mut self, probe: &Probe) {
        match &mut self.recording {
            Some(it) if probe.action != Action::Reset && it.stage.is_current(probe) => {
                if probe.action.is_visual() && !it.is_too_large {
                    it.add(probe, self.max_bytes);
                }
            }
            _ => self.restart(probe),
        }
    }

    /// Ends the animation with the [scene](Evaluator::scene) that the run has left.
    pub fn finish(&mut self, evaluator: &mut Evaluator) -> Result<Animation, TooLarge> {
        let others = evaluator.other_walkers();
        evaluator.probe(|probe| self.finish_with(probe, &others))
    }

    fn finish_with(&mut self, probe: &Probe, others: &[usize]) -> Result<Animation, TooLarge> {
        let recording = self
            .recording
            .take()
            .filter(|it| it.stage.is_current(probe));
        let mut recording = recording.unwrap_or_else(|| Recording::new(probe));
        if recording.is_too_large {
            return Err(TooLarge);
        }
        let slots = [&[probe.slot()], others].concat();
        recording.pending.slots.extend(&slots);
        recording.record_frame(probe);
        recording.stage.keep_walkers(&slots);
        recording.drop_replaced_walks();
        let (selection, times) = recording.sections.schedule(&recording.frames);
        recording.apply(selection);
        recording.stage.stand_at_start(probe.slot());
        let stage = recording.stage;
        Ok(Animation {
            stage,
            times,
            slots,
        })
    }
}

impl Observer for AnimationRecorder {
    fn observe(&mut self, probe: &mut Probe, context: MomentContext) -> Option<MomentId> {
        self.record(probe);
        (!context.is_last).then_some(probe.moment + 1)
    }
}

fn position(probe: &Probe) -> (usize, CellId, u64) {
    (probe.slot(), probe.walk().pose.cell, probe.walk().steps())
}

impl Recording {
    fn new(probe: &Probe) -> Recording {
        let stage = Stage::new(0, probe);
        Recording {
            frames: vec![FrameSpan { tick: 0, events: 0 }],
            tick: 0,
            sections: Sections::default(),
            is_searching: false,
            position: position(probe),
            pending: Pending::default(),
            quota: MAX_QUOTA,
            initial_bytes: stage.bytes(),
            thinned_bytes: stage.bytes(),
            is_too_large: false,
            stage,
        }
    }

    fn add(&mut self, probe: &Probe, max_bytes: usize) {
        self.tick += 1;
        self.note_changes(probe);
        let section_start = self.update_sections(probe);
        let stride = (self.tick - section_start) / (2 * self.quota);
        if self.pending.events > stride || probe.action == Action::Skip {
            self.record_frame(probe);
            let target = TARGET_BYTES.min(max_bytes / TARGET_DIVISOR);
            let growth = |bytes: usize| bytes.saturating_sub(self.initial_bytes);
            if growth(self.stage.bytes()) > 2 * growth(self.thinned_bytes) + target / TARGET_DIVISOR
            {
                self.thin(target);
                self.is_too_large =
                    self.thinned_bytes > self.initial_bytes.saturating_add(max_bytes);
            }
        }
    }

    fn note_changes(&mut self, probe: &Probe) {
        let (before, now) = (self.position, position(probe));
        let Pending {
            events,
            cells,
            slots,
        } = &mut self.pending;
        self.position = now;
        *events = events.saturating_add(1);
        if slots.last() != Some(&now.0) {
            slots.push(now.0);
        }
        match probe.action {
            Action::Change(cell, _) => cells.push(cell),
            Action::Swap(a, b) => cells.extend([a, b]),
            // A cycle is skipped in one event, but a long way across the plane takes its time.
            Action::Skip if before.0 == now.0 && before.1 != now.1 => {
                *events = events.saturating_add(now.2.saturating_sub(before.2));
            }
            _ => {}
        }
    }

    /// Returns the start of the latest section that will not move.
    fn update_sections(&mut self, probe: &Probe) -> Tick {
        let (Sections { search, steps }, tick) = (&mut self.sections, self.tick);
        match probe.action {
            Action::Expand if self.is_searching => search[1] = tick + 1,
            Action::Expand => (*search, self.is_searching) = ([tick, tick + 1], true),
            Action::Start if probe.slot() == 0 => *steps = [tick; 2],
            Action::Step(_) | Action::Skip if probe.slot() == 0 => {
                let has_stepped = steps[0] < steps[1];
                *steps = [if has_stepped { steps[0] } else { tick }, tick + 1];
            }
            _ => {}
        }
        self.is_searching &= probe.is_searching();
        let search_start = search[usize::from(!self.is_searching)];
        search_start.max(steps[0]).min(tick)
    }

    fn record_frame(&mut self, probe: &Probe) {
        let Pending {
            events,
            cells,
            slots,
        } = &mut self.pending;
        cells.sort_unstable();
        cells.dedup();
        slots.sort_unstable();
        slots.dedup();
        slots.retain(|&slot| probe.has_walker(slot));
        if (self.stage).record_parts(self.frames.len(), probe, cells, slots) {
            let (tick, events) = (self.tick, (*events).max(1));
            self.frames.push(FrameSpan { tick, events });
        }
        *events = 0;
        cells.clear();
        slots.clear();
    }

    fn thin(&mut self, target_bytes: usize) {
        self.drop_replaced_walks();
        self.apply(self.sections.thin(&self.frames, self.quota));
        while self.stage.moment_bytes() > target_bytes && self.quota > MIN_QUOTA {
            self.quota /= 2;
            self.apply(self.sections.thin(&self.frames, self.quota));
        }
        self.thinned_bytes = self.stage.bytes();
    }

    /// Drops the walks and searches that have been replaced. The frames that showed nothing else lose
    /// their events.
    fn drop_replaced_walks(&mut self) {
        self.stage.forget_earlier_walks();
        let mut is_used = vec![false; self.frames.len()];
        (self.stage.used_moments()).for_each(|frame| is_used[frame] = true);
        for (frame, is_used) in self.frames.iter_mut().zip(is_used) {
            frame.events *= u64::from(is_used);
        }
    }

    fn apply(&mut self, Selection { frames, numbers }: Selection) {
        self.stage.merge_moments(&numbers);
        self.frames = frames;
    }
}
