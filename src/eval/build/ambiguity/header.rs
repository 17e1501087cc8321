//! Detects a header or a footer that was saved with a map: a title, a line of sizes, a code fence
//! or a route.
//!
//! Wherever the outline of the text changes, the lines on one side are compared with a sample of
//! the map on the other. They are a header or a footer if they neither look like that map nor line
//! up with it. A ragged row that is made of the map's own labels is accepted, and so is a short
//! name next to an open cell.

use super::is_wall;
use crate::eval::build::map::characters;
use crate::eval::problem;
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::value::Str;
use crate::world::Labels;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// How many changes of outline are examined at each end of the map.
const MAX_BOUNDARIES: usize = 24;
/// The size of the sample. With the limit above, it bounds the cost of this check on any map.
const SAMPLE_ROWS: usize = 12;
const SAMPLE_COLUMNS: usize = 256;
/// The longest run of unfamiliar characters that is taken for the name of a cell.
const MAX_NAME_LENGTH: usize = 2;

/// A row that is not blank.
struct TextLine<'m> {
    text: &'m Str,
    /// Its index among all rows.
    row: usize,
    /// The columns from its first cell to its last.
    extent: Range<usize>,
    has_gaps: bool,
}

impl<'m> TextLine<'m> {
    fn new(row: usize, text: &'m Str) -> Option<TextLine<'m>> {
        let content = text.as_str().trim();
        let indent = text
            .as_str()
            .chars()
            .take_while(|c| c.is_whitespace())
            .count();
        let (length, has_gaps) = if content.is_ascii() {
            (content.len(), content.contains(' '))
        } else {
            let length = characters(&text.substring(content)).count();
            (length, content.contains(char::is_whitespace))
        };
        (length > 0).then_some(TextLine {
            text,
            row,
            extent: indent..indent + length,
            has_gaps,
        })
    }

    fn content(&self) -> &'m str {
        self.text.as_str().trim()
    }

    /// The first character of each column, up to the width of a sample.
    fn columns(&self) -> impl Iterator<Item = char> + 'm {
        let columns = characters(self.text).take(self.extent.start + SAMPLE_COLUMNS);
        columns.filter_map(|column| column.chars().next())
    }

    fn cells(&self) -> impl Iterator<Item = char> + 'm {
        self.columns().filter(|c| !c.is_whitespace())
    }

    /// The line's numbers, if it contains only numbers and separators: `3 5`, `3,5` or `3x5`.
    fn numbers(&self) -> Option<Vec<usize>> {
        let fields = self.content().split([' ', ',', 'x', '×']);
        let fields = fields.filter(|field| !field.is_empty());
        fields.map(|field| field.parse().ok()).collect()
    }

    /// Whether this is a line of numbers that includes one of the map's `sizes`, or has too many
    /// gaps to be a row. A single number that `is_aligned` with the map is a row of digits.
    fn gives_sizes(&self, sizes: [usize; 2], is_aligned: bool) -> bool {
        let numbers = self.numbers().unwrap_or_default();
        let has_size = numbers.iter().any(|number| sizes.contains(number));
        has_size && (numbers.len() > 1 || !is_aligned) || numbers.len() > 2
    }

    /// Whether this looks like a route, such as `2R3L1` or `RRDD`, whose letters are mostly not
    /// labels of the map.
    fn is_route(&self, map: &Sample) -> bool {
        let commands = || self.cells().filter(|&c| c != ',');
        let letters: Vec<char> = commands().filter(|c| !c.is_ascii_digit()).collect();
        let new_letters = letters.iter().filter(|c| !map.alphabet.contains(c));
        letters.iter().all(|&c| "LRUDF".contains(c))
            && new_letters.count() * 2 > letters.len()
            && commands().any(|c| c != letters[0])
    }

    /// Whether this looks like `# Stage 1` or `10 10`: single spaces between parts that include a
    /// number or a word.
    fn is_phrase(&self) -> bool {
        let is_word = |word: &str| {
            word.contains(char::is_numeric)
                || word.matches(char::is_alphabetic).count() > MAX_NAME_LENGTH
        };
        self.has_gaps && !self.content().contains("  ") && self.content().split(' ').any(is_word)
    }

    /// Whether this starts like `Map` or `Level1`.
    fn starts_with_capitalised_word(&self) -> bool {
        let start: Vec<char> = self.columns().skip(self.extent.start).take(3).collect();
        matches!(start[..], [a, b, c] if a.is_uppercase() && b.is_lowercase() && c.is_lowercase())
    }
}

/// Characters are compared by class, because a sample of a map of digits may not contain all ten,
/// and a sample of tracks may not contain every curve.
#[derive(Clone, Copy)]
enum CharClass {
    Digit,
    Uppercase,
    OtherLetter,
    /// A piece of a line, or an arrow on one.
    Track,
}

impl CharClass {
    fn of(c: char) -> Option<CharClass> {
        match c {
            '-' | '|' | '/' | '\\' | '+' | '^' | '>' | 'v' | '<' | '─'..='╿' => {
                Some(CharClass::Track)
            }
            _ if c.is_numeric() => Some(CharClass::Digit),
            _ if c.is_uppercase() => Some(CharClass::Uppercase),
            _ => c.is_alphabetic().then_some(CharClass::OtherLetter),
        }
    }
}

