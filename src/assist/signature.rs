//! Signature help for the call or setting that is being typed. It works on tokens, because that
//! code rarely parses yet.

use super::Analysis;
use super::help::Topic;
use crate::check::builtins::built_in_function;
use crate::check::name_index::Symbol;
use crate::syntax::keyword::{Keyword, WordClass};
use crate::syntax::token::{Token, TokenKind};
use std::ops::Range;

pub(crate) struct OpenCall {
    /// More than one if the function is defined more than once.
    pub forms: Vec<CallForm>,
    /// The index of the argument at the caret.
    pub argument: usize,
}

pub(crate) struct CallForm {
    pub text: String,
    /// The byte range of each parameter in `text`.
    pub parameters: Vec<Range<usize>>,
    pub help: String,
}

impl CallForm {
    /// Splits a `text` such as `cell(row, col)` into its parameters.
    fn of_function(text: String, help: String) -> CallForm {
        let listed = text.split(['(', ')']).nth(1).unwrap_or_default();
        let mut start = text.find('(').unwrap_or_default() + 1;
        let mut parameters = Vec::new();
        for name in listed.split_terminator(", ") {
            parameters.push(start..start + name.len());
            start += name.len() + ", ".len();
        }
        CallForm {
            text,
            parameters,
            help,
        }
    }
}

/// The innermost call or setting that is open at the end of `before`.
pub(crate) fn call_at(before: &str, after: &str) -> Option<OpenCall> {
    let analysis = Analysis::while_typing(before, after)?;
    let (word, mut tokens) = analysis.tokens_up_to(analysis.index.caret?).split_last()?;
    if word.kind == TokenKind::Comment {
        return None;
    }
    let (mut closed, mut argument) = (0_usize, 0);
    let mut later = *word;
    let mut has_left_line = false;
    while let [earlier @ .., token] = tokens {
        let piece = analysis.slice(token.span);
        has_left_line |=
            analysis.text()[token.span.bytes().end..later.span.bytes().start].contains('\n');
        match (token.kind, piece) {
            (TokenKind::Closer, "}") if has_left_line => return None,
            (TokenKind::Closer, _) => closed += 1,
            (TokenKind::Opener | TokenKind::SuffixOpener, _) if closed > 0 => closed -= 1,
            _ if closed > 0 => {}
            (TokenKind::Separator, ",") => argument += 1,
            (TokenKind::Separator, _) | (TokenKind::Opener, "{") => return None,
            (TokenKind::Opener | TokenKind::SuffixOpener, _) => match earlier {
                [.., name] if piece == "(" && name.kind == TokenKind::Name => {
                    let forms = analysis.forms_of_function(*name);
                    return (!forms.is_empty()).then_some(OpenCall { forms, argument });
                }
                _ => argument = 0,
            },
            (TokenKind::Keyword, _) => match Keyword::of(piece)? {
                Keyword::For | Keyword::If if !has_left_line => {}
                setting if setting.class() == WordClass::Setting => {
                    return (!has_left_line).then(|| open_setting(setting));
                }
                statement if statement.class() == WordClass::Statement => return None,
                _ => {}
            },
            _ => {}
        }
        (later, tokens) = (*token, earlier);
    }
    None
}

fn open_setting(setting: Keyword) -> OpenCall {
    let form = |topic: Topic| CallForm {
        text: topic.form,
        parameters: Vec::new(),
        help: topic.help.into(),
    };
    OpenCall {
        forms: Topic::of_keyword(setting).take(1).map(form).collect(),
        argument: 0,
    }
}

impl Analysis {
    fn forms_of_function(&self, name: Token) -> Vec<CallForm> {
        let name = self.slice(name.span);
        let Some(function) = self.program().names.functions.get(name) else {
            let form = built_in_function(name)
                .map(|builtin| CallForm::of_function(builtin.usage(), builtin.help.into()));
            return form.into_iter().collect();
        };
        let definitions = self.sections_of(Symbol::Function(function));
        definitions
            .map(|section| {
                let lines = self.comment_above(section.full_span).into_iter();
                let comment: Vec<_> = lines
                    .map(|line| line.trim_start_matches(['#', ' ']))
                    .collect();
                CallForm::of_function(self.heading(section), comment.join("\n"))
            })
            .collect()
    }
}
