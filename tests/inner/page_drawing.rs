//! Tests of drawing on a map in the playground.

use super::support::worker::Worker;
use crate::report::text::bytes_of_utf16_units;
use serde_json::{Value, json};

/// A script and its input, which are edited as the page edits them.
struct Sketch {
    script: String,
    input: String,
    covered: Value,
}

impl Sketch {
    fn new(script: &str, input: &str) -> Sketch {
        let (script, input, covered) = (script.into(), input.into(), Value::Null);
        Sketch {
            script,
            input,
            covered,
        }
    }

    fn palette(&self) -> Value {
        let mut worker = Worker::record(&self.script, &self.input);
        worker.map(worker.last(), Value::Null)["palette"].take()
    }

    fn brushes(&self) -> String {
        let palette = self.palette();
        let brushes = palette["brushes"].as_array().expect(&self.script).iter();
        brushes
            .map(|brush| brush["label"].as_str().unwrap())
            .collect()
    }

    /// Continues a drag with `label` to the cell that `find` points at.
    fn drag(&mut self, label: &str, find: impl FnOnce(&mut Worker) -> Value) {
        let palette = self.palette();
        let mut offered = palette["brushes"].as_array().into_iter().flatten();
        let other = json!({ "label": label, "isWall": false, "isUnique": false });
        let brush = offered
            .find(|brush| brush["label"] == label)
            .unwrap_or(&other);
        let mut worker = Worker::record(&self.script, &self.input);
        let stroke =
            json!({ "pointers": [find(&mut worker)], "brush": brush, "covered": self.covered });
        let painting = worker.ask("paint", stroke);
        for edit in painting["edits"].as_array().into_iter().flatten().rev() {
            let text = match edit["place"]["pane"] == "script" {
                true => &mut self.script,
                false => &mut self.input,
            };
            let [from, to] = ["from", "to"].map(|end| offset(text, &edit["place"][end]));
            text.replace_range(from..to, edit["text"].as_str().unwrap());
            self.covered = painting["covered"].clone();
        }
    }

    fn drag_to(&mut self, label: &str, row: usize, column: usize) {
        self.drag(label, |worker| {
            worker.pointer_at(&format!("cell({row}, {column})"))
        });
    }
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, column] = ["line", "column"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text
        .split_inclusive('\n')
        .take(line - 1)
        .map(str::len)
        .sum();
    start + bytes_of_utf16_units(&text[start..], column)
}

#[test]
fn a_label_is_escaped_as_its_source_requires() {
    #[rustfmt::skip]
    let cases = [
        ("world w { map [\"é😀x\"] }", "", "x", "{", "world w { map [\"é😀\\{\"] }"),
        ("world w { map [\"a\\\\b\"] }", "", "\\", "#", "world w { map [\"a#b\"] }"),
        ("world w { map \"\"\"\n  ab\n  cx\n  \"\"\" }", "", "x", "\\", "\n  ab\n  c\\\n"),
        ("world w { map lines(input)[1..] }; left", "title\nab\ncx", "x", "\"", "title\nab\nc\""),
        ("world w { map [words(row) for row in lines(input)] }; left", "a bb\nlong x", "long", "1", "a bb\n1 x"),
        ("world w { maze input }; left", "+-+-+\n|a x|\n+-+-+", "x", "E", "|a E|"),
    ];
    for (script, input, cell, label, expected) in cases {
        let mut sketch = Sketch::new(script, input);
        sketch.drag(label, |worker| worker.pointer(cell));
        let drawn = sketch.script + &sketch.input;
        assert!(drawn.contains(expected), "{drawn}");
    }
}

#[test]
fn only_the_dragged_label_moves() {
    let script = r##"world w { map input; walls "#"; start "S" }; print find("E")"##;
    let cases = [
        ("..S.E", "E", [3, 2, 1, 0], "E.S.."),
        ("E.S..", "E", [1, 1, 2, 2], ".ES.."),
        ("E.#.S", "E", [1, 2, 3, 4], "..#ES"),
        ("S12345E1", "S", [1, 2, 3, 4], "1123S5E1"),
        ("1S234E", "S", [2, 3, 2, 1], "1S234E"),
    ];
    for (before, label, columns, after) in cases {
        let mut sketch = Sketch::new(script, before);
        columns
            .into_iter()
            .for_each(|column| sketch.drag_to(label, 0, column));
        assert_eq!(sketch.input, after);
    }
}

#[test]
fn a_blank_grid_becomes_a_map() {
    let mut sketch = Sketch::new("world w {\n  size 3, (1 + 1) # small\n  edge wrap\n}", "");
    assert_eq!(sketch.brushes(), "#");
    sketch.drag_to("#", 1, 2);
    sketch.drag_to("#", 0, 1);
    let map = "map \"\"\"\n    .#.\n    ..#\n    \"\"\"\n  walls \"#\"";
    assert_eq!(
        sketch.script,
        format!("world w {{\n  {map} # small\n  edge wrap\n}}")
    );

    let mut sketch = Sketch::new("world w { like hex; size 2, 2; walls \"x\" }", "");
    sketch.drag_to("x", 1, 1);
    let map = "map \"\"\"\n  . .\n   . x\n  \"\"\"";
    assert_eq!(
        sketch.script,
        format!("world w {{ like hex; {map}; walls \"x\" }}")
    );
}

#[test]
fn a_missing_start_and_goal_can_be_drawn() {
    for shape in ["size 3, 1", "map [\"...\"]", "map input"] {
        let world = format!("world w {{ {shape}; start \"S\"; key \"k\" {{ note \"*\" }} }}");
        let search = format!("{world}\nexplore until here.label == \"E\"\nprint cost");
        assert!(
            Sketch::new(&world, "...").brushes().ends_with('S'),
            "{shape}"
        );
        let mut sketch = Sketch::new(&search, "...");
        assert!(sketch.brushes().ends_with("SE"), "{shape}");
        for (label, column) in [("S", 1), ("S", 0), ("E", 2)] {
            sketch.drag_to(label, 0, column);
        }
        assert_eq!(
            Worker::record(&sketch.script, &sketch.input).take_output(),
            "2\n"
        );
    }
}

#[test]
fn a_map_that_cannot_be_drawn_on_says_why() {
    let cases = [
        ("world warped", "written in the script"),
        ("world w { map [[1, 2]] }", "written in the script"),
        ("world plane", "needs a map, a maze"),
        ("world w { like cairo; size 2, 2 }", "needs a map, a maze"),
        ("world w { size 2, 1; labels \"ab\" }", "blank grid"),
        ("world w { size 1000, 1000 }", "too large"),
    ];
    for (script, reason) in cases {
        let palette = Sketch::new(script, "").palette();
        assert!(
            palette["reason"].as_str().unwrap().contains(reason),
            "{script}"
        );
    }
}