/// What the lines on one side of a boundary look like.
struct Sample {
    /// How many lines there are on this side, and how many of them were sampled.
    height: usize,
    rows: usize,
    cells: usize,
    /// How many of the cells are walls or plain floor.
    walls_and_floor: usize,
    class_counts: [usize; 4],
    alphabet: FxHashSet<char>,
    indent: usize,
    has_gaps: bool,
    is_rectangle: bool,
}

impl Sample {
    /// Whether a cell could be labelled `c` without standing out.
    fn is_familiar(&self, c: char) -> bool {
        if self.alphabet.contains(&c) {
            return true;
        }
        let Some(class) = CharClass::of(c) else {
            return false;
        };
        // If most cells have a unique name, any letter or digit is plausible.
        let names = self.alphabet.iter().filter(|c| c.is_alphanumeric()).count();
        let alike = self.class_counts[class as usize];
        // Among walls and floor, two letters are no evidence: they may be the start and the goal.
        let min = if self.walls_and_floor > 0 { 3 } else { 1 };
        alike >= min && alike * 3 > self.cells
            || c.is_alphanumeric() && names >= min && names * 3 > self.cells * 2
    }

    /// Whether the sample is large enough to judge other lines by.
    fn is_large_enough(&self) -> bool {
        self.cells >= 3 && (self.walls_and_floor > 0 || self.rows > 1)
    }

    /// Of two sides, the one with the higher rank is the map.
    fn rank(&self) -> (bool, bool, usize) {
        (
            self.walls_and_floor * 3 >= self.cells,
            self.is_rectangle,
            self.rows,
        )
    }
}

struct Detector<'m> {
    labels: &'m Labels,
    /// With `floor`, spaces and blank lines are cells, so they separate nothing.
    has_floor: bool,
}

