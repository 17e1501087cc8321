//! Property tests of the maze reader: every drawing style gives the same walls, and a misaligned
//! row never changes the size.

use super::support::random::{Random, for_all};
use crate::world::Maze;
use std::cell::Cell;
use std::collections::BTreeSet;

/// Sets of junction characters, indexed by the walls that meet there: 1 up, 2 right, 4 down and 8
/// left.
const BOXES: [&str; 7] = [
    " ╵╶└╷│┌├╴┘─┴┐┤┬┼",
    " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋",
    " ╵╶╰╷│╭├╴╯─┴╮┤┬┼",
    " │─└││┌├─┘─┴┐┤┬┼",
    " ║═╚║║╔╠═╝═╩╗╣╦╬",
    " ╨╞╚╥║╔╠╡╝═╩╗╣╦╬",
    " ┆┄└┆┆┌├┄┘┄┴┐┤┬┼",
];
const POSTS: [&str; 7] = [
    "++++++++++++++++",
    " ++++|++++-+++++",
    " ::::I.:::-:.:.:",
    "o''`.|.+''-'.+.+",
    " oooo!oooo=ooooo",
    " |-+||++-+-+++++",
    "＋＋＋＋＋｜＋＋＋＋－＋＋＋＋＋",
];

struct Layout {
    width: usize,
    height: usize,
    /// The posts from which a wall runs east. `vertical` has those from which one runs south.
    horizontal: BTreeSet<(usize, usize)>,
    vertical: BTreeSet<(usize, usize)>,
}

impl Layout {
    /// Generates a perfect maze. The first cell has walls that show the width and height of a cell.
    fn new(random: &mut Random) -> Layout {
        let (width, height) = (3 + random.below(5), 3 + random.below(4));
        let posts =
            |rows, cols| (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)));
        let mut layout = Layout {
            width,
            height,
            horizontal: posts(height + 1, width).collect(),
            vertical: posts(height, width + 1).collect(),
        };
        for (row, col) in posts(height, width) {
            let goes_south = col == width - 1
                || (row, col) == (0, 0)
                || (row, col) != (0, 1) && random.one_in(2);
            if row < height - 1 && goes_south {
                layout.horizontal.remove(&(row + 1, col));
            } else if col < width - 1 {
                layout.vertical.remove(&(row, col + 1));
            }
        }
        if random.one_in(2) {
            layout.horizontal.remove(&(0, random.below(width)));
            layout
                .vertical
                .remove(&(1 + random.below(height - 1), width));
        }
        layout
    }

    fn arms(&self, row: usize, col: usize) -> usize {
        let arms = [
            self.vertical.contains(&(row.wrapping_sub(1), col)),
            self.horizontal.contains(&(row, col)),
            self.vertical.contains(&(row, col)),
            self.horizontal.contains(&(row, col.wrapping_sub(1))),
        ];
        (0..4).map(|arm| usize::from(arms[arm]) << arm).sum()
    }

    /// Draws the maze with the given number of columns and rows inside each cell, and `label` in
    /// the last cell.
    fn draw(&self, characters: &str, [columns, rows]: [usize; 2], label: &str) -> Vec<String> {
        let characters: Vec<String> = characters.chars().map(String::from).collect();
        let space = if characters[0] == "＋" {
            "\u{3000}"
        } else {
            " "
        };
        let [upright, level] = if characters[5] == "+" {
            ["|", "-"]
        } else {
            [&*characters[5], &*characters[10]]
        };
        let mut lines = Vec::new();
        for row in 0..=self.height {
            let posts = (0..=self.width).map(|col| {
                let wall = if self.horizontal.contains(&(row, col)) {
                    level
                } else {
                    space
                };
                characters[self.arms(row, col)].clone() + &wall.repeat(columns)
            });
            lines.push(posts.collect());
            for inner in (0..rows).filter(|_| row < self.height) {
                let cells = (0..=self.width).map(|col| {
                    let wall = if self.vertical.contains(&(row, col)) {
                        upright
                    } else {
                        space
                    };
                    let is_last = (row + 1, col + 1, inner) == (self.height, self.width, 0);
                    let written = if is_last { label } else { "" };
                    let taken = unicode_width::UnicodeWidthStr::width(written);
                    let taken = if space == " " { taken } else { taken / 2 };
                    format!("{wall}{written}{}", space.repeat(columns - taken))
                });
                lines.push(cells.collect());
            }
        }
        lines
    }

    /// Draws the maze with underscores as floors. `post` is drawn where there is no vertical wall.
    /// It is a space, a dot, or an underscore that joins two floors.
    fn draw_with_underscores(&self, post: char, [columns, rows]: [usize; 2]) -> Vec<String> {
        let line = |row: usize, is_floor: bool| {
            let cells = (0..=self.width).map(|col| {
                let arms = self.arms(row, col);
                let post = match post {
                    _ if arms & 1 == 1 => '|',
                    _ if !is_floor => ' ',
                    '_' if arms & 10 != 10 => ' ',
                    post => post,
                };
                let floor = if is_floor && arms & 2 == 2 { "_" } else { " " };
                format!("{post}{}", floor.repeat(columns))
            });
            cells.collect()
        };
        let cells =
            (1..=self.height).flat_map(|row| (1..=rows).map(move |index| (row, index == rows)));
        [(0, true)]
            .into_iter()
            .chain(cells)
            .map(|(row, is_floor)| line(row, is_floor))
            .collect()
    }

    fn walls(&self) -> Vec<(u32, u32)> {
        let mut walls = Vec::new();
        for cell in 0..self.width * self.height {
            let (row, col) = (cell / self.width, cell % self.width);
            let sides = [
                self.horizontal.contains(&(row, col)),
                self.vertical.contains(&(row, col + 1)),
                self.horizontal.contains(&(row + 1, col)),
                self.vertical.contains(&(row, col)),
            ];
            walls.extend(
                (0..4)
                    .filter(|&side| sides[side as usize])
                    .map(|side| (cell as u32, side)),
            );
        }
        walls
    }
}

