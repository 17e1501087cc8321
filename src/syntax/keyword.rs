//! The table of keywords, with the help for each. The parser, suggestions, syntax highlighting,
//! completion and `:help` all use it.

use std::fmt;

/// Where a keyword can appear, and whether it can also be used as a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WordClass {
    /// A reserved word that starts a statement.
    Statement,
    /// A word that starts a statement, but can also be used as a name.
    UnreservedStatement,
    /// A reserved word that does not start a statement.
    Reserved,
    /// A word that starts a setting in a world definition.
    Setting,
    /// A word that is a keyword inside certain statements or settings, and a name elsewhere.
    Contextual,
    /// One of the words that may follow `edge` or `on`.
    Choice,
}

/// One form of a keyword, and its help text.
pub(crate) struct Usage {
    pub form: &'static str,
    pub help: &'static str,
}

macro_rules! keywords {
    ($($class:ident { $($name:ident $text:literal $(, $form:literal => $help:literal)*;)* })*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Keyword {
            $($($name,)*)*
        }

        /// An enum for each class of keywords, so that the compiler checks that a `match` covers
        /// the class.
        #[allow(dead_code, reason = "not every class is matched")]
        pub(crate) mod classes {
            $(#[derive(Clone, Copy)]
            pub enum $class {
                $($name,)*
            }

            impl $class {
                pub fn of(word: &str) -> Option<$class> {
                    match word {
                        $($text => Some($class::$name),)*
                        _ => None,
                    }
                }
            }
            )*
        }

        impl Keyword {
            pub const ALL: &[Keyword] = &[$($(Keyword::$name,)*)*];

            pub fn of(word: &str) -> Option<Keyword> {
                match word {
                    $($($text => Some(Keyword::$name),)*)*
                    _ => None,
                }
            }

            pub fn text(self) -> &'static str {
                match self {
                    $($(Keyword::$name => $text,)*)*
                }
            }

            pub fn class(self) -> WordClass {
                match self {
                    $($(Keyword::$name)|* => WordClass::$class,)*
                }
            }

            /// The forms of the keyword. Empty for one that only appears in the forms of others.
            pub fn usages(self) -> &'static [Usage] {
                match self {
                    $($(Keyword::$name => &[$(Usage { form: $form, help: $help }),*],)*)*
                }
            }
        }
    };
}

