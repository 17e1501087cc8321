//! Holds the formatter to its rules.

use super::grammar::sentence;
use super::support::dice::{Dice, for_all};
use super::support::run::Run;
use super::support::scripts;
use super::support::texts::{EXAMPLES, mutated};
use crate::format::{FormatError, ParsedText, format};
use crate::report::source::{FileId, normalise};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{parse_script, parse_with_tokens};

const BLANKS: &[&str] = &[" ", "  ", "\t", "     ", " \u{a0}"];
const COMMENTS: &[&str] = &["#", "# a,b  =  {", "#\"  🚶", "## ) ;"];

fn formatted(script: &str) -> String {
    format(script).unwrap_or_else(|why| panic!("{script}\n{why:?}"))
}

fn generated(dice: &mut Dice) -> String {
    normalise(&match dice.below(4) {
        0 => scripts::script(dice),
        1 => scripts::script(dice)
            .replace("; ", "\n")
            .replace("{ ", "{\n")
            .replace(" }", "\n}"),
        2 => format!("world w {{ {} }}", sentence("setting", dice)),
        _ => sentence("script", dice),
    })
}

/// `script` with each gap between two tokens, outside texts, as `gap` gives it.
fn regapped(script: &str, mut gap: impl FnMut(Token, &str, Token) -> String) -> String {
    let tokens = parse_with_tokens(script, FileId::default(), None).1.tokens;
    let mut changed = String::from(
        tokens
            .first()
            .map_or("", |first| &script[first.span.bytes()]),
    );
    let mut holes = 0;
    for pair in tokens.windows(2) {
        let (left, right) = (pair[0], pair[1]);
        let old = &script[left.span.bytes().end..right.span.bytes().start];
        holes += i32::from(left.kind == TokenKind::InterpolationStart)
            - i32::from(left.kind == TokenKind::InterpolationEnd);
        let is_in_text = holes > 0
            || matches!(left.kind, TokenKind::Escape | TokenKind::InterpolationEnd)
            || matches!(
                right.kind,
                TokenKind::Escape | TokenKind::InterpolationStart
            );
        changed += &if is_in_text {
            old.into()
        } else {
            gap(left, old, right)
        };
        changed += &script[right.span.bytes()];
    }
    changed
}

/// Changes only white space that means nothing, and that the formatter has a rule for.
fn shaken(script: &str, dice: &mut Dice) -> String {
    let is_sign = |token: Token| matches!(token.kind, TokenKind::Separator | TokenKind::Closer);
    let maybe_blank = |dice: &mut Dice| {
        if dice.one_in(2) {
            dice.pick(BLANKS)
        } else {
            ""
        }
    };
    regapped(script, |left, gap, right| match gap.matches('\n').count() {
        0 if right.kind == TokenKind::Comment => gap.into(),
        0 if is_sign(right)
            || matches!(
                left.kind,
                TokenKind::Separator
                    | TokenKind::Opener
                    | TokenKind::SuffixOpener
                    | TokenKind::Prefix
            ) =>
        {
            maybe_blank(dice).into()
        }
        0 if gap.is_empty() => String::new(),
        0 if right.kind == TokenKind::Operator && left.kind == TokenKind::Number => {
            maybe_blank(dice).into()
        }
        0 => dice.pick(BLANKS).into(),
        1 => format!("{}\n{}", maybe_blank(dice), maybe_blank(dice)),
        _ => format!(
            "{}{}",
            format!("{}\n", maybe_blank(dice)).repeat(2 + dice.below(3)),
            maybe_blank(dice)
        ),
    })
}

/// Adds comments and blank lines where lines end, and breaks some lines after a sign.
fn commented(script: &str, dice: &mut Dice) -> String {
    regapped(script, |left, gap, _| {
        let goes_on = left.kind == TokenKind::Operator
            && !matches!(&script[left.span.bytes()], "=" | "+=" | "-=" | "*=")
            && dice.one_in(4);
        match dice.below(4) {
            _ if !gap.contains('\n') && !goes_on => gap.into(),
            0 => format!("\n{gap}"),
            1 => format!("\n{}\n{gap}", dice.pick(COMMENTS)),
            _ => format!(
                "{}{}\n{gap}",
                dice.pick(&["", " ", "   "]),
                dice.pick(COMMENTS)
            ),
        }
    })
}

/// Each line that is not blank, without any white space.
fn ink(script: &str) -> Vec<String> {
    let lines = script
        .lines()
        .map(|line| line.split_whitespace().collect::<String>());
    lines.filter(|line| !line.is_empty()).collect()
}

fn obeys_the_rules(script: &str) -> String {
    let neat = formatted(script);
    assert_eq!(formatted(&neat), neat, "{script}");
    assert_eq!(ink(&neat), ink(script), "{script}");
    assert_eq!(
        formatted(&format!("{script}\n").replace('\n', "\r\n")),
        neat.replace('\n', "\r\n")
    );
    assert_eq!(Run::outcome(&neat), Run::outcome(script), "{script}");
    regapped(&neat, |_, gap, right| {
        let (breaks, blanks) = gap.split_at(gap.len() - gap.trim_start_matches('\n').len());
        let is_neat = match breaks.len() {
            0 => matches!(gap, "" | " ") || right.kind == TokenKind::Comment,
            1 | 2 => blanks.replace("  ", "").is_empty(),
            _ => false,
        };
        assert!(is_neat, "{gap:?} in {neat}");
        String::new()
    });
    neat
}

#[test]
fn a_shaken_example_comes_back_as_it_was() {
    for_all(300, |dice| {
        let example = &EXAMPLES[dice.below(EXAMPLES.len())];
        assert_eq!(&obeys_the_rules(&shaken(example, dice)), example);
    });
}

#[test]
fn white_space_makes_no_difference_to_a_generated_script() {
    for_all(1500, |dice| {
        let script = commented(&generated(dice), dice);
        if parse_script(&normalise(&script), FileId::default()).is_fully_parsed() {
            assert_eq!(
                obeys_the_rules(&shaken(&normalise(&script), dice)),
                formatted(&script),
                "{script}"
            );
        } else {
            // Only a text that holds a block's signs is spoiled by the line breaks above.
            assert!(script.contains('"'), "{script}");
        }
    });
}

#[test]
fn whatever_parses_is_formatted() {
    for_all(2000, |dice| {
        let script = match dice.below(2) {
            0 => mutated(&EXAMPLES[dice.below(EXAMPLES.len())], dice),
            _ => mutated(&generated(dice), dice),
        };
        match format(&script) {
            Ok(neat) => assert_eq!(formatted(&neat), neat, "{script}"),
            Err(FormatError::DoesNotParse) => {
                assert!(!Run::outcome(&script).1.is_empty(), "{script}")
            }
            Err(refusal) => panic!("{script}\n{refusal:?}"),
        }
    });
}

#[test]
fn the_check_before_writing_sees_each_sort_of_change() {
    let says_the_same = |text, other| ParsedText::new(text).is_equivalent_to(other);
    assert!(says_the_same("print [1,2]", "print  [ 1, 2 ]"));
    for (before, after) in [
        ("print 1", "print 2"),
        ("print (1)", "print 1"),
        ("left # a", "left # b"),
        ("1 2", "12"),
        ("left\n1", "left 1"),
        ("print xs[0]", "print xs [0]"),
        ("print \"\"\"\n a\n b\"\"\"", "print \"\"\"\n a\n  b\"\"\""),
    ] {
        assert!(!says_the_same(before, after), "{before}");
    }
}
