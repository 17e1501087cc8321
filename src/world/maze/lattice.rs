//! The rows and the columns of a drawing in which its posts stand.

use super::legend::Arms;
use super::paper::{Paper, Square};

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
    /// That of a drawing in which every post is the same sign, and rows of posts and of cells take
    /// turns. Its walls and labels may be any other signs.
    pub fn of_equal_posts(paper: &Paper) -> Option<Lattice> {
        let post = paper.sign(paper.drawn_in(0).next()?);
        let mut posts = paper.drawn_in(0).filter(|&it| paper.sign(it) == post);
        let (first, second) = (posts.next()?.col, posts.next()?.col);
        let columns = Ruling {
            first,
            last: posts.next_back().map_or(second, |last| last.col),
            pitch: second - first,
        };
        let rows = Ruling {
            first: 0,
            last: paper.height() - 1,
            pitch: 2,
        };
        let has_cells = columns.pitch > 1 && rows.last > 0 && rows.holds(rows.last);
        let has_all_posts = |row| {
            let mut squares = columns.all().map(|col| Square { row, col });
            squares.all(|square| paper.sign(square) == post)
        };
        let is_in_place = |square: Square| {
            let misplaced = if rows.holds(square.row) { post } else { "|" };
            columns.holds(square.col)
                || columns.spans(square.col) && paper.sign(square) != misplaced
        };
        let lattice = Lattice {
            rows,
            columns,
            has_underscores: false,
        };
        (has_cells && rows.all().all(has_all_posts) && paper.all_drawn().all(is_in_place))
            .then_some(lattice)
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
