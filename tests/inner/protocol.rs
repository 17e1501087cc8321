//! Generates the TypeScript types of the playground's protocol, and checks that the committed file is
//! up to date.

use crate::page::protocol::{Requests, Update};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/playground/src/protocol.generated.ts"
);
const HEADER: &str = "// Generated from `src/page/protocol.rs`. To update it: INSTA_UPDATE=always cargo test --lib protocol\n";

/// Collects the declaration of a type and of all that it refers to, by name.
struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!(
            "\n{}export {}\n",
            T::docs().unwrap_or_default(),
            T::decl(&self.0)
        );
        match self.1.insert(T::ident(&self.0), declaration.clone()) {
            Some(known) => assert_eq!(known, declaration, "two types have the same name"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_typescript_declarations_match_the_rust_types() {
    let mut declarations = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    declarations.visit::<Requests>();
    declarations.visit::<Update>();
    let text: String = declarations.1.into_values().collect();
    let lines = HEADER.lines().chain(text.lines());
    let generated: String = lines.flat_map(|line| [line.trim_end(), "\n"]).collect();
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(FILE, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    assert!(committed == generated, "{FILE} is out of date.\n{HEADER}");
}
