//! The one table of built-in names. It feeds the compiler, completion, `:help` and a test of the manual.

use super::footprint::Effects;
use super::library::{self, Call};
use super::machine::{Flow, Machine};
use super::problem;
use super::value::{Cell, Kinds, Value};
use crate::report::source::Span;
use crate::world::{Place, RowCol};

pub(crate) struct Builtin {
    /// As it is written: `steps`, or `cell(row, col)`.
    pub usage: &'static str,
    pub help: &'static str,
    pub(super) effects: Effects,
    pub(super) form: Form,
}

pub(super) enum Form {
    Here,
    Ahead,
    /// A compass name, whose value is its own text.
    Compass,
    Number(fn(&mut Machine, Span) -> Flow<i64>),
    Truth(fn(&Machine) -> bool),
    Cell(fn(&mut Machine) -> Cell),
    Value(Kinds, fn(&mut Machine, Span) -> Flow<Value>),
    /// What it takes, what it gives, and how.
    Function(&'static [Kinds], Kinds, fn(&mut Machine, &Call) -> Flow<Value>),
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    pub fn is_function(&self) -> bool {
        matches!(self.form, Form::Function(..))
    }

    /// Several arguments are taken as one list.
    pub(super) fn gathers(&self) -> bool {
        self.usage.contains('…')
    }
}

pub(crate) fn builtin(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.usage.starts_with(name) && builtin.name() == name)
}

const fn entry(usage: &'static str, effects: Effects, form: Form, help: &'static str) -> Builtin {
    Builtin { usage, help, effects, form }
}

const fn compass(name: &'static str) -> Builtin {
    entry(name, PURE, Form::Compass, "a direction: this name as text")
}

const PURE: Effects = Effects::empty();
const LOOK: Effects = Effects::LOOK;
const ATLAS: Effects = Effects::ATLAS;
const VISITS: Effects = Effects::VISITS;
const NUMBER: Kinds = Kinds::NUMBER;
const TEXT: Kinds = Kinds::TEXT;
const LIST: Kinds = Kinds::LIST;
const CELL: Kinds = Kinds::CELL;
const SEQUENCE: Kinds = Kinds::SEQUENCE;

