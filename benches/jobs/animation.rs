//! Times `--animate --svg` on long runs.

use crate::process::{Bench, walk};
use crate::{REPETITIONS, TURN, is_selected};

/// Each entry is a description, and a script that takes or searches `n` steps.
const RUNS: [(&str, &str); 4] = [
    ("Langton's ant", "world plane; repeat n { TURN; forward }"),
    (
        "a random walk on hexagons",
        "world hex; repeat n { right random(6); forward }",
    ),
    (
        "100 walkers that mark a torus",
        "world w { size 200, 200; edge wrap }; let all = [walker(random(cells)) for i in 0..100]
         repeat n / 100 { for w in all { with w { right random(4); forward; here.mark += 1 } } }",
    ),
    (
        "a search of as many cells",
        "world w { size 1000, n / 1000 }; explore until here == last(cells)",
    ),
];

pub fn table(bench: &Bench) {
    println!("\n| animation of | steps | time | memory | file |\n|---|--:|--:|--:|--:|");
    for (about, script) in RUNS {
        let job = format!("animation of {about}");
        let script = format!("let n = int(input); {}", script.replace("TURN", TURN));
        let file = bench.write("animation.svg", "");
        let call = walk(&["--animate", "--svg", &file, "-e", &script]);
        let sizes = [("100,000", 100_000), ("1 million", 1_000_000)];
        for (name, steps) in sizes.into_iter().filter(|_| is_selected(&job)) {
            bench.set_input(&steps.to_string());
            let [seconds] = bench.fastest(&format!("{job}: {name}"), [&call], REPETITIONS);
            let (kilobytes, megabytes) = (
                std::fs::read(&file).map_or(0, |it| it.len()) / 1000,
                bench.megabytes(&call),
            );
            println!("| {about} | {name} | {seconds:.2} s | {megabytes} MB | {kilobytes} kB |");
        }
    }
}
