//! Source files, spans and diagnostics. This is the lowest layer: every other one uses it to report
//! errors.

pub(crate) mod diagnostic;
pub(crate) mod render;
pub(crate) mod source;
pub(crate) mod text;
