//! The light and dark colour schemes of vector pictures.

use super::figures::Colour;

/// The fill and outline of a round marker.
#[derive(Clone, Copy)]
pub(super) struct MarkerColours {
    pub fill: Colour,
    pub stroke: Colour,
}

pub(super) struct Palette {
    pub floor: Colour,
    pub grid: Colour,
    pub rim: Colour,
    pub ink: Colour,
    pub wall: Colour,
    pub ink_on_wall: Colour,
    pub side_number: Colour,
    pub visited: Colour,
    /// The colours of marks from 1 upwards, which then repeat.
    pub marks: [Colour; 10],
    /// The shades of a search, from the lowest cost to the highest.
    pub shades: [Colour; 12],
    pub seams: [Colour; 8],
    pub passed: MarkerColours,
    pub start: MarkerColours,
    pub end: MarkerColours,
    /// The colours of the other walkers and their paths, used in rotation.
    pub others: [Colour; 6],
    pub inside_others: Colour,
}

const fn marker(fill: Colour, stroke: Colour) -> MarkerColours {
    MarkerColours { fill, stroke }
}

#[rustfmt::skip]
pub(super) const LIGHT: Palette = Palette {
    floor: "#f8f6f1", grid: "#c4beae", rim: "#8a8577", ink: "#1f2937",
    wall: "#4b5563", ink_on_wall: "#d1d5db", side_number: "#6b7280", visited: "#fdeec4",
    marks: ["#5b8def", "#f28fad", "#5ec9a7", "#b99cf2", "#f7d154", "#62c7e8", "#d99873", "#a6d35b", "#e57ad8", "#9aa7b8"],
    shades: [
        "#e3f6d8", "#d2efcf", "#c0e8cb", "#ade0cb", "#9bd8cf", "#8bced5",
        "#7fc2db", "#78b4df", "#76a5e0", "#7995dd", "#7f85d6", "#8674cb",
    ],
    seams: ["#7c3aed", "#0891b2", "#db2777", "#65a30d", "#2563eb", "#b45309", "#0f766e", "#a21caf"],
    passed: marker("#fffbeb", "#f59e0b"), start: marker("#dcfce7", "#16a34a"), end: marker("#fee2e2", "#dc2626"),
    others: ["#2563eb", "#9333ea", "#0d9488", "#db2777", "#65a30d", "#92400e"], inside_others: "#fff",
};

#[rustfmt::skip]
pub(super) const DARK: Palette = Palette {
    floor: "#252a33", grid: "#444c5a", rim: "#7d8696", ink: "#e8eaee",
    wall: "#666f7f", ink_on_wall: "#23272f", side_number: "#a3abb8", visited: "#453b22",
    marks: ["#3f6fce", "#b8506f", "#2a8a6c", "#7c5cc4", "#9c7c14", "#2384a6", "#a3623d", "#648c22", "#a843a0", "#5f6c80"],
    shades: [
        "#25432f", "#244a38", "#225042", "#20554d", "#1f5959", "#215c66",
        "#265d73", "#2f5c80", "#3a598b", "#475493", "#554e97", "#634697",
    ],
    seams: ["#a78bfa", "#22d3ee", "#f472b6", "#a3e635", "#60a5fa", "#fb923c", "#2dd4bf", "#e879f9"],
    passed: marker("#3a2e12", "#f5a623"), start: marker("#14391f", "#4ade80"), end: marker("#4c1d1d", "#f87171"),
    others: ["#60a5fa", "#c084fc", "#2dd4bf", "#f472b6", "#a3e635", "#d6a36c"], inside_others: "#181b21",
};

impl Palette {
    /// `mark` must not be 0.
    pub fn mark_colour_index(&self, mark: i64) -> usize {
        mark.wrapping_sub(1).rem_euclid(self.marks.len() as i64) as usize
    }
}
