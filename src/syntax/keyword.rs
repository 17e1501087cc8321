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
            "take n steps; a negative n goes back. A wall ends the move, the void ends the walk";
        Back "back", "back [n]" => "take n steps backwards, which undoes `forward`";
        Left "left", "left [n]" => "face the next side anticlockwise, n times";
        Right "right", "right [n]" => "face the next side clockwise, n times";
        Face "face", "face DIRECTION" => "face a side, given by its number or its compass name";
        Follow "follow", "follow TEXT" => "run a text as a route of the current world";
        Repeat "repeat", "repeat n { … }" => "run a block n times";
        While "while", "while c { … }" => "run a block as long as a condition holds";
        For "for", "for x in LIST { … }" =>
            "run a block for each item of a list, key of a table or character of a text",
            "[e for x in xs if c]" =>
            "a list; as the only argument of a call it needs no brackets";
        If "if", "if c { … } else { … }" =>
            "choose a block, or as an expression a value; `else if` chains them";
        Break "break", "break" => "leave the innermost loop";
        Let "let", "let x = e, let [a, b] = xs" =>
            "declare variables; `=`, `+=`, `-=` and `*=` change one, or an item such as `xs[i]`";
        Def "def", "def f(a, b) { … }" => "define a function";
        Return "return", "return [e]" => "leave a function, with a value or without";
        World "world", "world NAME [{ … }]" =>
            "select a world, with a fresh map and a fresh walk; with settings, define it first";
        Walk "walk", "walk [from CELL] [facing DIRECTION] { … }" =>
            "begin a fresh walk; marks and walls stay";
        Stop "stop", "stop" => "end the walk";
        Note "note", "note TEXT" => "append to the trail";
        Print "print", "print a, b" => "print values with a space between them";
        Show "show", "show" => "draw the map";
        Assert "assert", "assert c" => "end with an error unless a condition holds";
        Fail "fail", "fail TEXT [at TEXT]" =>
            "end with an error, which points at the piece of input, or the cell of a map, after `at`";
    }
    UnreservedStatement {
        Continue "continue", "continue" => "go on with the next round of the innermost loop";
        Jump "jump", "jump CELL" => "take one step to any cell, keeping the facing";
        Explore "explore", "explore [from CELLS] [facing DIRECTIONS] [carrying a, b] [until c] [where c | { … }]" =>
            "try every way, the cheapest first; afterwards the walk is the way found";
        Move "move", "move { … }" =>
            "in the block of a search: offer the state that this leads to, and go back";
        Pay "pay", "pay n" => "add to the cost of a move, which is 1 if nothing is paid";
        With "with", "with WALKER { … }" =>
            "make that walker's walk the current one inside the block";
    }
    Reserved {
        Else "else";
        And "and", "a and b, a or b, not a" =>
            "combine conditions; the second is looked at only if it matters";
        Or "or";
        Not "not";
        True "true", "true, false" => "the values of conditions";
        False "false";
    }
    Setting {
        Like "like", "like NAME" => "setting: start from the settings of another world";
        Map "map", "map TEXT" =>
            "setting: a cell for each character; a list of rows, or of lists, does too";
        Size "size", "size w, h" => "setting: a blank rectangle";
        Walls "walls", "walls \"#\"" => "setting: the labels that are walls";
        Wall "wall", "wall CELLS SIDE" => "setting: a thin wall on one side of some cells";
        Edge "edge", "edge fall | block | open | wrap | cube" =>
            "setting: the rim is the void, a wall, an endless plane, joined up, or folded";
        Glue "glue", "glue CELLS SIDE to CELLS SIDE [mirrored]" =>
            "setting: join two runs of sides, first to first";
        Node "node", "node \"A\" to \"B C D\" [oneway]" =>
            "setting: a cell of a graph, and its neighbours clockwise, which may need no way back";
        Tile "tile", "tile [[x, y], …]" => "setting: a polygon of a periodic tiling";
        Period "period", "period [x, y], [x, y]" => "setting: the two shifts that repeat the tiles";
        Start "start", "start CELL facing DIRECTION" => "setting: where a walk begins";
        Key "key", "key \"M\" [n] { … }" =>
            "setting: a command for routes; with a name, a number must follow it";
        Arrows "arrows", "arrows \"^ > v <\" [counted]" =>
            "setting: for each side, a command that faces it and steps, once or as often as its number says";
        Numbers "numbers", "numbers decimal | digits" =>
            "setting: whether `12` in a route is twelve steps, or one and two";
        Keys "keys", "keys none | \"L R\"" =>
            "setting: drop the inherited keys, numbers, and the standard commands that are not named";
        On "on", "on fall | bump | enter | revisit { … }" =>
            "setting: a rule, which runs when that happens";
        Answer "answer", "answer EXPR" => "setting: what a walk reports";
        Maze "maze", "maze TEXT" =>
            "setting: a map that is drawn with posts and thin walls, such as `+--+`, `┌──┐` or `|_|`";
        Floor "floor", "floor \".\"" =>
            "setting: each space of the map, and what a short row lacks, is a cell with this label";
        Rectangle "rectangle", "rectangle" => "setting: a short row or a gap in the map is an error";
        Regular "regular", "regular p, q" =>
            "setting: polygons of p sides, q at each corner: a solid, a flat or a hyperbolic tiling";
        Labels "labels", "labels TEXT" => "setting: labels for the cells of a solid or a `size`";
    }
    Contextual {
        In "in", "x in xs, x not in xs" =>
            "whether x is an item of a list, a key of a table or a part of a text";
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
