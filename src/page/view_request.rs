//! What the page asks to see of a moment.

use super::protocol_types::protocol_types;
use crate::draw::Viewport;
use crate::timeline::{CellAddress, MomentId};
use crate::walker::MapState;
use crate::world::CellId;
use serde::{Deserialize, Serialize};

/// Names a cell in any run of the script. It is a string because the page only passes it back, and
/// would round a large coordinate.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct CellKey(String);

impl CellKey {
    pub(super) fn of(world: &str, map: &MapState, cell: CellId) -> CellKey {
        CellKey(serde_json::json!(CellAddress::of(world, map, cell)).to_string())
    }

    pub(super) fn address(&self) -> Option<CellAddress> {
        serde_json::from_str(&self.0).ok()
    }
}

protocol_types! {
    pub(crate) struct ViewRequest {
        pub moment: MomentId,
        /// The depth of the chosen frame. Null chooses the running one.
        pub depth: Option<u32>,
        /// The ids of the values that are unfolded, and of the one whose cells are outlined.
        pub unfolded: Vec<String>,
        pub marked: Option<String>,
        /// Another cell to outline.
        pub selected: Option<CellKey>,
        /// Null if no picture is wanted.
        pub viewport: Option<Viewport>,
        /// The version of the map that the page has from this recording. It is not drawn again.
        pub known_version: Option<String>,
    }
}