/// The size, the walls and the label of the last cell.
type ParsedMaze = ([usize; 2], Vec<(u32, u32)>, String);

fn read(lines: &[String], indent: &str) -> Option<ParsedMaze> {
    let lines: Vec<String> = lines
        .iter()
        .map(|line| format!("{indent}{}", line.trim_end()))
        .collect();
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    let maze = Maze::read(&lines, None).ok()?;
    let walls = maze.walls.iter().map(|(cell, side)| (cell.0, side.0));
    Some((
        [maze.width as usize, maze.height as usize],
        walls.collect(),
        maze.labels.last()?.clone(),
    ))
}

#[test]
fn each_style_gives_the_same_walls() {
    for_all(1500, |random| {
        let layout = Layout::new(random);
        let cell_size = [1 + random.below(4), 1 + random.below(3)];
        let mut label = random.pick(&["", "G", "猫", "🐭", "-1"]);
        if cell_size[0] < 2 {
            label = "";
        }
        let lines = match random.below(4) {
            0 => layout.draw(random.pick(&BOXES), cell_size, label),
            1 => {
                let characters = random.pick(&POSTS);
                if characters.starts_with('＋') && label.is_ascii() {
                    label = "";
                }
                layout.draw(characters, cell_size, label)
            }
            2 => {
                label = "";
                let characters = random.pick(&[BOXES[0], BOXES[1], BOXES[2], BOXES[5]]);
                layout.draw(characters, [cell_size[0] - 1, 0], "")
            }
            _ => {
                label = "";
                layout.draw_with_underscores(random.pick(&[' ', '_', '.']), cell_size)
            }
        };
        let expected = (
            [layout.width, layout.height],
            layout.walls(),
            label.to_owned(),
        );
        let indent = random.pick(&["", "  "]);
        assert_eq!(
            read(&lines, indent),
            Some(expected),
            "\n{}",
            lines.join("\n")
        );
    });
}

#[test]
fn a_misaligned_row_is_rejected_or_keeps_the_size() {
    let rejected = Cell::new(0);
    for_all(500, |random| {
        let layout = Layout::new(random);
        let characters = random.pick(&[BOXES[0], POSTS[0], POSTS[1], POSTS[2]]);
        let mut lines = layout.draw(characters, [2 + random.below(3), 1 + random.below(2)], "");
        let size_of = |lines: &[String]| read(lines, "").map(|(size, ..)| size);
        let expected = [layout.width, layout.height];
        assert_eq!(size_of(&lines), Some(expected), "\n{}", lines.join("\n"));
        let row = random.below(lines.len());
        let mut line: Vec<char> = lines[row].trim_end().chars().collect();
        if line.len() < 3 {
            return;
        }
        // The edit is before the last character, so that at least one character shifts.
        let col = 1 + random.below(line.len() - 2);
        if random.one_in(2) {
            line.remove(col);
        } else {
            line.insert(col, ' ');
        }
        lines[row] = line.into_iter().collect();
        match size_of(&lines) {
            Some(size) => assert_eq!(size, expected, "\n{}", lines.join("\n")),
            None => rejected.update(|count| count + 1),
        }
    });
    assert!(
        rejected.get() > 250,
        "only {} were rejected",
        rejected.get()
    );
}
