//! The lattice of a maze drawing: the evenly spaced rows and columns in which its posts stand. It
//! is inferred as the coarsest one that fits the posts and walls.

use super::drawing::TextPos;
use super::legend::{ARM_OFFSETS, Arms, Legend};
use super::{MazeError, MazeResult};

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

/// The largest pitch that is tried when looking for a misaligned glyph.
const WIDEST_PITCH: usize = 64;

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The first of `marks` whose row or column, as given by `number`, is out of line with most others.
fn odd_one_out(marks: &[TextPos], number: impl Fn(&TextPos) -> usize) -> TextPos {
    let offset = |mark: &TextPos| number(mark).abs_diff(number(&marks[0]));
    let in_line = |pitch| marks.iter().filter(|it| offset(it) % pitch == 0).count();
    let pitch = (2..=WIDEST_PITCH).max_by_key(|&pitch| in_line(pitch));
    let is_odd = |mark: &&TextPos| offset(mark) % pitch.unwrap_or(2) != 0;
    *marks.iter().find(is_odd).unwrap_or(&marks[0])
}

pub(super) fn infer_lattice(legend: &Legend) -> MazeResult<Lattice> {
    let rows = rows(legend)?;
    let has_underscores = legend.has_underscores();
    let finest = finest_column_pitch(legend, rows);
    let top = posts_in_top_row(legend);
    let mut lattice = Lattice {
        rows,
        columns: columns(legend, &top, finest)?,
        has_underscores,
    };
    if top.is_empty() {
        refine(legend, &mut lattice, finest);
    }
    check(legend, &lattice).map(|()| lattice)
}

/// The lattice with the `wanted` number of columns and rows of cells, if the drawing allows it.
pub(super) fn lattice_of_size(legend: &Legend, wanted: [i64; 2]) -> MazeResult<Lattice> {
    let coarse = infer_lattice(legend)?;
    let divide = |lines: GridLines, finest, cells: i64| {
        lines
            .subdivisions(finest)
            .find(|it| it.starts().len() as i64 == cells)
    };
    let divided = divide(coarse.rows, finest_row_pitch(legend), wanted[1]).and_then(|rows| {
        let columns = divide(coarse.columns, finest_column_pitch(legend, rows), wanted[0])?;
        Some(Lattice {
            rows,
            columns,
            ..coarse
        })
    });
    let (drawn, corner) = (
        coarse.size(),
        TextPos {
            row: 0,
            col: coarse.columns.first,
        },
    );
    divided.ok_or((MazeError::WrongSize { wanted, drawn }, corner))
}

/// Only a box drawing with no rows for its cells can also have no columns for them.
pub(super) fn finest_column_pitch(legend: &Legend, rows: GridLines) -> usize {
    if rows.pitch == 1 && !legend.has_underscores() {
        1
    } else {
        2
    }
}

fn finest_row_pitch(legend: &Legend) -> usize {
    if legend.is_box_drawing() || legend.has_underscores() {
        1
    } else {
        2
    }
}

fn rows(legend: &Legend) -> MazeResult<GridLines> {
    let (drawing, last) = (legend.drawing, legend.drawing.height() - 1);
    let is_mark = |&square: &TextPos| match legend.arms(square) {
        Arms::VERTICAL => false,
        arms => !arms.is_empty() || legend.is_post(square),
    };
    // A single row between two rows of posts can only contain cells, so a dash there is a label.
    let has_posts = |row| {
        let mut squares = drawing.drawn_in(row);
        squares.any(|square| legend.is_post(square) && legend.is_like_corner(square))
    };
    let is_row_of_cells = |&row: &usize| {
        finest_row_pitch(legend) > 1
            && (1..last).contains(&row)
            && !has_posts(row)
            && has_posts(row - 1)
            && has_posts(row + 1)
    };
    let rows = (0..=last).filter(|row| !is_row_of_cells(row));
    let marks = rows.filter_map(|row| drawing.drawn_in(row).find(is_mark));
    let marks: Vec<TextPos> = marks.collect();
    let start_of = |row| {
        drawing
            .drawn_in(row)
            .next()
            .unwrap_or(TextPos { row, col: 0 })
    };
    if marks.first().is_none_or(|first| first.row > 0) {
        return Err((MazeError::NoCells, start_of(0)));
    }
    if last == 0 || marks.last().is_some_and(|mark| mark.row < last) {
        return Err((MazeError::NoBottom, start_of(last)));
    }
    let pitch = marks.iter().map(|mark| mark.row).fold(0, gcd);
    if pitch < finest_row_pitch(legend) {
        return Err((
            MazeError::MisalignedRow,
            odd_one_out(&marks, |mark| mark.row),
        ));
    }
    Ok(GridLines {
        first: 0,
        last,
        pitch,
    })
}

