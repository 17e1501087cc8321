//! The lattice of a maze drawing: the evenly spaced rows and columns in which its posts stand.

use super::drawing::TextPos;
use super::legend::Arms;

/// Evenly spaced rows or columns.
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

    /// The lines that result from dividing each cell into 1, 2, 3, … equal parts, down to a pitch
    /// of `finest`.
    pub fn subdivisions(self, finest: usize) -> impl Iterator<Item = GridLines> {
        let pitches = (finest..=self.pitch).rev();
        let pitches = pitches.filter(move |&pitch| self.pitch.is_multiple_of(pitch));
        pitches.map(move |pitch| GridLines { pitch, ..self })
    }

    /// The lines at which a cell starts, which is all but the last.
    pub fn starts(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (self.first..self.last).step_by(self.pitch)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub rows: GridLines,
    pub columns: GridLines,
    /// Whether horizontal walls are underscores, so that a row of posts is also the last row of the
    /// cells above it.
    pub has_underscores: bool,
}

/// Moves `count` positions east or south.
pub(super) fn advance(square: TextPos, along: Arms, count: usize) -> TextPos {
    match along {
        Arms::HORIZONTAL => square.shifted(0, count as isize),
        _ => square.shifted(count as isize, 0),
    }
}

impl Lattice {
    /// The number of columns and rows of cells.
    pub fn size(&self) -> [usize; 2] {
        [self.columns, self.rows].map(|lines| lines.starts().len())
    }

    /// The position of each post, whether it is drawn or not.
    pub fn posts(&self) -> impl Iterator<Item = TextPos> + use<> {
        let columns = self.columns;
        (self.rows.all()).flat_map(move |row| columns.all().map(move |col| TextPos { row, col }))
    }

    /// Whether `square` is off the lines of posts and walls, where a label can be.
    pub fn is_inside_cell(&self, square: TextPos) -> bool {
        !self.columns.has_line_at(square.col)
            && (self.has_underscores || !self.rows.has_line_at(square.row))
    }

    /// The positions between `post` and the next post to the east or south.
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

    /// Whether the drawing has no separate rows for the cells' contents.
    pub fn is_compact(&self) -> bool {
        self.rows.pitch == 1 && !self.has_underscores
    }
}
