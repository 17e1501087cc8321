//! Tilings by regular polygons with p sides, q at each corner: the Platonic solids and the
//! hyperbolic tilings.
//!
//! Cells are created as a breadth-first tree from cell 0, and side 0 of every other cell leads to
//! its parent. A side that is not an edge of the tree closes the ring of q cells around one of its
//! corners, so its neighbour is found by going around that corner the other way. No coordinates are
//! involved, so the result is exact at any distance.

use super::{CellId, Side, SideOf};
use rustc_hash::FxHashSet;
use std::cmp::Ordering;

pub(crate) const MAX_ORDER: i64 = 250;
/// The memory that each cell needs while a distance is computed.
const BYTES_PER_CORRIDOR_CELL: usize = 16;
const UNLINKED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Curvature {
    Solid,
    Flat,
    Hyperbolic,
}

impl Curvature {
    pub fn of(p: u32, q: u32) -> Curvature {
        match ((p - 2) * (q - 2)).cmp(&4) {
            Ordering::Less => Curvature::Solid,
            Ordering::Equal => Curvature::Flat,
            Ordering::Greater => Curvature::Hyperbolic,
        }
    }
}

/// One of the two corners of a side, as seen when facing it.
#[derive(Clone, Copy)]
enum Hand {
    Left,
    Right,
}

#[derive(Clone, Copy)]
struct TreeNode {
    depth: u32,
    /// [`Regular::opening`] for the corners after and before side 0.
    corner_openings: [u8; 2],
}

pub(crate) struct Regular {
    pub p: u32,
    pub q: u32,
    nodes: Vec<TreeNode>,
    /// For each side of each cell, the cell behind it. `entered` has the side by which that cell is
    /// entered.
    neighbours: Vec<u32>,
    entered: Vec<u8>,
}

impl Regular {
    /// `p` and `q` must be between 3 and [`MAX_ORDER`], and must not give a flat tiling.
    pub fn new(p: u32, q: u32) -> Regular {
        let mut regular = Regular {
            p,
            q,
            nodes: Vec::new(),
            neighbours: Vec::new(),
            entered: Vec::new(),
        };
        regular.add(TreeNode {
            depth: 0,
            corner_openings: [q as u8; 2],
        });
        let mut next = 0;
        while regular.is_solid() && next < regular.len() {
            for side in (0..p).map(Side) {
                regular.cross((CellId(next as u32), side));
            }
            next += 1;
        }
        regular
    }