/// Whether `square` can only be in a column of posts.
fn marks_column(legend: &Legend, square: TextPos) -> bool {
    let arms = legend.arms(square);
    let is_in_outer_wall = square.row == 0 || square.row == legend.drawing.height() - 1;
    if arms.intersects(Arms::HORIZONTAL) {
        arms != Arms::HORIZONTAL
    } else if arms.is_empty() {
        legend.is_post(square) && (square.row == 0 || !legend.has_underscores())
    } else {
        // In a gap of the outer wall this is an arrow. A real wall would also show in the next row.
        !is_in_outer_wall || legend.has_underscores()
    }
}

/// Whether `post` interrupts the top wall although no other wall meets it there.
pub(super) fn is_redundant_post(legend: &Legend, post: TextPos) -> bool {
    let arms = |down, right| legend.arms(post.shifted(down, right));
    arms(0, -1) == Arms::HORIZONTAL
        && arms(0, 1) == Arms::HORIZONTAL
        && arms(0, 0) != Arms::HORIZONTAL
        && !arms(0, 0).contains(Arms::DOWN)
        && !legend.drawing.is_drawn(post.shifted(1, 0))
}

/// The posts of the top row, if it draws even those where no walls meet, and so draws them all.
fn posts_in_top_row(legend: &Legend) -> Vec<TextPos> {
    let top = legend.drawing.drawn_in(0);
    let posts: Vec<TextPos> = top.filter(|&it| marks_column(legend, it)).collect();
    if posts.iter().any(|&post| is_redundant_post(legend, post)) {
        posts
    } else {
        Vec::new()
    }
}

fn columns(legend: &Legend, top: &[TextPos], finest: usize) -> MazeResult<GridLines> {
    let drawn = legend.drawing.all_drawn();
    let marks: Vec<TextPos> = drawn.filter(|&it| marks_column(legend, it)).collect();
    let first = marks.iter().map(|mark| mark.col).min().unwrap_or(0);
    let last = marks.iter().map(|mark| mark.col).max().unwrap_or(0);
    if first == last {
        return Err((MazeError::NoCells, TextPos { row: 0, col: first }));
    }
    // If posts show the columns, trust them, so that one misplaced wall does not halve the cells.
    let is_post = |&&mark: &&TextPos| legend.is_post(mark) && !legend.has_underscores();
    let posts: Vec<TextPos> = marks.iter().filter(is_post).copied().collect();
    let evidence = [top, &posts].into_iter().find(|it| !it.is_empty());
    let offsets = evidence.unwrap_or(&marks).iter().map(|it| it.col - first);
    let pitch = offsets.fold(last - first, gcd);
    let columns = GridLines { first, last, pitch };
    let misaligned = if pitch < finest {
        Some(odd_one_out(&marks, |mark| mark.col))
    } else {
        marks
            .iter()
            .copied()
            .find(|mark| !columns.has_line_at(mark.col))
    };
    match misaligned {
        Some(wall) if legend.arms(wall) == Arms::VERTICAL => Err((MazeError::MisalignedWall, wall)),
        Some(post) => Err((MazeError::MisalignedPost, post)),
        None => Ok(columns),
    }
}

