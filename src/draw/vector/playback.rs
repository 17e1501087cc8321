//! Draws the frames of an animation, each as what it adds to the one before.

use super::figures::Figure;
use super::fills::{Fill, FillKind};
use super::keyframes::{Stylesheet, Timing, WalkerKey};
use super::labels::CellText;
use super::markers::Placement;
use super::palette::MarkerColours;
use super::paths::PathProgress;
use super::svg::elements;
use super::{Illustration, Layer};
use crate::draw::WalkProgress;
use crate::draw::layout::Vec2;
use crate::walker::{PathSegment, Scene, SegmentKind, Walk};
use crate::world::CellId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;

/// In a shorter frame, nobody would see that a walker glides.
const MIN_GLIDE_SECONDS: f64 = 0.07;
const PATH_LAYERS: [Layer; 3] = [Layer::Casings, Layer::Paths, Layer::PathDiscs];

/// The first frame of something, and the one that replaces it, if any.
type VisibleFrames = (usize, Option<usize>);

/// One walk of the last scene, and how much of it has been drawn.
struct Track<'d> {
    number: usize,
    walk: &'d Walk,
    segments: usize,
    steps: u64,
    /// The end of the part that has been drawn of the next segment, if that is a growing line.
    line_end: Option<CellId>,
    progress: PathProgress,
    keys: Vec<WalkerKey>,
    has_fallen: bool,
}

pub(super) struct Playback<'i, 'd> {
    illustration: &'i mut Illustration<'d>,
    styles: &'i mut Stylesheet,
    layers: BTreeMap<Layer, String>,
    tracks: Vec<Track<'d>>,
    /// The fills on display, other than the floor.
    fills: FxHashMap<CellId, Fill>,
    visited: FxHashSet<CellId>,
    reached: usize,
    /// What is written on the changing cells, and since which frame.
    cell_texts: FxHashMap<CellId, (CellText, usize)>,
    /// The texts that have been replaced.
    replaced: BTreeMap<VisibleFrames, Vec<(CellId, CellText)>>,
}

impl<'i, 'd> Playback<'i, 'd> {
    pub fn new(illustration: &'i mut Illustration<'d>, styles: &'i mut Stylesheet) -> Self {
        let tracks = illustration.drawn_walks().map(|(number, walk)| Track {
            number,
            walk,
            segments: 0,
            steps: 0,
            line_end: None,
            progress: PathProgress::default(),
            keys: Vec::new(),
            has_fallen: false,
        });
        Playback {
            tracks: tracks.collect(),
            illustration,
            styles,
            layers: BTreeMap::new(),
            fills: FxHashMap::default(),
            visited: FxHashSet::default(),
            reached: 0,
            cell_texts: FxHashMap::default(),
            replaced: BTreeMap::new(),
        }
    }

    /// Adds the next frame. Only the map and the search of `scene` are those of the frame.
    pub fn add(
        &mut self,
        frame: usize,
        (scene, walks): (&Scene, &[Option<WalkProgress>]),
        mut changed: Vec<CellId>,
    ) {
        if frame == 0 {
            changed.extend(&self.illustration.changing);
        }
        changed.sort_unstable();
        changed.dedup();
        self.update_cell_texts(frame, scene, &changed);

        if self.illustration.is_crowded() {
            self.add_crowd(frame, walks);
        }
        let mut tracks = std::mem::take(&mut self.tracks);
        for track in &mut tracks {
            let Some(now) = walks[track.number] else {
                continue;
            };
            let added = self.advance(frame, track, now);
            if self.illustration.fills_visited_cells(track.walk) {
                let segments = track.walk.path.segments[added].iter();
                let cells = segments.flat_map(|it| [it.from.0, it.to.0]);
                changed.extend(cells.filter(|&cell| self.visited.insert(cell)));
            }
        }
        self.tracks = tracks;

        if frame == 0 {
            changed.extend(self.illustration.fillable_cells(scene));
        }
        if let Some(search) = scene.search {
            changed.extend(&search.reached().cells()[self.reached..scene.reached_shown]);
            self.reached = scene.reached_shown;
        }
        self.update_fills(frame, scene, changed);
    }

