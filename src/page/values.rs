//! Lists the values of one moment as the rows of a tree, unfolded as far as the user has asked, and
//! compares them with an earlier moment.

use super::protocol_types::protocol_types;
use super::view_request::{CellKey, ViewRequest};
use crate::eval::DebugInfo;
use crate::report::diagnostic::with_separators;
use crate::report::source::printable_line;
use crate::report::text::quote;
use crate::timeline::{MomentId, RecordedWorld, Timeline, WalkFacts};
use crate::value::{Cell, StrictEquality, Value};
use crate::world::CellId;
use std::ops::Range;

/// The most items that unfolding shows at once. The rest are in groups, which unfold in turn.
const PAGE: u64 = 100;
/// A long string unfolds into pieces of this many characters.
const PIECE: u64 = 60;
const MAX_PREVIEW_BYTES: usize = 120;
/// Only the end of a longer trail is shown.
const MAX_TRAIL_BYTES: usize = 30;
/// The length is given for a value with more items than this.
const MAX_UNCOUNTED: u64 = 8;
/// The most items that are examined to compare a value, and to find its cells.
const MAX_COMPARED: u64 = 1 << 20;
const MAX_MARKED: usize = 2000;

protocol_types! {
    pub(crate) struct ValueRow {
        /// The same value has the same id at every moment.
        id: String,
        /// How many rows this one is nested in.
        level: usize,
        name: String,
        text: String,
        length: Option<String>,
        is_changed: bool,
        /// Null if it cannot be unfolded.
        is_unfolded: Option<bool>,
        /// Set for a cell and for a walker.
        cell: Option<CellKey>,
    }
}

enum Content {
    Value(Value),
    /// Some of the items of a list or a table, or of the pieces of a string.
    Group(Value, Range<u64>),
    Text(String),
}

struct Node {
    id: String,
    level: usize,
    name: String,
    content: Content,
    /// The value at the earlier moment, if there was one. For a group it is that of the whole.
    before: Option<Value>,
    is_changed: bool,
}

/// The number of rows that a value unfolds into, before they are grouped.
fn item_count(value: &Value) -> u64 {
    match value {
        Value::Str(text) if text.len() as u64 <= PIECE => 0,
        Value::Str(text) => (text.len() as u64).div_ceil(PIECE),
        other => other.len().unwrap_or(0),
    }
}

/// The items in `range`: the key of each, if `whole` is a table, and its value.
fn items(
    whole: &Value,
    range: Range<u64>,
) -> Box<dyn Iterator<Item = (Option<Value>, Value)> + '_> {
    let range = range.start.min(item_count(whole))..range.end.min(item_count(whole));
    match whole {
        Value::List(list) => Box::new(range.map(|index| (None, list.at(index)))),
        Value::Str(text) => Box::new(range.map(|piece| {
            let [start, end] = [piece, piece + 1].map(|it| text.len().min((it * PIECE) as usize));
            (None, Value::Str(text.slice(start..end)))
        })),
        Value::Table(table) => {
            let entries = table
                .entries()
                .take(range.end as usize)
                .skip(range.start as usize);
            Box::new(entries.map(|(key, value)| (Some(key.clone()), value.clone())))
        }
        _ => Box::new(std::iter::empty()),
    }
}

pub(super) struct ValueTree<'t> {
    timeline: &'t Timeline,
    request: &'t ViewRequest,
    moment: MomentId,
    /// The moment to compare with. Without one, nothing counts as changed.
    before: Option<MomentId>,
    world: RecordedWorld<'t>,
    /// The cells in the value that the request marks.
    pub marked: Vec<CellId>,
}

