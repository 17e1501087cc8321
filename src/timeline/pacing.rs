//! Decides which frames an animation keeps, and how long each lasts.
//!
//! A run has *sections*, such as a search and the walk along its result. Each gets its own share of
//! the time, so that a million states do not crowd out the hundred steps that follow them.

use crate::draw::MAX_PLAY_SECONDS;

/// The time of a frame in a short run, which has one for each event. The cells of a search spread faster.
const EVENT_SECONDS: f64 = 0.25;
const SEARCH_EVENT_SECONDS: f64 = 0.08;
const MIN_FRAME_SECONDS: f64 = 0.04;
/// Only a frame for skipped steps could otherwise be longer.
const MAX_FRAME_SECONDS: f64 = 2.0;

/// A count of the visual actions of a run.
pub(super) type Tick = u64;

#[derive(Clone, Copy)]
pub(super) struct FrameSpan {
    /// The last action that the frame shows.
    pub tick: Tick,
    /// How many events it stands for.
    pub events: u64,
}

/// The ticks at which sections start.
#[derive(Clone, Copy, Default)]
pub(super) struct Sections {
    /// The first action of the last search, and the one after its last.
    pub search: [Tick; 2],
    /// The same for the steps of the script's last walk.
    pub steps: [Tick; 2],
}

/// Which frames remain. The others are merged into the next one that does.
pub(super) struct Selection {
    pub frames: Vec<FrameSpan>,
    /// For each of the former frames, the number of the one that now shows it.
    pub numbers: Vec<u32>,
}

impl Sections {
    /// Splits the frames after the first, which shows the initial state.
    fn split(self, frames: &[FrameSpan]) -> impl Iterator<Item = &[FrameSpan]> {
        let starts = [self.search, self.steps].concat();
        let section =
            move |frame: &FrameSpan| starts.iter().filter(|&&it| it <= frame.tick).count();
        frames[1..].chunk_by(move |a, b| section(a) == section(b))
    }

    /// Keeps about `quota(section)` frames of each section, evenly spaced, and none without events.
    fn select(self, frames: &[FrameSpan], mut quota: impl FnMut(usize) -> u64) -> Selection {
        let (mut kept, mut numbers) = (vec![frames[0]], vec![0]);
        for (number, section) in self.split(frames).enumerate() {
            let (total, quota) = (events(section).max(1), u128::from(quota(number)));
            let (mut done, mut merged) = (0, 0);
            let bucket = |done: u128| done * quota / total;
            for (index, frame) in section.iter().enumerate() {
                let before = done;
                (done, merged) = (
                    done + u128::from(frame.events),
                    frame.events.saturating_add(merged),
                );
                numbers.push(kept.len() as u32);
                // A frame that fills a bucket alone is not merged with the ones before it.
                let is_next_long =
                    (section.get(index + 1)).is_some_and(|next| bucket(next.events.into()) > 0);
                if bucket(done) > bucket(before) || merged > 0 && is_next_long {
                    let events = std::mem::take(&mut merged);
                    kept.push(FrameSpan { events, ..*frame });
                }
            }
        }
        let last = kept.len() as u32 - 1;
        numbers
            .iter_mut()
            .for_each(|number| *number = last.min(*number));
        Selection {
            frames: kept,
            numbers,
        }
    }

    pub fn thin(self, frames: &[FrameSpan], quota: u64) -> Selection {
        self.select(frames, |_| quota)
    }

    /// The frames that are played, and the time at which each is complete.
    pub fn schedule(self, frames: &[FrameSpan]) -> (Selection, Vec<f64>) {
        let sections: Vec<_> = self.split(frames).collect();
        let natural = sections.iter().map(|section| {
            let is_search = (self.search[0]..self.search[1]).contains(&section[0].tick);
            let events = section.iter().filter(|frame| frame.events > 0);
            events.count() as f64
                * if is_search {
                    SEARCH_EVENT_SECONDS
                } else {
                    EVENT_SECONDS
                }
        });
        let seconds = shares(&natural.collect::<Vec<_>>(), MAX_PLAY_SECONDS);
        let selection = self.select(frames, |it| {
            (seconds[it] / MIN_FRAME_SECONDS).max(1.0) as u64
        });

        let (mut times, mut later) = (vec![0.0], selection.frames[1..].iter().peekable());
        for (section, seconds) in sections.into_iter().zip(seconds) {
            let (end, pace) = (
                section[section.len() - 1].tick,
                seconds / events(section) as f64,
            );
            while let Some(frame) = later.next_if(|frame| frame.tick <= end) {
                let duration = (frame.events as f64 * pace).min(MAX_FRAME_SECONDS);
                times.push(times[times.len() - 1] + duration);
            }
        }
        (selection, times)
    }
}

fn events(frames: &[FrameSpan]) -> u128 {
    frames.iter().map(|frame| u128::from(frame.events)).sum()
}

/// Divides `total` fairly: each gets what it wants, or as much as any other.
fn shares(wanted: &[f64], mut total: f64) -> Vec<f64> {
    let mut order: Vec<usize> = (0..wanted.len()).collect();
    order.sort_by(|&a, &b| wanted[a].total_cmp(&wanted[b]));
    let mut shares = vec![0.0; wanted.len()];
    for (served, index) in order.into_iter().enumerate() {
        shares[index] = wanted[index].min(total / (wanted.len() - served) as f64);
        total -= shares[index];
    }
    shares
}
