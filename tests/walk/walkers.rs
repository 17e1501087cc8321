//! Several walkers, and `with`.

use crate::harness::all_give;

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
