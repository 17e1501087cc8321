//! Times `walk lsp` from an edit to its diagnostics.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::Instant;

const EDITS: usize = 21;

/// A script fragment of twenty lines. Each copy replaces `$` by its own number.
const PART: &str = r##"# A maze with a key, and the ways through it.
world maze$ {
  map """
    S.#..
    .#..E
    """
  walls "#"; edge wrap; start "S" facing east
  key "x" n { repeat n { left 2 } }
}
def farthest$(goal, most) {
  explore until here == goal {
    for run in 1..most + 1 { forward; move { left }; move { right; pay 1000 } }
  }
  return max(c.cost for c in reached if c.label != "#")
}
let costs$ = [farthest$(find("E"), most) for most in [1, 2, 3]]
if len(costs$) > 2 and not fell {
  2R1x2L
  print "at {here.row},{here.col} after {steps} steps", sum(costs$)
}
"##;

/// Types a misspelt line into the middle of a script of `lines` lines, and returns the median time
/// per keystroke in seconds.
pub fn seconds_to_diagnostics(lines: usize) -> f64 {
    let parts =
        (0..lines / PART.lines().count()).map(|index| PART.replace('$', &index.to_string()));
    let script: String = parts.collect();
    let mut server = Command::new(env!("CARGO_BIN_EXE_walk"))
        .arg("lsp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) = (
        server.stdin.take().unwrap(),
        BufReader::new(server.stdout.take().unwrap()),
    );
    Message::from(Request::new(1.into(), "initialize".into(), json!({})))
        .write(&mut input)
        .unwrap();
    Message::read(&mut output).unwrap();
    let mut count_diagnostics = move |method: &str, params: Value| {
        Message::from(Notification::new(format!("textDocument/{method}"), params))
            .write(&mut input)
            .unwrap();
        match Message::read(&mut output) {
            Ok(Some(Message::Notification(note))) => {
                note.params["diagnostics"].as_array().unwrap().len()
            }
            other => panic!("{other:?}"),
        }
    };

    let uri = "untitled:a";
    assert_eq!(
        count_diagnostics(
            "didOpen",
            json!({ "textDocument": { "uri": uri, "text": script } })
        ),
        0
    );
    let mut seconds: Vec<_> = (0..EDITS)
        .map(|typed| {
            let place = json!({ "line": lines / 2, "character": typed });
            let change = json!({ "range": { "start": place, "end": place }, "text": "q" });
            let params = json!({ "textDocument": { "uri": uri }, "contentChanges": [change] });
            let start = Instant::now();
            assert_eq!(count_diagnostics("didChange", params), 1);
            start.elapsed().as_secs_f64()
        })
        .collect();
    drop(count_diagnostics);
    server.wait().unwrap();
    seconds.sort_by(f64::total_cmp);
    seconds[EDITS / 2]
}
