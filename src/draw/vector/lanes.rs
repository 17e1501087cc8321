//! Gives each pass between two cells its own lane, so that a route can be followed as one line.
//! Passes keep to their right, and later ones keep further right.

use super::Subject;
use crate::draw::layout::CELL;
use crate::draw::view::Border;
use crate::walker::{PathSegment, SegmentKind};
use crate::world::{CellId, Side, SideOf};
use rustc_hash::FxHashMap;

/// More passes than this share lanes.
const MAX_LANES: u32 = 8;
/// In cell widths: the space for all lanes, and the distance between two. A label needs more.
const MAX_SPAN: f64 = 0.66;
const SPACING: f64 = 0.26;
const SPACING_AROUND_LABEL: f64 = 0.44;

/// How far to its right a segment leaves one cell and enters the next, in page units.
#[derive(Clone, Copy, Default)]
pub(super) struct Lane {
    pub leaving: f64,
    pub entering: f64,
}

#[derive(Default)]
pub(super) struct Lanes {
    /// By the number of the walk and the index of the segment. A pass that is alone has no entry.
    lanes: FxHashMap<(usize, usize), Lane>,
    /// How often each visible cell is entered or started on.
    visits: FxHashMap<CellId, u32>,
    /// The smallest distance between two lanes, in page units.
    pub narrowest: Option<f64>,
    /// The number of each crossing of a seam, from 1.
    pub crossings: FxHashMap<(usize, usize), usize>,
}

/// Two ends, the lower first, and whether `segment` goes from the first to the second.
fn undirected(PathSegment { from, to, kind }: PathSegment) -> ((SideOf, SideOf), bool) {
    let [from, to] = match kind {
        SegmentKind::Step => [from, to],
        SegmentKind::Jump | SegmentKind::Line => [from, to].map(|end| (end.0, Side(u32::MAX))),
    };
    ((from.min(to), from.max(to)), from <= to)
}

impl Lanes {
    pub fn new(subject: &Subject) -> Lanes {
        let mut all = Lanes::default();
        if !subject.has_outlines() || subject.is_crowded() {
            return all;
        }
        let mut passes = FxHashMap::<_, [Vec<_>; 2]>::default();
        for (number, walk) in subject.drawn_walks() {
            *all.visits.entry(walk.start.cell).or_default() += 1;
            let segments = walk.path.segments.iter().enumerate();
            for (index, segment) in segments.filter(|(_, it)| subject.is_drawn(it)) {
                *all.visits.entry(segment.to.0).or_default() += 1;
                if walk.path.is_tangled() {
                    continue;
                }
                let border = (segment.kind == SegmentKind::Step)
                    .then(|| subject.layout.border(subject.view, segment.from));
                let is_mirrored = matches!(border, Some(Border::Seam { mirrored: true, .. }));
                if let Some(Border::Seam { .. }) = border {
                    all.crossings
                        .insert((number, index), all.crossings.len() + 1);
                }
                let (ends, is_forward) = undirected(*segment);
                let ways = passes.entry((ends, is_mirrored)).or_default();
                ways[usize::from(is_forward)].push((number, index));
            }
        }
        let is_labelled = |cell: &CellId| !super::labels::is_blank(&subject.view.map.label(*cell));
        let spacing = match subject.has_large_cells() && all.visits.keys().any(is_labelled) {
            true => SPACING_AROUND_LABEL,
            false => SPACING,
        };
        for ((_, is_mirrored), ways) in passes {
            all.assign(ways, is_mirrored, spacing);
        }
        all
    }

    /// Assigns the lanes between two cells to the passes in each of the two `ways`.
    fn assign(&mut self, ways: [Vec<(usize, usize)>; 2], is_mirrored: bool, spacing: f64) {
        let wanted = [0, 1].map(|way| ways[way].len() as u32);
        let counts =
            [0, 1].map(|way| wanted[way].min(MAX_LANES - wanted[1 - way].min(MAX_LANES / 2)));
        let gaps = f64::from(counts[0] + counts[1] - 1);
        if gaps == 0.0 {
            return;
        }
        let spacing = spacing.min(MAX_SPAN / gaps) * CELL;
        self.narrowest = Some(self.narrowest.map_or(spacing, |it| it.min(spacing)));
        for (way, passes) in ways.into_iter().enumerate() {
            for (pass, id) in (0..).zip(passes) {
                let place = counts[1 - way] + u32::min(pass, counts[way] - 1);
                let offset = (f64::from(place) - gaps / 2.0) * spacing;
                // A twist swaps left and right. Both ways keep right at the same end of it.
                let [leaving, entering] = match (is_mirrored, way) {
                    (false, _) => [offset, offset],
                    (true, 0) => [-offset, offset],
                    (true, _) => [offset, -offset],
                };
                self.lanes.insert(id, Lane { leaving, entering });
            }
        }
    }

    pub fn lane(&self, walk: usize, segment: usize) -> Lane {
        self.lanes
            .get(&(walk, segment))
            .copied()
            .unwrap_or_default()
    }

    pub fn is_occupied(&self, cell: CellId) -> bool {
        self.visits.contains_key(&cell)
    }

    /// Whether several passes meet in `cell`, so that nothing may hide how they connect.
    pub fn is_junction(&self, cell: CellId) -> bool {
        self.visits.get(&cell) > Some(&1)
    }
}
