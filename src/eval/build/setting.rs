//! A setting whose values have been evaluated.

use crate::check::WorldId;
use crate::check::definition::{Setting, SettingItem, SettingValues};
use crate::report::source::Span;
use crate::value::Value;
use std::rc::Rc;

/// A setting with its values and their spans.
pub(super) struct EvaluatedSetting {
    pub setting: Setting,
    pub span: Span,
    pub owner: WorldId,
    pub values: Rc<[(Value, Span)]>,
}

impl EvaluatedSetting {
    pub fn of(item: &SettingItem) -> Option<EvaluatedSetting> {
        let SettingValues::Constant(values) = &item.values else {
            return None;
        };
        Some(EvaluatedSetting {
            setting: item.setting?,
            span: item.span,
            owner: item.owner,
            values: values.clone(),
        })
    }
}
