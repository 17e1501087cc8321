//! Property tests of the geometric laws that hold in every world.

use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::worlds::{self, NETS, TILINGS};
use crate::eval::Options;
use crate::world::{Crossing, Side};

/// Runs `script`, whose assertions must pass, and returns its output.
fn run_assertions(script: &str) -> String {
    let transcript = Run::new(Options::default(), "").transcript(script);
    assert!(!transcript.contains("error["), "{script}\n{transcript}");
    transcript
}

/// Generates a script that declares a world and moves the walker to a random cell without falling.
fn world_with_random_walk(random: &mut Random) -> String {
    let moves = random.several(12, "\n", |random| {
        format!("right {}; if ahead.open {{ forward }}", random.below(6))
    });
    format!(
        "world w {{ {} }}\n{moves}\ndef pose() {{ return [here, facing, beside(1)] }}\n",
        worlds::settings(random)
    )
}

#[test]
fn each_seam_can_be_crossed_back() {
    for_all(600, |random| {
        let (script, mut run) = (
            format!("world w {{ {} }}", worlds::settings(random)),
            Run::new(Options::default(), ""),
        );
        assert!(run.script(&script).is_ok(), "{script}");
        let scene = run.session.evaluator.current_walk_scene();
        let mut topology = scene.map.topology_mut();
        let mut cells = topology.cells();
        cells.push(scene.walk.pose.cell);
        for index in 0..200 {
            let Some(&from) = cells.get(index) else { break };
            for leaving in (0..topology.sides(from)).map(Side) {
                let Crossing::Neighbour {
                    cell,
                    side,
                    mirrored,
                } = topology.cross(from, leaving)
                else {
                    continue;
                };
                assert_eq!(
                    topology.cross(cell, side),
                    Crossing::Neighbour {
                        cell: from,
                        side: leaving,
                        mirrored
                    },
                    "{script}"
                );
                cells.extend(Some(cell).filter(|cell| !cells.contains(cell)));
            }
        }
    });
}

#[test]
fn back_undoes_forward() {
    for_all(600, |random| {
        let check = "let before = pose(); let taken = 0
            while taken < 9 and ahead.open { forward; taken += 1 }
            back taken; assert pose() == before";
        run_assertions(&(world_with_random_walk(random) + check));
    });
}

#[test]
fn a_full_turn_changes_nothing() {
    for_all(300, |random| {
        let check = "let before = pose()
            repeat here.sides { left }; assert pose() == before
            right 3 * here.sides; assert pose() == before
            left 7; left -7; assert pose() == before";
        run_assertions(&(world_with_random_walk(random) + check));
    });
}

#[test]
fn four_faces_lead_around_every_cube() {
    for (net, orientation, size) in NETS
        .iter()
        .flat_map(|net| (0..8).flat_map(move |way| (1..=3).map(move |size| (net, way, size))))
    {
        let check = format!(
            "world w {{ map {}; edge cube }}
            for c in cells {{ for side in 0..4 {{
              walk from c facing side {{ forward 4 * {size} }}
              assert here == c and facing == side and distinct == 4 * {size}
            }} }}
            print len(cells)",
            worlds::net(net, orientation, size)
        );
        assert_eq!(run_assertions(&check), format!("{}\n", 6 * size * size));
    }
}

#[test]
fn a_walk_around_a_corner_closes_on_each_tiling() {
    // For each tiling, the numbers of tiles that can meet at a corner.
    let degrees: [&[u8]; TILINGS.len()] = [&[4], &[3], &[6], &[3, 4], &[3], &[3], &[4]];
    for_all(300, |random| {
        let tiling = random.below(TILINGS.len());
        let moves = random.several(20, "; ", |random| {
            format!("right {}; forward", random.below(8))
        });
        let script = format!(
            "world w {{ {} }}; {moves}; right {}
            let home = here; let side = facing
            def corner() {{ forward; right if here.sides % 2 == 0 {{ here.sides / 2 + 1 }} else {{ 1 }} }}
            walk from home facing side {{ corner(); while here != home and steps < 20 {{ corner() }} }}
            assert facing == side; print steps",
            TILINGS[tiling],
            random.below(8)
        );
        assert!(
            degrees[tiling].contains(&run_assertions(&script).trim().parse().unwrap()),
            "{script}"
        );
    });
}

#[test]
fn cells_are_listed_in_reading_order() {
    for_all(200, |random| {
        let check = "repeat 60 { here.mark = 1; right steps % 3; if ahead.open { forward } }
            let all = cells
            for i in 1..len(all) {
              assert all[i - 1].row < all[i].row or all[i - 1].row == all[i].row and all[i - 1].col < all[i].col
            }
            assert len(all) >= distinct - 1";
        let edge = random.pick(&["", "; size 2, 3; edge open"]);
        run_assertions(&format!(
            "world w {{ {}{edge} }}; {check}",
            random.pick(&TILINGS)
        ));
    });
}
