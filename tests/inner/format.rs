//! Property tests of the formatter: it is idempotent, changes only whitespace and preserves
//! behaviour.

use super::grammar::sentence;
use super::support::mutation::{EXAMPLES, mutated};
use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::scripts;
use crate::format::{FormatError, ParsedText, format};
use crate::report::source::{FileId, normalise};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{parse_script, parse_with_tokens};

const BLANKS: &[&str] = &[" ", "  ", "\t", "     ", " \u{a0}"];
const COMMENTS: &[&str] = &["#", "# a,b  =  {", "#\"  🚶", "## ) ;"];

fn formatted(script: &str) -> String {
    format(script).unwrap_or_else(|why| panic!("{script}\n{why:?}"))
}

fn generated(random: &mut Random) -> String {
    normalise(&match random.below(4) {
        0 => scripts::script(random),
        1 => scripts::script(random)
            .replace("; ", "\n")
            .replace("{ ", "{\n")
            .replace(" }", "\n}"),
        2 => format!("world w {{ {} }}", sentence("setting", random)),
        _ => sentence("script", random),
    })
}

/// Replaces the whitespace between each two tokens of `script` by the result of `gap`. Strings are
/// left alone.
fn map_gaps(script: &str, mut gap: impl FnMut(Token, &str, Token) -> String) -> String {
    let tokens = parse_with_tokens(script, FileId::default(), None).1.tokens;
    let mut changed = String::from(
        tokens
            .first()
            .map_or("", |first| &script[first.span.bytes()]),
    );
    let mut interpolation_depth = 0;
    for pair in tokens.windows(2) {
        let (left, right) = (pair[0], pair[1]);
        let old = &script[left.span.bytes().end..right.span.bytes().start];
        interpolation_depth += i32::from(left.kind == TokenKind::InterpolationStart)
            - i32::from(left.kind == TokenKind::InterpolationEnd);
        let is_in_string = interpolation_depth > 0
            || matches!(left.kind, TokenKind::Escape | TokenKind::InterpolationEnd)
            || matches!(
                right.kind,
                TokenKind::Escape | TokenKind::InterpolationStart
            );
        changed += &if is_in_string {
            old.into()
        } else {
            gap(left, old, right)
        };
        changed += &script[right.span.bytes()];
    }
    changed
}

/// Randomly changes the whitespace that is insignificant and that the formatter normalises.
fn with_random_whitespace(script: &str, random: &mut Random) -> String {
    let is_punctuation =
        |token: Token| matches!(token.kind, TokenKind::Separator | TokenKind::Closer);
    let maybe_blank = |random: &mut Random| {
        if random.one_in(2) {
            random.pick(BLANKS)
        } else {
            ""
        }
    };
    map_gaps(script, |left, gap, right| match gap.matches('\n').count() {
        0 if right.kind == TokenKind::Comment => gap.into(),
        0 if is_punctuation(right)
            || matches!(
                left.kind,
                TokenKind::Separator
                    | TokenKind::Opener
                    | TokenKind::SuffixOpener
                    | TokenKind::Prefix
            ) =>
        {
            maybe_blank(random).into()
        }
        0 if gap.is_empty() => String::new(),
        0 if right.kind == TokenKind::Operator && left.kind == TokenKind::Number => {
            maybe_blank(random).into()
        }
        0 => random.pick(BLANKS).into(),
        1 => format!("{}\n{}", maybe_blank(random), maybe_blank(random)),
        _ => format!(
            "{}{}",
            format!("{}\n", maybe_blank(random)).repeat(2 + random.below(3)),
            maybe_blank(random)
        ),
    })
}

/// Adds comments and blank lines at line ends, and breaks some lines after an operator.
fn with_random_comments(script: &str, random: &mut Random) -> String {
    map_gaps(script, |left, gap, _| {
        let continues = left.kind == TokenKind::Operator
            && !matches!(&script[left.span.bytes()], "=" | "+=" | "-=" | "*=")
            && random.one_in(4);
        match random.below(4) {
            _ if !gap.contains('\n') && !continues => gap.into(),
            0 => format!("\n{gap}"),
            1 => format!("\n{}\n{gap}", random.pick(COMMENTS)),
            _ => format!(
                "{}{}\n{gap}",
                random.pick(&["", " ", "   "]),
                random.pick(COMMENTS)
            ),
        }
    })
}

/// Returns the non-blank lines, with all whitespace removed.
fn non_whitespace_lines(script: &str) -> Vec<String> {
    let lines = script
        .lines()
        .map(|line| line.split_whitespace().collect::<String>());
    lines.filter(|line| !line.is_empty()).collect()
}

fn format_and_verify(script: &str) -> String {
    let output = formatted(script);
    assert_eq!(formatted(&output), output, "{script}");
    assert_eq!(
        non_whitespace_lines(&output),
        non_whitespace_lines(script),
        "{script}"
    );
    assert_eq!(
        formatted(&format!("{script}\n").replace('\n', "\r\n")),
        output.replace('\n', "\r\n")
    );
    assert_eq!(Run::outcome(&output), Run::outcome(script), "{script}");
    map_gaps(&output, |_, gap, right| {
        let (breaks, blanks) = gap.split_at(gap.len() - gap.trim_start_matches('\n').len());
        let is_canonical = match breaks.len() {
            0 => matches!(gap, "" | " ") || right.kind == TokenKind::Comment,
            1 | 2 => blanks.replace("  ", "").is_empty(),
            _ => false,
        };
        assert!(is_canonical, "{gap:?} in {output}");
        String::new()
    });
    output
}

#[test]
fn formatting_restores_an_example_with_random_whitespace() {
    for_all(300, |random| {
        let example = &EXAMPLES[random.below(EXAMPLES.len())];
        assert_eq!(
            &format_and_verify(&with_random_whitespace(example, random)),
            example
        );
    });
}

#[test]
fn whitespace_does_not_affect_the_formatted_script() {
    for_all(750, |random| {
        let script = with_random_comments(&generated(random), random);
        if parse_script(&normalise(&script), FileId::default()).is_fully_parsed() {
            assert_eq!(
                format_and_verify(&with_random_whitespace(&normalise(&script), random)),
                formatted(&script),
                "{script}"
            );
        } else {
            // The line breaks that `generated` inserts can break only a string that contains
            // braces.
            assert!(script.contains('"'), "{script}");
        }
    });
}

#[test]
fn whatever_parses_is_formatted() {
    for_all(1000, |random| {
        let script = match random.below(2) {
            0 => mutated(&EXAMPLES[random.below(EXAMPLES.len())], random),
            _ => mutated(&generated(random), random),
        };
        match format(&script) {
            Ok(output) => assert_eq!(formatted(&output), output, "{script}"),
            Err(FormatError::DoesNotParse) => {
                assert!(!Run::outcome(&script).1.is_empty(), "{script}")
            }
            Err(refusal) => panic!("{script}\n{refusal:?}"),
        }
    });
}

#[test]
fn the_safety_check_detects_each_kind_of_change() {
    let is_equivalent = |text, other| ParsedText::new(text).is_equivalent_to(other);
    assert!(is_equivalent("print [1,2]", "print  [ 1, 2 ]"));
    for (before, after) in [
        ("print 1", "print 2"),
        ("print (1)", "print 1"),
        ("left # a", "left # b"),
        ("1 2", "12"),
        ("left\n1", "left 1"),
        ("print xs[0]", "print xs [0]"),
        ("print \"\"\"\n a\n b\"\"\"", "print \"\"\"\n a\n  b\"\"\""),
    ] {
        assert!(!is_equivalent(before, after), "{before}");
    }
}