impl Detector<'_> {
    fn is_wall(&self, c: char) -> bool {
        is_wall(self.labels, c.encode_utf8(&mut [0; 4]))
    }

    fn is_wall_or_floor(&self, c: char) -> bool {
        c == '.' || self.is_wall(c)
    }

    fn are_adjacent(&self, a: &TextLine, b: &TextLine) -> bool {
        self.has_floor || a.row.abs_diff(b.row) == 1
    }

    /// Samples `lines`, which lead away from a boundary, up to the first blank line.
    fn sample<'l>(&self, lines: impl ExactSizeIterator<Item = &'l TextLine<'l>>) -> Sample {
        let mut sample = Sample {
            height: lines.len(),
            rows: 0,
            cells: 0,
            walls_and_floor: 0,
            class_counts: [0; 4],
            alphabet: FxHashSet::default(),
            indent: usize::MAX,
            has_gaps: false,
            is_rectangle: true,
        };
        let mut previous: Option<&TextLine> = None;
        for line in lines.take(SAMPLE_ROWS) {
            if let Some(previous) = previous.replace(line) {
                if !self.are_adjacent(previous, line) {
                    break;
                }
                sample.is_rectangle &= previous.extent == line.extent;
            }
            sample.rows += 1;
            sample.indent = sample.indent.min(line.extent.start);
            sample.has_gaps |= line.has_gaps;
            for c in line.cells() {
                sample.cells += 1;
                sample.walls_and_floor += usize::from(self.is_wall_or_floor(c));
                sample.alphabet.insert(c);
                if let Some(class) = CharClass::of(c) {
                    sample.class_counts[class as usize] += 1;
                }
            }
        }
        sample.is_rectangle &= sample.rows > 1 && !sample.has_gaps;
        sample
    }

    /// Whether `line` is text rather than a row of the map, whose nearest row is `next`. The less
    /// its characters stand out, the more its shape or wording must.
    fn is_text(&self, line: &TextLine, next: &TextLine, map: &Sample) -> bool {
        let has_other_extent = !self.are_adjacent(line, next) || line.extent != next.extent;
        let is_aligned = !has_other_extent && (map.has_gaps || !line.has_gaps);
        let is_flush = line.extent.start <= map.indent;
        let borders_rectangle = is_flush && map.is_rectangle;
        if borders_rectangle && line.gives_sizes([map.height, next.extent.len()], is_aligned) {
            return true;
        }

        let is_foreign =
            |c: char| !c.is_whitespace() && !self.is_wall_or_floor(c) && !map.is_familiar(c);
        let foreign: Vec<char> = line.cells().filter(|&c| is_foreign(c)).collect();
        let reads_as_text = || line.starts_with_capitalised_word() || line.is_route(map);
        if foreign.len() * 2 <= line.cells().count() {
            return borders_rectangle && has_other_extent && (reads_as_text() || line.is_phrase());
        }

        let columns: Vec<char> = line.columns().collect();
        let mut runs = columns.split(|&c| !is_foreign(c));
        let has_word = runs.any(|run| run.len() > MAX_NAME_LENGTH);
        let touching = self.touching_open_cells(line, next);
        let touching_count = touching.iter().filter(|&&touches| touches).count();
        if is_aligned {
            let is_walled_off = touching_count * 3 < line.cells().count() && map.rows > 2;
            return has_word && (is_walled_off || reads_as_text());
        }
        let has_number = is_flush && foreign.iter().any(|c| c.is_numeric());
        if !has_word && !has_number && self.is_attached(line, next, touching) {
            return false;
        }
        foreign.iter().any(|c| c.is_alphanumeric()) || touching_count == 0 || borders_rectangle
    }

    /// Whether the words of `line` could be names of cells beside the map, such as `S` at a door.
    fn is_attached(&self, line: &TextLine, next: &TextLine, touching: Vec<bool>) -> bool {
        let is_lone_name = line.extent.len() <= MAX_NAME_LENGTH
            && self.are_adjacent(line, next)
            && !next.cells().all(|c| self.is_wall(c));
        let columns: Vec<(char, bool)> = line.columns().zip(touching).collect();
        let mut words = columns.split(|(c, _)| c.is_whitespace());
        let touches = |word: &[(char, bool)]| word.iter().any(|&(_, touches)| touches);
        self.has_floor || is_lone_name || words.all(|word| word.is_empty() || touches(word))
    }

    /// For each column of `line`, whether it has a cell that borders on an open cell of `next`.
    fn touching_open_cells(&self, line: &TextLine, next: &TextLine) -> Vec<bool> {
        let is_open = |c: char| match c.is_whitespace() {
            true => self.has_floor,
            false => self.are_adjacent(line, next) && !self.is_wall(c),
        };
        let pairs = line
            .columns()
            .zip(next.columns().chain(std::iter::repeat(' ')));
        pairs
            .map(|(own, other)| !own.is_whitespace() && is_open(other))
            .collect()
    }

    /// Whether the lines from `inner`, which borders on the map, to `outer` are text.
    fn is_text_block(&self, [inner, outer]: [&TextLine; 2], next: &TextLine, map: &Sample) -> bool {
        // The number of test cases may come before the sizes of the first.
        let is_count = inner.has_gaps && outer.numbers().is_some();
        map.is_large_enough()
            && self.is_text(inner, next, map)
            && (is_count || self.is_text(outer, next, map))
    }

    /// The range of lines that remains without the header and the footer.
    fn body(&self, lines: &[TextLine]) -> Range<usize> {
        let is_fence = |line: &TextLine| line.content().starts_with("```");
        let has_tildes = |line: &TextLine| line.content().starts_with("~~~");
        let mut body = 0..lines.len();
        if let [first, .., last] = lines {
            let has_tilde_fences =
                has_tildes(first) && last.content() == "~~~" && lines[1].extent != last.extent;
            body.start += usize::from(is_fence(first) || has_tilde_fences);
            body.end -= usize::from(is_fence(last) || has_tilde_fences);
        }
        let (offset, lines) = (body.start, &lines[body.clone()]);

        let is_boundary = |&index: &usize| {
            let (above, below) = (&lines[index - 1], &lines[index]);
            [1, lines.len() - 1].contains(&index)
                || above.row + 1 < below.row
                || (&above.extent, above.has_gaps) != (&below.extent, below.has_gaps)
        };
        let mut all = (1..lines.len()).filter(is_boundary);
        let mut boundaries: Vec<usize> = all.by_ref().take(MAX_BOUNDARIES).collect();
        boundaries.extend(all.rev().take(MAX_BOUNDARIES));
        boundaries.sort_unstable();
        for index in boundaries {
            // Lines already identified as a header are not evidence about the map.
            let (above, below) = (&lines[body.start - offset..index], &lines[index..]);
            let (upper, lower) = (self.sample(above.iter().rev()), self.sample(below.iter()));
            let (last_above, first_below) = (&lines[index - 1], &below[0]);
            let (header, footer) = (
                [last_above, &above[0]],
                [first_below, &below[below.len() - 1]],
            );
            if lower.rank() >= upper.rank() && self.is_text_block(header, first_below, &lower) {
                body.start = offset + index;
            } else if upper.rank() >= lower.rank() && self.is_text_block(footer, last_above, &upper)
            {
                body.end = offset + index;
                break;
            }
        }
        body
    }
}

/// The error for a header or a footer in `rows`, if there is one. `at` is the `map` setting.
pub(super) fn check(labels: &Labels, rows: &[Str], has_floor: bool, at: Span) -> Option<Problem> {
    let lines = rows.iter().enumerate();
    let lines: Vec<TextLine> = lines
        .filter_map(|(row, text)| TextLine::new(row, text))
        .collect();
    let Range { start, end } = Detector { labels, has_floor }.body(&lines);
    let (line, what) = match start {
        0 => (lines.get(end)?, "footer"),
        _ => (&lines[0], "header"),
    };
    let slice = if end == lines.len() {
        format!("{start}..")
    } else {
        format!("{start}..{end}")
    };
    Some(
        problem::header_as_cells(at, what, slice)
            .caused_by(line.text.substring(line.content()).span()),
    )
}
