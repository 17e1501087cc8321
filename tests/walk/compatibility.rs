//! Scripts that were written for a release keep working.

use crate::harness::{Sandbox, all_give, project};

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
fn the_examples_of_the_first_release_keep_working() {
    let mut count = 0;
    for (name, input, output) in crate::examples::CASES {
        let file = project(&format!("tests/walk/released/{name}.walk"));
        if file.exists() {
            Sandbox::new()
                .walk(&[file.to_str().unwrap()], input)
                .assert_prints(output);
            count += 1;
        }
    }
    assert_eq!(count, 8);
}
