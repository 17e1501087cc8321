//! The rows and the columns of a drawing in which its posts stand.

use super::legend::Arms;
use super::paper::Square;

/// Rows or columns, evenly spaced.
#[derive(Clone, Copy)]
pub(super) struct Ruling {
    pub first: usize,
    pub last: usize,
    pub pitch: usize,
}

impl Ruling {
    pub fn spans(self, number: usize) -> bool {
        (self.first..=self.last).contains(&number)
    }

    pub fn holds(self, number: usize) -> bool {
        self.spans(number) && (number - self.first).is_multiple_of(self.pitch)
    }

    pub fn all(self) -> impl Iterator<Item = usize> + Clone {
        (self.first..=self.last).step_by(self.pitch)
    }

    /// The same span with each cell divided evenly, from the fewest parts to the most: none, two,
    /// and so on, down to a pitch of `finest`.
    pub fn subdivisions(self, finest: usize) -> impl Iterator<Item = Ruling> {
        let pitches = (finest..=self.pitch).rev();
        let pitches = pitches.filter(move |&pitch| self.pitch.is_multiple_of(pitch));
        pitches.map(move |pitch| Ruling { pitch, ..self })
    }

    /// All but the last: those at which a cell begins.
    pub fn starts(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (self.first..self.last).step_by(self.pitch)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub rows: Ruling,
    pub columns: Ruling,
    /// A row of posts is also the last row of the cells above it.
    pub has_underscores: bool,
}

/// So many squares to the east of `square`, or to the south.
pub(super) fn onward(square: Square, along: Arms, count: usize) -> Square {
    match along {
        Arms::LEVEL => square.shifted(0, count as isize),
        _ => square.shifted(count as isize, 0),
    }
}

impl Lattice {
    /// The number of cells in a row, and in a column.
    pub fn size(&self) -> [usize; 2] {
        [self.columns, self.rows].map(|ruling| ruling.starts().len())
    }

    /// The place of each post, whether it is drawn or not.
    pub fn posts(&self) -> impl Iterator<Item = Square> + use<> {
        let columns = self.columns;
        (self.rows.all()).flat_map(move |row| columns.all().map(move |col| Square { row, col }))
    }

    /// Whether `square` lies off the lines of posts and walls, where a label can stand.
    pub fn is_inside_cell(&self, square: Square) -> bool {
        !self.columns.holds(square.col) && (self.has_underscores || !self.rows.holds(square.row))
    }

    /// The squares between `post` and the next one `along`: to the east, or to the south.
    pub fn between(
        &self,
        post: Square,
        along: Arms,
    ) -> impl Iterator<Item = Square> + Clone + use<> {
        let length = match along {
            Arms::LEVEL => self.columns.pitch,
            _ => self.rows.pitch + usize::from(self.has_underscores),
        };
        (1..length).map(move |count| onward(post, along, count))
    }

    /// Whether the cells have no rows of their own.
    pub fn is_compact(&self) -> bool {
        self.rows.pitch == 1 && !self.has_underscores
    }
}
