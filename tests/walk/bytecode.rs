//! `walk check --bytecode`. The snapshots also show which specialised opcodes are emitted.

use crate::harness::Sandbox;

fn listing(script: &str) -> String {
    let ran = Sandbox::new()
        .with("s.walk", script)
        .walk(&["check", "--bytecode", "s.walk"], "");
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    ran.out
}

#[test]
fn calls() {
    insta::assert_snapshot!(listing(
        "let calls = 0
def fib(n) {
  calls += 1
  return if n < 2 { n } else { fib(n - 1) + fib(n - 2) }
}
def twice(n) { return 2 * n }
print twice(fib(20)), calls"
    ));
}

#[test]
fn an_ant() {
    insta::assert_snapshot!(listing(
        "world plane
repeat 11000 {
  if here.mark == 0 { right } else { left }
  here.mark = 1 - here.mark
  forward
}"
    ));
}

#[test]
fn lists_and_tables() {
    insta::assert_snapshot!(listing(
        r##"let rows = lines(input)
let seen = table(0)
let open = []
for [r, c] in [[0, 1], [1, 0]] {
  if rows[r][c] != "#" { open += [[r, c]] }
  seen[r % 2] += 1
}
print open, seen"##
    ));
}

#[test]
fn a_search_and_a_rule() {
    insta::assert_snapshot!(listing(
        r##"world cave {
  map input
  on enter { pay int(here.label) }
}
let goal = find("9")
explore until here == goal {
  move { forward }
  move { right; pay 10 }
}
print cost"##
    ));
}

#[test]
fn neighbours() {
    insta::assert_snapshot!(listing(
        r##"world dish { map input }
for c in cells {
  c.mark = count(n.label == "#" for n in touching(c))
}"##
    ));
}

#[test]
fn a_loop_is_specialised_after_any_number_of_constants() {
    let constants: String = (0..70_000)
        .map(|n| format!("let _c{n} = len(input) + {n}\n"))
        .collect();
    let listed = listing(&format!(
        "{constants}let total = 0; for i in 0.._c9 {{ total += i }}; print total"
    ));
    let end: Vec<_> = listed
        .lines()
        .rev()
        .take(4)
        .map(|it| it.split_whitespace().nth(1))
        .collect();
    assert_eq!(end, ["Exit", "Print", "NextInRange", "Add"].map(Some));
}

#[test]
fn a_script_with_an_error_has_no_listing() {
    let folder = Sandbox::new().with("s.walk", "print 1\nprint nothing");
    let ran = folder.walk(&["check", "--bytecode", "s.walk"], "");
    assert_eq!((ran.status, ran.out.as_str()), (1, ""));
    assert!(ran.err.contains("nothing"), "{}", ran.err);
}

#[test]
fn the_script_is_not_run_and_control_characters_are_escaped() {
    let listed = listing("print \"\x1b[2J\" # \x07\nwhile true { }");
    assert!(!listed.contains(['\x1b', '\x07']), "{listed:?}");
    assert!(listed.contains("   1 | print \"␛[2J\""), "{listed}");
}

#[test]
fn json_has_the_lines_of_the_listing() {
    let folder = Sandbox::new().with("s.walk", "print 1");
    let ran = folder.walk(&["check", "--bytecode", "--format", "json", "s.walk"], "");
    let first: serde_json::Value = serde_json::from_str(ran.out.lines().next().unwrap()).unwrap();
    let lines: Vec<String> = listing("print 1").lines().map(String::from).collect();
    assert_eq!(
        first,
        serde_json::json!({ "file": "s.walk", "bytecode": lines })
    );
}