    /// Moves the figures that have just been drawn into a layer, where they appear with `frame`.
    fn flush(&mut self, layer: Layer, frame: usize) {
        self.flush_between(layer, frame, None);
    }

    /// Like [`Playback::flush`], for figures that are visible from one frame until another.
    fn flush_between(&mut self, layer: Layer, since: usize, until: Option<usize>) {
        let mut content = elements(&self.illustration.figures.take());
        if let Some(until) = until {
            content = self.styles.timed(Timing::Until(until), &content);
        }
        *self.layers.entry(layer).or_default() += &self.styles.timed(Timing::From(since), &content);
    }

    /// Like [`Playback::flush`], but solid lines grow during the frame.
    fn flush_growing(&mut self, layer: Layer, frame: usize) {
        let (mut lines, mut others) = (String::new(), String::new());
        for figure in self.illustration.figures.take() {
            match figure {
                Figure::Path {
                    fill: "none",
                    dash: None,
                    ..
                } => {
                    lines += &figure
                        .to_string()
                        .replace("<path ", "<path pathLength=\"1\" ");
                }
                _ => others += &figure.to_string(),
            }
        }
        let text = self.layers.entry(layer).or_default();
        *text += &self.styles.timed(Timing::Growing(frame), &lines);
        *text += &self.styles.timed(Timing::From(frame), &others);
    }

    fn update_fills(&mut self, frame: usize, scene: &Scene, cells: Vec<CellId>) {
        let (illustration, mut patches) = (&mut *self.illustration, Vec::new());
        for cell in cells {
            if illustration.is_fixed_wall(cell) || !illustration.is_visible(cell) {
                continue;
            }
            let fill = illustration.fill_of(scene, cell, self.visited.contains(&cell));
            let new = Some(fill).filter(|fill| fill.0 != FillKind::Floor);
            let old = match new {
                Some(fill) => self.fills.insert(cell, fill),
                None => self.fills.remove(&cell),
            };
            if old != new {
                patches.push((cell, fill));
            }
        }
        illustration.draw_fills(patches, Layer::Fills);
        self.flush(Layer::Fills, frame);
    }

    fn update_cell_texts(&mut self, frame: usize, scene: &Scene, cells: &[CellId]) {
        for &cell in cells.iter().filter(|_| self.illustration.has_outlines()) {
            let new = self.illustration.cell_text(scene.map, cell);
            if new.as_ref() == self.cell_texts.get(&cell).map(|(old, _)| old) {
                continue;
            }
            if let Some((old, since)) = self.cell_texts.remove(&cell) {
                (self.replaced.entry((since, Some(frame))).or_default()).push((cell, old));
            }
            self.cell_texts.extend(new.map(|new| (cell, (new, frame))));
        }
    }

