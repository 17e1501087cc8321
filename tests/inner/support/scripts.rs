//! Generates scripts that mostly compile, so that they reach the evaluator.

use super::random::Random;
use super::worlds;

/// The variables that generated code uses.
pub const VARIABLES: &str =
    "let a = 0; let b = 1; let n = 0; let t = \"é1\"; let xs = [1, -1, 2]; let tb = table(0)\n";

/// Picks one of `forms` and expands its placeholders: `$n` integer, `$c` boolean, `$t` string, `$l`
/// list, `$p` cell, `$v` any value, `$b` block and `$r` route. The first `simple` forms have no
/// placeholders, and only they are used at depth 0.
fn fill(random: &mut Random, depth: usize, simple: usize, forms: &[&str]) -> String {
    let form = random.pick(if depth == 0 { &forms[..simple] } else { forms });
    let mut pieces = form.split('$');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let depth = depth.saturating_sub(1);
        let kind = if piece.starts_with('v') || random.one_in(60) {
            random.pick(&['n', 'c', 't', 'l', 'p'])
        } else {
            piece.chars().next().unwrap()
        };
        filled += &match kind {
            _ if piece.starts_with('b') => block(random, depth),
            _ if piece.starts_with('r') => route(random),
            'n' => fill(random, depth, 14, INTEGERS),
            'c' => fill(random, depth, 5, BOOLEANS),
            't' => fill(random, depth, 7, STRINGS),
            'l' => fill(random, depth, 3, LISTS),
            _ => fill(random, depth, 3, CELLS),
        };
        filled += &piece[1..];
    }
    filled
}

