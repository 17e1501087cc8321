//! Renders an animation as an SVG document: the final picture, in which each layer that changes is
//! replaced by its frames while they play.

use super::keyframes::{Stylesheet, Timing};
use super::page::{Page, with_page};
use super::playback::Playback;
use super::svg::{elements, svg};
use super::{Illustration, Layer};
use crate::draw::Frames;
use crate::draw::layout::CELL;
use crate::walker::Scene;
use crate::world::CellId;
use std::ops::Range;

const MAX_BYTES: usize = 2_000_000;
/// Frames are dropped down to this many before the picture loses its labels and outlines, and to the
/// second number before its dots are enlarged.
const MIN_SMOOTH_FRAMES: [usize; 2] = [24, 60];
const MIN_FRAMES: usize = 2;

impl Layer {
    fn is_fixed(self) -> bool {
        use Layer::{Borders, FixedLabels, FixedWalls, Floor, Landmarks};
        matches!(self, Floor | FixedWalls | Borders | FixedLabels | Landmarks)
    }
}

/// Renders the `frames` that lead to the scene `last`. Returns `None` if that needs more than
/// `max_bytes` of memory.
pub(crate) fn animated_svg(
    last: &Scene,
    frames: &mut dyn Frames,
    max_bytes: usize,
) -> Option<String> {
    let count = frames.times().len();
    if count < MIN_FRAMES {
        return svg(last, max_bytes);
    }
    let changed = frames.changed_cells(0..=count);
    with_page(last, &changed, max_bytes, |page| {
        let mut still = Still::new(page, 0.0, &changed);
        let shown = still.first_frame(frames)..count;
        loop {
            let room = MAX_BYTES
                .min(page.max_bytes)
                .saturating_sub(still.bytes(|_| true));
            let coarser = still.coarser_detail();
            let fewest = match coarser {
                Some(_) => MIN_SMOOTH_FRAMES[usize::from(!still.illustration.has_outlines())],
                None => MIN_FRAMES,
            };
            // The frames add up to at least the layers that they replace.
            let mut count = shown.len();
            while still.bytes(|layer| !layer.is_fixed()) < room {
                match still.with_frames(page, frames, evenly(shown.clone(), count), room) {
                    Ok(document) => return document,
                    Err(_) if count <= fewest => break,
                    Err(excess) => count = fewest.max((count as f64 / (1.0 + excess)) as usize),
                }
            }
            match coarser {
                Some(detail) => still = Still::new(page, detail, &changed),
                // The map itself is too large, so a few frames add little to it.
                None => {
                    let few = evenly(shown.clone(), MIN_SMOOTH_FRAMES[0].min(shown.len()));
                    return still
                        .with_frames(page, frames, few, usize::MAX)
                        .unwrap_or_default();
                }
            }
        }
    })
}

/// `count` of the `frames`, including the first and the last.
fn evenly(frames: Range<usize>, count: usize) -> Vec<usize> {
    let step = |index| index * (frames.len() - 1) / (count - 1);
    (0..count).map(|index| frames.start + step(index)).collect()
}

/// The final picture, by layers.
struct Still<'p> {
    illustration: Illustration<'p>,
    layers: Vec<(Layer, String)>,
}

impl<'p> Still<'p> {
    fn new(page: &'p Page, detail: f64, changed: &[CellId]) -> Still<'p> {
        let mut illustration = page.illustration(detail, changed.iter().copied().collect());
        let layers = illustration.draw(&page.extent.cells, &[]).into_iter();
        let layers = layers.map(|(layer, figures)| (layer, elements(&figures)));
        Still {
            layers: layers.collect(),
            illustration,
        }
    }

    fn bytes(&self, is_counted: fn(Layer) -> bool) -> usize {
        let layers = self.layers.iter().filter(|(layer, _)| is_counted(*layer));
        layers.map(|(_, text)| text.len()).sum()
    }

    /// The frame before the first in which something can be seen. A disc shows only the end of a long
    /// walk.
    fn first_frame(&self, frames: &dyn Frames) -> usize {
        let is_eventful = |frame: usize| {
            let walkers = frames.walks(frame).into_iter().flatten();
            let mut cells =
                (walkers.map(|it| it.pose.cell)).chain(frames.changed_cells(frame..=frame));
            frames.reached(frame) > 0 || cells.any(|cell| self.illustration.is_visible(cell))
        };
        (1..frames.times().len()).position(is_eventful).unwrap_or(0)
    }

    /// The next level of detail that makes a picture smaller: no outlines, then dots, then larger
    /// dots. Returns `None` if there is none worth looking at.
    fn coarser_detail(&self) -> Option<f64> {
        let it = &self.illustration;
        let detail = match it.dot_grid {
            _ if it.has_outlines() => CELL / 9.0,
            Some(grid) => 1.5 * grid.pitch,
            None => CELL / 3.0,
        };
        (detail > it.detail && detail < 12.0 * it.pixel.max(CELL / 9.0)).then_some(detail)
    }

    /// The document with the `chosen` frames. If they take more than `room`, the error is an estimate
    /// of how many times as much.
    fn with_frames(
        &mut self,
        page: &Page,
        frames: &mut dyn Frames,
        chosen: Vec<usize>,
        room: usize,
    ) -> Result<String, f64> {
        let time = |&frame: &usize| frames.times()[frame] - frames.times()[chosen[0]];
        let (header, still_bytes) = (page.header(), self.bytes(|_| true));
        let identity = format!("{header}{still_bytes}");
        let mut styles = Stylesheet::new(chosen.iter().map(time).collect(), &identity);

        let mut scene = Scene::clone(self.illustration.view);
        scene.others.clear();
        let mut playback = Playback::new(&mut self.illustration, &mut styles);
        for (index, &frame) in chosen.iter().enumerate() {
            let first = index.checked_sub(1).map_or(0, |it| chosen[it] + 1);
            let (changed, walks) = (frames.changed_cells(first..=frame), frames.walks(frame));
            let reached_shown = frames.reached(frame).min(scene.reached_shown);
            let scene = Scene {
                reached_shown,
                map: frames.map(frame),
                ..scene.clone()
            };
            playback.add(index, (&scene, &walks), changed);
            if playback.bytes() > room {
                return Err(chosen.len() as f64 / (index + 1) as f64);
            }
        }
        let mut played = playback.finish();

        let mut body = String::new();
        for (layer, text) in &self.layers {
            if layer.is_fixed() {
                body += text;
            } else {
                body += &styles.timed(Timing::From(chosen.len() - 1), text);
                body += &styles.timed(Timing::Playing, &played.remove(layer).unwrap_or_default());
            }
        }
        let document = header + &styles.element() + &body + "</svg>\n";
        match document.len() - still_bytes {
            bytes if bytes > room => Err(bytes as f64 / room as f64),
            _ => Ok(document),
        }
    }
}
