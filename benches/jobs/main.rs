//! The benchmarks behind docs/speed.md. `cargo bench -- WORD` runs only the jobs whose name
//! contains WORD. If `WALK_BASELINE` names another build of `walk`, a last table compares each job
//! with it.

mod animation;
mod editing;
mod growing;
mod inputs;
mod process;
mod setting;

use growing::GROWING;
use process::{Bench, CommandLine, project, walk};

const REPETITIONS: usize = 5;
const TURN: &str = "if here.mark == 0 { right; here.mark = 1 } else { left; here.mark = 0 }";

/// Ways to write Langton's ant. `FLIP` stands for `TURN` and a step, and `n` is the number of
/// steps.
const ANT_FORMS: &[(&str, &str)] = &[
    ("`repeat`", "repeat n { FLIP }"),
    (
        "`while` and a function",
        "def ant() { FLIP }; while steps < n { ant() }",
    ),
    (
        "`on enter`",
        "world ant { like torus; on enter { TURN } }; forward n - 1",
    ),
    (
        "`repeat 100` inside a loop",
        "repeat n / 100 { repeat 100 { FLIP } }",
    ),
    ("two steps an iteration", "repeat n / 2 { FLIP; FLIP }"),
    (
        "`let c = here`",
        "repeat n { let c = here; if c.mark == 0 { right } else { left }; c.mark = 1 - c.mark; forward }",
    ),
    (
        "`face` and `facing`",
        "repeat n { face (facing + 1 + 2 * here.mark) % 4; here.mark = 1 - here.mark; forward }",
    ),
    (
        "`while true` and `break`",
        "let i = 0; while true { FLIP; i += 1; if i == n { break } }",
    ),
    (
        "a test of `ahead`",
        "repeat n { FLIP; if ahead.mark > 1 { stop } }",
    ),
    (
        "marks that only grow",
        "repeat n { if here.mark % 2 == 0 { right } else { left }; here.mark += 1; forward }",
    ),
    (
        "`max(here.x)` at each step",
        "let far = 0; repeat n { FLIP; far = max(far, here.x) }",
    ),
];

/// Each entry is a name that the C program also knows, a description, the size and labels of the
/// map, and the rest of the `explore` statement.
const SEARCHES: [(&str, &str, usize, &str, &str); 3] = [
    (
        "flood",
        "of 4 million cells",
        2000,
        "...#",
        "until here == goal",
    ),
    (
        "turns",
        "that cost 1,000, on a million cells",
        1000,
        "...#",
        "until here == goal {
           move { forward }; move { left; pay 1000 }; move { right; pay 1000 } }",
    ),
    (
        "runs",
        "of 4 to 10 steps, on 90,000 digits",
        300,
        "123456789",
        "facing [east, south] until here == goal { for turn in [-1, 1] { move {
           right turn
           for n in 1..11 { forward; pay int(here.label); if n >= 4 { move {} } } } } }",
    ),
];

/// Each entry is the name of a script in `benches/scripts`, a description, and the size and labels
/// of its input.
#[rustfmt::skip]
const SCRIPTS: &[(&str, &str, usize, &str)] = &[
    ("pairs", "`for [a, b] in pairs`", 0, ""),
    ("fibonacci", "`fib(33)`, by recursion", 0, ""),
    ("letters", "`sort` of 26 letters", 0, ""),
    ("roads", "a recursion over `for [to, length] in roads[c]`", 5, "123456789"),
    ("elves", "`all(next(c, way).mark == 0 for way in look)`", 70, ".#"),
    ("neighbours", "`sum(n.mark for n in seen[c])`", 95, "LLLL."),
    ("keys-as-text", "`explore carrying` a string", 40, KEYS),
    ("keys-as-list", "`explore carrying` a list", 40, KEYS),
    ("rope", "`with` over ten walkers in `on enter`", 250, "12345678"),
    ("words", "`cell(r, c).label` in a small function", 350, "XMAS"),
    ("cubes", "counts in a table whose keys are lists", 30, ".#"),
    ("queue", "a search with a list as its queue", 700, ".....#"),
    ("springs", "a recursion on slices, with memoisation", 480, "????????.#"),
    ("look-and-say", "builds strings a few letters at a time", 0, ""),
    ("rows", "changes a list of lists", 100, "0123456789"),
    ("boxes", "`find(\"@\")` and `swap` for each move", 50, "......OOO#"),
    ("trees", "`ray(c, way)` in four directions", 600, "0123456789"),
    ("herds", "`find_all`, and `next(c, way)`", 140, "...>v"),
    ("wander", "short lists made from `touching(here)`", 100, ".........#"),
];
const KEYS: &str = "............................................................abcdefgh";

