//! Settings whose values are known.

use crate::check::WorldId;
use crate::check::definition::{Setting, SettingItem, SettingValues};
use crate::report::source::Span;
use crate::value::Value;
use std::rc::Rc;

/// A setting with its values, each with where it stands.
pub(super) struct Said {
    pub setting: Setting,
    pub span: Span,
    pub owner: WorldId,
    pub values: Rc<[(Value, Span)]>,
}

impl Said {
    pub fn of(item: &SettingItem) -> Option<Said> {
        let SettingValues::Constant(values) = &item.values else {
            return None;
        };
        Some(Said {
            setting: item.setting?,
            span: item.span,
            owner: item.owner,
            values: values.clone(),
        })
    }
}
