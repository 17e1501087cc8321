//! What a name means, what may be typed next and how a token is coloured. The REPL and the language
//! server only show these. All of it works on half-typed text.

mod analysis;
mod category;
mod completion;
pub(crate) mod help;
mod hover;
mod rename;
mod signature;

pub(crate) use analysis::{Analysis, Findings};
pub(crate) use category::Category;
pub(crate) use completion::{Completion, completions};
pub(crate) use hover::Paragraph;
pub(crate) use signature::call_at;
