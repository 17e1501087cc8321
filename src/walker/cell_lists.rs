//! Caches the lists `cells`, `row(n)` and `column(n)`, so that a loop which reads them repeatedly
//! pays only for what changed.

use super::cell_map::CellMap;
use crate::world::{CellId, CellLog, Line, Topology};
use rustc_hash::FxHashMap;

/// If more cells than this may have changed, sorting again is faster than inserting each.
const MAX_INCREMENTAL_CHANGES: usize = 1024;

#[derive(Default)]
pub(super) struct CellLists {
    all: Option<CellLog>,
    lines: FxHashMap<Line, CellLog>,
    /// In an infinite world, whether each cell is in `all` because it is marked.
    is_listed: CellMap<bool>,
    /// In an infinite world, the first request for a line builds all of them.
    has_all_lines: bool,
    cells_in_lines: usize,
}

/// A clone starts empty, because its lists would otherwise be shared.
impl Clone for CellLists {
    fn clone(&self) -> CellLists {
        CellLists::default()
    }
}

/// Adds `cell` to a sorted list or removes it, and returns the number of cells copied.
fn toggle(list: &mut CellLog, cell: CellId, topology: &dyn Topology) -> usize {
    let copied = if list.is_shared() {
        list.cells().len()
    } else {
        0
    };
    let cells = list.to_mut();
    match cells.binary_search_by(|&other| topology.compare(other, cell)) {
        Ok(place) => _ = cells.remove(place),
        Err(place) => cells.insert(place, cell),
    }
    copied
}

fn lines_of(cell: CellId, topology: &dyn Topology) -> impl Iterator<Item = Line> + use<> {
    topology
        .row_col(cell)
        .into_iter()
        .flat_map(|at| [Line::Row(at.row), Line::Column(at.col)])
}

impl CellLists {
    /// Returns the list, and the number of cells examined.
    pub fn get(
        &mut self,
        line: Option<Line>,
        topology: &dyn Topology,
        marks: &mut CellMap<i16>,
    ) -> (CellLog, usize) {
        let mut work = 0;
        if topology.is_infinite() {
            work += self.update(topology, marks);
            if line.is_some() && !self.has_all_lines {
                work += self.make_all_lines(topology);
            }
        }
        let list = match line {
            None => self.all.get_or_insert_with(|| {
                work += topology.map_id_count();
                topology.cells().into()
            }),
            Some(line) => self.lines.entry(line).or_insert_with(|| {
                let cells = if self.has_all_lines {
                    Vec::new()
                } else {
                    topology.line(line)
                };
                work += cells.len();
                self.cells_in_lines += cells.len();
                cells.into()
            }),
        };
        (list.clone(), work)
    }

    fn update(&mut self, topology: &dyn Topology, marks: &mut CellMap<i16>) -> usize {
        let mut work = marks.recent_count();
        let recent = marks.take_recent();
        let is_wanted =
            |number: usize| marks.get(number) != 0 && !topology.is_mapped(CellId(number as u32));
        if let Some(all) = &mut self.all
            && work <= MAX_INCREMENTAL_CHANGES
        {
            for number in recent {
                let cell = CellId(number as u32);
                if is_wanted(number) == self.is_listed.get(number) {
                    continue;
                }
                self.is_listed.set(number, is_wanted(number));
                work += toggle(all, cell, topology);
                if self.has_all_lines {
                    for line in lines_of(cell, topology) {
                        work += toggle(self.lines.entry(line).or_default(), cell, topology);
                    }
                }
            }
            return work;
        }
        *self = CellLists::default();
        let mut cells = topology.cells();
        for number in marks.written().filter(|&number| is_wanted(number)) {
            self.is_listed.set(number, true);
            cells.push(CellId(number as u32));
        }
        topology.sort(&mut cells);
        work += cells.len();
        self.all = Some(cells.into());
        work
    }

    fn make_all_lines(&mut self, topology: &dyn Topology) -> usize {
        let all = self.all.clone().unwrap_or_default();
        for &cell in all.cells().iter() {
            for line in lines_of(cell, topology) {
                self.lines.entry(line).or_default().push(cell);
                self.cells_in_lines += 1;
            }
        }
        self.has_all_lines = true;
        self.cells_in_lines
    }

    pub fn bytes(&self) -> usize {
        const LINE: usize = 96;
        let lines = self.cells_in_lines * size_of::<CellId>() + self.lines.len() * LINE;
        self.all.as_ref().map_or(0, CellLog::bytes) + lines + self.is_listed.bytes()
    }
}
