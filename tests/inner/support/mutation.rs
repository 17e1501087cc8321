//! The example scripts, and random mutations of source text.

use super::random::Random;
use std::sync::LazyLock;

#[rustfmt::skip]
pub const FRAGMENTS: &[&str] = &[
    "{", "}", "(", ")", "[", "]", "\"", "\"\"\"", "\\", "\n", ";", ",", ".", "..", "#", "=", "-", " ", "\t", "\r", "'", "“", ":",
    "//", "/*", "0", "5R", "９", "猫", "é", "\u{301}", "\u{1b}", "\u{feff}", "\u{a0}", "\u{2028}", "99999999999999999999",
    "9223372036854775807", "if ", "else ", "world ", "def ", "let ", "like w", "here", "input", "edge cube", "walk ", "stop",
    "«", "🚶", "&", ":=", "/=", "!", ".f(", "a, b = ",
];

pub static EXAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut paths: Vec<_> = std::fs::read_dir("examples")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
});

pub fn mutated(text: &str, random: &mut Random) -> String {
    let mut text = text.to_owned();
    for _ in 0..=random.below(3) {
        let start = text.floor_char_boundary(random.below(text.len() + 1));
        let end = text.floor_char_boundary(start + random.pick(&[0, 1, 2, 8, 40, 1000]));
        let piece =
            [random.pick(FRAGMENTS), "", &text[start..end].repeat(2)][random.below(3)].to_owned();
        text.replace_range(start..end, &piece);
    }
    text
}