    pub fn is_solid(&self) -> bool {
        Curvature::of(self.p, self.q) == Curvature::Solid
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    fn add(&mut self, node: TreeNode) -> CellId {
        self.nodes.push(node);
        self.neighbours
            .resize(self.nodes.len() * self.p as usize, UNLINKED);
        self.entered.resize(self.neighbours.len(), 0);
        CellId(self.nodes.len() as u32 - 1)
    }

    fn slot(&self, (cell, side): SideOf) -> usize {
        cell.index() * self.p as usize + side.0 as usize
    }

    /// The side that `side` is joined to, or `None` if that is not known yet.
    fn linked(&self, side: SideOf) -> Option<SideOf> {
        let slot = self.slot(side);
        (self.neighbours[slot] != UNLINKED).then(|| {
            (
                CellId(self.neighbours[slot]),
                Side(self.entered[slot].into()),
            )
        })
    }

    fn link(&mut self, a: SideOf, b: SideOf) {
        for (from, (cell, side)) in [(a, b), (b, a)] {
            let slot = self.slot(from);
            self.neighbours[slot] = cell.0;
            self.entered[slot] = side.0 as u8;
        }
    }

    /// The other side of the same cell that meets `side` at that corner.
    fn beside(&self, (cell, side): SideOf, hand: Hand) -> SideOf {
        let turns = match hand {
            Hand::Left => self.p - 1,
            Hand::Right => 1,
        };
        (cell, Side((side.0 + turns) % self.p))
    }

    /// Finds what lies behind `side` by going around a corner. The error is the first side on the
    /// way that is not linked yet.
    fn around_corner(&self, side: SideOf, hand: Hand) -> Result<SideOf, SideOf> {
        let mut next = self.beside(side, hand);
        for _ in 1..self.q {
            next = self.beside(self.linked(next).ok_or(next)?, hand);
        }
        Ok(next)
    }

    /// How many sides of the ring around the corner after side `corner` are at least as far from
    /// cell 0 as `cell` is.
    fn opening(&self, cell: CellId, corner: u32) -> u32 {
        let [left, right] = self.nodes[cell.index()].corner_openings.map(u32::from);
        if corner == self.p - 1 {
            return right;
        }
        // A closed ring on the right means that there is a second neighbour nearer to cell 0, with
        // a ring of its own.
        let (last, right) = if right == 0 {
            (self.p - 2, self.q - 2)
        } else {
            (self.p - 1, right)
        };
        if corner == 0 {
            left
        } else if corner == last {
            right
        } else if corner == 1 && left == 1 || corner == last - 1 && right == 1 {
            self.q - 1
        } else {
            self.q
        }
    }

    fn openings(&self, side: SideOf) -> [u32; 2] {
        let (cell, before) = self.beside(side, Hand::Left);
        [self.opening(cell, before.0), self.opening(cell, side.1.0)]
    }

    /// The corner whose ring `side` closes, or `None` if it is an edge of the tree.
    fn closed_corner(&self, side: SideOf) -> Option<Hand> {
        // A solid is built completely and in order, so every nearer cell is already linked.
        if self.is_solid() {
            return [Hand::Left, Hand::Right]
                .into_iter()
                .find(|&hand| self.around_corner(side, hand).is_ok());
        }
        match self.openings(side) {
            [_, ..=1] => Some(Hand::Right),
            [..=2, _] => Some(Hand::Left),
            _ => None,
        }
    }

    fn add_child(&mut self, side: SideOf) {
        let corner_openings = self
            .openings(side)
            .map(|opening| opening.saturating_sub(2) as u8);
        let child = self.add(TreeNode {
            depth: self.depth(side.0) + 1,
            corner_openings,
        });
        self.link(side, (child, Side(0)));
    }

    /// Returns what lies behind a side, creating cells as needed. This is iterative, because one
    /// ring can depend on another all the way back to cell 0.
    pub(super) fn cross(&mut self, wanted: SideOf) -> SideOf {
        let mut waiting = Vec::new();
        let mut side = wanted;
        loop {
            if let Some(behind) = self.linked(side) {
                match waiting.pop() {
                    Some(outer) => side = outer,
                    None => return behind,
                }
                continue;
            }
            match self
                .closed_corner(side)
                .map(|hand| self.around_corner(side, hand))
            {
                None => self.add_child(side),
                Some(Ok(behind)) => self.link(side, behind),
                Some(Err(unlinked)) => waiting.push(std::mem::replace(&mut side, unlinked)),
            }
        }
    }

    pub fn depth(&self, cell: CellId) -> u32 {
        self.nodes[cell.index()].depth
    }

    /// The side of its parent that leads to `cell`.
    fn parent(&self, cell: CellId) -> Option<SideOf> {
        if cell.0 == 0 {
            None
        } else {
            self.linked((cell, Side(0)))
        }
    }

    /// The printed name of a cell: `#` and its number on a solid, or else the sides that lead to it
    /// from `#0`.
    pub fn name(&self, cell: CellId) -> String {
        if self.is_solid() {
            return format!("#{}", cell.0);
        }
        let sides = self.path_to(cell).into_iter();
        sides.fold("#0".to_owned(), |name, side| {
            name + "." + &side.0.to_string()
        })
    }

    /// In a hyperbolic world, the sides that lead to `cell` from the first one.
    pub fn path_to(&self, cell: CellId) -> Vec<Side> {
        let parents = std::iter::successors(self.parent(cell), |&(cell, _)| self.parent(cell));
        let mut sides: Vec<Side> = parents.map(|(_, side)| side).collect();
        sides.reverse();
        sides
    }

    /// Orders cells breadth first, regardless of the order in which they were created.
    pub(super) fn compare(&self, mut a: CellId, mut b: CellId) -> Ordering {
        let mut order = self.depth(a).cmp(&self.depth(b));
        while order.is_eq()
            && a != b
            && let (Some(above_a), Some(above_b)) = (self.parent(a), self.parent(b))
        {
            (a, b) = (above_a.0, above_b.0);
            if a == b {
                order = above_a.1.cmp(&above_b.1);
            }
        }
        order
    }

    /// The distance between two cells. A shortest path stays close to the tree paths that lead to
    /// its ends, so only a corridor around those is searched. Returns `None` if that needs more
    /// than `max_extra_bytes`.
    pub(super) fn distance(&mut self, a: CellId, b: CellId, max_extra_bytes: usize) -> Option<u64> {
        let max_bytes = self.bytes().saturating_add(max_extra_bytes);
        let depths = [a, b].map(|cell| u64::from(self.depth(cell)));
        if depths.contains(&0) {
            return Some(depths[0] + depths[1]);
        }
        let mut levels = 2;
        loop {
            let floor = depths[0].min(depths[1]).saturating_sub(levels);
            let corridor = self.corridor([a, b], floor, max_bytes)?;
            // A path that goes below the depth `floor` is at least this long.
            let detour = depths[0] + depths[1] - 2 * floor;
            match self.steps_within(corridor, a, b) {
                Some(steps) if steps <= detour => return Some(steps),
                _ if floor == 0 => return Some(detour),
                _ => levels *= 2,
            }
        }
    }

    /// The cells in the rings on both sides of the tree paths to `ends`, from the depth `floor` on.
    fn corridor(
        &mut self,
        ends: [CellId; 2],
        floor: u64,
        max_bytes: usize,
    ) -> Option<FxHashSet<CellId>> {
        let mut cells = FxHashSet::default();
        for end in ends {
            let mut next = Some(end);
            while let Some(cell) = next.filter(|&cell| u64::from(self.depth(cell)) >= floor) {
                if self.bytes() + cells.len() * BYTES_PER_CORRIDOR_CELL > max_bytes {
                    return None;
                }
                for first in [0, 1, self.p - 2, self.p - 1] {
                    let mut side = (cell, Side(first));
                    for _ in 0..self.q {
                        let entered = self.cross(side);
                        cells.insert(entered.0);
                        side = self.beside(entered, Hand::Left);
                    }
                }
                next = self.parent(cell).map(|(parent, _)| parent);
            }
        }
        Some(cells)
    }

    /// The distance from `from` to `to`, by a breadth-first search through the cells in `unseen`
    /// only.
    fn steps_within(&self, mut unseen: FxHashSet<CellId>, from: CellId, to: CellId) -> Option<u64> {
        let mut queue = std::collections::VecDeque::from([(from, 0)]);
        while let Some((cell, steps)) = queue.pop_front() {
            if cell == to {
                return Some(steps);
            }
            let neighbours = (0..self.p).filter_map(|side| self.linked((cell, Side(side))));
            queue.extend(
                neighbours
                    .filter(|(next, _)| unseen.remove(next))
                    .map(|(next, _)| (next, steps + 1)),
            );
        }
        None
    }

    /// Keeps only the first `keep` cells. A parent is always created before its children.
    pub(super) fn truncate(&mut self, keep: usize) {
        if keep < self.len() {
            self.nodes.truncate(keep);
            self.entered.truncate(keep * self.p as usize);
            self.neighbours.truncate(keep * self.p as usize);
            for neighbour in self
                .neighbours
                .iter_mut()
                .filter(|neighbour| **neighbour as usize >= keep)
            {
                *neighbour = UNLINKED;
            }
        }
    }

    /// The most memory that one step can allocate: that of the cells around a corner.
    pub fn max_bytes_per_step(&self) -> usize {
        self.q as usize * (size_of::<TreeNode>() + self.p as usize * (size_of::<u32>() + 1))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.neighbours[..]) + self.entered.len()
    }
}
