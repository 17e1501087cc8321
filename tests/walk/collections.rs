//! Lists, tables, neighbours, walkers and computed worlds.

use crate::harness::{Folder, all_fail, all_give, project, walk};

#[test]
fn lists_and_tables_are_values() {
    all_give(&[
        (
            "let t = table(0); t[[0, 1]] = 7; t[(1..3)] += 2; print t[(0..2)], t[((1)..3)], t[(0)..1]",
            "7 2 [[0, 1]]",
        ),
        (
            r#"let xs = [4, 5, 6]; print xs[(0..2)], "abc"[(1..3)]"#,
            "[4, 5] bc",
        ),
        (
            "let a = [1, [2]]; let b = a; b[1][0] *= 5; b[0] += 1; print a, b",
            "[1, [2]] [2, [10]]",
        ),
        (
            r#"let t = table(0); t["a"] += 1; let u = t; u[[1, 2]] = 7; print t, len(u), t["z"], "z" in t"#,
            r#"{"a": 1} 2 0 false"#,
        ),
        (
            "let t = table(); for k in [3, 1, 2] { t[k] = k }; t -= [1]; t[1] = 0; print [k for k in t], sum(t)",
            "[3, 2, 1] 6",
        ),
        (
            "print [[a, b] for a in 0..3 if a != 1 for b in 0..a], count(n % 2 == 0 for n in 0..5)",
            "[[2, 0], [2, 1]] 3",
        ),
        (
            r#"let [a, b] = "xy"; [a, b] = [b, a]; for [c, d] in [[1, 2]] { print a, b, c, d }"#,
            "y x 1 2",
        ),
        (
            r#"print "" in "a", "bc" in "abc", 4 not in 0..4, "ab" * 2, [1, 2, 1] - [1]"#,
            "false true true abab [2]",
        ),
        (
            r#"print sort("bca"), unique([2, 1, 2]), last("ab"), index([4, 5], 5), index("a", "b")"#,
            "abc [2, 1] b 1 -1",
        ),
        (
            r#"print join([1, 2], "-"), replace("aba", "a", "c"), int("ff", 16), digits(5, 2, 4), sign(-3)"#,
            "1-2 cbc 255 0101 -1",
        ),
        (
            "for i in 0..4 { if i % 2 == 0 { continue }; print i, any([false]), all([]) }",
            "1 false true\n3 false true",
        ),
    ]);
    all_fail(&[
        ("let t = table(); print t[1]", "missing-key"),
        ("let [a, b] = [1, 2, 3]; print a, b", "wrong-length"),
        (
            "let w = walker(); world plane; print w.here",
            "stale-walker",
        ),
    ]);
}

#[test]
fn neighbours_are_found_through_seams() {
    all_give(&[
        (
            r##"world w { map ["abc", "d#f", "ghi"]; walls "#" }; print join(c.label for c in around(find("b"))), len(touching(find("b")))"##,
            "ca 4",
        ),
        (
            r#"world w { map ["abc", "def", "ghi"]; edge wrap }; print next(here, "NW").label, distance(here, find("i")), width, height"#,
            "i 2 3 3",
        ),
        (
            r#"world w { map [" a", "bcde", " f"]; edge cube }; print len(touching(here)), distance(find("a"), find("f"))"#,
            "4 2",
        ),
        (
            "for m in [-32769, -32768, 32767, 32768, 0] { here.mark = m; print here.mark - m }",
            "0\n0\n0\n0\n0",
        ),
        (
            "world hex; 3; print distance(here, point(0, 0)), len(touching(here)), len(visited)",
            "3 6 4",
        ),
        (
            r##"world w { map "abc"; walls "#" }; find("b").label = "#"; 2; jump "c"; print trail, steps"##,
            "ac 1",
        ),
        (
            r#"world plane; face "E"; reflect("/"); print heading; reflect("\\"); print heading"#,
            "north\nwest",
        ),
    ]);
}

#[test]
fn walkers_keep_their_own_walks() {
    all_give(&[
        (
            "world w { size 4,4 }; let a = walker(); let b = walker(); with a { explore until here.col == 3 }; print [b.route, b.ways], [route, ways], [a.route, a.ways]",
            r#"["", 0] ["", 0] ["3", 1]"#,
        ),
        (
            r#"world w { map "abcd" }; let w = walker("d", "<"); 1; with w { 2 }; w.mark = 4; print trail, w.trail, w.mark, w.here == here"#,
            "ab dcb 4 true",
        ),
        (
            r#"world w { map "ab" }; let w = walker(); with w { 5; 1; print "not reached" }; print w.ended, fell, w == w, w == walker()"#,
            "true false true false",
        ),
    ]);
}

#[test]
fn worlds_are_computed() {
    all_give(&[
        (
            "for n in 1..3 { world w { size n, 1; answer n * 10 }; print len(cells), answer }",
            "1 10\n2 20",
        ),
        (
            r#"world w { keys none; key "R" n { right n / 90 }; arrows "^ > v <" counted }; follow "R 90>3^2"; print here"#,
            "3,2",
        ),
        (
            r#"world w { node "A" to "B" oneway }; forward 2; print trail, fell"#,
            "AB! true",
        ),
        ("world w { map \"❤️👩‍🔬é\" }; print len(cells)", "3"),
    ]);
}

#[test]
fn no_new_word_is_reserved() {
    let words = "explore move pay jump with continue in carrying until where counted oneway maze regular labels table
        sum count any all sort unique last index join replace digits sign around touching next distance visited width
        height reflect walker cost reached route ways";
    for word in words.split_whitespace() {
        all_give(&[
            (
                &format!(
                    "let {word} = 1; {word} += 1; {word} = {word} * 2; for {word} in [{word}] {{ print {word} }}"
                ),
                "4",
            ),
            (&format!("def {word}(n) {{ print n }}; {word}(7)"), "7"),
        ]);
    }
}

#[test]
fn a_let_is_replaced_from_outside() {
    let code = r#"let n = 1; let name = "a"; print n * 2, name + "!""#;
    walk(&["--let", "n=-21", "--let", "name=b=c", "-e", code], "").gives("-42 b=c!");
    walk(&["--let", "m=2", "-e", code], "").fails(2, "unknown-name", "`m`");
    let folder = Folder::new().with("w.walk", "let n = (1) # cells\nworld w { size n, 1 }");
    folder.walk(
        &["repl", "-w", "w.walk", "--let", "n=5"],
        "print len(cells)\n:save a.walk",
    );
    folder.walk(&["a.walk"], "").gives("5");
}

#[test]
fn the_examples_of_the_first_release_keep_working() {
    let mut count = 0;
    for (name, input, output) in crate::examples::CASES {
        let file = project(&format!("tests/walk/released/{name}.walk"));
        if file.exists() {
            Folder::new()
                .walk(&[file.to_str().unwrap()], input)
                .gives(output);
            count += 1;
        }
    }
    assert_eq!(count, 8);
}
