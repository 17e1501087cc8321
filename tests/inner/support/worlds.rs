//! Generates the settings of valid worlds of every form.

use super::dice::Random;

/// The eleven nets of a cube.
pub const NETS: [&str; 11] = [
    "#   /####/#   ",
    "#   /####/ #  ",
    "#   /####/  # ",
    "#   /####/   #",
    " #  /####/ #  ",
    " #  /####/  # ",
    "##  / ###/ #  ",
    "##  / ###/  # ",
    "##  / ###/   #",
    "##  / ## /  ##",
    "###  /  ###",
];

pub const OCTAGONS: &str =
    "tile [[-2, 5], [2, 5], [5, 2], [5, -2], [2, -5], [-2, -5], [-5, -2], [-5, 2]]
    tile [[2, 5], [5, 8], [8, 5], [5, 2]]; period [10, 0], [0, 10]";
pub const TILINGS: [&str; 7] = [
    "like plane",
    "like hex",
    "like triangle",
    "like cairo",
    OCTAGONS,
    // A brick pattern, and hexagons with triangles between them.
    "tile [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0], [1, 0]]; period [2, 0], [1, 1]",
    "tile [[2, 0], [1, 2], [-1, 2], [-2, 0], [-1, -2], [1, -2]]; tile [[2, 0], [3, 2], [1, 2]]
     tile [[1, 2], [0, 4], [-1, 2]]; period [4, 0], [2, 4]",
];

/// Returns `net` in one of its eight orientations, with faces of `size` by `size` cells, as a list
/// of rows.
pub fn net(net: &str, orientation: usize, size: usize) -> String {
    let faces: Vec<&[u8]> = net.split('/').map(str::as_bytes).collect();
    let is_face = |row: usize, col: usize| {
        let (row, col) = if orientation & 1 == 0 {
            (row, col)
        } else {
            (col, row)
        };
        let (row, col) = (
            if orientation & 2 == 0 { row } else { 4 - row },
            if orientation & 4 == 0 { col } else { 4 - col },
        );
        faces.get(row).and_then(|faces| faces.get(col)) == Some(&b'#')
    };
    let row = |row: usize| {
        (0..5 * size)
            .map(|col| {
                if is_face(row / size, col / size) {
                    '.'
                } else {
                    ' '
                }
            })
            .collect::<String>()
    };
    format!("{:?}", (0..5 * size).map(row).collect::<Vec<_>>())
}

fn map(dice: &mut Random, is_hex: bool) -> String {
    let mut number = 0;
    let rows = dice.several(5, ", ", |dice| {
        number += 1;
        let cells = dice.several(6, if is_hex { " " } else { "" }, |dice| {
            dice.pick(&["a", "b", "é", "#", " ", "."]).into()
        });
        let shift = if is_hex && number % 2 == 0 { " " } else { "" };
        format!(
            "\"{shift}{}{cells}\"",
            if number > 1 {
                ""
            } else if is_hex {
                "S "
            } else {
                "S"
            }
        )
    });
    if is_hex {
        format!("like hex; map [{rows}]; walls \"#\"")
    } else {
        // The rows are lists, so that random holes are not reported as a misread map.
        format!("map [chars(row) for row in [{rows}]]; walls \"#\"")
    }
}

fn glued(dice: &mut Random) -> String {
    let size = dice.between(1, 5);
    let mut runs = vec![
        ("row(0)".to_owned(), "north"),
        ("column(0)".to_owned(), "west"),
    ];
    runs.extend([
        (format!("row({})", size - 1), "south"),
        (format!("column({})", size - 1), "east"),
    ]);
    let mut settings = format!(
        "size {size}, {size}; edge {}",
        dice.pick(&["fall", "block", "wrap", "open"])
    );
    for _ in 0..dice.between(1, 2) {
        let [(a, a_side), (b, b_side)] = [(); 2].map(|()| runs.remove(dice.below(runs.len())));
        let b = if dice.one_in(2) {
            format!("reverse({b})")
        } else {
            b
        };
        let mirrored = if size == 1 && dice.one_in(2) {
            "mirrored"
        } else {
            ""
        };
        settings += &format!("; glue {a} {a_side} to {b} {b_side} {mirrored}");
    }
    settings
}

fn graph(dice: &mut Random) -> String {
    let count = dice.below(6) + 2;
    let mut roads = vec![Vec::new(); count];
    for index in 1..count + dice.below(12) {
        let (a, b) = if index < count {
            (index, dice.below(index))
        } else {
            (dice.below(count), dice.below(count))
        };
        for (from, to) in [(a, b), (b, a)] {
            let place = dice.below(roads[from].len() + 1);
            roads[from].insert(place, format!("n{to}"));
        }
    }
    roads
        .iter()
        .enumerate()
        .map(|(index, roads)| format!("node \"n{index}\" to \"{}\"; ", roads.join(" ")))
        .collect()
}

pub fn settings(dice: &mut Random) -> String {
    let edge = dice.pick(&["wrap", "block", "fall", "open"]);
    match dice.below(9) {
        0 => dice.pick(&TILINGS).to_owned(),
        1 => format!(
            "{}; size {}, {}; edge {edge}",
            dice.pick(&TILINGS),
            dice.between(1, 6),
            dice.between(1, 6)
        ),
        2 => format!("{}; edge {edge}", map(dice, false)),
        3 => format!("{}; edge {edge}", map(dice, true)),
        4 => format!(
            "map {}; edge cube",
            net(dice.pick(&NETS), dice.below(8), dice.below(3) + 1)
        ),
        5 => glued(dice),
        6 => graph(dice),
        7 => format!(
            "regular {}",
            dice.pick(&[
                "3, 3", "4, 3", "3, 4", "5, 3", "3, 5", "5, 4", "7, 3", "3, 7"
            ])
        ),
        _ => {
            let [x, y, far] = [
                dice.between(-3, 3),
                dice.between(-3, 3),
                dice.between(4, 60),
            ];
            let (tiling, mirrored) = (dice.pick(&TILINGS), dice.pick(&["", "mirrored"]));
            format!(
                "{tiling}; wall point({y}, {far}) 0; glue point({x}, {y}) 0 to point({far}, {x}) 1 {mirrored}"
            )
        }
    }
}
