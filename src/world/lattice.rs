//! A cursor on a bare, endless tiling of one tile, where a step is mostly a sum within one page.

use super::explored::Explored;
use super::{CellId, Place, Side, Tiling};

const MOST_SIDES: usize = 8;

pub(crate) struct Lattice<'w> {
    explored: &'w mut Explored,
    /// For each side, the shift in periods and the side faced after `forward`.
    steps: [(i64, i64, Side); MOST_SIDES],
    page: usize,
    /// Within the page.
    x: i64,
    y: i64,
}

impl<'w> Lattice<'w> {
    pub(super) fn new(tiling: &Tiling, explored: &'w mut Explored, cell: CellId) -> Option<Lattice<'w>> {
        let sides = Some(tiling.sides(0)).filter(|&sides| sides as usize <= MOST_SIDES && tiling.tiles() == 1)?;
        let mut steps = [(0, 0, Side(0)); MOST_SIDES];
        for (side, step) in (0..sides).zip(&mut steps) {
            let (next, entered) = tiling.neighbour(Place::default(), Side(side))?;
            *step = (next.x, next.y, entered.flipped(sides));
        }
        let place = explored.place(cell.0)?;
        let mut lattice = Lattice { explored, steps, page: 0, x: 0, y: 0 };
        lattice.go_to(place).map(|()| lattice)
    }

    /// How many cells have a number so far.
    pub fn explored(&self) -> usize {
        self.explored.len()
    }

    /// Steps across `side`, and gives the cell and the side then faced. Nothing near the end of the coordinates.
    #[inline(always)]
    pub fn forward(&mut self, side: Side) -> Option<(CellId, Side)> {
        let (dx, dy, faced) = self.steps[side.0 as usize % MOST_SIDES];
        let (x, y) = (self.x + dx, self.y + dy);
        if (x | y) & !7 == 0 {
            (self.x, self.y) = (x, y);
        } else {
            self.go_to(self.explored.corner(self.page).shifted(x.into(), y.into())?)?;
        }
        Some((CellId(self.explored.number_on(self.page, self.x, self.y)), faced))
    }

    #[inline(always)]
    fn go_to(&mut self, place: Place) -> Option<()> {
        // The lowest pages hold a coordinate that no cell may have.
        place.shifted(-8, -8)?;
        (self.page, self.x, self.y) = (self.explored.page_of(place), place.x & 7, place.y & 7);
        Some(())
    }
}