keywords! {
    Statement {
        Forward "forward", "forward [n]" =>
            "take n steps, backwards if n is negative. A wall ends the move, and the void ends the walk";
        Back "back", "back [n]" => "take n steps backwards, which undoes `forward`";
        Left "left", "left [n]" => "face the next side anticlockwise, n times";
        Right "right", "right [n]" => "face the next side clockwise, n times";
        Face "face", "face DIRECTION" => "face a side, given by its number or its compass name";
        Follow "follow", "follow STRING" => "run a string as a route in the current world";
        Repeat "repeat", "repeat n { … }" => "run a block n times";
        While "while", "while c { … }" => "run a block while a condition is true";
        For "for", "for x in LIST { … }" =>
            "run a block for each item of a list, key of a table or character of a string",
            "[e for x in xs if c]" =>
            "a list comprehension; as the only argument of a call it needs no brackets";
        If "if", "if c { … } else { … }" =>
            "run one of several blocks, or as an expression choose a value; chain with `else if`";
        Break "break", "break" => "leave the innermost loop";
        Let "let", "let x = e, let [a, b] = xs" =>
            "declare variables; `=`, `+=`, `-=` and `*=` assign to one, or to an item such as `xs[i]`";
        Def "def", "def f(a, b) { … }" => "define a function";
        Return "return", "return [e]" => "return from a function, with or without a value";
        World "world", "world NAME [{ … }]" =>
            "select a world, which resets its map and starts a new walk; with settings, define it first";
        Walk "walk", "walk [from CELL] [facing DIRECTION] { … }" =>
            "start a new walk; marks and walls are kept";
        Stop "stop", "stop" => "end the walk";
        Note "note", "note VALUE" => "append to the trail";
        Print "print", "print a, b" => "print values, separated by spaces";
        Show "show", "show" => "draw the map";
        Assert "assert", "assert c" => "stop with an error if the condition is false";
        Fail "fail", "fail STRING [at PLACE]" =>
            "stop with an error; after `at`, give the part of the input or the map cell to point at";
    }
    UnreservedStatement {
        Continue "continue", "continue" => "skip to the next iteration of the innermost loop";
        Jump "jump", "jump CELL" => "take one step to any cell, keeping the facing";
        Explore "explore", "explore [from CELLS] [facing DIRECTIONS] [carrying a, b] [until c] [where c | { … }]" =>
            "search for the cheapest path; afterwards the current walk is the path found";
        Move "move", "move { … }" =>
            "in the block of a search: try these actions as one move, then restore the state";
        Pay "pay", "pay n" => "add to the cost of a move; without `pay`, a move costs 1";
        With "with", "with WALKER { … }" =>
            "run the block with this walker's walk as the current walk";
    }
    Reserved {
        Else "else";
        And "and", "a and b, a or b, not a" =>
            "boolean operators; the right operand is evaluated only if it is needed";
        Or "or";
        Not "not";
        True "true", "true, false" => "the boolean values";
        False "false";
    }
    Setting {
        Like "like", "like NAME" => "setting: inherit the settings of another world";
        Map "map", "map EXPR" =>
            "setting: one cell for each character; also takes a list of rows or a list of lists";
        Size "size", "size w, h" => "setting: a blank rectangle";
        Walls "walls", "walls \"#\"" => "setting: the labels that are walls";
        Wall "wall", "wall CELLS SIDE" => "setting: a thin wall on one side of some cells";
        Edge "edge", "edge fall | block | open | wrap | cube" =>
            "setting: what lies past the edge: the void, a wall, an infinite plane, the \
             opposite edge or the next face of a cube";
        Glue "glue", "glue CELLS SIDE to CELLS SIDE [mirrored]" =>
            "setting: join two rows of sides into a seam, the first to the first";
        Node "node", "node \"A\" to \"B C D\" [oneway]" =>
            "setting: a node of a graph and its neighbours, clockwise; with `oneway` they need not link back";
        Tile "tile", "tile [[x, y], …]" => "setting: a polygon of a periodic tiling";
        Period "period", "period [x, y], [x, y]" => "setting: the two translations that repeat the tiles";
        Start "start", "start CELL facing DIRECTION" => "setting: where a walk begins";
        Key "key", "key \"M\" [n] { … }" =>
            "setting: define a route command; with a parameter, a number must follow it in the route";
        Arrows "arrows", "arrows \"^ > v <\" [counted]" =>
            "setting: a command for each side that faces it and takes one step, or with \
             `counted` the given number of steps";
        Numbers "numbers", "numbers decimal | digits" =>
            "setting: whether `12` in a route means twelve steps, or one step and then two";
        Keys "keys", "keys none | \"L R\"" =>
            "setting: remove inherited keys, numbers and any standard command that is not listed";
        On "on", "on fall | bump | enter | revisit { … }" =>
            "setting: a rule that runs when the event happens";
        Answer "answer", "answer EXPR" => "setting: what a walk reports";
        Maze "maze", "maze EXPR" =>
            "setting: a map that is drawn with posts and thin walls, such as `+--+`, `┌──┐` or `|_|`";
        Floor "floor", "floor \".\"" =>
            "setting: turn the spaces in the map, and the missing ends of short rows, into cells with this label";
        Rectangle "rectangle", "rectangle" => "setting: make a short row or a gap in the map an error";
        Regular "regular", "regular p, q" =>
            "setting: polygons with p sides, q at each corner, which form a solid, a flat \
             tiling or a hyperbolic one";
        Labels "labels", "labels EXPR" => "setting: labels for the cells of a solid or a `size`";
    }
    Contextual {
        In "in", "x in xs, x not in xs" =>
            "whether x is an item of a list, a key of a table or a substring of a string";
        From "from";
        Facing "facing";
        At "at";
        To "to";
        Mirrored "mirrored";
        Decimal "decimal";
        Digits "digits";
        None "none";
        Carrying "carrying";
        Until "until";
        Where "where";
        Counted "counted";
        Oneway "oneway";
    }
    Choice {
        Fall "fall";
        Block "block";
        Open "open";
        Wrap "wrap";
        Cube "cube";
        Bump "bump";
        Enter "enter";
        Revisit "revisit";
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.text())
    }
}

impl WordClass {
    pub fn of(word: &str) -> Option<WordClass> {
        Keyword::of(word).map(Keyword::class)
    }

    pub fn contains(self, word: &str) -> bool {
        WordClass::of(word) == Some(self)
    }

    pub fn words(self) -> impl Iterator<Item = &'static str> {
        let keywords = Keyword::ALL.iter();
        keywords
            .filter(move |keyword| keyword.class() == self)
            .map(|keyword| keyword.text())
    }
}

pub(crate) fn is_reserved(word: &str) -> bool {
    matches!(
        WordClass::of(word),
        Some(WordClass::Statement | WordClass::Reserved)
    )
}

pub(crate) fn statement_words() -> impl Iterator<Item = &'static str> {
    WordClass::Statement
        .words()
        .chain(WordClass::UnreservedStatement.words())
}