    /// Draws how a walk has advanced to `now`, and returns the indexes of the completed segments.
    fn advance(&mut self, frame: usize, track: &mut Track<'d>, now: WalkProgress) -> Range<usize> {
        let (walk, all) = ((track.number, track.walk), &track.walk.path.segments);
        let count = now.segments.clamp(track.segments, all.len());
        let line = all[track.segments..count]
            .last()
            .filter(|it| it.kind == SegmentKind::Line);
        let growing = line.filter(|it| it.to.0 != now.path_end);
        let added = track.segments..count - usize::from(growing.is_some());
        if self.illustration.is_crowded() {
            track.segments = added.end;
            return added;
        }

        let is_one_move = now.steps <= track.steps + 1 || line.is_some();
        let glides =
            frame > 0 && is_one_move && self.styles.frame_seconds(frame) >= MIN_GLIDE_SECONDS;
        if track.keys.is_empty() {
            self.illustration.start(track.number, track.walk);
            self.flush(Layer::Starts, if track.number == 0 { 0 } else { frame });
        }
        let partial = growing.map(|line| {
            let from = track.line_end.filter(|_| added.is_empty());
            PathSegment {
                from: (from.unwrap_or(line.from.0), line.from.1),
                to: (now.path_end, line.to.1),
                ..*line
            }
        });
        // Where the walk has already drawn a part of a line, that must not grow again.
        let grows = glides && (track.line_end.is_none() || added.is_empty());
        let mut pieces = Vec::new();
        if !added.is_empty() {
            pieces.extend((self.illustration).path_piece(walk, added.clone(), &mut track.progress));
        }
        pieces.extend(partial.and_then(|line| self.illustration.partial_line(walk, line)));
        for layer in PATH_LAYERS {
            self.illustration.draw_paths(layer, &pieces);
            match grows {
                true => self.flush_growing(layer, frame),
                false => self.flush(layer, frame),
            }
        }

        let crossings = &self.illustration.lanes.crossings;
        let crosses_seam = added
            .clone()
            .any(|it| crossings.contains_key(&(track.number, it)));
        self.move_walker(frame, track, now, glides && !crosses_seam);
        (track.segments, track.steps) = (added.end, now.steps);
        track.line_end = growing.map(|_| now.path_end);
        added
    }

    /// Shows the walkers of a crowd for one frame.
    fn add_crowd(&mut self, frame: usize, walks: &[Option<WalkProgress>]) {
        let tracks = self.tracks.iter();
        let cells = tracks.filter_map(|it| Some((it.number, walks[it.number]?.pose.cell)));
        self.illustration.crowd(cells);
        let next = Some(frame + 1).filter(|&next| next < self.styles.frame_count());
        self.flush_between(Layer::Walkers, frame, next);
    }

    fn move_walker(&mut self, frame: usize, track: &mut Track, now: WalkProgress, glides: bool) {
        let placement = self.illustration.placement(now.pose);
        if track.keys.is_empty() && frame > 0 {
            track.keys.push(WalkerKey {
                frame: 0,
                placement: None,
                glides: false,
            });
        }
        let before = track.keys.last().map(|key| key.placement);
        if before != Some(placement) {
            let glides = glides && before.flatten().is_some() && placement.is_some();
            track.keys.push(WalkerKey {
                frame,
                placement,
                glides,
            });
        }
        if let (Some(side), Some(at), false) = (now.fall, placement, track.has_fallen) {
            let colour = self.illustration.walk_colour(track.number, track.walk);
            self.illustration.fall(now.pose, side, at, colour);
            self.flush(Layer::Walkers, frame);
            track.has_fallen = true;
        }
    }

    /// The size of the frames so far.
    pub fn bytes(&self) -> usize {
        self.layers.values().map(String::len).sum()
    }

    /// The elements of each layer.
    pub fn finish(mut self) -> BTreeMap<Layer, String> {
        for Track {
            number, walk, keys, ..
        } in std::mem::take(&mut self.tracks)
        {
            let (centre, facing) = (Vec2::default(), Vec2 { x: 1.0, y: 0.0 });
            let stroke = self.illustration.walk_colour(number, walk);
            let colours = MarkerColours {
                fill: self.illustration.palette.paper,
                stroke,
            };
            self.illustration.walker(
                Placement {
                    centre,
                    facing,
                    scale: 1.0,
                },
                colours,
            );
            let marker = elements(&self.illustration.figures.take());
            if !keys.is_empty() {
                *self.layers.entry(Layer::Walkers).or_default() +=
                    &self.styles.moving(&keys, &marker);
            }
        }
        for (cell, (cell_text, since)) in std::mem::take(&mut self.cell_texts) {
            (self.replaced.entry((since, None)).or_default()).push((cell, cell_text));
        }
        for ((since, until), mut cell_texts) in std::mem::take(&mut self.replaced) {
            cell_texts.sort_unstable_by_key(|(cell, _)| *cell);
            self.illustration.write_cell_texts(cell_texts);
            self.flush_between(Layer::ChangingLabels, since, until);
        }
        self.layers
    }
}