#[rustfmt::skip]
pub(crate) static BUILTINS: &[Builtin] = &[
    entry("here", LOOK, Form::Here, "the walker's cell"),
    entry("ahead", LOOK, Form::Ahead, "the cell that `forward` would enter"),
    entry("behind", LOOK, Form::Cell(|m| m.look(m.state.walk.pose.flipped().side)), "the cell that `back` would enter"),
    entry("beside(n)", LOOK, Form::Function(&[NUMBER], CELL, beside),
        "the cell behind the side n turns to the right; a negative n counts to the left"),
    entry("cell(row, col)", ATLAS, Form::Function(&[NUMBER, NUMBER], CELL, cell),
        "the cell at a row and a column, counted from 0 at the top left"),
    entry("point(x, y)", ATLAS, Form::Function(&[NUMBER, NUMBER], CELL, point), "the cell at x, y"),
    entry("find(label)", ATLAS, Form::Function(&[TEXT.union(NUMBER)], CELL, find),
        "the first cell with this label, in reading order"),
    entry("cells", ATLAS, Form::Value(LIST, |m, at| m.list_cells(None, None, at)),
        "all cells in reading order; on an endless world, the mapped or marked ones"),
    entry("row(n)", ATLAS, Form::Function(&[NUMBER], LIST, row), "the cells of a row, from the left"),
    entry("column(n)", ATLAS, Form::Function(&[NUMBER], LIST, column), "the cells of a column, from the top"),

    entry("trail", Effects::TRAIL, Form::Value(TEXT, Machine::trail), "the labels passed and the notes made"),
    entry("steps", Effects::OTHER, Form::Number(Machine::steps), "the steps of this walk; turns, bumps and falls are none"),
    entry("distinct", VISITS, Form::Number(|m, _| Ok(m.state.walk.visits.distinct as i64)),
        "how many cells this walk has visited"),
    entry("facing", Effects::FACING, Form::Number(|m, _| Ok(m.state.walk.pose.side.0.into())), "the number of the side faced"),
    entry("heading", Effects::FACING, Form::Value(TEXT, |m, _| Ok(Value::text(m.state.heading()))),
        "the compass name of the side faced, or its number if it has none"),
    entry("fell", LOOK, Form::Truth(|m| m.state.walk.fall.is_some()), "whether this walk ended in the void"),
    entry("revisited", VISITS, Form::Truth(|m| m.state.walk.visits.revisited),
        "whether this walk has entered a visited cell"),
    entry("looped", VISITS, Form::Truth(|m| m.state.walk.visits.looped),
        "whether this walk has entered a cell facing as it did on entering it before"),
    entry("answer", Effects::ANSWER, Form::Value(Kinds::all(), Machine::answer), "what this walk reports"),

    entry("input", Effects::INPUT, Form::Value(TEXT, |m, at| m.input(at).map(Value::Text)), "all of standard input"),
    entry("lines(t)", PURE, Form::Function(&[TEXT], LIST, library::lines), "the lines of a text that are not blank"),
    entry("paragraphs(t)", PURE, Form::Function(&[TEXT], LIST, library::paragraphs), "the parts between blank lines"),
    entry("words(t)", PURE, Form::Function(&[TEXT], LIST, library::words), "the parts between white space"),
    entry("chars(t)", PURE, Form::Function(&[TEXT], LIST, library::chars), "the characters of a text"),
    entry("split(t, sep)", PURE, Form::Function(&[TEXT, TEXT], LIST, library::split), "the parts between separators"),
    entry("numbers(t)", PURE, Form::Function(&[TEXT], LIST, library::numbers),
        "the whole numbers in a text, with their minus signs"),
    entry("int(t)", PURE, Form::Function(&[TEXT.union(NUMBER)], NUMBER, library::int), "the whole number that a text is"),
    entry("chunks(xs, n)", PURE, Form::Function(&[SEQUENCE, NUMBER], LIST, library::chunks),
        "a list or a text in pieces of n; the last may be shorter"),
    entry("reverse(xs)", PURE, Form::Function(&[SEQUENCE], SEQUENCE, library::reverse), "a list or a text, backwards"),
    entry("len(xs)", PURE, Form::Function(&[SEQUENCE], NUMBER, library::len), "how many items or characters there are"),
    entry("abs(n)", PURE, Form::Function(&[NUMBER], NUMBER, library::abs), "a number without its sign"),
    entry("min(a, b, …)", PURE, Form::Function(&[LIST], NUMBER.union(TEXT), library::min),
        "the least of some values, or of one list"),
    entry("max(a, b, …)", PURE, Form::Function(&[LIST], NUMBER.union(TEXT), library::max),
        "the greatest of some values, or of one list"),

    compass("north"), compass("northeast"), compass("east"), compass("southeast"),
    compass("south"), compass("southwest"), compass("west"), compass("northwest"),
];

impl Machine {
    pub(super) fn steps(&mut self, at: Span) -> Flow<i64> {
        i64::try_from(self.state.walk.steps).map_err(|_| self.fail(problem::too_many_steps(at)))
    }
}

fn beside(m: &mut Machine, call: &Call) -> Flow<Value> {
    Ok(Value::Cell(m.look(m.state.walk.pose.beside(call.number(0)))))
}

fn cell(m: &mut Machine, call: &Call) -> Flow<Value> {
    let id = m.terrain_mut().at_row_col(RowCol { row: call.number(0), col: call.number(1) });
    Ok(Value::Cell(m.cell(id)))
}

fn point(m: &mut Machine, call: &Call) -> Flow<Value> {
    let id = m.terrain_mut().at_place(Place { x: call.number(0), y: call.number(1), tile: 0 });
    Ok(Value::Cell(m.cell(id)))
}

fn find(m: &mut Machine, call: &Call) -> Flow<Value> {
    let label = m.label(&call.arguments[0], call.span)?;
    let id = m.terrain().labels().find(label.as_str()).map(|bearers| bearers.first);
    Ok(Value::Cell(m.cell(id)))
}

fn row(m: &mut Machine, call: &Call) -> Flow<Value> {
    m.list_cells(Some(call.number(0)), None, call.span)
}

fn column(m: &mut Machine, call: &Call) -> Flow<Value> {
    m.list_cells(None, Some(call.number(0)), call.span)
}