#[rustfmt::skip]
const INTEGERS: &[&str] = &[
    "1", "0", "2", "3", "-1", "40", "300", "a", "b", "steps", "facing", "here.mark", "distinct", "n",
    "9223372036854775807", "(-9223372036854775807 - 1)", "($n + $n)", "($n - $n)", "($n * $n)", "($n / $n)", "($n % $n)",
    "(- $n)", "abs($n)", "min($n, $n)", "max($l)", "len($t)", "len($l)", "int($t)", "$p.mark", "$p.x", "$p.y", "$p.row",
    "$p.col", "$p.first", "$p.sides", "xs[$n]", "f($n)", "tb[$v]", "sum($l)", "count($c for b in $l)", "index($l, $v)", "sign($n)", "distance($p, $p)", "cost", "ways", "$p.cost", "width", "int($t, $n)", "walker($p).steps", "(if $c { $n } else { $n })",
    "random($n)", "random($l)", "pow($n, $n)", "tally($l)[$v]", "first($l, $n)", "[$n, $p][0]", "[[$n, $t], [$n, $t]][$n][0]", "first(b for [b, _] in [[$n, $v]])",
];
#[rustfmt::skip]
const BOOLEANS: &[&str] = &[
    "true", "fell", "revisited", "looped", "ahead.open", "$n < $n", "$n == $n", "$v != $v", "$t <= $t", "not $c",
    "($c and $c)", "($c or $c)", "$p.wall", "$p.visited", "$v in $l", "$t not in $t", "$v in tb", "$p.best", "any($c for t in $t)", "$p.open",
    "mirrored", "random(3) == 0", "all($c for b in ray($p, $n))", "$p.label == $p.label", "$t[$n] == $v", "$t != \"a\"", "[$n, $p] in tb",
];
#[rustfmt::skip]
const STRINGS: &[&str] = &[
    "t", "\"\"", "\"a猫 -3\"", "trail", "heading", "input", "north", "\"{$v}\"", "($t + $t)", "$t[$n]", "$t[$n..$n]",
    "$t[$n..]", "reverse($t)", "$p.label", "join($l, $t)", "replace($t, $t, $t)", "digits($n, $n)", "sort($t)", "($t * $n)", "route", "\"{answer}\"",
    "shuffle($t)", "random($t)", "lower($t)", "upper($t)", "$t[..=$n]", "compass[$n]", "first($t)",
];
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "xs", "[]", "cells", "[$v, $v]", "($n..$n)", "($l + $l)", "$l[..$n]", "reverse($l)", "chunks($l, $n)", "chunks($t, $n)",
    "lines($t)", "paragraphs($t)", "words($t)", "chars($t)", "split($t, $t)", "numbers($t)", "row($n)", "[$v for a in $l if $c]", "sort($l)", "unique($l)", "($l * $n)", "($l - $l)", "around($p)", "touching($p)", "visited", "reached", "column($n)",
    "shuffle($l)", "[a for a in tally($t)]", "($n..=$n)", "find_all($t)", "ray($p, $n)", "ray($p, southwest)", "[[$n, $p], [$n, $n]]", "[a for a in tb]",
];
const CELLS: &[&str] = &[
    "here",
    "ahead",
    "behind",
    "beside($n)",
    "cell($n, $n)",
    "point($n, $n)",
    "point($n, $n, $n)",
    "random(around($p))",
    "find($t)",
    "cells[$n]",
    "next($p, $n)",
    "next($p, \"NE\")",
];
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "forward", "left", "right", "back", "$r", "a += 1", "forward $n", "back $n", "left $n", "right $n", "face $n", "face $t",
    "follow $t", "a = $n", "b -= $n", "t += $t", "xs += $l", "xs = $l", "$p.mark = $n", "$p.mark += $n", "$p.wall = $c",
    "note $v", "print $v, $v", "f($n)", "show", "stop", "assert $c", "fail $t at $v", "repeat $n {$b}", "while $c {$b}",
    "while a < $n {$b; a += 1}", "for b in $l {$b}", "for t in $t {$b}", "if $c {$b} else {$b}", "repeat 3 { if $c { break };$b}",
    "walk {$b}", "walk from $p facing $n {$b}", "let b = $v", "xs[$n] = $v", "tb[$v] += $n", "tb -= $l", "[a, b] = $l", "a *= $n", "jump $p", "reflect(\"/\")",
    "$p.label = $t", "with walker($p) {$b}", "for b in 0..3 { if $c { continue };$b}", "pay $n", "explore until $c or cost > 3",
    "explore from $p carrying a where $c and cost < 3", "explore carrying b until cost > 4 { move {$b}; move { forward; pay $n } }", "reselect()",
    "swap($p, $p)", "for b in $n..=$n {$b}", "for [a, b] in $l {$b}", "xs[$n][$n] = $n", "tb[[$n, $v]] = $v", "repeat 40 {$b}",
    "for c in ray($p, \"NE\") { c.mark += 1; if $c { break } }",
];
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "numbers digits", "key \"0\" {$b}", "key \" \" {$b}", "key \"k\" m { forward m }", "on fall { a += 1; walk {} }",
    "on bump { walk from $p {} }", "for i in 0..2 { key \"k{i}\" { right i } }", "labels $t", "maze $t", "floor $t", "rectangle", "regular $n, $n", "key \"k\" {$b}", "key $t {$b}", "on enter {$b}", "on revisit {$b}", "on bump {$b}", "on fall {$b}",
    "answer $v", "start $p facing $n", "wall $p $n", "glue $l 0 to $l 2", "arrows $t", "walls $t", "map $v", "size $n, $n",
    "tile [[0, 0], [$n, $n], [$n, $n]]; period [$n, 0], [$n, $n]", "tile [[0, 0], [$n, $n], [$n, $n]]",
];

pub fn route(random: &mut Random) -> String {
    random.several(6, "", |random| {
        random
            .pick(&["F", "L", "R", "1", "2R", "B", "3L", "7"])
            .into()
    })
}

pub fn block(random: &mut Random, depth: usize) -> String {
    random.several(4, "; ", |random| fill(random, depth, 6, STATEMENTS))
}

pub fn script(random: &mut Random) -> String {
    let shape = if random.one_in(6) {
        String::new()
    } else {
        worlds::settings(random)
    };
    let extras = if random.one_in(3) {
        String::new()
    } else {
        random.several(2, "; ", |random| fill(random, 2, 1, SETTINGS))
    };
    let (body, function) = (block(random, 3), block(random, 1));
    format!(
        "{VARIABLES}def reselect() {{ world w }}\ndef f(n) {{ {function}; return n }}\nworld w {{ {shape}; {extras} }}\n{body}"
    )
}
