//! The one table of built-in names. It feeds the checker, completion, `:help` and a test of the
//! manual.

use super::Effects;
use crate::value::{TypeSet, library, numerals, string_library};

pub(crate) struct Builtin {
    pub name: &'static str,
    /// How its parameters are written in the help.
    pub parameters: &'static str,
    pub help: &'static str,
    pub form: Form,
}

pub(crate) enum Form {
    /// A compass name, whose value is its own text.
    Direction,
    /// The list of those names.
    Compass,
    Fact(Fact),
    Function(Signature),
}

pub(crate) struct Signature {
    pub takes: &'static [TypeSet],
    /// How many of those may be left out at the end.
    pub optional: usize,
    pub gives: Gives,
    pub implementation: Implementation,
}

#[derive(Clone, Copy)]
pub(crate) enum Gives {
    Always(TypeSet),
    /// Items of its first argument, as a list or a text.
    Items,
    /// A list of those.
    Pieces,
    /// One item of its first argument, or else its second argument.
    Item,
    /// One item of its only argument, or else one of any number of arguments.
    OneOf,
    /// A table that holds its argument.
    Table,
}

#[derive(Clone, Copy)]
pub(crate) enum Implementation {
    /// It depends on its arguments alone.
    Pure(library::PureFunction, Role),
    World(Query),
}

/// What the checker and the evaluator know of a pure function, to do with less than a call of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// It reads through a whole text to make a list.
    Splits,
    Len,
    Abs,
    Sign,
    Min,
    Max,
    Int,
    Sum,
    Count,
    Any,
    All,
    First,
}

/// The functions that ask the world, or act in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Beside,
    Cell,
    Point,
    Find,
    FindAll,
    Row,
    Column,
    Around,
    Touching,
    Next,
    Ray,
    Distance,
    Reflect,
    Swap,
    Walker,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fact {
    Here,
    Ahead,
    Behind,
    Cells,
    Width,
    Height,
    Trail,
    Steps,
    Distinct,
    Visited,
    Facing,
    Heading,
    Fell,
    Revisited,
    Looped,
    Answer,
    Input,
    Cost,
    Reached,
    Route,
    Ways,
    /// Only a walker has these two.
    Ended,
    Mark,
}

const NUMBER: TypeSet = TypeSet::INT;
const TRUTH: TypeSet = TypeSet::BOOL;
const TEXT: TypeSet = TypeSet::STRING;
const CELL: TypeSet = TypeSet::CELL;
const ANY: TypeSet = TypeSet::ANY;
const LIST: TypeSet = TypeSet::COLLECTION;
const SEQUENCE: TypeSet = TypeSet::SEQUENCE;
const LABEL: TypeSet = TypeSet::DIRECTION;
const CELLS: TypeSet = TypeSet::list_of(CELL);
const TEXTS: TypeSet = TypeSet::list_of(TEXT);

impl Query {
    /// Whether it does more than look.
    pub fn acts(self) -> bool {
        matches!(self, Query::Reflect | Query::Swap | Query::Walker)
    }
}

impl Fact {
    /// Its kind, and what reading it needs.
    pub fn nature(self) -> (TypeSet, Effects) {
        match self {
            Fact::Here | Fact::Ahead | Fact::Behind => (CELL, Effects::LOOK),
            Fact::Cells => (CELLS, Effects::ATLAS),
            Fact::Width | Fact::Height => (NUMBER, Effects::ATLAS),
            Fact::Trail => (TEXT, Effects::TRAIL),
            Fact::Steps => (NUMBER, Effects::STEPS),
            Fact::Distinct => (NUMBER, Effects::VISITS),
            Fact::Visited => (CELLS, Effects::VISITS),
            Fact::Facing => (NUMBER, Effects::FACING),
            Fact::Heading => (TEXT, Effects::FACING),
            Fact::Fell | Fact::Ended => (TRUTH, Effects::LOOK),
            Fact::Revisited | Fact::Looped => (TRUTH, Effects::VISITS),
            Fact::Answer => (ANY, Effects::ANSWER),
            Fact::Input => (TEXT, Effects::INPUT),
            Fact::Cost => (NUMBER, Effects::LOOK.union(Effects::PAID)),
            Fact::Mark => (NUMBER, Effects::LOOK),
            Fact::Reached => (CELLS, Effects::REACHED),
            Fact::Route => (TEXT, Effects::WAY),
            Fact::Ways => (NUMBER, Effects::WAYS),
        }
    }

