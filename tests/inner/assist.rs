//! Property tests of the editor services, on generated and on corrupted scripts.

use super::grammar::sentence;
use super::support::mutation::{EXAMPLES, FRAGMENTS, mutated};
use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::scripts;
use crate::assist::{Analysis, call_at, completions};
use crate::check::builtins::builtin;
use crate::check::name_index::{Occurrence, Symbol};
use crate::report::source::normalise;
use crate::syntax::parse_script;
use crate::syntax::token::TokenKind;
use std::cell::Cell;

fn example(random: &mut Random) -> &'static str {
    &EXAMPLES[random.below(EXAMPLES.len())]
}

fn corrupted_script(random: &mut Random) -> String {
    match random.below(4) {
        0 => random.several(30, "", |random| random.pick(FRAGMENTS).into()),
        1 => mutated(&sentence("script", random), random),
        2 => mutated(&scripts::script(random), random),
        _ => mutated(example(random), random),
    }
}

#[test]
fn tokens_cover_everything_but_whitespace() {
    for_all(1000, |random| {
        let script = normalise(&corrupted_script(random));
        let mut done = 0;
        for token in Analysis::new(&script).unwrap().token_log.tokens {
            let bytes = token.span.bytes();
            assert!(
                script[done..bytes.start].trim().is_empty() && !script[bytes.clone()].is_empty(),
                "{script}"
            );
            done = bytes.end;
        }
        assert!(script[done..].trim().is_empty(), "{script}");
    });
}

#[test]
fn nothing_panics_and_each_fix_lies_in_the_text() {
    for_all(1000, |random| {
        let saved = corrupted_script(random);
        let (before, after) =
            saved.split_at(saved.floor_char_boundary(random.below(saved.len() + 1)));
        completions(before, after, &[]);
        call_at(before, after);

        let script = normalise(&saved);
        let mut analysis = Analysis::new(&script).unwrap();
        let offset = random.below(script.len() + 1);
        analysis.explain(offset);
        _ = analysis.rename(offset, "fresh");
        let findings = analysis.findings();
        for diagnostic in findings.errors.shown.iter().chain(&findings.warnings.shown) {
            for fix in diagnostic
                .fixes
                .iter()
                .filter(|fix| fix.span.file == analysis.file)
            {
                assert!(script.get(fix.span.bytes()).is_some(), "{script}");
            }
        }
    });
}

#[test]
fn each_word_of_an_example_has_a_completion_and_a_hover() {
    for example in EXAMPLES.iter() {
        let mut analysis = Analysis::new(example).unwrap();
        for token in analysis.token_log.tokens.clone() {
            let bytes = token.span.bytes();
            let word = &example[bytes.clone()];
            if !matches!(
                token.kind,
                TokenKind::Keyword | TokenKind::Name | TokenKind::Field
            ) || word == "_"
            {
                continue;
            }
            assert!(
                analysis.explain(bytes.start).is_some(),
                "`{word}` in {example}"
            );
            let reference = analysis.index.reference_at(token.span);
            if reference.is_some_and(|name| name.occurrence != Occurrence::Use) {
                continue;
            }
            let offered = completions(&example[..bytes.start], &example[bytes.end..], &[]);
            assert!(
                offered.iter().any(|offer| offer.word == word),
                "`{word}` at {bytes:?} in {example}"
            );
        }
    }
}

#[test]
fn a_rename_never_changes_what_a_script_prints() {
    const NAMES: &[&str] = &[
        "fresh", "a", "n", "t", "i", "c", "f", "w", "xs", "steps", "len", "R", "jump", "to", "_",
        "hex",
    ];
    let (done, refused) = (Cell::new(0), Cell::new(0));
    for_all(1000, |random| {
        let script = normalise(&scripts::script(random));
        let analysis = Analysis::new(&script).unwrap();
        let references = &analysis.index.references;
        let (name, new) = (random.pick(references), random.pick(NAMES));
        // The caption of a picture contains the world's name, so this rename changes the output.
        if matches!(name.symbol, Symbol::World(_)) && script.contains("show") {
            return;
        }
        let Ok(places) = analysis.rename(name.span.bytes().start, new) else {
            let must_fail = analysis.renameable(name.span.bytes().start).is_err()
                || !parse_script(&script, analysis.file).is_fully_parsed()
                || builtin(analysis.slice(name.span)).is_some();
            assert!(new != "fresh" || must_fail, "{script}");
            return refused.set(refused.get() + 1);
        };
        let mut renamed = script.clone();
        for place in places.iter().rev() {
            renamed.replace_range(place.bytes(), new);
        }
        assert_eq!(
            Run::outcome(&renamed),
            Run::outcome(&script),
            "{script}\n{renamed}"
        );
        done.set(done.get() + 1);
    });
    assert!(done.get() > refused.get() / 4 && refused.get() > done.get() / 8);
}