/// What is drawn between two posts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Filling {
    NoWall,
    Whole,
    /// Part of a wall, and a space.
    Broken,
}

/// What is drawn between `post` and the next post in the direction `along`.
fn filling(legend: &Legend, lattice: &Lattice, post: TextPos, along: Arms) -> Filling {
    let mut squares = lattice.between(post, along);
    if !squares.clone().any(|square| legend.arms(square) == along) {
        Filling::NoWall
    } else if squares.all(|square| legend.drawing.is_drawn(square)) {
        Filling::Whole
    } else {
        Filling::Broken
    }
}

/// Subdivides the lattice where a wall ends between two posts, which means that a post was omitted.
fn refine(legend: &Legend, lattice: &mut Lattice, finest: usize) {
    let has_horizontal = |lattice: &Lattice, wanted| {
        let mut posts = (lattice.rows.all()).flat_map(|row| {
            lattice
                .columns
                .starts()
                .map(move |col| TextPos { row, col })
        });
        posts.any(|post| filling(legend, lattice, post, Arms::HORIZONTAL) == wanted)
    };
    let has_vertical = |lattice: &Lattice, wanted| {
        let mut posts = (lattice.rows.starts())
            .flat_map(|row| lattice.columns.all().map(move |col| TextPos { row, col }));
        posts.any(|post| filling(legend, lattice, post, Arms::VERTICAL) == wanted)
    };
    // If no wall is unbroken, the spaces are part of the style, as in `+ - +`.
    if lattice.has_underscores || has_horizontal(lattice, Filling::Whole) {
        let mut all = lattice.columns.subdivisions(finest).map(|columns| Lattice {
            columns,
            ..*lattice
        });
        *lattice = all
            .find(|it| !has_horizontal(it, Filling::Broken))
            .unwrap_or(*lattice);
    }
    let mut all = lattice
        .rows
        .subdivisions(finest_row_pitch(legend))
        .map(|rows| Lattice { rows, ..*lattice });
    *lattice = all
        .find(|it| !has_vertical(it, Filling::Broken))
        .unwrap_or(*lattice);
}

fn check(legend: &Legend, lattice: &Lattice) -> MazeResult {
    let (drawing, Lattice { rows, columns, .. }) = (legend.drawing, lattice);
    for square in drawing.all_drawn() {
        if !columns.spans(square.col) {
            return Err((MazeError::Outside, square));
        }
        if legend.is_box_drawing()
            && !legend.lacks_corners()
            && has_loose_arm(legend, lattice, square)
        {
            return Err((MazeError::LooseWall, square));
        }
    }
    for (row, down) in [(rows.first, 1), (rows.last, -1)] {
        for (col, right) in [(columns.first, 1), (columns.last, -1)] {
            let corner = TextPos { row, col };
            let near = [corner, corner.shifted(down, 0), corner.shifted(0, right)];
            if !near.into_iter().any(|square| drawing.is_drawn(square)) {
                return Err((MazeError::MissingPost, corner));
            }
        }
    }
    Ok(())
}

/// Whether a line of a box drawing fails to connect to the next glyph, as when a row is off by one
/// column.
fn has_loose_arm(legend: &Legend, lattice: &Lattice, square: TextPos) -> bool {
    let arms = legend.arms(square);
    let mut reaches = ARM_OFFSETS.iter().filter(|(arm, ..)| arms.contains(*arm));
    reaches.any(|&(_, [down, right], back)| {
        let next = square.shifted(down, right);
        if !lattice.is_compact() {
            return arms == Arms::VERTICAL && legend.arms(next) == Arms::HORIZONTAL;
        }
        // A straight line may end at a post, and any line may leave the maze.
        let is_straight = [Arms::HORIZONTAL, Arms::VERTICAL].contains(&arms);
        let is_inside = lattice.rows.spans(next.row) && lattice.columns.spans(next.col);
        !is_straight && is_inside && !legend.arms(next).contains(back) && !legend.is_non_line(next)
    })
}
