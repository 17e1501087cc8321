//! The table of built-in names, with their types and help. The checker, completion and `:help` use
//! it, and a test compares it with the manual.

use super::Effects;
use crate::value::{TypeSet, library, numerals, string_library};

pub(crate) struct Builtin {
    pub name: &'static str,
    /// The parameter names, as the help shows them.
    pub parameters: &'static str,
    pub help: &'static str,
    pub kind: BuiltinKind,
}

pub(crate) enum BuiltinKind {
    /// A compass name, whose value is the name as a string.
    Direction,
    /// The list of all compass names.
    Compass,
    Fact(Fact),
    Function(Signature),
}

pub(crate) struct Signature {
    pub parameter_types: &'static [TypeSet],
    /// How many of the last parameters are optional.
    pub optional: usize,
    pub result_type: ResultType,
    pub implementation: Implementation,
}

/// How the type of a built-in's result follows from its arguments.
#[derive(Clone, Copy)]
pub(crate) enum ResultType {
    Fixed(TypeSet),
    /// Items of the first argument, as a list or a string.
    ItemsOfArgument,
    /// A list of slices of the first argument.
    ListOfSlices,
    /// One item of the first argument, or else the second argument.
    ItemOrDefault,
    /// One item of the only argument, or else one of several arguments.
    OneOfArguments,
    /// An integer if the argument is one, and otherwise one of its items.
    IntOrItem,
    /// A table whose default is the argument.
    Table,
    /// A table from the items of the argument to integers.
    Counts,
}

#[derive(Clone, Copy)]
pub(crate) enum Implementation {
    /// A function whose result depends only on its arguments.
    Pure(library::PureFunction, Intrinsic),
    World(WorldFunction),
}

/// Identifies the pure functions that the checker or the code generator treats specially, to avoid
/// a full call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    None,
    /// A function that scans a whole string to build a list.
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
    Table,
}

/// The built-in functions that read or change the world or the random number generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorldFunction {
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
    Random,
    Shuffle,
}

/// A built-in name that reads the current walk or world, such as `steps` or `here`.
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
    Mirrored,
    Fell,
    Revisited,
    Looped,
    Answer,
    Input,
    Cost,
    Reached,
    Route,
    Ways,
    /// This and `Mark` exist only as fields of a walker.
    Ended,
    Mark,
}

const INT: TypeSet = TypeSet::INT;
const BOOL: TypeSet = TypeSet::BOOL;
const STRING: TypeSet = TypeSet::STRING;
const CELL: TypeSet = TypeSet::CELL;
const ANY: TypeSet = TypeSet::ANY;
const LIST: TypeSet = TypeSet::COLLECTION;
const SEQUENCE: TypeSet = TypeSet::SEQUENCE;
const LABEL: TypeSet = TypeSet::INT_OR_STRING;
const CELLS: TypeSet = TypeSet::list_of(CELL);
const STRINGS: TypeSet = TypeSet::list_of(STRING);

impl WorldFunction {
    /// Whether the function changes anything.
    pub fn has_side_effects(self) -> bool {
        matches!(
            self,
            WorldFunction::Reflect | WorldFunction::Swap | WorldFunction::Walker
        ) || self.draws()
    }

    /// Whether the function draws from the random number generator.
    pub fn draws(self) -> bool {
        matches!(self, WorldFunction::Random | WorldFunction::Shuffle)
    }
}

impl Fact {
    /// The fact's type, and the effects of reading it.
    pub fn type_and_effects(self) -> (TypeSet, Effects) {
        match self {
            Fact::Here | Fact::Ahead | Fact::Behind => (CELL, Effects::READ_POSE),
            Fact::Cells => (CELLS, Effects::READ_MAP),
            Fact::Width | Fact::Height => (INT, Effects::READ_MAP),
            Fact::Trail => (STRING, Effects::TRAIL),
            Fact::Steps => (INT, Effects::STEPS),
            Fact::Distinct => (INT, Effects::VISITS),
            Fact::Visited => (CELLS, Effects::VISITS),
            Fact::Facing => (INT, Effects::READ_FACING),
            Fact::Heading => (STRING, Effects::READ_FACING),
            Fact::Mirrored | Fact::Fell | Fact::Ended => (BOOL, Effects::READ_POSE),
            Fact::Revisited | Fact::Looped => (BOOL, Effects::VISITS),
            Fact::Answer => (ANY, Effects::ANSWER),
            Fact::Input => (STRING, Effects::INPUT),
            Fact::Cost => (INT, Effects::READ_POSE.union(Effects::READ_COST)),
            Fact::Mark => (INT, Effects::READ_POSE),
            Fact::Reached => (CELLS, Effects::REACHED),
            Fact::Route => (STRING, Effects::PATH),
            Fact::Ways => (INT, Effects::ALL_PATHS),
        }
    }

