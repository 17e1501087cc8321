//! The built-ins that read or change the world or a walk. Those that need only values are in the
//! `value` layer.

pub(super) mod cells;
pub(super) mod facts;
pub(super) mod fields;
pub(super) mod rays;
pub(super) mod split_cache;