fn is_selected(job: &str) -> bool {
    std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .all(|word| job.contains(&word))
}

/// Times Walk and a baseline on the same input. Returns `None` if the job is not selected.
fn time_both(
    bench: &Bench,
    job: &str,
    input: impl FnOnce() -> String,
    ours: &CommandLine,
    baseline: &str,
) -> Option<[f64; 2]> {
    is_selected(job).then(|| {
        bench.set_input(&input());
        let theirs = bench.baseline(baseline);
        assert!(
            bench.output(ours) == bench.output(&theirs),
            "the answers to {job} differ"
        );
        bench.fastest(job, [ours, &theirs], REPETITIONS)
    })
}

fn print_comparison(
    bench: &Bench,
    job: &str,
    input: impl FnOnce() -> String,
    ours: CommandLine,
    baseline: &str,
) {
    if let Some([a, b]) = time_both(bench, job, input, &ours, &format!("baselines/{baseline}")) {
        let megabytes = bench.megabytes(&ours);
        println!(
            "| {job} | {a:.3} s | {b:.3} s | {:.1} | {megabytes} MB |",
            a / b
        );
    }
}

fn against_c(bench: &Bench) {
    println!("| job | Walk | C | ratio | memory |\n|---|--:|--:|--:|--:|");
    print_comparison(
        bench,
        "500,000 different routes on `warped`",
        || inputs::routes(500_000),
        walk(&[]),
        "ring.c",
    );
    for rule in ["RLR", "RRLLLRLLLRRR", "LRRRRRLLR"] {
        let job = format!("20 million steps of `ant.walk`, rule {rule}");
        print_comparison(
            bench,
            &job,
            || format!("{rule} 20000000"),
            walk(&[&project("examples/ant.walk")]),
            "plane.c",
        );
    }
    for (name, form) in ANT_FORMS {
        let script = format!(
            "world torus {{ size 256, 256; edge wrap; start facing north }}; let n = int(input); {}
             let black = 0; for c in cells {{ black += c.mark % 2 }}; print black",
            form.replace("FLIP", "TURN; forward").replace("TURN", TURN)
        );
        let job = format!("30 million steps on a torus, with {name}");
        print_comparison(
            bench,
            &job,
            || "30000000".into(),
            walk(&["-e", &script]),
            "torus.c",
        );
    }
    for (name, about, size, labels, search) in SEARCHES {
        let script = format!(
            "world w {{ map lines(input)[1..]; walls \"#\" }}; let goal = cell(height - 1, width - 1)
             explore {search}; print cost"
        );
        let input = || format!("{name}\n{}", inputs::random_map(size, labels));
        print_comparison(
            bench,
            &format!("search: {name} {about}"),
            input,
            walk(&["-e", &script]),
            "search.c",
        );
    }
}

fn against_python(bench: &Bench) {
    println!(
        "\n| job | what it does | Walk | CPython | times as fast | memory |\n|---|---|--:|--:|--:|--:|"
    );
    let carts = (
        "carts",
        "sorts its walkers in each iteration",
        "examples",
        "baselines",
        inputs::track_map(151),
    );
    let scripts = SCRIPTS.iter().map(|&(name, about, size, labels)| {
        (
            name,
            about,
            "benches/scripts",
            "scripts",
            inputs::random_map(size, labels),
        )
    });
    for (name, about, folder, baselines, input) in scripts.chain([carts]) {
        let ours = walk(&[&project(&format!("{folder}/{name}.walk"))]);
        let (job, theirs) = (format!("CPython: {name}"), format!("{baselines}/{name}.py"));
        if let Some([a, b]) = time_both(bench, &job, || input, &ours, &theirs) {
            let megabytes = bench.megabytes(&ours);
            println!(
                "| `{name}` | {about} | {a:.3} s | {b:.3} s | {:.1} | {megabytes} MB |",
                b / a
            );
        }
    }
}

