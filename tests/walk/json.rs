//! `--format json`. Other programs depend on these keys.

use crate::harness::{Sandbox, walk};
use serde_json::{Value, json};

#[test]
fn routes() {
    let position = json!({"x": 1, "y": 0, "row": 0, "col": 1, "label": "3", "facing": 0, "heading": "north", "mirrored": false});
    let lines = walk(&["--format", "json"], "1L1\n\n5\"\x1b\n").objects();
    assert_eq!(
        lines[0],
        json!({"route": "1L1", "answer": "03!", "steps": 1, "fell": true, "position": position})
    );
    let help = &lines[1]["error"]["help"];
    let message = "`\"` is not a command in `warped`";
    let error = json!({"code": "unknown-command", "message": message, "file": "<stdin>", "line": 3, "column": 2, "help": help});
    assert_eq!(lines[1..], [json!({"route": "5\"\x1b", "error": error})]);
}

#[test]
fn scripts() {
    let run = |code| walk(&["--format", "json", "-e", code], "").objects();
    let lines = run("world w { node \"A\" to \"A\" }; print \"a\\n\", 1; show");
    assert_eq!(lines[0], json!({"print": "a\n 1"}));
    assert!(lines[1]["show"].as_str().unwrap().contains("[A]"));
    assert_eq!(
        [
            &lines[2]["answer"],
            &lines[2]["position"]["x"],
            &lines[2]["steps"]
        ],
        [&Value::Null, &Value::Null, &json!(0)]
    );
    assert_eq!(run("2")[0]["answer"], "036");
    assert_eq!(
        run("print 1; print 1 / steps")[1]["error"]["code"],
        "divide-by-zero"
    );
}

#[test]
fn checks() {
    let folder = Sandbox::new()
        .with("a.walk", "let x = 1")
        .with("b.walk", "forwrd\n".repeat(21));
    let lines = folder
        .walk(
            &["check", "--format", "json", "a.walk", "b.walk", "c.walk"],
            "",
        )
        .objects();
    assert_eq!(lines[0]["warning"]["code"], "unused");
    assert_eq!(
        lines[1],
        json!({"file": "a.walk", "errors": 0, "warnings": 1})
    );
    assert_eq!(lines[21]["error"]["line"], 20);
    assert_eq!(
        lines[22..24],
        [
            json!({"omitted": 1}),
            json!({"file": "b.walk", "errors": 21, "warnings": 0})
        ]
    );
    assert_eq!(
        [&lines[24]["error"]["code"], &lines[24]["error"]["line"]],
        [&json!("cannot-read"), &Value::Null]
    );
}
