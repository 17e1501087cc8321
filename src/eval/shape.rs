//! The settings that say which cells there are: `map`, `size`, `tile`, `period`, `node` and `edge`.

use super::compile::Operand;
use super::definition::{Kind, Setting};
use super::machine::{Exit, Flow, Machine};
use super::names::WorldId;
use super::problem;
use super::text::Text;
use super::value::{Kinds, Value};
use crate::syntax::diagnostic::{count, did_you_mean, grouped};
use crate::syntax::quote;
use crate::syntax::source::Span;
use crate::world::{
    Board, CellId, Edge, Field, Graph, Labels, Layout, MOST_CELLS, MOST_COORDINATE, MapBuilder, MapFlaw, NetFlaw,
    Place, Point, Terrain, Tiling, TilingFlaw, Unanswered,
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

struct Node {
    label: Text,
    neighbours: Value,
    at: Span,
    owner: WorldId,
}

impl Machine {
    pub(super) fn shape(&mut self, settings: &[Rc<Setting>]) -> Flow<Board> {
        let edge = settings.iter().find_map(|setting| match setting.kind {
            Kind::Edge(edge) => Some((edge, setting.span)),
            _ => None,
        });
        let (edge, edge_at) = edge.unwrap_or_default();
        let shape = settings.iter().find(|setting| setting.kind.is_shape());
        let tiling = self.tiling(settings)?;
        let (field, labels) = match shape.map(|setting| (&setting.kind, setting.span)) {
            Some((Kind::Map(map), _)) => self.map(map, tiling, edge)?,
            Some((Kind::Size(width, height), at)) => {
                let (width, height) = (width.number(self)?, height.number(self)?);
                if width < 1 || height < 1 {
                    return Err(self.fail(problem::empty_size(at, width, height)));
                }
                let field = Field::rectangle(tiling, width as u64, height as u64, edge);
                (field.ok_or_else(|| self.too_many_cells(at))?, Labels::default())
            }
            Some(_) => return self.graph(settings),
            None if matches!(edge, Edge::Wrap | Edge::Cube) => return Err(self.fail(problem::no_rim(edge_at))),
            None => (Field::endless(tiling, edge), Labels::default()),
        };
        let mut board = Board::of_field(field, labels).map_err(|flaw| {
            let why = match flaw {
                NetFlaw::NotSquares => "its cells are not squares".to_owned(),
                NetFlaw::Count(cells) => format!("{} cannot make six equal squares", count(cells, "cell")),
                NetFlaw::Incomplete(size, at) => {
                    format!("the {size} by {size} face at row {}, column {} lacks cells", at.row, at.col)
                }
                NetFlaw::Apart(at) => {
                    format!("the face at row {}, column {} is not joined to the first", at.row, at.col)
                }
                NetFlaw::Doubled(at) => format!("the face at row {}, column {} folds onto another", at.row, at.col),
            };
            let problem = problem::no_net(edge_at, why);
            self.fail(shape.into_iter().fold(problem, |problem, shape| problem.also(shape.span.first(4), "this map")))
        })?;
        // On an endless tiling, the first cell is the origin.
        board.at_place(Place::default());
        Ok(board)
    }

    fn too_many_cells(&mut self, at: Span) -> Exit {
        self.fail(problem::too_many_cells(at, grouped(MOST_CELLS as u64)))
    }

    /// A text, or a number as text.
    pub(super) fn label(&mut self, value: &Value, at: Span) -> Flow<Text> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Number(number) => Ok(Text::new(number.to_string())),
            other => Err(self.mismatch(other, Kinds::TEXT | Kinds::NUMBER, at)),
        }
    }

    fn map(&mut self, map: &Operand, mut tiling: Tiling, edge: Edge) -> Flow<(Field, Labels)> {
        let (value, at) = (map.value(self)?, map.span);
        if !tiling.is_squares() && !tiling.is_hexagons() {
            self.warn(problem::map_is_squares(at))?;
            tiling = Tiling::squares();
        }
        let rows: Box<dyn Iterator<Item = Value>> = match &value {
            Value::Text(text) => Box::new(text.as_str().split('\n').map(|row| Value::Text(text.part(row)))),
            Value::List(rows) => Box::new(rows.iter()),
            other => return Err(self.mismatch(other, Kinds::SEQUENCE, at)),
        };
        let blank = |row: &Value| matches!(row, Value::Text(text) if text.as_str().trim().is_empty());
        let mut rows = rows.skip_while(blank).peekable();
        let mut builder = MapBuilder::new(match rows.peek() {
            _ if tiling.is_squares() => Layout::Direct,
            Some(Value::List(_)) => Layout::Staggered,
            _ => Layout::Spaced(0),
        });
        for (row, value) in rows.enumerate() {
            let mut add = |m: &mut Machine, col, text: &Text, label: &str| match builder.add(row, col, label) {
                Ok(()) => Ok(()),
                Err(MapFlaw::TooLarge) => Err(m.too_many_cells(at)),
                Err(MapFlaw::OffGrid) => Err(m.fail_in(&text.part(label), at, problem::off_grid)),
            };
            match &value {
                Value::Text(text) => {
                    self.scan(text.as_str().len() * 64, at)?;
                    for (col, label) in text.as_str().split_inclusive(|_| true).enumerate() {
                        if label == "\t" && !text.as_str().trim_end().is_empty() {
                            return Err(self.fail_in(&text.part(label), at, problem::tab_in_map));
                        } else if !label.starts_with(char::is_whitespace) {
                            add(self, col, text, label)?;
                        }
                    }
                }
                Value::List(items) if items.len() > MOST_CELLS as u64 => return Err(self.too_many_cells(at)),
                Value::List(items) => {
                    self.reserve(items.bytes() * 4, at)?;
                    for (col, item) in items.iter().enumerate() {
                        let text = self.label(&item, at)?;
                        if !text.as_str().trim().is_empty() {
                            add(self, col, &text, text.as_str())?;
                        }
                    }
                }
                other => return Err(self.mismatch(other, Kinds::SEQUENCE, at)),
            }
            self.check_room(builder.bytes(), at)?;
        }
        if builder.is_empty() {
            return Err(self.fail(problem::empty_map(at)));
        }
        Ok(builder.finish(tiling, edge))
    }

    fn point(&mut self, value: &Value, at: Span) -> Flow<Point> {
        if let Value::List(pair) = value
            && pair.len() == 2
            && let (Value::Number(x), Value::Number(y)) = (pair.at(0), pair.at(1))
            && x.unsigned_abs().max(y.unsigned_abs()) <= MOST_COORDINATE as u64
        {
            return Ok([x, y]);
        }
        Err(self.fail(problem::no_point(at, self.state.describe(value), grouped(MOST_COORDINATE as u64))))
    }

    fn tiling(&mut self, settings: &[Rc<Setting>]) -> Flow<Tiling> {
        let (mut polygons, mut spans, mut periods) = (Vec::new(), Vec::new(), None);
        for setting in settings {
            match &setting.kind {
                Kind::Tile(tile) => {
                    let corners = tile.list(self)?;
                    polygons.push(corners.iter().map(|corner| self.point(&corner, tile.span)).collect::<Flow<_>>()?);
                    spans.push(tile.span);
                }
                Kind::Period(a, b) => {
                    let mut shift =
                        |shift: &Operand| shift.value(self).and_then(|value| self.point(&value, shift.span));
                    periods = Some(([shift(a)?, shift(b)?], setting.span));
                }
                _ => {}
            }
        }
        let (periods, at) = match (spans.first(), periods) {
            (None, None) => return Ok(Tiling::squares()),
            (Some(_), Some(periods)) => periods,
            (Some(&at), None) => return Err(self.fail(problem::half_a_tiling(at, "tile", "period"))),
            (None, Some((_, at))) => return Err(self.fail(problem::half_a_tiling(at, "period", "tile"))),
        };
        Tiling::new(polygons, periods).map_err(|flaw| {
            self.fail(match flaw {
                TilingFlaw::NoPolygon(tile) => problem::no_polygon(spans[tile]),
                TilingFlaw::ParallelPeriods => problem::parallel_periods(at),
                TilingFlaw::Overlap(a, b) if a == b => {
                    problem::overlap(spans[a], "its own copy").also(at, "the copies are shifted by these")
                }
                TilingFlaw::Overlap(a, b) => {
                    problem::overlap(spans[b], "another").also(spans[a], "this one, or a copy of it")
                }
                TilingFlaw::CornerOnSide(tile, [x, y]) => problem::corner_on_side(spans[tile], x, y),
                TilingFlaw::TooIntricate => problem::intricate_tiling(at),
            })
        })
    }

    /// The labels that `value` names: a list of them, or a text as [`Labels::named_in`] reads it.
    pub(super) fn labels_in(&mut self, value: &Value, labels: &Labels, at: Span) -> Flow<Vec<Text>> {
        if let Value::List(list) = value {
            self.reserve(list.bytes().saturating_mul(8), at)?;
            return list.iter().map(|item| self.label(&item, at)).collect();
        }
        let text = self.label(value, at)?;
        self.reserve(text.as_str().len() * size_of::<Text>(), at)?;
        Ok(labels.named_in(text.as_str()).map(|label| text.part(label)).collect())
    }

    fn nodes(&mut self, settings: &[Rc<Setting>]) -> Flow<Vec<Node>> {
        let mut nodes: Vec<Node> = Vec::new();
        let mut places: FxHashMap<String, usize> = FxHashMap::default();
        for setting in settings {
            let Kind::Node(name, to) = &setting.kind else { continue };
            let label = name.value(self).and_then(|value| self.label(&value, name.span))?;
            let node = Node { label: label.clone(), neighbours: to.value(self)?, at: to.span, owner: setting.owner };
            if label.as_str().is_empty() || label.as_str().contains(char::is_whitespace) {
                return Err(self.fail(problem::node_name(name.span)));
            }
            let place = *places.entry(label.as_str().to_owned()).or_insert(nodes.len());
            match nodes.get_mut(place) {
                Some(first) if first.owner == node.owner => {
                    let what = format!("node {}", quote(label.as_str()));
                    return Err(self.fail(problem::said_twice(name.span, what).also(first.at, "first said here")));
                }
                Some(inherited) => *inherited = node,
                None => nodes.push(node),
            }
        }
        Ok(nodes)
    }

    fn graph(&mut self, settings: &[Rc<Setting>]) -> Flow<Board> {
        let nodes = self.nodes(settings)?;
        let mut labels = Labels::default();
        nodes.iter().for_each(|node| labels.push(node.label.as_str()));
        let (mut names, mut neighbours) = (Vec::new(), Vec::new());
        for node in &nodes {
            let named = self.labels_in(&node.neighbours, &labels, node.at)?;
            if named.is_empty() {
                return Err(self.fail(problem::lone_node(node.at)));
            }
            let find = |name: &Text| {
                labels.find(name.as_str()).map(|bearers| bearers.first).ok_or_else(|| {
                    let help = did_you_mean(name.as_str(), labels.all());
                    self.fail_in(name, node.at, |span| problem::unknown_node(span, quote(name.as_str())).or_help(help))
                })
            };
            neighbours.push(named.iter().map(find).collect::<Flow<Vec<CellId>>>()?);
            names.push(named);
        }
        match Graph::new(&neighbours) {
            Ok(graph) => Ok(Board::of_graph(graph, labels)),
            Err(Unanswered((cell, side))) => {
                let (node, name) = (&nodes[cell.index()], &names[cell.index()][side.0 as usize]);
                let other = &nodes[neighbours[cell.index()][side.0 as usize].index()];
                Err(self.fail_in(name, node.at, |span| {
                    problem::one_way(span, node.label.as_str(), name.as_str()).also(other.at, "its neighbours")
                }))
            }
        }
    }
}