fn without_baseline(bench: &Bench) {
    println!("\n| job | time | memory |\n|---|--:|--:|");
    let jobs = [
        (
            "10 million steps of `ant.walk`, rule RL",
            "RL 10000000".into(),
            walk(&[&project("examples/ant.walk")]),
        ),
        (
            "`guard.walk` on a spiral of 130 by 130",
            inputs::spiral_map(130),
            walk(&[&project("examples/guard.walk")]),
        ),
        (
            "500,000 routes on `pentagon`",
            "FaaFccFaaFccFcFcFcF\n".repeat(500_000),
            walk(&["-w", "pentagon"]),
        ),
        (
            "`tilt.walk` on 100 by 100, a billion iterations",
            inputs::random_map(100, "......OO#"),
            walk(&[&project("examples/tilt.walk")]),
        ),
        (
            "skipping 10^17 iterations",
            String::new(),
            walk(&["-e", "world plane; repeat 100000000000000000 { 2R1L }"]),
        ),
    ];
    for (job, input, call) in jobs.iter().filter(|(job, ..)| is_selected(job)) {
        bench.set_input(input);
        println!(
            "| {job} | {:.3} s | {} MB |",
            bench.fastest(job, [call], REPETITIONS)[0],
            bench.megabytes(call)
        );
    }
    if is_selected("start-up") {
        bench.set_input("5R1R2L1\n");
        let [ours, empty] = bench.fastest(
            "start-up",
            [&walk(&[]), &bench.baseline("baselines/empty.rs")],
            500,
        );
        println!(
            "| start-up for one route | {:.2} ms, {:.1} times an empty Rust program | |",
            ours * 1e3,
            ours / empty
        );
    }
}

fn growth(bench: &Bench) {
    println!(
        "\n| what grows | from | time | at ten times that | memory | at ten times that |\n|---|--:|--:|--:|--:|--:|"
    );
    let map = [
        "-e",
        "world w { map input }; let open = 0; for c in cells { if c.open { open += 1 } }; print open",
    ];
    let jobs: [(&str, usize, &str, CommandLine); 4] = [
        ("lines", 500_000, "9R9R9R5R2R4\n", walk(&[])),
        ("laps in one route", 100_000, "9R9R9R", walk(&[])),
        (
            "rows of 1,000 cells in a map",
            1_000,
            &format!("{}\n", ".".repeat(1_000)),
            walk(&map),
        ),
        (
            "lines of a script",
            50_000,
            "if ahead.open { left 2 }\n",
            walk(&["run", "-"]),
        ),
    ];
    for (job, count, piece, call) in &jobs {
        print_growth(bench, job, *count, call, |count| piece.repeat(count));
    }
    for &(job, count, script) in GROWING {
        let call = walk(&["-e", &format!("let n = int(input); {script}")]);
        print_growth(bench, job, count, &call, |count| count.to_string());
    }
    print_growth(
        bench,
        "functions in a chain",
        5_000,
        &walk(&["run", "-"]),
        |count| {
            let chain: String = (0..count)
                .map(|index| format!("def f{index}() {{ f{}() }}\n", index + 1))
                .collect();
            format!("{chain}def f{count}() {{ left }}\nf0()")
        },
    );
}

fn print_growth(
    bench: &Bench,
    job: &str,
    count: usize,
    call: &CommandLine,
    input: impl Fn(usize) -> String,
) {
    if is_selected(job) {
        let [(small, little), (large, much)] = [1, 10].map(|times| {
            bench.set_input(&input(count * times));
            let job = format!("{job}: {}", count * times);
            (
                bench.fastest(&job, [call], REPETITIONS)[0],
                bench.megabytes(call),
            )
        });
        println!("| {job} | {count} | {small:.3} s | {large:.3} s | {little} MB | {much} MB |");
    }
}

fn language_server() {
    if is_selected("from an edit to its diagnostics") {
        println!("\n| lines of the script | from an edit to its diagnostics |\n|--:|--:|");
        for lines in [200, 2_000, 20_000] {
            println!(
                "| {lines} | {:.1} ms |",
                editing::seconds_to_diagnostics(lines) * 1e3
            );
        }
    }
}

fn main() {
    let bench = Bench::new();
    against_c(&bench);
    against_python(&bench);
    without_baseline(&bench);
    growth(&bench);
    animation::table(&bench);
    setting::cases(&bench);
    setting::judge(&bench);
    language_server();
    bench.print_comparisons();
}
