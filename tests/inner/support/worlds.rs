//! Generates the settings of valid worlds of every form.

use super::random::Random;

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

fn map(random: &mut Random, is_hex: bool) -> String {
    let mut number = 0;
    let rows = random.several(5, ", ", |random| {
        number += 1;
        let cells = random.several(6, if is_hex { " " } else { "" }, |random| {
            random.pick(&["a", "b", "é", "#", " ", "."]).into()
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

fn glued(random: &mut Random) -> String {
    let size = random.between(1, 5);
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
        random.pick(&["fall", "block", "wrap", "open"])
    );
    for _ in 0..random.between(1, 2) {
        let [(a, a_side), (b, b_side)] = [(); 2].map(|()| runs.remove(random.below(runs.len())));
        let b = if random.one_in(2) {
            format!("reverse({b})")
        } else {
            b
        };
        let mirrored = if size == 1 && random.one_in(2) {
            "mirrored"
        } else {
            ""
        };
        settings += &format!("; glue {a} {a_side} to {b} {b_side} {mirrored}");
    }
    settings
}

fn graph(random: &mut Random) -> String {
    let count = random.below(6) + 2;
    let mut roads = vec![Vec::new(); count];
    for index in 1..count + random.below(12) {
        let (a, b) = if index < count {
            (index, random.below(index))
        } else {
            (random.below(count), random.below(count))
        };
        for (from, to) in [(a, b), (b, a)] {
            let place = random.below(roads[from].len() + 1);
            roads[from].insert(place, format!("n{to}"));
        }
    }
    roads
        .iter()
        .enumerate()
        .map(|(index, roads)| format!("node \"n{index}\" to \"{}\"; ", roads.join(" ")))
        .collect()
}

pub fn settings(random: &mut Random) -> String {
    let edge = random.pick(&["wrap", "block", "fall", "open"]);
    match random.below(9) {
        0 => random.pick(&TILINGS).to_owned(),
        1 => format!(
            "{}; size {}, {}; edge {edge}",
            random.pick(&TILINGS),
            random.between(1, 6),
            random.between(1, 6)
        ),
        2 => format!("{}; edge {edge}", map(random, false)),
        3 => format!("{}; edge {edge}", map(random, true)),
        4 => format!(
            "map {}; edge cube",
            net(random.pick(&NETS), random.below(8), random.below(3) + 1)
        ),
        5 => glued(random),
        6 => graph(random),
        7 => format!(
            "regular {}",
            random.pick(&[
                "3, 3", "4, 3", "3, 4", "5, 3", "3, 5", "5, 4", "7, 3", "3, 7"
            ])
        ),
        _ => {
            let [x, y, far] = [
                random.between(-3, 3),
                random.between(-3, 3),
                random.between(4, 60),
            ];
            let (tiling, mirrored) = (random.pick(&TILINGS), random.pick(&["", "mirrored"]));
            format!(
                "{tiling}; wall point({y}, {far}) 0; glue point({x}, {y}) 0 to point({far}, {x}) 1 {mirrored}"
            )
        }
    }
}
