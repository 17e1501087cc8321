//! Editor features: hover, completion, highlighting, signatures and renaming. The REPL and the
//! language server only present them. Everything here works on incomplete code.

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
