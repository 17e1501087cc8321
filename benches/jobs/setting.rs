//! Times `walk cases` and `walk judge`.

use crate::process::{Bench, walk};
use crate::{REPETITIONS, is_selected};

/// Each entry is a description, the settings of a world, and the exit status.
#[rustfmt::skip]
const WORLDS: [(&str, &str, i32); 7] = [
    ("a grid of 2,500 cells", "size 50, 50; labels 0..2500", 0),
    ("a grid of 25,000 cells", "size 250, 100; labels 0..25000", 0),
    ("2,500 hexagons", "like hex; size 50, 50; labels 0..2500", 0),
    ("2,500 pentagons, with the rules of `pentagon`", "like pentagon; size 25, 25", 0),
    ("a corridor of 2,500 cells, with a bend at its end", r#"map ["." * 2499, " " * 2498 + "."]"#, 0),
    ("a corridor of 25,000 cells, with a bend at its end", r#"map ["." * 24999, " " * 24998 + "."]"#, 0),
    ("a million cells, which it refuses", "size 1000, 1000", 1),
];

pub fn cases(bench: &Bench) {
    println!("\n| `walk cases` on | output | time |\n|---|--:|--:|");
    for (about, settings, status) in WORLDS {
        if is_selected(&format!("walk cases on {about}")) {
            let world = bench.write("w.walk", format!("world w {{ {settings} }}"));
            bench.set_input("");
            let seconds = bench.fastest_with_status(&walk(&["cases", &world]), status, REPETITIONS);
            let kilobytes = bench.last_output().len() / 1000;
            println!("| {about} | {kilobytes} kB | {seconds:.3} s |");
        }
    }
}

pub fn judge(bench: &Bench) {
    if !is_selected("walk judge") {
        return;
    }
    println!("\n| `walk judge warped` on a Python solver | time |\n|---|--:|");
    bench.set_input("");
    let table = bench.output(&walk(&["table", "warped", "--format", "json"]));
    let mut call = walk(&["judge", "warped", "--"]);
    call.extend(bench.baseline("baselines/ring.py"));
    call.push(bench.write("table.json", table));
    let right = bench.fastest_with_status(&call, 0, REPETITIONS);
    println!("| that is right | {right:.2} s |");
    call.push("E".into());
    let wrong = bench.fastest_with_status(&call, 1, REPETITIONS);
    println!("| with one wrong mirror flag, including shrinking | {wrong:.2} s |");
}