    /// Whether it needs a whole walk, which the state of a search is not.
    pub fn needs_a_walk(self) -> bool {
        self == Fact::Fell || self.nature().1.intersects(Effects::OF_A_WALK)
    }

    pub fn name(self) -> &'static str {
        let builtin = BUILTINS
            .iter()
            .find(|builtin| matches!(builtin.form, Form::Fact(fact) if fact == self));
        builtin.map_or("", |builtin| builtin.name)
    }
}

impl Builtin {
    pub fn signature(&self) -> Option<&Signature> {
        if let Form::Function(signature) = &self.form {
            Some(signature)
        } else {
            None
        }
    }

    pub fn role(&self) -> Option<Role> {
        if let Implementation::Pure(_, role) = self.signature()?.implementation {
            Some(role)
        } else {
            None
        }
    }

    pub fn query(&self) -> Option<Query> {
        if let Implementation::World(query) = self.signature()?.implementation {
            Some(query)
        } else {
            None
        }
    }

    pub(super) fn runs_code(&self) -> bool {
        self.query() == Some(Query::Walker)
    }

    /// As it is written: `steps`, or `cell(row, col)`.
    pub fn usage(&self) -> String {
        if self.signature().is_some() {
            format!("{}({})", self.name, self.parameters)
        } else {
            self.name.into()
        }
    }

    /// Lets the last parameters be left out.
    const fn optional(mut self, count: usize) -> Builtin {
        if let Form::Function(signature) = &mut self.form {
            signature.optional = count;
        }
        self
    }
}

pub(crate) fn builtin(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

pub(crate) fn built_in_value(name: &str) -> Option<&'static Builtin> {
    builtin(name).filter(|builtin| builtin.signature().is_none())
}

pub(crate) fn built_in_function(name: &str) -> Option<&'static Builtin> {
    builtin(name).filter(|builtin| builtin.signature().is_some())
}

pub(crate) fn built_in_names<'n>(are_functions: bool) -> impl Iterator<Item = &'n str> {
    BUILTINS
        .iter()
        .filter(move |builtin| builtin.signature().is_some() == are_functions)
        .map(|builtin| builtin.name as &str)
}

const fn fact(name: &'static str, fact: Fact, help: &'static str) -> Builtin {
    Builtin {
        name,
        parameters: "",
        help,
        form: Form::Fact(fact),
    }
}

const fn direction(name: &'static str) -> Builtin {
    Builtin {
        name,
        parameters: "",
        help: "a direction: this name as text",
        form: Form::Direction,
    }
}

const fn function(
    name: &'static str,
    parameters: &'static str,
    takes: &'static [TypeSet],
    gives: Gives,
    implementation: Implementation,
    help: &'static str,
) -> Builtin {
    Builtin {
        name,
        parameters,
        help,
        form: Form::Function(Signature {
            takes,
            optional: 0,
            gives,
            implementation,
        }),
    }
}

use Gives::Always;
use Implementation::{Pure, World};

