//! `walk judge`, with shell commands and Walk scripts as the solvers' programs.

use crate::harness::{Outcome, Sandbox, walk, with_world};
use serde_json::{Value, json};

/// A shell command that outlasts any timeout here.
const HANG: &str = "sleep 600";

/// Judges `solver`, a shell command. `call` is the world and any options.
fn judge(folder: &Sandbox, call: &str, solver: &str) -> Outcome {
    std::fs::write(folder.path("solver.sh"), solver).unwrap();
    folder.shell(&format!("walk judge {call} -- sh solver.sh; exit $?"))
}

/// Returns the failure that is reported as JSON, and the first line of standard error.
#[track_caller]
fn failure(folder: &Sandbox, call: &str, solver: &str) -> (Value, String) {
    let judged = judge(folder, &format!("{call} --format json"), solver);
    let [failure, counts] = &judged.objects()[..] else {
        panic!("{judged:?}");
    };
    let [routes, failed] = ["routes", "failed"].map(|key| counts[key].as_u64().unwrap());
    assert!(judged.status == 1 && (1..=routes).contains(&failed));
    (failure.clone(), judged.err.lines().next().unwrap().into())
}

/// The ring with its seam the wrong way round.
fn twisted_ring() -> Sandbox {
    let ring = walk(&["worlds", "warped"], "").out;
    Sandbox::new().with("w.walk", ring.replace("\"wvu\" east", "\"uvw\" east"))
}

#[test]
fn a_right_solver_passes_however_it_ends_its_lines() {
    let folder = Sandbox::new();
    let count = judge(&folder, "warped --format json", "walk").objects();
    let routes = count[0]["routes"].as_u64().unwrap();
    assert_eq!(count, [json!({ "routes": routes, "failed": 0 })]);
    assert!((1001..2000).contains(&routes));
    let agreed = format!("all 1,{:03} routes agree", routes - 1000);
    for solver in [
        "walk",
        r#"walk | while read -r line; do printf '%s \t\r\n' "$line"; done"#,
        r#"printf %s "$(walk)""#,
        "walk; echo; echo",
    ] {
        judge(&folder, "warped", solver).assert_prints(&agreed);
    }
}

#[test]
fn a_wrong_answer_is_shown_and_drawn() {
    let folder = twisted_ring();
    let judged = judge(&folder, "warped --show --svg a.svg", "walk -w w.walk");
    insta::assert_snapshot!(format!("{}{}", judged.out, judged.err));
    assert_eq!(judged.status, 1);
    folder.walk(&["--svg", "b.svg"], "7R3");
    assert_eq!(folder.read("a.svg"), folder.read("b.svg"));
}

/// Every route that results from dropping one command of `route` or lowering one of its numbers.
fn simpler_routes(route: &str) -> String {
    let mut simpler = String::new();
    for (index, c) in route.char_indices() {
        let lower = (1..c.to_digit(10).unwrap_or(0)).map(|it| it.to_string());
        for replacement in lower.chain([String::new()]) {
            simpler += &format!("{}{replacement}{}\n", &route[..index], &route[index + 1..]);
        }
    }
    simpler
}

#[test]
fn no_command_of_the_reported_route_can_be_dropped_and_no_number_lowered() {
    // Only long routes fail, so the complete cases do not contain the shortest one. They get an
    // empty answer, or an extra line.
    for wrong_answer in [r#""""#, r#""{trail}\nextra""#] {
        let solver =
            format!("like warped; answer if steps >= 40 {{ {wrong_answer} }} else {{ trail }}");
        let folder = with_world(&solver);
        let solve = |routes: &str| folder.walk(&["-w", "w.walk"], routes);
        let agrees = |routes: &str| solve(routes) == walk(&[], routes);
        for seed in 0..3 {
            let call = format!("warped --seed {seed}");
            let (found, _) = failure(&folder, &call, "walk -w w.walk");
            let route = found["route"].as_str().unwrap();
            assert!(agrees(&simpler_routes(route)) && !agrees(route), "{route}");
            assert_eq!(found["expected"], walk(&[], route).out.trim_end());
            assert_eq!(found["got"], solve(route).out.trim_end());
        }
    }
}

/// Only a solver that hangs gets a short timeout, so that a busy machine is not taken for a hang.
fn call_for(action: &str) -> &'static str {
    match action.ends_with(HANG) {
        true => "warped --timeout 2",
        false => "warped --timeout 60",
    }
}

