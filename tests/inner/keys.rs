//! Checks that a list behaves the same in every representation: tuple, vector, range or cell list.

use super::support::random::{Random, for_all};
use super::support::run::Run;
use crate::eval::Options;

/// Item expressions. Those of one type are in ascending order.
const ITEMS: &[&str] = &[
    "-2147483649",
    "-2147483648",
    "-1",
    "0",
    "1",
    "2147483647",
    "2147483648",
    "cell(0, 0)",
    "cell(0, 1)",
    "\"a\"",
    "true",
];
const NUMBERS: usize = 7;

fn items(random: &mut Random, choices: usize) -> Vec<usize> {
    (0..random.below(7))
        .map(|_| random.below(choices))
        .collect()
}

/// Returns a random one of several expressions that evaluate to the list of `items`.
fn list_expression(random: &mut Random, items: &[usize]) -> String {
    let texts: Vec<&str> = items.iter().map(|&item| ITEMS[item]).collect();
    let (all, cut) = (texts.join(", "), random.below(texts.len() + 1));
    match random.below(5) {
        0 => format!("[{all}]"),
        1 => format!("[\"x\", {all}][1..]"),
        2 => format!("[x for x in [{all}]]"),
        3 => format!(
            "[{}] + [{}]",
            texts[..cut].join(", "),
            texts[cut..].join(", ")
        ),
        _ => format!("overwritten([{all}])"),
    }
}

fn printed(script: &str) -> String {
    let preamble = "world w { size 2, 1 }
        def overwritten(xs) { let ys = [here] * len(xs); for i in 0..len(xs) { ys[i] = xs[i] }; return ys }
        let _ = overwritten([])";
    Run::new(Options::default(), "").transcript(&format!("{preamble}\n{script}"))
}

#[test]
fn equal_lists_are_one_key() {
    for_all(600, |random| {
        let a = items(random, ITEMS.len());
        let mut b = a.clone();
        if !b.is_empty() && random.one_in(2) {
            b[random.below(a.len())] = random.below(ITEMS.len());
        }
        let script = format!(
            "let a = {}; let b = {}; let t = table(); t[a] = 1; t[[a, 0]] = 2
             print a == b, b in t, [b, 0] in t, b in [a], len(unique([a, b])) == 1, \"{{a}}\" == \"{{b}}\"",
            list_expression(random, &a),
            list_expression(random, &b),
        );
        let expected = vec![(a == b).to_string(); 6].join(" ");
        assert_eq!(printed(&script).trim_end(), expected, "{script}");
    });
}

#[test]
fn ranges_and_lists_of_cells_are_keys_too() {
    let script = "let t = table(0); for key in [0..2, [0, 1], cells, [here, ahead], 0..9, [n for n in 0..9]] { t[key] += 1 }
                  print [t[key] for key in t]";
    assert_eq!(printed(script), "[2, 2, 2]\n");
}

#[test]
fn lists_of_numbers_are_sorted_item_by_item() {
    for_all(300, |random| {
        let longest = random.between(1, 6) as usize;
        let lists = (0..random.below(8)).map(|_| items(random, NUMBERS));
        let mut lists: Vec<Vec<usize>> = lists.collect();
        lists.iter_mut().for_each(|list| list.truncate(longest));
        let all: Vec<String> = lists
            .iter()
            .map(|list| list_expression(random, list))
            .collect();
        let script = format!("print sort([{}])", all.join(", "));
        lists.sort();
        let number = |&item: &usize| ITEMS[item].parse::<i64>().unwrap();
        let sorted: Vec<Vec<i64>> = lists
            .iter()
            .map(|it| it.iter().map(number).collect())
            .collect();
        assert_eq!(printed(&script), format!("{sorted:?}\n"), "{script}");
    });
}
