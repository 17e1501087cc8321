//! The rows and the columns of a drawing in which its posts stand.

use super::drawing::TextPos;
use super::legend::Arms;

/// Rows or columns, evenly spaced.
#[derive(Clone, Copy)]
pub(super) struct GridLines {
    pub first: usize,
    pub last: usize,
    pub pitch: usize,
}

impl GridLines {
    pub fn spans(self, number: usize) -> bool {
        (self.first..=self.last).contains(&number)
    }

    pub fn has_line_at(self, number: usize) -> bool {
        self.spans(number) && (number - self.first).is_multiple_of(self.pitch)
    }

    pub fn all(self) -> impl Iterator<Item = usize> + Clone {
        (self.first..=self.last).step_by(self.pitch)
    }

    /// The same span with each cell divided evenly, from the fewest parts to the most: none, two,
    /// and so on, down to a pitch of `finest`.
    pub fn subdivisions(self, finest: usize) -> impl Iterator<Item = GridLines> {
        let pitches = (finest..=self.pitch).rev();
        let pitches = pitches.filter(move |&pitch| self.pitch.is_multiple_of(pitch));
        pitches.map(move |pitch| GridLines { pitch, ..self })
    }

    /// All but the last: those at which a cell begins.
    pub fn starts(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (self.first..self.last).step_by(self.pitch)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub rows: GridLines,
    pub columns: GridLines,
    /// A row of posts is also the last row of the cells above it.
    pub has_underscores: bool,
}

/// So many squares to the east of `square`, or to the south.
pub(super) fn advance(square: TextPos, along: Arms, count: usize) -> TextPos {
    match along {
        Arms::HORIZONTAL => square.shifted(0, count as isize),
        _ => square.shifted(count as isize, 0),
    }
}

impl Lattice {
    /// The number of cells in a row, and in a column.
    pub fn size(&self) -> [usize; 2] {
        [self.columns, self.rows].map(|lines| lines.starts().len())
    }

    /// The place of each post, whether it is drawn or not.
    pub fn posts(&self) -> impl Iterator<Item = TextPos> + use<> {
        let columns = self.columns;
        (self.rows.all()).flat_map(move |row| columns.all().map(move |col| TextPos { row, col }))
    }

    /// Whether `square` lies off the lines of posts and walls, where a label can stand.
    pub fn is_inside_cell(&self, square: TextPos) -> bool {
        !self.columns.has_line_at(square.col)
            && (self.has_underscores || !self.rows.has_line_at(square.row))
    }

    /// The squares between `post` and the next one `along`: to the east, or to the south.
    pub fn between(
        &self,
        post: TextPos,
        along: Arms,
    ) -> impl Iterator<Item = TextPos> + Clone + use<> {
        let length = match along {
            Arms::HORIZONTAL => self.columns.pitch,
            _ => self.rows.pitch + usize::from(self.has_underscores),
        };
        (1..length).map(move |count| advance(post, along, count))
    }

    /// Whether the cells have no rows of their own.
    pub fn is_compact(&self) -> bool {
        self.rows.pitch == 1 && !self.has_underscores
    }
}
