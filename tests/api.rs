//! The public API, with worlds that are written in Rust.

use walklang::{CellId, Crossing, Side, World};

/// A ring of rooms with two doors each.
struct Ring(&'static [&'static str]);

impl World for Ring {
    fn sides(&self, _: CellId) -> u32 {
        2
    }

    fn cross(&mut self, CellId(room): CellId, Side(door): Side) -> Crossing {
        let rooms = self.0.len() as u32;
        let next = (room + if door == 0 { 1 } else { rooms - 1 }) % rooms;
        Crossing::Neighbour {
            cell: CellId(next),
            side: Side(1 - door),
            mirrored: false,
        }
    }

    fn label(&self, CellId(room): CellId) -> &str {
        self.0[room as usize]
    }

    fn cells(&self) -> Vec<CellId> {
        (0..self.0.len() as u32).map(CellId).collect()
    }
}

/// An infinite binary tree, numbered like a heap. Side 0 leads to the parent, or from the root into
/// the void.
struct Tree;

impl World for Tree {
    fn sides(&self, _: CellId) -> u32 {
        3
    }

    fn cross(&mut self, CellId(node): CellId, Side(side): Side) -> Crossing {
        let (cell, side) = match (node, side) {
            (1, 0) => return Crossing::Void,
            (_, 0) => (node / 2, 1 + node % 2),
            (0x8000_0000.., _) => return Crossing::Wall,
            _ => (2 * node + side - 1, 0),
        };
        Crossing::Neighbour {
            cell: CellId(cell),
            side: Side(side),
            mirrored: false,
        }
    }

    fn start(&self) -> (CellId, Side) {
        (CellId(1), Side(0))
    }

    fn position(&self, CellId(node): CellId) -> Option<(i64, i64)> {
        Some((node.into(), node.ilog2().into()))
    }
}

/// A world that violates every requirement of the trait.
struct InvalidWorld;

impl World for InvalidWorld {
    fn sides(&self, _: CellId) -> u32 {
        0
    }

    fn cross(&mut self, CellId(cell): CellId, _: Side) -> Crossing {
        Crossing::Neighbour {
            cell: CellId(cell ^ u32::MAX),
            side: Side(u32::MAX),
            mirrored: true,
        }
    }
}

const ROOMS: Ring = Ring(&["a", "b", "c"]);

#[test]
fn a_route_and_a_script_run_on_a_finite_world() {
    assert_eq!(walklang::follow_on(ROOMS, "4R2").unwrap(), "abcabac");
    let script = "find(\"c\").wall = true; follow input; print trail, len(cells)";
    assert_eq!(walklang::run_on(ROOMS, script, "5").unwrap(), "ab 3\n");
    assert_eq!(
        walklang::run_on(ROOMS, "forward 1_000_000_000_000; print here", "").unwrap(),
        "b\n"
    );
    assert!(walklang::run_on(ROOMS, "show", "").unwrap().contains("[a]"));
}

#[test]
fn a_world_can_create_its_cells_on_demand() {
    assert_eq!(walklang::follow_on(Tree, "R1L1").unwrap(), "5,2 0");
    assert_eq!(walklang::follow_on(Tree, "1").unwrap(), "1,0 0!");
    assert_eq!(
        walklang::run_on(Tree, "repeat 31 { R1 }; R; print here.y, ahead.open", "").unwrap(),
        "31 false\n"
    );
}

#[test]
fn a_wrong_world_causes_no_panic() {
    assert_eq!(
        walklang::run_on(InvalidWorld, "3R2B; print steps, distinct", "").unwrap(),
        "6 2\n"
    );
}

#[test]
fn built_in_worlds_and_world_files() {
    assert_eq!(walklang::follow("pentagon", "FcFcFaF").unwrap(), "3,0");
    assert_eq!(
        walklang::run("world hex", "1\r\n\r\nR2\r\n").unwrap(),
        "0,1 northeast\n2,0 east\n"
    );
    assert_eq!(
        walklang::follow("hexx", "1").unwrap_err().code(),
        "unknown-world"
    );
}

#[test]
fn an_error_is_data_and_a_report() {
    let error = walklang::run("left\n  forwrd 3", "").unwrap_err();
    let parts = (error.code(), error.message(), error.line(), error.column());
    assert_eq!(
        parts,
        (
            "unknown-statement",
            "unknown statement `forwrd`",
            Some(2),
            Some(3)
        )
    );
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(boxed.to_string().ends_with("help: did you mean `forward`?"));
}

#[test]
fn deep_recursion_does_not_depend_on_the_callers_stack() {
    assert_eq!(
        walklang::run("def f() { f() }; f()", "")
            .unwrap_err()
            .code(),
        "call-depth"
    );
}

#[test]
fn neighbours_walkers_and_searches_work_on_a_world_in_rust() {
    /// An infinite line of squares that have only two open sides.
    struct Corridor;

    impl World for Corridor {
        fn sides(&self, _: CellId) -> u32 {
            4
        }

        fn cross(&mut self, CellId(cell): CellId, Side(side): Side) -> Crossing {
            let next = [cell.wrapping_add(1), cell, cell.wrapping_sub(1), cell][side as usize];
            if next == cell {
                Crossing::Wall
            } else {
                Crossing::Neighbour {
                    cell: CellId(next),
                    side: Side(2 - side),
                    mirrored: false,
                }
            }
        }
    }

    let script = "let w = walker(); with w { back 3 }; explore until here == w.here
        print cost, route, ways, len(around(here)), distance(here, visited[0])";
    assert_eq!(
        walklang::run_on(Corridor, script, "").unwrap(),
        "3 RR3 1 2 3\n"
    );
}