#[rustfmt::skip]
pub(crate) static BUILTINS: &[Builtin] = &[
    fact("here", Fact::Here, "the walker's cell"),
    fact("ahead", Fact::Ahead, "the cell that `forward` would enter"),
    fact("behind", Fact::Behind, "the cell that `back` would enter"),
    function("beside", "n", &[NUMBER], Always(CELL), World(Query::Beside),
        "the cell behind the side n turns to the right; a negative n counts to the left"),
    function("cell", "row, col", &[NUMBER, NUMBER], Always(CELL), World(Query::Cell),
        "the cell at a row and a column, counted from 0 at the top left"),
    function("point", "x, y", &[NUMBER, NUMBER], Always(CELL), World(Query::Point),
        "the cell at x, y"),
    function("find", "label", &[LABEL], Always(CELL), World(Query::Find),
        "the first cell with this label, in reading order"),
    function("find_all", "labels", &[LABEL.union(LIST)], Always(CELLS), World(Query::FindAll),
        "the cells that bear one of these labels, in reading order"),
    fact("cells", Fact::Cells,
        "all cells in reading order; on an endless world, the mapped or marked ones"),
    function("row", "n", &[NUMBER], Always(CELLS), World(Query::Row),
        "the cells of a row, from the left"),
    function("column", "n", &[NUMBER], Always(CELLS), World(Query::Column),
        "the cells of a column, from the top"),
    fact("width", Fact::Width, "how many columns the map has, by its longest row"),
    fact("height", Fact::Height, "how many rows the map has"),
    function("around", "c", &[CELL], Always(CELLS), World(Query::Around),
        "the open cells across the sides of a cell, in the order of its sides"),
    function("touching", "c", &[CELL], Always(CELLS), World(Query::Touching),
        "the open cells that share a side or a corner with a cell"),
    function("next", "c, DIRECTION", &[CELL, LABEL], Always(CELL), World(Query::Next),
        "the cell behind that side of a cell; on squares, also across a corner"),
    function("ray", "c, DIRECTION", &[CELL, LABEL], Always(CELLS), World(Query::Ray),
        "the open cells that a walker would enter, going straight on from a cell"),
    function("distance", "a, b", &[CELL, CELL], Always(NUMBER), World(Query::Distance),
        "the fewest steps between two cells if there were no walls, or -1"),
    function("reflect", "mirror", &[TEXT], Always(TypeSet::NOTHING), World(Query::Reflect),
        "turn as a ray does at the mirror \"/\" or \"\\\\\", on squares"),
    function("swap", "a, b", &[CELL, CELL], Always(TypeSet::NOTHING), World(Query::Swap),
        "exchange the labels and the marks of two cells"),
    function("walker", "CELL, DIRECTION", &[CELL.union(TEXT), LABEL], Always(TypeSet::WALKER),
        World(Query::Walker), "a new walker on a fresh walk; `with` moves it").optional(2),

    fact("trail", Fact::Trail, "the labels passed and the notes made"),
    fact("steps", Fact::Steps, "the steps of this walk; turns, bumps and falls are none"),
    fact("distinct", Fact::Distinct, "how many cells this walk has visited"),
    fact("visited", Fact::Visited, "the cells of this walk, in the order of their first visits"),
    fact("facing", Fact::Facing, "the number of the side faced"),
    fact("heading", Fact::Heading,
        "the compass name of the side faced, or its number if it has none"),
    fact("fell", Fact::Fell, "whether this walk ended in the void"),
    fact("revisited", Fact::Revisited, "whether this walk has entered a visited cell"),
    fact("looped", Fact::Looped,
        "whether this walk has entered a cell facing as it did on entering it before"),
    fact("answer", Fact::Answer, "what this walk reports"),
    fact("cost", Fact::Cost,
        "what this walk has paid; after `explore`, the cost of the way found, or -1"),
    fact("reached", Fact::Reached, "the cells that `explore` reached, the cheapest first"),
    fact("route", Fact::Route, "the way that `explore` found, as a route for `follow`"),
    fact("ways", Fact::Ways, "how many cheapest ways `explore` found to a goal"),

    fact("input", Fact::Input, "all of standard input"),
    function("lines", "t", &[TEXT], Always(TEXTS), Pure(string_library::lines, Role::Splits),
        "the lines of a text that are not blank"),
    function("paragraphs", "t", &[TEXT], Always(TEXTS), Pure(string_library::paragraphs, Role::Splits),
        "the parts between blank lines"),
    function("words", "t", &[TEXT], Always(TEXTS), Pure(string_library::words, Role::Splits),
        "the parts between white space"),
    function("chars", "t", &[TEXT], Always(TEXTS), Pure(string_library::chars, Role::Splits),
        "the characters of a text"),
    function("split", "t, sep", &[TEXT, TEXT], Always(TEXTS), Pure(string_library::split, Role::Splits),
        "the parts between separators"),
    function("numbers", "t", &[TEXT], Always(TypeSet::list_of(NUMBER)),
        Pure(numerals::numbers, Role::Splits), "the whole numbers in a text, with their minus signs"),
    function("join", "xs, sep", &[SEQUENCE, TEXT], Always(TEXT), Pure(string_library::join, Role::Plain),
        "the items as they print, with `sep` between them if it is given").optional(1),
    function("replace", "t, a, b", &[TEXT, TEXT, TEXT], Always(TEXT),
        Pure(string_library::replace, Role::Plain), "a text with every `a` made `b`"),
    function("lower", "t", &[TEXT], Always(TEXT), Pure(string_library::lower, Role::Plain),
        "a text in lower case"),
    function("upper", "t", &[TEXT], Always(TEXT), Pure(string_library::upper, Role::Plain),
        "a text in upper case"),
    function("int", "t, base", &[LABEL, NUMBER], Always(NUMBER), Pure(numerals::int, Role::Int),
        "the whole number that a text is, in base 10 or in the base given").optional(1),
    function("digits", "n, base, width", &[NUMBER, NUMBER, NUMBER], Always(TEXT),
        Pure(numerals::digits, Role::Plain),
        "a number as text in a base from 2 to 36, padded with zeros to `width`").optional(2),
    function("chunks", "xs, n", &[SEQUENCE, NUMBER], Gives::Pieces,
        Pure(library::chunks, Role::Splits),
        "a list or a text in pieces of n; the last may be shorter"),
    function("reverse", "xs", &[SEQUENCE], Gives::Items, Pure(library::reverse, Role::Plain),
        "a list or a text, backwards"),
    function("sort", "xs", &[SEQUENCE], Gives::Items, Pure(library::sort, Role::Plain),
        "a list or a text in order; equal items stay as they came"),
    function("unique", "xs", &[SEQUENCE], Gives::Items, Pure(library::unique, Role::Plain),
        "a list or a text with only the first of equal items"),
    function("first", "xs, default", &[SEQUENCE, ANY], Gives::Item, Pure(library::first, Role::First),
        "the first item, key or character; if there is none, the default, or else an error").optional(1),
    function("last", "xs", &[SEQUENCE], Gives::Item, Pure(library::last, Role::Plain),
        "the last item"),
    function("index", "xs, x", &[SEQUENCE, ANY], Always(NUMBER), Pure(library::index, Role::Plain),
        "where x first is, or -1"),
    function("len", "xs", &[SEQUENCE], Always(NUMBER), Pure(library::len, Role::Len),
        "how many items, keys or characters there are"),
    function("table", "default", &[ANY], Gives::Table, Pure(library::table, Role::Plain),
        "an empty table; a missing key reads as the default, or else is an error").optional(1),
    function("sum", "xs", &[LIST], Always(NUMBER), Pure(library::sum, Role::Sum),
        "the sum of some numbers"),
    function("count", "xs", &[LIST], Always(NUMBER), Pure(library::count, Role::Count),
        "how many of some conditions hold"),
    function("any", "xs", &[LIST], Always(TRUTH), Pure(library::any, Role::Any),
        "whether one of some conditions holds; it stops at the first that does"),
    function("all", "xs", &[LIST], Always(TRUTH), Pure(library::all, Role::All),
        "whether all of some conditions hold; it stops at the first that does not"),
    function("abs", "n", &[NUMBER], Always(NUMBER), Pure(library::abs, Role::Abs),
        "a number without its sign"),
    function("sign", "n", &[NUMBER], Always(NUMBER), Pure(library::sign, Role::Sign),
        "-1, 0 or 1"),
    function("min", "a, b, …", &[SEQUENCE], Gives::OneOf, Pure(library::min, Role::Min),
        "the least of some values, or of one list"),
    function("max", "a, b, …", &[SEQUENCE], Gives::OneOf, Pure(library::max, Role::Max),
        "the greatest of some values, or of one list"),

    direction("north"), direction("northeast"), direction("east"), direction("southeast"),
    direction("south"), direction("southwest"), direction("west"), direction("northwest"),
    Builtin { help: "the eight names of directions, clockwise from `north`", form: Form::Compass,
        ..direction("compass") },
];

/// `whole[(a..b)]`, and whether that holds b. No name calls it.
#[rustfmt::skip]
pub(super) static AT_RANGE: Builtin = function("", "", &[SEQUENCE, NUMBER, NUMBER, TRUTH], Always(ANY),
    Pure(library::at_range, Role::Plain), "");