/// Judges a solver of `warped` that runs the shell code `body` on each right answer, `$it`, with
/// `action` in place of `ACTION`. Asserts that `7R3` fails with `got`, and returns the headline.
#[track_caller]
fn assert_fails_on_7r3(body: &str, action: &str, got: Option<&str>) -> String {
    // In a pipeline, the loop's subshell would go on answering after the shell has died.
    let body = body.replace("ACTION", action);
    let solver = format!("walk > answers; while read -r it; do {body}; done < answers");
    let (found, message) = failure(&Sandbox::new(), call_for(action), &solver);
    let expected = json!({ "route": "7R3", "expected": "0369cfinqtw", "got": got });
    assert_eq!(found, expected, "{action}");
    message
}

#[test]
fn the_route_that_causes_a_crash_a_hang_or_a_flood_is_found() {
    // The solver misbehaves on any route that enters `w`.
    let body = r#"case "$it" in *w*) ACTION;; esac; echo "$it""#;
    for (action, got, headline) in [
        ("exit 3", None, "crashed with exit status 3"),
        ("kill -KILL $$", None, "crashed with signal 9"),
        (HANG, None, "did not end within 2 s"),
        ("exit 0", None, "gave no answer"),
        ("yes", Some("y"), "printed too much"),
    ] {
        let message = assert_fails_on_7r3(body, action, got);
        assert!(message.contains(headline), "{message}");
    }
}

#[test]
fn a_failure_just_after_an_answer_is_not_blamed_on_the_next_route() {
    let body = r#"echo "$it"; case "$it" in 0369cfinqtw) ACTION;; esac"#;
    for (action, got, headline) in [
        ("exit 3", None, "crashed with exit status 3"),
        (HANG, None, "did not end within 2 s"),
        ("echo debug", Some("0369cfinqtw\ndebug"), "a wrong answer"),
        ("yes", Some("0369cfinqtw\ny"), "and was cut off"),
    ] {
        let message = assert_fails_on_7r3(body, action, got);
        assert!(message.ends_with(headline), "{message}");
    }
}

#[test]
fn a_crash_is_traced_to_its_route_even_if_a_child_goes_on_answering() {
    // How many more answers arrive varies, and so does the route that is found.
    let body = r#"case "$it" in *w*) kill -KILL $$;; esac; echo "$it""#;
    let solver = format!("walk | while read -r it; do {body}; done");
    let (found, message) = failure(&Sandbox::new(), "warped --timeout 60", &solver);
    assert!(found["expected"].as_str().unwrap().contains('w'), "{found}");
    assert_eq!(message, "the program crashed with signal 9 (SIGKILL)");
}

#[test]
fn a_crash_that_loses_buffered_answers_is_traced_to_its_route() {
    let solver = r#"all=$(walk); case "$all" in *w*) echo oops >&2; exit 1;; esac; echo "$all""#;
    let judged = judge(&Sandbox::new(), "warped", solver);
    assert!(judged.out.contains("route     7R3\n"), "{judged:?}");
    assert!(judged.err.ends_with("  oops\n"), "{judged:?}");
}

#[test]
fn no_full_pipe_blocks_the_judge() {
    // The routes of this world and their answers are each larger than a pipe's buffer.
    let folder = with_world("size 40, 40");
    assert!(folder.walk(&["cases", "w.walk"], "").out.len() > 1 << 16);
    for right in [
        "walk -w w.walk",
        "cat > routes; walk -w w.walk routes",
        "yes | head -n 500000 >&2; walk -w w.walk",
    ] {
        let judged = judge(&folder, "w.walk", right);
        assert_eq!((judged.status, judged.err.as_str()), (0, ""), "{right}");
    }
    for (wrong, headline) in [
        ("exec <&-", "gave no answer"),
        ("exec >&-; cat > /dev/null", "gave no answer"),
        ("exec <&-; yes", "printed too much"),
        ("yes | tr -d '\\n'", "printed too much"),
    ] {
        let (found, message) = failure(&folder, "w.walk", wrong);
        assert!(message.contains(headline), "{wrong}: {message}");
        assert_eq!(found["route"], "1", "{wrong}");
    }
    let (_, message) = failure(&folder, "w.walk --timeout 0.5", "yes >&2");
    assert!(message.contains("did not end"), "{message}");
}

