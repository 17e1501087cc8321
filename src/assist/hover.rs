//! The hover text for the word at a position.

use super::help::Topic;
use super::{Analysis, Category};
use crate::check::builtins::builtin;
use crate::check::fields::field;
use crate::check::name_index::{Occurrence, Symbol};
use crate::check::{FunctionId, VariableId, WorldId};
use crate::report::source::Span;
use crate::syntax::keyword::Keyword;
use crate::value::TypeSet;

/// One block of a hover. Text from the script is always `Code` or a `Picture`, which are shown
/// verbatim.
pub(crate) enum Paragraph {
    Code(String),
    Picture(String),
    Prose(String),
}

impl Analysis {
    pub fn explain(&mut self, offset: usize) -> Option<(Span, Vec<Paragraph>)> {
        let token = self.token_at(offset)?;
        let word = self.slice(token.span);
        let paragraphs = match self.index.reference_at(token.span).map(|name| name.symbol) {
            Some(Symbol::Variable(variable)) => self.explain_variable(word, variable),
            Some(Symbol::Function(function)) => self.explain_function(function),
            Some(Symbol::World(world)) => self.explain_world(token.span, world),
            None => {
                let topics = match self.category(token)? {
                    Category::Keyword => Topic::of_keyword(Keyword::of(word)?).collect(),
                    Category::Field => vec![Topic::of_field(field(word)?)],
                    Category::BuiltInValue | Category::BuiltInFunction => {
                        vec![Topic::of_builtin(builtin(word)?)]
                    }
                    _ => return None,
                };
                let paragraphs = |topic: Topic| {
                    [
                        Paragraph::Code(topic.form),
                        Paragraph::Prose(topic.help.into()),
                    ]
                };
                topics.into_iter().flat_map(paragraphs).collect()
            }
        };
        Some((token.span, paragraphs))
    }

    fn explain_variable(&self, name: &str, variable: VariableId) -> Vec<Paragraph> {
        let mut references = self.index.references_to(Symbol::Variable(variable));
        let is_parameter =
            references.any(|reference| reference.occurrence == Occurrence::Parameter);
        let kind = if is_parameter {
            "a parameter"
        } else {
            "a variable"
        };
        let types = describe_types(self.program().variables[variable.index()].types);
        vec![
            Paragraph::Code(name.into()),
            Paragraph::Prose(format!("{kind}: {types}")),
        ]
    }

    fn explain_function(&self, function: FunctionId) -> Vec<Paragraph> {
        let definitions = self.sections_of(Symbol::Function(function));
        let mut paragraphs: Vec<_> = definitions
            .map(|section| {
                self.with_comment(section.full_span, &format!("def {}", self.heading(section)))
            })
            .collect();
        let types = self.program().result_types(function);
        if !types.is_empty() && !types.contains(TypeSet::ANY) {
            paragraphs.push(Paragraph::Prose(format!(
                "returns {}",
                describe_types(types)
            )));
        }
        paragraphs
    }

    fn explain_world(&mut self, name: Span, world: WorldId) -> Vec<Paragraph> {
        let name = self.slice(name);
        let definition = self.program().worlds[world.index()].span;
        let heading = self.with_comment(definition, &format!("world {name}"));
        let picture = self.picture(world).map(Paragraph::Picture);
        [heading].into_iter().chain(picture).collect()
    }

    fn with_comment(&self, definition: Span, heading: &str) -> Paragraph {
        let mut lines = self.comment_above(definition);
        lines.push(heading);
        Paragraph::Code(lines.join("\n"))
    }
}

/// Describes a type, including that of its items where that is known.
pub(super) fn describe_types(types: TypeSet) -> String {
    let is_unknown =
        |types: TypeSet| types.outer().is_empty() || types.contains(TypeSet::ANY.outer());
    if is_unknown(types) {
        return "any value".into();
    }
    let each = |types: TypeSet| {
        types
            .outer()
            .iter()
            .map(TypeSet::describe)
            .collect::<Vec<_>>()
            .join(" or ")
    };
    match (types.outer(), types.indexed()) {
        (TypeSet::LIST, items) if !is_unknown(items) => {
            format!("a list, each item {}", each(items))
        }
        (TypeSet::TABLE, values) if !is_unknown(values) => {
            format!("a table, each value {}", each(values))
        }
        _ => each(types),
    }
}