impl<'t> ValueTree<'t> {
    /// The timeline's map must be at `moment`.
    pub fn new(
        timeline: &'t Timeline,
        request: &'t ViewRequest,
        moment: MomentId,
        before: Option<MomentId>,
    ) -> ValueTree<'t> {
        ValueTree {
            timeline,
            request,
            moment,
            before,
            world: timeline.world(moment),
            marked: Vec::new(),
        }
    }

    pub fn variables(&mut self, depth: usize, info: DebugInfo) -> Vec<ValueRow> {
        let timeline = self.timeline;
        let Some(frame) = timeline.frame(self.moment, depth) else {
            return Vec::new();
        };
        // In a new call, the frame to compare with is the caller's.
        let earlier = self.before.and_then(|before| {
            timeline.frame(before, depth.min(timeline.moment(before).depth as usize))
        });
        self.before = self.before.filter(|_| earlier.is_some());
        let earlier = earlier.map(|it| it.variables(info)).unwrap_or_default();
        let earlier: rustc_hash::FxHashMap<_, _> = earlier.into_iter().collect();
        let nodes = frame.variables(info).into_iter().map(|(variable, value)| {
            let (name, before) = (info.name(variable), earlier.get(&variable));
            self.value_node((name.into(), 0, name.into()), value, before.cloned())
        });
        self.rows(nodes.collect())
    }

    /// The facts of the current walk, under the names that a script uses.
    pub fn facts(&mut self) -> Vec<ValueRow> {
        self.rows(self.fact_nodes("", 0, None))
    }

    fn fact_contents(&self, moment: MomentId, slot: Option<usize>) -> Vec<(&'static str, Content)> {
        let Some(walk) = self.timeline.facts(moment, slot) else {
            return Vec::new();
        };
        let WalkFacts { pose, trail, .. } = walk;
        let stage = self.timeline.stage(moment);
        let reached = self.timeline.reached(moment).filter(|_| slot.is_none());
        let cut = trail.ceil_char_boundary(trail.len().saturating_sub(MAX_TRAIL_BYTES));
        let ellipsis = if cut > 0 { "…" } else { "" };
        let texts = [
            ("heading", Some(stage.map().heading(pose.cell, pose.side))),
            ("steps", Some(with_separators(walk.steps))),
            ("mark", slot.map(|_| walk.mark.to_string())),
            (
                "cost",
                (walk.cost != 0 || reached.is_some()).then(|| walk.cost.to_string()),
            ),
            (
                "len(reached)",
                reached.map(|cells| with_separators(cells as u64)),
            ),
            ("fell", walk.has_fallen.then(|| "true".into())),
            ("ended", walk.has_ended.then(|| "true".into())),
            (
                "distinct",
                (walk.distinct > 0).then(|| with_separators(walk.distinct.into())),
            ),
            (
                "trail",
                (!trail.is_empty()).then(|| format!("{ellipsis}{}", quote(&trail[cut..]))),
            ),
        ];
        let here = Value::Cell(Cell::new(pose.cell, stage.selected.epoch()));
        let texts =
            (texts.into_iter()).filter_map(|(name, text)| Some((name, Content::Text(text?))));
        [("here", Content::Value(here))]
            .into_iter()
            .chain(texts)
            .collect()
    }

    fn fact_nodes(&self, owner: &str, level: usize, slot: Option<usize>) -> Vec<Node> {
        let earlier = self.before.map(|before| self.fact_contents(before, slot));
        let node = |(name, content): (&str, Content)| {
            let is_same = |(known, earlier): &(&str, Content)| match (earlier, &content) {
                (Content::Text(a), Content::Text(b)) => *known == name && a == b,
                (Content::Value(a), Content::Value(b)) => a.is_identical(b),
                _ => false,
            };
            Node {
                id: format!("{owner}.{name}"),
                level,
                name: name.into(),
                is_changed: earlier.as_ref().is_some_and(|it| !it.iter().any(is_same)),
                content,
                before: None,
            }
        };
        self.fact_contents(self.moment, slot)
            .into_iter()
            .map(node)
            .collect()
    }

    /// Whether `value` differs from what was in its place at the earlier moment.
    fn is_changed(&self, value: &Value, before: Option<&Value>) -> bool {
        let (Some(moment), max_cost) = (self.before, MAX_COMPARED) else {
            return false;
        };
        let state = |moment, slot| {
            let walk = self.timeline.facts(moment, Some(slot))?;
            Some((walk.pose, walk.mark, walk.has_ended))
        };
        let has_moved = matches!(value, Value::Walker(walker)
            if state(moment, *walker.slot) != state(self.moment, *walker.slot));
        has_moved || !before.is_some_and(|it| StrictEquality { cost: 0, max_cost }.equal(it, value))
    }

    fn value_node(
        &self,
        (id, level, name): (String, usize, String),
        value: Value,
        before: Option<Value>,
    ) -> Node {
        Node {
            id,
            level,
            name,
            is_changed: self.is_changed(&value, before.as_ref()),
            content: Content::Value(value),
            before,
        }
    }

    /// What `whole` had under `key`, or else at `index`.
    fn item_of(&mut self, whole: Option<&Value>, index: u64, key: Option<&Value>) -> Option<Value> {
        match (whole?, key) {
            (Value::Table(table), Some(key)) => {
                table.get(key, &mut self.world.context()).ok()?.cloned()
            }
            (Value::Table(_), None) | (_, Some(_)) => None,
            (sequence, None) => Some(items(sequence, index..index + 1).next()?.1),
        }
    }

    /// The first page of the items in `range`, and then groups of the rest.
    fn item_nodes(&mut self, owner: &Node, whole: &Value, range: Range<u64>) -> Vec<Node> {
        let (level, before, mut nodes) = (owner.level + 1, owner.before.as_ref(), Vec::new());
        let unit = if let Value::Str(_) = whole { PIECE } else { 1 };
        let end = |index: u64| index.saturating_mul(unit).min(whole.len().unwrap_or(0));
        let span = |range: &Range<u64>| format!("{}..{}", end(range.start), end(range.end));
        let page = range.start..range.end.min(range.start + PAGE);
        for (index, (key, item)) in page.clone().zip(items(whole, page.clone())) {
            let name = match &key {
                Some(key) => self.world.format(key, MAX_PREVIEW_BYTES / 2),
                None if unit > 1 => span(&(index..index + 1)),
                None => index.to_string(),
            };
            let earlier = self.item_of(before, index, key.as_ref());
            nodes.push(self.value_node(
                (format!("{}[{index}]", owner.id), level, name),
                item,
                earlier,
            ));
        }
        let mut size = PAGE;
        while (range.end - range.start).div_ceil(size) > PAGE {
            size *= PAGE;
        }
        let mut start = page.end;
        while start < range.end {
            let group = start..range.end.min((start / size + 1).saturating_mul(size));
            let is_changed =
                owner.is_changed && self.has_changed_item(whole, before, group.clone());
            start = group.end;
            nodes.push(Node {
                id: format!("{}[{}..]", owner.id, group.start),
                level,
                name: span(&group),
                content: Content::Group(whole.clone(), group),
                before: before.cloned(),
                is_changed,
            });
        }
        nodes
    }

    /// Also returns true if the value is too large to tell.
    fn has_changed_item(
        &mut self,
        whole: &Value,
        before: Option<&Value>,
        group: Range<u64>,
    ) -> bool {
        item_count(whole) > MAX_COMPARED
            || (group.clone().zip(items(whole, group))).any(|(index, (key, item))| {
                let earlier = self.item_of(before, index, key.as_ref());
                self.is_changed(&item, earlier.as_ref())
            })
    }

    fn children(&mut self, node: &Node) -> Vec<Node> {
        match &node.content {
            Content::Value(Value::Walker(walker)) => {
                self.fact_nodes(&node.id, node.level + 1, Some(*walker.slot))
            }
            Content::Value(whole) => self.item_nodes(node, whole, 0..item_count(whole)),
            Content::Group(whole, range) => self.item_nodes(node, whole, range.clone()),
            Content::Text(_) => Vec::new(),
        }
    }

    fn rows(&mut self, mut pending: Vec<Node>) -> Vec<ValueRow> {
        let mut rows = Vec::new();
        pending.reverse();
        while let Some(node) = pending.pop() {
            let row = self.row(&node);
            if row.is_unfolded == Some(true) {
                pending.extend(self.children(&node).into_iter().rev());
            }
            if self.request.marked.as_ref() == Some(&node.id) {
                self.mark(&node.content);
            }
            rows.push(row);
        }
        rows
    }

    fn row(&mut self, node: &Node) -> ValueRow {
        let (mut text, mut length, mut cell) = (String::new(), None, None);
        let can_unfold = match &node.content {
            Content::Value(value) => {
                text = self.world.format(value, MAX_PREVIEW_BYTES);
                cell = self.world.cell_of(value);
                let is_long = |&len: &u64| len > MAX_UNCOUNTED && item_count(value) > 0;
                length = value.len().filter(is_long).map(with_separators);
                item_count(value) > 0 || matches!(value, Value::Walker(_)) && cell.is_some()
            }
            Content::Group(..) => true,
            Content::Text(fact) => {
                text.clone_from(fact);
                false
            }
        };
        let stage = self.timeline.stage(self.moment);
        ValueRow {
            id: node.id.clone(),
            level: node.level,
            name: printable_line(&node.name),
            text: printable_line(&text),
            length,
            is_changed: node.is_changed,
            is_unfolded: can_unfold.then(|| self.request.unfolded.contains(&node.id)),
            cell: cell.map(|cell| CellKey::of(&stage.name, stage.map(), cell)),
        }
    }

    /// Marks the cells and the walkers in `content`, breadth first.
    fn mark(&mut self, content: &Content) {
        let parts = |whole: &Value, range| -> Vec<Value> {
            let items = items(whole, range).take(MAX_MARKED);
            items
                .flat_map(|(key, item)| key.into_iter().chain([item]))
                .collect()
        };
        let mut values = match content {
            Content::Value(value) => vec![value.clone()],
            Content::Group(whole, range) => parts(whole, range.clone()),
            Content::Text(_) => Vec::new(),
        };
        let mut next = 0;
        while let Some(value) = values.get(next).cloned() {
            self.marked.extend(self.world.cell_of(&value));
            if values.len() < MAX_MARKED && !matches!(value, Value::Str(_)) {
                values.extend(parts(&value, 0..u64::MAX));
            }
            next += 1;
        }
    }
}
