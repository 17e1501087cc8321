//! The settings that say which cells there are: `size`, `tile`, `period` and `edge`, and the choice of `map` or `node`.

use super::compile::Operand;
use super::definition::{Kind, Setting};
use super::machine::{Exit, Flow, Machine};
use super::problem;
use super::text::Text;
use super::value::{Kinds, Value};
use crate::report::diagnostic::{count, grouped};
use crate::report::source::Span;
use crate::world::{
    Board, Edge, Field, Labels, MOST_CELLS, MOST_COORDINATE, NetFlaw, Place, Point, Terrain, Tiling, TilingFlaw,
};
use std::rc::Rc;

impl Machine {
    /// The board, and the value of its `map` if it has one.
    pub(super) fn shape(&mut self, settings: &[Rc<Setting>]) -> Flow<(Board, Value)> {
        let edge = settings.iter().find_map(|setting| match setting.kind {
            Kind::Edge(edge) => Some((edge, setting.span)),
            _ => None,
        });
        let (edge, edge_at) = edge.unwrap_or_default();
        let shape = settings.iter().find(|setting| setting.kind.is_shape());
        let tiling = self.tiling(settings)?;
        let mut drawn = Value::Unset;
        let (field, labels) = match shape.map(|setting| (&setting.kind, setting.span)) {
            Some((Kind::Map(map), _)) => {
                drawn = map.value(self)?;
                self.map(&drawn, tiling, edge, map.span)?
            }
            Some((Kind::Size(width, height), at)) => {
                let (width, height) = (width.number(self)?, height.number(self)?);
                if width < 1 || height < 1 {
                    return Err(self.fail(problem::empty_size(at, width, height)));
                }
                let field = Field::rectangle(tiling, width as u64, height as u64, edge);
                (field.ok_or_else(|| self.too_many_cells(at))?, Labels::default())
            }
            Some(_) => return Ok((self.graph(settings)?, drawn)),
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
        Ok((board, drawn))
    }

    pub(super) fn too_many_cells(&mut self, at: Span) -> Exit {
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
}
