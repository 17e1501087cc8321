//! Sources, spans and diagnostics as data, and their rendering with miette.

pub(crate) mod diagnostic;
mod excerpt;
pub(crate) mod render;
pub(crate) mod source;
pub(crate) mod text;
