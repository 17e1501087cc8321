//! The options and the output of `walk cases`. That its routes are complete is in `mutation.rs`.

use crate::harness::{Sandbox, walk, with_world};
use serde_json::json;
use std::collections::{BTreeSet, HashSet};

/// Returns the cases, after checking that they are different, sorted by length and valid.
#[track_caller]
fn cases(folder: &Sandbox, world: &str, options: &[&str]) -> Vec<String> {
    let printed = folder.walk(&[&["cases", world], options].concat(), "");
    assert_eq!((printed.status, printed.err.as_str()), (0, ""));
    let routes: Vec<String> = printed.out.lines().map(String::from).collect();
    assert!(routes.is_sorted_by_key(|route| route.chars().count()));
    assert_eq!(routes.iter().collect::<HashSet<_>>().len(), routes.len());
    let answers = folder.walk(&["-w", world, "--format", "json"], &printed.out);
    let objects = answers.objects();
    let answered = objects.iter().filter(|it| it["answer"].is_string());
    assert_eq!((answers.status, answered.count()), (0, routes.len()));
    routes
}

/// The characters of the routes, with `1` for any digit.
fn characters(routes: &[String]) -> String {
    let all = routes.iter().flat_map(|route| route.chars());
    let set: BTreeSet<char> = all.map(|c| if c.is_numeric() { '1' } else { c }).collect();
    set.into_iter().filter(|&c| c != ' ').collect()
}

#[test]
fn routes_use_the_commands_of_the_world_or_those_that_are_named() {
    #[rustfmt::skip]
    let table: [(&str, &[&str], &str); 8] = [
        ("like warped", &[], "1LR"),
        ("like pentagon", &[], "1LRac"),
        ("like pentagon", &["--commands", "F a c"], "Fac"),
        ("like warped", &["--commands", "7 R B"], "1BR"),
        (r#"map ["ab", "cd"]; keys "L R F B""#, &[], "BFLR"),
        (r#"map ["ab", "cd"]; keys none; arrows "^ > v <""#, &[], "<>^v"),
        (r#"map ["ab", "cd"]; keys none; arrows "U R D L" counted"#, &[], "1DLRU"),
        (r#"map ["ab", "cd"]; keys "F"; key "-" { left }"#, &["--commands", "- F"], "-F"),
    ];
    for (settings, options, expected) in table {
        let folder = with_world(settings);
        for kind in [&[][..], &["--random", "50"]] {
            let routes = cases(&folder, "w.walk", &[options, kind].concat());
            assert_eq!(characters(&routes), expected, "{settings} {kind:?}");
        }
    }
    let unknown = walk(&["cases", "warped", "--commands", "F a"], "");
    unknown.assert_fails(2, "unknown-command", "`a` is not a command");
}

#[test]
fn random_routes_depend_on_the_seed_and_most_get_far() {
    let folder = Sandbox::new();
    let random = |seed| cases(&folder, "warped", &["--random", "500", "--seed", seed]);
    let routes = random("0");
    assert_eq!(routes.len(), 500);
    assert_eq!(routes, cases(&folder, "warped", &["--random", "500"]));
    assert_ne!(routes, random("1"));
    assert!(routes[0].len() < 5 && routes[499].len() > 50);

    let answers = walk(&["--format", "json"], routes.join("\n")).objects();
    let far = answers.iter().filter(|it| it["steps"].as_u64() >= Some(10));
    assert!(far.count() > 300);
    let falls = answers.iter().filter(|it| it["fell"] == true).count();
    assert!((100..400).contains(&falls), "{falls}");
}

#[test]
fn random_routes_are_found_even_where_few_short_ones_exist() {
    let folder = with_world(r#"map "a"; keys "F""#);
    assert_eq!(cases(&folder, "w.walk", &["--random", "300"]).len(), 300);
}

#[test]
fn json_has_an_object_for_each_route() {
    let routes = cases(&Sandbox::new(), "hex", &[]);
    let objects = Vec::from_iter(routes.iter().map(|route| json!({ "route": route })));
    let printed = walk(&["cases", "hex", "--format", "json"], "");
    assert_eq!(printed.objects(), objects);
}

#[test]
fn an_infinite_world_is_covered_near_its_start() {
    // Counts the different sides that the routes cross from cells within `radius` of the start.
    let sides_crossed = |settings: &str, radius: u32| {
        let folder = with_world(settings);
        let routes = cases(&folder, "w.walk", &["--commands", "F L R"]);
        let script = format!(
            "explore until cost > {radius}; let near = tally(c for c in reached if c.cost <= {radius})
             let crossed = table()
             for route in lines(input) {{ walk {{ for c in route {{
               if c == \"F\" and here in near {{ crossed[[here, facing]] = true }}
               follow c }} }} }}
             print len(crossed)"
        );
        folder.walk(&["-w", "w.walk", "-e", &script], routes.join("\n"))
    };
    sides_crossed("regular 7, 3", 2).assert_prints(&((1 + 7 + 21) * 7).to_string());
    sides_crossed("like plane; wall point(0, 0) east", 1).assert_prints("16");
    sides_crossed("like hex", 0).assert_prints("6");
}

#[test]
fn a_world_that_prints_draws_or_fails_still_gets_valid_routes() {
    for settings in [
        r#"map ["ab", "cd"]; on enter { print here; show }"#,
        r#"map ["ab", "cd"]; on enter { assert here.label != "d" }"#,
        r#"size 3, 3; key "?" { right random(4) }"#,
        r#"size 3, 3; edge wrap; key "x" { while true { forward; here.mark += 1 } }"#,
        r#"size 3, 3; on enter { here.mark += 1; right here.mark }; answer 6 / (steps - 2)"#,
    ] {
        let folder = with_world(settings);
        assert!(cases(&folder, "w.walk", &[]).len() > 5, "{settings}");
        assert_eq!(cases(&folder, "w.walk", &["--random", "20"]).len(), 20);
    }
}

#[test]
fn too_large_a_request_is_refused() {
    let folder = with_world("size 317, 316");
    let complete = folder.walk(&["cases", "w.walk"], "");
    complete.assert_fails(1, "too-large", "100,000 open cells");
    assert_eq!(cases(&folder, "w.walk", &["--random", "3"]).len(), 3);
    let many = walk(&["cases", "warped", "--random", "1_000_000_000"], "");
    many.assert_fails(1, "max-memory", "1 GiB");
}
