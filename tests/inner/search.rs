//! Compares `explore` with a naive model, on worlds of every kind.

use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::worlds;
use crate::eval::Options;
use crate::walker::{MapState, Pose};
use crate::world::CellId;
use std::cell::Cell;
use std::collections::HashMap;

/// The costs of `forward`, `left` and `right`, or `None` for a search without a block.
type Costs = Option<[i64; 3]>;

fn moves(map: &mut MapState, pose: Pose, costs: Costs) -> Vec<(Pose, i64)> {
    let turned = |turns: i64| Pose {
        side: pose.beside(turns),
        ..pose
    };
    let mut step = |from| map.step(from).ok().filter(|to| !map.is_wall(to.cell));
    match costs {
        Some([forward, left, right]) => [
            (step(pose), forward),
            (Some(turned(-1)), left),
            (Some(turned(1)), right),
        ]
        .into_iter()
        .filter_map(|(to, price)| Some((to?, price)))
        .collect(),
        None => (0..pose.sides)
            .filter_map(|turns| Some((step(turned(turns.into()))?, 1)))
            .collect(),
    }
}

/// Returns the cost of reaching `goal` and the number of cheapest paths, by expanding one cost
/// level at a time.
fn model(map: &mut MapState, start: Pose, goal: CellId, costs: Costs) -> (i64, i64) {
    let state = |pose: Pose, map: &MapState| {
        if costs.is_some() {
            pose
        } else {
            map.pose(pose.cell, Default::default())
        }
    };
    let mut arrivals = HashMap::from([(0, HashMap::from([(state(start, map), 1)]))]);
    let mut done = Vec::new();
    while let Some(cost) = arrivals.keys().min().copied() {
        let mut level = arrivals.remove(&cost).unwrap();
        level.retain(|pose, _| !done.contains(pose));
        let ways: i64 = level
            .iter()
            .filter(|(pose, _)| pose.cell == goal)
            .map(|(_, ways)| ways)
            .sum();
        if ways > 0 {
            return (cost, ways);
        }
        for (pose, ways) in level {
            done.push(pose);
            for (to, price) in moves(map, pose, costs) {
                *arrivals
                    .entry(cost + price)
                    .or_default()
                    .entry(state(to, map))
                    .or_default() += ways;
            }
        }
    }
    (-1, 0)
}

/// Generates a script that searches a finite world, together with the model's result.
fn puzzle(random: &mut Random) -> Option<(String, (i64, i64))> {
    let world = format!("world w {{ {} }}", worlds::settings(random));
    let mut run = Run::new(Options::default(), "");
    run.script(&world).unwrap();
    let scene = run.session.evaluator.current_walk_scene();
    let (mut map, start) = (scene.map.clone(), scene.walk.pose);
    let cells = Some(map.topology().cells()).filter(|_| !map.topology().is_infinite())?;
    let goal = random.below(cells.len());
    let costs = (!random.one_in(3)).then(|| [(); 3].map(|()| random.between(1, 4)));
    let block = costs.map_or(String::new(), |[forward, left, right]| {
        format!("{{ move {{ forward; pay {forward} }}; move {{ left; pay {left} }}; move {{ right; pay {right} }} }}")
    });
    let expected = model(&mut map, start, cells[goal], costs);
    Some((
        format!("{world}\nexplore until here == cells[{goal}] {block}\n"),
        expected,
    ))
}

#[test]
fn cost_ways_and_route_match_the_model() {
    let (searched, with_ties) = (Cell::new(0), Cell::new(0));
    for_all(800, |random| {
        let Some((search, (cost, ways))) = puzzle(random) else {
            return;
        };
        let script = search
            + "print cost, ways
            let end = [trail, here, facing, beside(1), steps]
            let way = route
            walk { follow way }
            assert end == [trail, here, facing, beside(1), steps]";
        let transcript = Run::new(Options::default(), "").transcript(&script);
        assert_eq!(transcript, format!("{cost} {ways}\n"), "{script}");
        searched.set(searched.get() + 1);
        with_ties.set(with_ties.get() + usize::from(ways > 1));
    });
    assert!(
        searched.get() > 300 && with_ties.get() > 40,
        "{searched:?} searches, {with_ties:?} with ties"
    );
}

#[test]
fn distance_in_a_hyperbolic_world_is_what_a_search_finds() {
    for_all(300, |random| {
        let (p, q) = random.pick(&[
            (5, 4),
            (7, 3),
            (3, 7),
            (4, 5),
            (3, 8),
            (6, 4),
            (4, 6),
            (5, 5),
            (8, 3),
            (3, 9),
        ]);
        let mut wander = |max| {
            random.several(max, "; ", |random| {
                format!("right {}; forward", random.below(p))
            })
        };
        let (far, near) = (wander(30), wander(if p == 3 { 10 } else { 5 }));
        let script = format!(
            "world w {{ regular {p}, {q} }}; {far}; let a = here; {near}; let b = here
            let known = distance(a, b)
            explore from a until here == b
            print known == cost and known == distance(b, a)"
        );
        assert_eq!(
            Run::new(Options::default(), "").transcript(&script),
            "true\n",
            "{script}"
        );
    });
}

#[test]
fn exactly_q_turns_close_around_a_corner() {
    for_all(400, |random| {
        let (p, q) = (random.between(3, 9), random.between(3, 9));
        let moves = random.several(40, "; ", |random| {
            format!("right {}; forward", random.below(9))
        });
        let turn = format!(
            "{} {}",
            random.pick(&["left", "right"]),
            if p % 2 == 0 { p / 2 + 1 } else { 1 }
        );
        let script = format!(
            "world w {{ regular {p}, {q} }}; {moves}; right {}
            let home = [here, facing]; let rounds = 0
            while rounds == 0 or here != home[0] {{ forward; {turn}; rounds += 1 }}
            print rounds, [here, facing] == home",
            random.below(9)
        );
        assert_eq!(
            Run::new(Options::default(), "").transcript(&script),
            format!("{q} true\n"),
            "{script}"
        );
    });
}
