//! Analyses a script without running it. All the editor features start from an `Analysis`.

use crate::check::name_index::{NameIndex, Reference, Section, SectionKind, Symbol};
use crate::check::{Program, UnitInfo, UnitKind, WorldId};
use crate::draw::{self, Screen};
use crate::eval::{Host, Options};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, MAX_SCRIPT_BYTES, Source, Sources, Span, normalise};
use crate::report::text::describe_bytes;
use crate::session::{self, Session};
use crate::syntax::parse_with_tokens;
use crate::syntax::token::{Token, TokenKind, is_word_character};
use crate::syntax::token_log::TokenLog;
use crate::walker::Scene;
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

const NAME: &str = "<script>";
/// Worlds are built after every keystroke, so one that needs more memory than this is skipped.
const MAX_MEMORY: usize = 64 << 20;
const HOVER_SCREEN: Screen = Screen {
    columns: 72,
    lines: 24,
    colour: false,
};

pub(crate) struct Analysis {
    session: Session,
    collector: Rc<WarningCollector>,
    info: UnitInfo,
    pub file: FileId,
    pub token_log: TokenLog,
    pub index: NameIndex,
    /// The words in the statements that do not parse.
    pub(super) maybe_used: FxHashSet<String>,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub errors: Diagnostics,
    pub warnings: Diagnostics,
}

/// A host that collects the warnings of worlds. Only settings that neither read input nor print are
/// run.
#[derive(Default)]
struct WarningCollector(RefCell<Diagnostics>);

impl Host for WarningCollector {
    fn print(&self, _: &str) -> Fallible {
        Ok(())
    }

    fn input(&self, _: &mut Sources) -> Fallible<(String, String)> {
        Ok(Default::default())
    }

    fn show(&self, _: &Scene) -> Fallible {
        Ok(())
    }

    fn warn(&self, warnings: Diagnostics, _: &Sources) -> Fallible {
        self.0.borrow_mut().merge(warnings);
        Ok(())
    }
}

impl Analysis {
    /// Fails only if the text is too large.
    pub fn new(text: &str) -> Result<Analysis, Diagnostics> {
        Analysis::with_caret(text, None)
    }

    /// Analyses a script with the caret between `before` and `after`. A letter is inserted at the
    /// caret, so that it is in a word that is not a keyword.
    pub(super) fn while_typing(before: &str, after: &str) -> Option<Analysis> {
        let typed = before.len() - before.trim_end_matches(is_word_character).len();
        let end = normalise(&format!("{before}x")).len();
        let text = normalise(&format!("{before}x{after}"));
        Analysis::with_caret(&text, Some(end - 1 - typed..end)).ok()
    }

    /// Analyses `text`. With a `caret`, the parser also records what it expects there, for
    /// completion.
    fn with_caret(text: &str, caret: Option<Range<usize>>) -> Result<Analysis, Diagnostics> {
        if text.len() > MAX_SCRIPT_BYTES {
            return Err(
                session::problem::too_large(None, NAME, describe_bytes(MAX_SCRIPT_BYTES)).into(),
            );
        }
        let collector = Rc::new(WarningCollector::default());
        let options = Options {
            max_memory: Some(MAX_MEMORY),
            ..Options::default()
        };
        let mut session = Session::new(collector.clone(), options, None)?;
        let file = session.add_source(Source::new(NAME, Rc::new(text.to_owned())));
        let caret = caret.map(|word| Span::new(file, word));
        let (unit, (token_log, maybe_used)) =
            session
                .evaluator
                .compile(UnitKind::Check, &mut [], |resolver| {
                    let (script, notes) =
                        parse_with_tokens(text, file, caret.map(|word| word.bytes().start));
                    let mentioned = script
                        .maybe_used
                        .iter()
                        .map(|&word| word.to_owned())
                        .collect();
                    Ok((resolver.indexed(caret).script(script)?, (notes, mentioned)))
                })?;
        let mut info = unit.info;
        Ok(Analysis {
            index: info.index.take().unwrap_or_default(),
            session,
            collector,
            info,
            file,
            token_log,
            maybe_used,
        })
    }

    /// Everything that `walk check` reports.
    pub fn findings(&mut self) -> Findings {
        let (mut errors, mut warnings) = (self.info.errors.clone(), self.info.warnings.clone());
        errors.merge(self.session.evaluator.try_worlds(&self.info));
        warnings.merge(self.collector.0.take());
        Findings { errors, warnings }
    }

    /// The number of errors, excluding those that are found only by building a world.
    pub(super) fn count_errors(&self) -> usize {
        self.info.errors.len()
    }

    /// A picture of a world that needs no input, with a walker at its start.
    pub(super) fn picture(&mut self, world: WorldId) -> Option<String> {
        let evaluator = &mut self.session.evaluator;
        evaluator.preview(&self.info, world, |scene| draw::text(scene, HOVER_SCREEN))
    }

    pub(super) fn program(&self) -> &Program {
        self.session.evaluator.program()
    }

    pub fn text(&self) -> &str {
        self.session.sources().get(self.file).text()
    }

    pub fn slice(&self, span: Span) -> &str {
        self.session.sources().slice(span)
    }

    /// The token at `offset`, or else the word that ends there.
    pub(super) fn token_at(&self, offset: usize) -> Option<Token> {
        let tokens = &self.token_log.tokens;
        let first = tokens.partition_point(|token| token.span.bytes().end < offset);
        let touching = tokens[first..]
            .iter()
            .take_while(|token| token.span.bytes().start <= offset);
        let is_word = |token: &&Token| {
            matches!(
                token.kind,
                TokenKind::Name | TokenKind::Field | TokenKind::Keyword
            )
        };
        let word = touching.clone().filter(is_word).last();
        word.or(touching.last()).copied()
    }

    pub fn reference_at(&self, offset: usize) -> Option<Reference> {
        self.index.reference_at(self.token_at(offset)?.span)
    }

    /// Each definition of the function or the world `symbol`.
    pub(super) fn sections_of(&self, symbol: Symbol) -> impl Iterator<Item = &Section> {
        self.index.sections.iter().filter(move |section| {
            let name = self.index.reference_at(section.name);
            name.is_some_and(|name| name.symbol == symbol)
                && !matches!(section.kind, SectionKind::Key)
        })
    }

    /// A section's name, with its parameters if it is a function: `square(n)`.
    pub fn heading(&self, section: &Section) -> String {
        let name = self.slice(section.name);
        let SectionKind::Function(parameters) = &section.kind else {
            return name.into();
        };
        let names: Vec<_> = parameters.iter().map(|&span| self.slice(span)).collect();
        format!("{name}({})", names.join(", "))
    }

    /// The comment lines directly above the line where `span` starts.
    pub(super) fn comment_above(&self, span: Span) -> Vec<&str> {
        let text = self.session.sources().get(span.file).text();
        let above = text[..span.bytes().start]
            .rsplit('\n')
            .skip(1)
            .map(str::trim_start);
        let is_comment = |line: &&str| line.starts_with('#') && !line.starts_with("#!");
        let mut lines: Vec<_> = above.take_while(is_comment).collect();
        lines.reverse();
        lines
    }
}