    /// Whether reading it needs a complete walk, which a state in a search does not have.
    pub fn needs_full_walk(self) -> bool {
        self == Fact::Fell || self.type_and_effects().1.intersects(Effects::WALK_FACTS)
    }

    pub fn name(self) -> &'static str {
        let builtin = BUILTINS
            .iter()
            .find(|builtin| matches!(builtin.kind, BuiltinKind::Fact(fact) if fact == self));
        builtin.map_or("", |builtin| builtin.name)
    }
}

impl Builtin {
    pub fn signature(&self) -> Option<&Signature> {
        if let BuiltinKind::Function(signature) = &self.kind {
            Some(signature)
        } else {
            None
        }
    }

    pub fn intrinsic(&self) -> Option<Intrinsic> {
        if let Implementation::Pure(_, role) = self.signature()?.implementation {
            Some(role)
        } else {
            None
        }
    }

    pub fn world_function(&self) -> Option<WorldFunction> {
        if let Implementation::World(query) = self.signature()?.implementation {
            Some(query)
        } else {
            None
        }
    }

    pub(super) fn runs_code(&self) -> bool {
        self.world_function()
            .is_some_and(|function| function == WorldFunction::Walker || function.draws())
    }

    /// How the built-in is written: `steps`, or `cell(row, col)`.
    pub fn usage(&self) -> String {
        if self.signature().is_some() {
            format!("{}({})", self.name, self.parameters)
        } else {
            self.name.into()
        }
    }

