//! The light and dark colour schemes of vector pictures.
//!
//! In the light one, everything that fills a cell is light and every path is dark, so that a path
//! stands out without the help of hue. The dark one is the reverse.

use super::figures::Colour;

/// The fill and outline of a round marker.
#[derive(Clone, Copy)]
pub(super) struct MarkerColours {
    pub fill: Colour,
    pub stroke: Colour,
}

pub(super) struct Palette {
    /// Separates a line or a sign from whatever it is drawn over.
    pub paper: Colour,
    pub floor: Colour,
    pub grid: Colour,
    pub rim: Colour,
    pub ink: Colour,
    pub wall: Colour,
    /// Small walls around a search, which would otherwise drown it and its path.
    pub faint_wall: Colour,
    pub ink_on_wall: Colour,
    /// For the label that most walls have.
    pub faint_ink_on_wall: Colour,
    pub side_number: Colour,
    pub visited: Colour,
    /// The colours of marks from 1 upwards, which then repeat.
    pub marks: [Colour; 30],
    /// The colours of open cells and of walls, by their label.
    pub tints: [Colour; 30],
    pub wall_tints: [Colour; 6],
    /// The shades of a search, from the lowest cost to the highest.
    pub shades: [Colour; 12],
    pub seams: [Colour; 8],
    pub start: MarkerColours,
    /// The colours of the current walker, and then of the others in rotation.
    pub walkers: [Colour; 7],
}

#[rustfmt::skip]
pub(super) const LIGHT: Palette = Palette {
    paper: "#fff", floor: "#f8f6f1", grid: "#c4beae", rim: "#8a8577", ink: "#1f2937",
    wall: "#4b5563", faint_wall: "#858d9b", ink_on_wall: "#fff", faint_ink_on_wall: "#7b8594",
    side_number: "#6b7280", visited: "#fcebc5",
    marks: [
        "#72a7f7", "#e1a447", "#4fcb9c", "#c49bf3", "#f88d96", "#1ec5e4", "#9ebf5f", "#e88fcb", "#f59569", "#c4b345",
        "#c0d9fe", "#f7d19c", "#a5e9ca", "#e2ccfe", "#ffc7ca", "#99e6f9", "#cbe1a8", "#fcc3e8", "#ffcab3", "#e3d99c",
        "#5e93e1", "#c0851f", "#24ab7e", "#a57cd2", "#d56e78", "#04a3be", "#80a03e", "#c670ab", "#d2764a", "#a5931b",
    ],
    tints: [
        "#a1dca2", "#8ed5fe", "#fbbb87", "#f0b3ea", "#74e0d9", "#dfca7d", "#c0c5ff", "#feb5ae", "#83e0c1", "#d9bbfe",
        "#87ba88", "#70b4dc", "#d59d70", "#cc96c6", "#5fbdb7", "#bcab67", "#9fa5e3", "#de958e", "#6cbda2", "#b89dd9",
        "#cbeccb", "#c2e8ff", "#fedabd", "#f7d5f3", "#b8eee9", "#ece2b9", "#dbdffe", "#fed6d2", "#beeedc", "#e9d9fe",
    ],
    wall_tints: ["#b8752f", "#3077ad", "#348757", "#855290", "#655401", "#04585c"],
    shades: [
        "#f4f7d5", "#e4f4cf", "#d2f1cd", "#bfedce", "#abe9d3", "#98e4da",
        "#88dee2", "#7ed6ea", "#7acdf2", "#7ec2f7", "#88b6f9", "#94a9f7",
    ],
    seams: ["#7c3aed", "#0891b2", "#db2777", "#65a30d", "#2563eb", "#d97706", "#0f766e", "#a21caf"],
    start: MarkerColours { fill: "#dcfce7", stroke: "#15803d" },
    walkers: ["#a8141c", "#1d4ed8", "#b45309", "#0f766e", "#7e22ce", "#4d7c0f", "#be185d"],
};

#[rustfmt::skip]
pub(super) const DARK: Palette = Palette {
    paper: "#181b21", floor: "#252a33", grid: "#444c5a", rim: "#7d8696", ink: "#e8eaee",
    wall: "#666f7f", faint_wall: "#545c6a", ink_on_wall: "#181b21", faint_ink_on_wall: "#4b5260",
    side_number: "#a3abb8", visited: "#453b22",
    marks: [
        "#3a69ad", "#8d5e05", "#057c59", "#7955a0", "#a24852", "#097689", "#597417", "#954a7e", "#a04f27", "#786900",
        "#2b4872", "#604008", "#0a553d", "#523c6a", "#6c343a", "#02515f", "#3e4f1a", "#643555", "#6a3820", "#524806",
        "#5e81b6", "#a0783e", "#459173", "#8d72ac", "#af696f", "#318ea2", "#748a4c", "#a46b91", "#ad6e52", "#8d813d",
    ],
    tints: [
        "#376139", "#1e5c7b", "#754a23", "#6e446a", "#06625f", "#635418", "#4d5081", "#7c423e", "#17634e", "#604979",
        "#577d58", "#467895", "#906847", "#896385", "#3a7f7b", "#7e7140", "#696d9a", "#96615d", "#447f6b", "#7b6793",
        "#2c442d", "#204154", "#513721", "#4c334a", "#174543", "#453d1d", "#383a57", "#553330", "#1f4639", "#433652",
    ],
    wall_tints: ["#c9884c", "#5399d1", "#55a674", "#aa75b6", "#cdb760", "#4eccd3"],
    shades: [
        "#263b2a", "#214032", "#18453b", "#0d4a46", "#054d51", "#00515e",
        "#02536b", "#165478", "#295483", "#3b548c", "#4c5393", "#5e5197",
    ],
    seams: ["#a78bfa", "#22d3ee", "#f472b6", "#a3e635", "#60a5fa", "#fb923c", "#2dd4bf", "#e879f9"],
    start: MarkerColours { fill: "#14391f", stroke: "#4ade80" },
    walkers: ["#ffb199", "#93c5fd", "#fcd34d", "#5eead4", "#d8b4fe", "#bef264", "#f9a8d4"],
};

impl Palette {
    /// `mark` must not be 0.
    pub fn mark(&self, mark: i64) -> Colour {
        self.marks[mark.wrapping_sub(1).rem_euclid(self.marks.len() as i64) as usize]
    }

    /// The colour of the walker with this number, which is 0 for the current one.
    pub fn walker(&self, number: usize) -> Colour {
        let others = &self.walkers[1..];
        (number.checked_sub(1)).map_or(self.walkers[0], |index| others[index % others.len()])
    }
}