#[test]
fn a_solver_that_reads_one_line_needs_each() {
    let folder = with_world(r#"map ["ab", "cd"]"#);
    let solver = "head -n 1 | walk -w w.walk";
    let (found, message) = failure(&folder, "w.walk", solver);
    assert!(found["got"].is_null() && message.contains("add `--each`"));
    assert_eq!(judge(&folder, "w.walk --each", solver).status, 0);

    let (found, _) = failure(&folder, "w.walk --each", &format!("{solver} | tr d x"));
    assert_eq!(
        found["got"],
        found["expected"].as_str().unwrap().replace('d', "x")
    );
    assert_eq!(found["route"].as_str().unwrap().len(), 3);
}

#[test]
fn a_solver_that_keeps_state_is_shown_with_the_route_before() {
    let solver = r#"walk -e 'for route in lines(input) { follow route; print trail }'"#;
    let judged = judge(&Sandbox::new(), "warped", solver);
    assert!(judged.out.contains("it may keep state"), "{judged:?}");
    assert!(judged.out.contains("\n  after  ") && judged.status == 1);
}

#[test]
fn the_commands_can_be_restricted() {
    let (folder, solver) = (Sandbox::new(), "tr -cd 'Fac\\n' | walk -w pentagon");
    assert_eq!(judge(&folder, "pentagon", solver).status, 1);
    let restricted = judge(&folder, "pentagon --commands 'F a c'", solver);
    assert_eq!(restricted.status, 0);
}

/// Solves `pentagon` from a table of `[dx, dy, tile, facing]`, by tile and side.
const PENTAGON_SOLVER: &str = r#"
for route in lines(input) {
  let [x, y, tile, side, count, result] = [0, 0, START_TILE, START_SIDE, 0, "-"]
  let first = table()
  for command in route {
    if command != "F" { side = (side + if command == "c" { 1 } else { 4 }) % 5; continue }
    first[[x, y, tile]] = count
    let entry = entries[5 * tile + side]
    x += entry[0]; y += entry[1]; tile = entry[2]; side = entry[3]; count += 1
    if [x, y, tile] in first { result = "{count},{first[[x, y, tile]]}"; break }
  }
  print result
}"#;

#[test]
fn each_wrong_entry_of_a_pentagon_solver_is_caught() {
    let rows = walk(&["table", "pentagon", "--format", "json"], "").objects();
    let entry = |row: &Value| {
        let name = row["to"].as_str().unwrap().split([',', '#']);
        let numbers = name.map(|part| part.parse().unwrap());
        numbers.chain(row["facing"].as_i64()).collect()
    };
    let entries: Vec<Vec<i64>> = rows.iter().map(entry).collect();
    let start = walk(&["-w", "pentagon", "-e", "print here.tile, facing"], "").out;
    let (tile, side) = start.trim().split_once(' ').unwrap();
    let solver = PENTAGON_SOLVER.replace("START_TILE", tile);
    let status = |entries: &[Vec<i64>]| {
        let script = format!(
            "let entries = {entries:?}{}",
            solver.replace("START_SIDE", side)
        );
        let folder = Sandbox::new().with("solver.walk", script);
        let judged = judge(&folder, "pentagon --commands 'F a c'", "walk solver.walk");
        assert!(
            judged.status == 0 || judged.out.contains("a wrong answer"),
            "{judged:?}"
        );
        judged.status
    };
    assert_eq!(status(&entries), 0);
    for index in 0..entries.len() {
        // The wrong field varies with the entry.
        let (mut wrong, field) = (entries.clone(), index % 4);
        wrong[index][field] = (wrong[index][field] + 1) % [9, 9, 4, 5][field];
        assert_eq!(status(&wrong), 1, "{wrong:?}");
    }
}

#[test]
fn a_program_that_cannot_start_is_a_usage_error() {
    for command in ["./absent", "sh -c walk", "."] {
        let judged = walk(&["judge", "warped", "--", command], "");
        judged.assert_fails(2, "cannot-run", command);
    }
    assert_eq!(walk(&["judge", "warped"], "").status, 2);
    assert_eq!(
        judge(&Sandbox::new(), "warped --timeout 0", "walk").status,
        2
    );
}

#[test]
fn nothing_is_left_running() {
    let daemon = if cfg!(target_os = "linux") {
        "setsid"
    } else {
        ""
    };
    let helpers = format!("sleep 600 & echo $! >> pids; {daemon} sleep 600 & echo $! >> pids");
    for (ending, status) in [
        ("walk", 0),
        (&format!("echo $$ >> pids; exec {HANG}"), 1),
        ("echo $$ >> pids; kill -TERM $PPID; wait", 128 + 15),
    ] {
        let folder = Sandbox::new();
        let judged = judge(&folder, call_for(ending), &format!("{helpers}; {ending}"));
        assert_eq!(judged.status, status, "{ending}");
        assert!(folder.read("pids").lines().count() >= 2);
        let alive = "for pid in $(cat pids); do kill -0 $pid 2> /dev/null && echo $pid; done";
        assert_eq!(folder.shell(alive).out, "", "{ending}");
    }
}
