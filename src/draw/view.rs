//! The queries that every kind of picture makes about a scene.

use crate::report::diagnostic::with_separators;
use crate::report::source::printable_line;
use crate::report::text::quote;
use crate::walker::{Scene, SegmentKind, Walk};
use crate::world::{CellId, Crossing, SideOf, Topology};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefMut;

/// A scene, with the paths of its other walkers indexed by cell, so that many of them can be drawn
/// quickly.
pub(super) struct SceneIndex<'s> {
    scene: &'s Scene<'s>,
    walker_at: FxHashMap<CellId, &'s Walk>,
    starts: FxHashSet<CellId>,
    exits: FxHashSet<SideOf>,
    jump_sources: FxHashSet<CellId>,
    falls: FxHashSet<SideOf>,
}

pub(super) type View<'s> = &'s SceneIndex<'s>;

/// How a side of a cell is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Border {
    /// It leads to the adjacent cell.
    Plain,
    /// It leads somewhere else.
    Seam {
        to: SideOf,
        mirrored: bool,
    },
    Wall,
    Void,
}

pub(crate) fn describe_pose(Scene { map, walk, .. }: &Scene) -> String {
    let (cell, side) = (walk.pose.cell, walk.pose.side);
    let mirrored = if walk.pose.mirrored { ", mirrored" } else { "" };
    format!(
        "{} facing {}{mirrored}",
        map.describe(cell, quote),
        map.heading(cell, side)
    )
}

fn has_moved(walk: &Walk) -> bool {
    walk.steps() > 0 || walk.fall.is_some()
}

impl<'s> std::ops::Deref for SceneIndex<'s> {
    type Target = Scene<'s>;

    fn deref(&self) -> &Scene<'s> {
        self.scene
    }
}

impl<'s> SceneIndex<'s> {
    pub fn new(scene: &'s Scene<'s>) -> SceneIndex<'s> {
        let sources = |kind| {
            let segments = scene.others.iter().flat_map(|walk| &walk.path.segments);
            segments.filter(move |it| it.kind == kind).map(|it| it.from)
        };
        // The current walker comes last, so that it is the one shown on a shared cell.
        let walks = scene.others.iter().copied().chain([scene.walk]);
        SceneIndex {
            scene,
            walker_at: walks.map(|walk| (walk.pose.cell, walk)).collect(),
            starts: scene.walks().map(|walk| walk.start.cell).collect(),
            exits: sources(SegmentKind::Step).collect(),
            jump_sources: sources(SegmentKind::Jump).map(|from| from.0).collect(),
            falls: scene
                .walks()
                .filter_map(|walk| Some((walk.pose.cell, walk.fall?)))
                .collect(),
        }
    }

    /// The topology. The borrow must end before another method is called.
    pub fn topology(&self) -> RefMut<'s, dyn Topology + 'static> {
        self.map.topology_mut()
    }

    pub fn sides(&self, cell: CellId) -> impl Iterator<Item = SideOf> + use<> {
        self.map.sides_of(cell)
    }

    pub fn label(&self, cell: CellId) -> String {
        printable_line(&self.map.label(cell))
    }

    /// The label of `cell`, or else its mark.
    pub fn name(&self, cell: CellId) -> String {
        match (self.label(cell), self.map.mark(cell)) {
            (label, mark) if label.is_empty() && mark != 0 => mark.to_string(),
            (label, _) => label,
        }
    }

    pub fn walker_on(&self, cell: CellId) -> Option<&'s Walk> {
        self.walker_at.get(&cell).copied()
    }

    pub fn is_start(&self, cell: CellId) -> bool {
        self.starts.contains(&cell)
    }

    fn is_exit(&self, side: SideOf) -> bool {
        self.walk.path.leaves_by(side) || self.exits.contains(&side)
    }

    /// Whether a path goes through `side`, in either direction.
    pub fn is_crossed(&self, (cell, side): SideOf) -> bool {
        let mut topology = self.topology();
        self.is_exit((cell, side))
            || !topology.is_one_way(cell, side)
                && matches!(topology.cross(cell, side),
                    Crossing::Neighbour { cell, side, .. } if self.is_exit((cell, side)))
    }

    pub fn is_fall(&self, side: SideOf) -> bool {
        self.falls.contains(&side)
    }

    pub fn is_on_path(&self, cell: CellId) -> bool {
        self.walker_at.contains_key(&cell)
            || self.walk.path.jumps_from(cell)
            || self.jump_sources.contains(&cell)
            || self.sides(cell).any(|side| self.is_exit(side))
    }

    /// Whether nothing has moved or searched, so that there is only the map to see.
    pub fn is_idle(&self) -> bool {
        self.walk.path.segments.is_empty() && self.others.is_empty() && self.reached_shown == 0
    }

    /// Whether a document leaves out the current walker. That needs a finite map on which something
    /// else happens, and a walker that never moved from a cell which nobody chose or is now a wall.
    pub fn hides_idle_walker(&self) -> bool {
        let (walk, map) = (self.walk, self.map);
        let has_changes = || self.search.is_none() && map.changed().next().is_some();
        (self.is_start_implied || map.is_wall(walk.pose.cell))
            && (!has_moved(walk) && walk.pose == walk.start)
            && !self.topology().is_infinite()
            && (!self.others.is_empty() || has_changes())
    }

    /// The walks that have left their start. If there are none, the other walkers, which the script
    /// has at least placed.
    pub fn active_walks(&self) -> Vec<&'s Walk> {
        let moved: Vec<_> = self.walks().filter(|walk| has_moved(walk)).collect();
        if moved.is_empty() {
            self.others.clone()
        } else {
            moved
        }
    }

    pub fn border(&self, (cell, side): SideOf) -> Border {
        let mut topology = self.topology();
        let (to, mirrored) = match topology.cross(cell, side) {
            Crossing::Neighbour {
                cell,
                side,
                mirrored,
            } => ((cell, side), mirrored),
            Crossing::Wall => return Border::Wall,
            Crossing::Void => return Border::Void,
        };
        let Some(tiling) = topology.tiling() else {
            return Border::Plain;
        };
        let next = topology
            .place(cell)
            .and_then(|place| tiling.neighbour(place, side));
        if !mirrored && next == topology.place(to.0).map(|place| (place, to.1)) {
            Border::Plain
        } else {
            Border::Seam { to, mirrored }
        }
    }

    pub fn caption(&self) -> String {
        let counted = |n: u64, noun: &str| {
            format!(
                ", {} {noun}{}",
                with_separators(n),
                if n == 1 { "" } else { "s" }
            )
        };
        let mut caption = format!(
            "{}: {}{}",
            self.scene.name,
            describe_pose(self),
            counted(self.walk.steps(), "step")
        );
        if self.walk.fall.is_some() {
            caption += ", fell";
        } else if self.walk.has_ended() {
            caption += ", stopped";
        }
        if self.search.is_some() {
            caption += &(counted(self.reached_shown as u64, "cell") + " reached");
        }
        if !self.others.is_empty() {
            caption += &counted(self.others.len() as u64, "other walker");
        }
        printable_line(&caption)
    }
}