    /// Makes the last `count` parameters optional.
    const fn optional(mut self, count: usize) -> Builtin {
        if let BuiltinKind::Function(signature) = &mut self.kind {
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
        kind: BuiltinKind::Fact(fact),
    }
}

const fn direction(name: &'static str) -> Builtin {
    Builtin {
        name,
        parameters: "",
        help: "a direction; its value is this name as a string",
        kind: BuiltinKind::Direction,
    }
}

const fn function(
    name: &'static str,
    parameters: &'static str,
    parameter_types: &'static [TypeSet],
    result_type: ResultType,
    implementation: Implementation,
    help: &'static str,
) -> Builtin {
    Builtin {
        name,
        parameters,
        help,
        kind: BuiltinKind::Function(Signature {
            parameter_types,
            optional: 0,
            result_type,
            implementation,
        }),
    }
}

use Implementation::{Pure, World};
use ResultType::Fixed;

#[rustfmt::skip]
pub(crate) static BUILTINS: &[Builtin] = &[
    fact("here", Fact::Here, "the walker's cell"),
    fact("ahead", Fact::Ahead, "the cell that `forward` would enter"),
    fact("behind", Fact::Behind, "the cell that `back` would enter"),
    function("beside", "n", &[INT], Fixed(CELL), World(WorldFunction::Beside),
        "the cell behind the side n turns to the right; a negative n counts to the left"),
    function("cell", "row, col", &[INT, INT], Fixed(CELL), World(WorldFunction::Cell),
        "the cell at a row and a column, counted from 0 at the top left"),
    function("point", "x, y, tile", &[INT, INT, INT], Fixed(CELL), World(WorldFunction::Point),
        "the cell at x, y; on a tiling, that tile of the period, or else its first").optional(1),
    function("find", "label", &[LABEL], Fixed(CELL), World(WorldFunction::Find),
        "the first cell with this label, in reading order"),
    function("find_all", "labels", &[LABEL.union(LIST)], Fixed(CELLS), World(WorldFunction::FindAll),
        "the cells that have one of these labels, in reading order"),
    fact("cells", Fact::Cells,
        "all cells in reading order; in an infinite world, the mapped or marked ones"),
    function("row", "n", &[INT], Fixed(CELLS), World(WorldFunction::Row),
        "the cells of a row, from the left"),
    function("column", "n", &[INT], Fixed(CELLS), World(WorldFunction::Column),
        "the cells of a column, from the top"),
    fact("width", Fact::Width, "the number of columns in the map's longest row"),
    fact("height", Fact::Height, "the number of rows in the map"),
    function("around", "c", &[CELL], Fixed(CELLS), World(WorldFunction::Around),
        "the open cells across the sides of a cell, in the order of its sides"),
    function("touching", "c", &[CELL], Fixed(CELLS), World(WorldFunction::Touching),
        "the open cells that share a side or a corner with a cell"),
    function("next", "c, DIRECTION", &[CELL, LABEL], Fixed(CELL), World(WorldFunction::Next),
        "the cell behind that side of a cell; on squares, also across a corner"),
    function("ray", "c, DIRECTION", &[CELL, LABEL], Fixed(CELLS), World(WorldFunction::Ray),
        "the open cells that a walker would enter, going straight on from a cell"),
    function("distance", "a, b", &[CELL, CELL], Fixed(INT), World(WorldFunction::Distance),
        "the fewest steps between two cells if there were no walls, or -1"),
    function("reflect", "mirror", &[STRING], Fixed(TypeSet::NOTHING), World(WorldFunction::Reflect),
        "turn as a ray does at the mirror \"/\" or \"\\\\\", on squares"),
    function("swap", "a, b", &[CELL, CELL], Fixed(TypeSet::NOTHING), World(WorldFunction::Swap),
        "exchange the labels and the marks of two cells"),
    function("walker", "CELL, DIRECTION", &[CELL.union(STRING), LABEL], Fixed(TypeSet::WALKER),
        World(WorldFunction::Walker), "a new walker on a new walk; move it inside `with`").optional(2),

    fact("trail", Fact::Trail, "the labels passed and the notes added"),
    fact("steps", Fact::Steps, "the number of steps in this walk, not counting turns, bumps or falls"),
    fact("distinct", Fact::Distinct, "the number of different cells that this walk has visited"),
    fact("visited", Fact::Visited, "the cells of this walk, in the order of their first visits"),
    fact("facing", Fact::Facing, "the number of the side faced"),
    fact("heading", Fact::Heading,
        "the compass name of the side faced, or its number if it has none"),
    fact("mirrored", Fact::Mirrored, "whether a seam has swapped the walker's left and right"),
    fact("fell", Fact::Fell, "whether this walk ended in the void"),
    fact("revisited", Fact::Revisited, "whether this walk has entered a visited cell"),
    fact("looped", Fact::Looped,
        "whether this walk has entered the same cell twice, facing the same way"),
    fact("answer", Fact::Answer, "what this walk reports"),
    fact("cost", Fact::Cost,
        "what this walk has paid; after `explore`, the cost of the path found, or -1"),
    fact("reached", Fact::Reached, "the cells that `explore` reached, cheapest first"),
    fact("route", Fact::Route, "the path that `explore` found, as a route for `follow`"),
    fact("ways", Fact::Ways, "the number of cheapest paths to a goal that `explore` found"),

    fact("input", Fact::Input, "all of standard input"),
    function("lines", "s", &[STRING], Fixed(STRINGS), Pure(string_library::lines, Intrinsic::Splits),
        "the non-blank lines of a string"),
    function("paragraphs", "s", &[STRING], Fixed(STRINGS), Pure(string_library::paragraphs, Intrinsic::Splits),
        "the parts between blank lines"),
    function("words", "s", &[STRING], Fixed(STRINGS), Pure(string_library::words, Intrinsic::Splits),
        "the parts between whitespace"),
    function("chars", "s", &[STRING], Fixed(STRINGS), Pure(string_library::chars, Intrinsic::Splits),
        "the characters of a string"),
    function("split", "s, sep", &[STRING, STRING], Fixed(STRINGS), Pure(string_library::split, Intrinsic::Splits),
        "the parts between separators"),
    function("numbers", "s", &[STRING], Fixed(TypeSet::list_of(INT)),
        Pure(numerals::numbers, Intrinsic::Splits), "the integers in a string, with their minus signs"),
    function("join", "xs, sep", &[SEQUENCE, STRING], Fixed(STRING), Pure(string_library::join, Intrinsic::None),
        "the items as they print, separated by `sep` if it is given").optional(1),
    function("replace", "s, a, b", &[STRING, STRING, STRING], Fixed(STRING),
        Pure(string_library::replace, Intrinsic::None), "the string with every `a` replaced by `b`"),
    function("lower", "s", &[STRING], Fixed(STRING), Pure(string_library::lower, Intrinsic::None),
        "the string in lower case"),
    function("upper", "s", &[STRING], Fixed(STRING), Pure(string_library::upper, Intrinsic::None),
        "the string in upper case"),
    function("int", "s, base", &[LABEL, INT], Fixed(INT), Pure(numerals::int, Intrinsic::Int),
        "a string converted to an integer, in base 10 or the given base").optional(1),
    function("digits", "n, base, width", &[INT, INT, INT], Fixed(STRING),
        Pure(numerals::digits, Intrinsic::None),
        "an integer as a string in a base from 2 to 36, padded with zeros to `width`").optional(2),
    function("chunks", "xs, n", &[SEQUENCE, INT], ResultType::ListOfSlices,
        Pure(library::chunks, Intrinsic::Splits),
        "a list or a string in pieces of n; the last may be shorter"),
    function("reverse", "xs", &[SEQUENCE], ResultType::ItemsOfArgument, Pure(library::reverse, Intrinsic::None),
        "a list or a string in reverse order"),
    function("sort", "xs", &[SEQUENCE], ResultType::ItemsOfArgument, Pure(library::sort, Intrinsic::None),
        "a list or a string in ascending order; the sort is stable"),
    function("unique", "xs", &[SEQUENCE], ResultType::ItemsOfArgument, Pure(library::unique, Intrinsic::None),
        "a list or a string without duplicates, keeping the first of each"),
    function("first", "xs, default", &[SEQUENCE, ANY], ResultType::ItemOrDefault, Pure(library::first, Intrinsic::First),
        "the first item, key or character; if there is none, the default, or else an error").optional(1),
    function("last", "xs", &[SEQUENCE], ResultType::ItemOrDefault, Pure(library::last, Intrinsic::None),
        "the last item"),
    function("index", "xs, x", &[SEQUENCE, ANY], Fixed(INT), Pure(library::index, Intrinsic::None),
        "the index of the first x, or -1"),
    function("len", "xs", &[SEQUENCE], Fixed(INT), Pure(library::len, Intrinsic::Len),
        "the number of items, keys or characters"),
    function("table", "default", &[ANY], ResultType::Table, Pure(library::table, Intrinsic::Table),
        "an empty table; a missing key reads as the default, or else is an error").optional(1),
    function("tally", "xs", &[SEQUENCE], ResultType::Counts, Pure(library::tally, Intrinsic::None),
        "a `table(0)` of how often each item occurs, in order of first occurrence; it also serves as a set"),
    function("sum", "xs", &[LIST], Fixed(INT), Pure(library::sum, Intrinsic::Sum),
        "the sum of a list of integers"),
    function("count", "xs", &[LIST], Fixed(INT), Pure(library::count, Intrinsic::Count),
        "the number of true values in a list"),
    function("any", "xs", &[LIST], Fixed(BOOL), Pure(library::any, Intrinsic::Any),
        "whether any value in a list is true; stops at the first that is"),
    function("all", "xs", &[LIST], Fixed(BOOL), Pure(library::all, Intrinsic::All),
        "whether every value in a list is true; stops at the first that is not"),
    function("abs", "n", &[INT], Fixed(INT), Pure(library::abs, Intrinsic::Abs),
        "the absolute value"),
    function("sign", "n", &[INT], Fixed(INT), Pure(library::sign, Intrinsic::Sign),
        "-1, 0 or 1"),
    function("pow", "a, b", &[INT, INT], Fixed(INT), Pure(library::pow, Intrinsic::None),
        "a to the power b, where b is 0 or more"),
    function("min", "a, b, …", &[SEQUENCE], ResultType::OneOfArguments, Pure(library::min, Intrinsic::Min),
        "the smallest of several values, or of one list"),
    function("max", "a, b, …", &[SEQUENCE], ResultType::OneOfArguments, Pure(library::max, Intrinsic::Max),
        "the largest of several values, or of one list"),

    function("random", "n", &[INT.union(SEQUENCE)], ResultType::IntOrItem, World(WorldFunction::Random),
        "a random integer from 0 to n - 1; or a random item of a list, key of a table or character of a string"),
    function("shuffle", "xs", &[SEQUENCE], ResultType::ItemsOfArgument, World(WorldFunction::Shuffle),
        "a list or a string in random order"),

    direction("north"), direction("northeast"), direction("east"), direction("southeast"),
    direction("south"), direction("southwest"), direction("west"), direction("northwest"),
    Builtin { help: "the eight compass names, clockwise from `north`", kind: BuiltinKind::Compass,
        ..direction("compass") },
];

/// Implements `x[(a..b)]`. Its last argument says whether the range includes b. Scripts cannot call
/// it by name.
#[rustfmt::skip]
pub(super) static AT_RANGE: Builtin = function("", "", &[SEQUENCE, INT, INT, BOOL], Fixed(ANY),
    Pure(library::at_range, Intrinsic::None), "");
