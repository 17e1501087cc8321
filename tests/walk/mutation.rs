//! Makes each wrong entry in the output of `walk table`, and checks that `walk cases` reveals it.
//! Routes are simulated on the table, as by a solver's program, with no code from Walk.

use crate::harness::{Sandbox, project, walk, with_world};
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pose {
    cell: usize,
    side: usize,
    mirrored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    Step(Pose),
    Wall,
    Fall,
}

/// A pose, and a bit for each visited cell if the world stops at a revisit.
type Walker = (Pose, u64);

#[derive(Clone)]
struct Table {
    labels: Vec<String>,
    /// By cell and side.
    entries: Vec<Vec<Entry>>,
    start: Pose,
    /// Whether `12` is one step and then two.
    has_digits: bool,
    stops_at_revisit: bool,
}

impl Table {
    fn of(folder: &Sandbox, world: &str) -> Table {
        let rows = folder.walk(&["table", world, "--format", "json"], "");
        let rows = rows.objects();
        let cells: Vec<&Value> = rows.iter().filter(|row| row["side"] == 0).collect();
        let find = |key: &str, value: &Value| cells.iter().position(|it| it[key] == *value);
        let pose = |cell: Option<usize>, at: &Value| Pose {
            cell: cell.unwrap(),
            side: at["facing"].as_u64().unwrap() as usize,
            mirrored: at["mirrored"] == true,
        };
        let mut entries = vec![Vec::new(); cells.len()];
        for row in &rows {
            let entry = match row["result"].as_str().unwrap() {
                "wall" => Entry::Wall,
                "fall" => Entry::Fall,
                _ => Entry::Step(pose(find("cell", &row["to"]), row)),
            };
            entries[find("cell", &row["cell"]).unwrap()].push(entry);
        }
        let standing = folder.walk(&["-w", world, "--format", "json"], "LR");
        let start = &standing.objects()[0]["position"];
        let label = |cell: &&Value| cell["label"].as_str().unwrap().to_owned();
        Table {
            labels: cells.iter().map(label).collect(),
            entries,
            start: pose(find("label", &start["label"]), start),
            has_digits: world == "warped",
            stops_at_revisit: world == "w.walk" && folder.read(world).contains("on revisit"),
        }
    }

    fn enter(&self, pose: Pose, visited: u64) -> Option<Walker> {
        let bit = u64::from(self.stops_at_revisit) << pose.cell;
        (visited & bit == 0).then_some((pose, visited | bit))
    }

    /// The walker after `L`, `R` or one step, unless its walk ends, and what that adds to the trail.
    fn apply(&self, (from, visited): Walker, command: char) -> (Option<Walker>, &str) {
        let sides = &self.entries[from.cell];
        if let 'L' | 'R' = command {
            let is_clockwise = (command == 'R') != from.mirrored;
            let turn = if is_clockwise { 1 } else { sides.len() - 1 };
            let side = (from.side + turn) % sides.len();
            return (Some((Pose { side, ..from }, visited)), "");
        }
        match sides[from.side] {
            Entry::Wall => (Some((from, visited)), ""),
            Entry::Fall => (None, "!"),
            Entry::Step(to) => {
                let mirrored = to.mirrored != from.mirrored;
                let entered = self.enter(Pose { mirrored, ..to }, visited);
                (entered, &self.labels[to.cell])
            }
        }
    }

    /// Expands each number into that many `F`. Repeating a bump changes nothing.
    fn expand(&self, route: &str) -> String {
        let (mut commands, mut number) = (String::new(), 0);
        for c in route.chars().chain([' ']) {
            match c.to_digit(10) {
                Some(digit) if self.has_digits => number += digit as usize,
                Some(digit) => number = 10 * number + digit as usize,
                None => {
                    commands += &"F".repeat(std::mem::take(&mut number));
                    commands.extend("LRF".contains(c).then_some(c));
                }
            }
        }
        commands
    }

    fn answer(&self, commands: &str, mut on_step: impl FnMut(Pose)) -> String {
        let mut trail = self.labels[self.start.cell].clone();
        let start = self.enter(self.start, 0).unwrap();
        commands.chars().try_fold(start, |walker, command| {
            if command == 'F' {
                on_step(walker.0);
            }
            let (next, output) = self.apply(walker, command);
            trail += output;
            next
        });
        trail
    }

    /// Every entry that differs from this one in its result, or else in one other field.
    fn mutations(&self, entry: Entry) -> Vec<Entry> {
        let mut all = vec![Entry::Wall, Entry::Fall];
        let to = match entry {
            Entry::Step(to) => to,
            _ => self.start,
        };
        let sides = |cell: usize| self.entries[cell].len();
        all.extend((0..self.labels.len()).map(|cell| {
            let side = to.side % sides(cell);
            Entry::Step(Pose { cell, side, ..to })
        }));
        all.extend((0..sides(to.cell)).map(|side| Entry::Step(Pose { side, ..to })));
        let mirrored = !to.mirrored;
        all.push(Entry::Step(Pose { mirrored, ..to }));
        all.retain(|&it| it != entry);
        all
    }

    /// Whether any route tells the tables apart, by a search of their product.
    fn differs_from(&self, other: &Table) -> bool {
        let mut pending = vec![[self.enter(self.start, 0).unwrap(); 2]];
        let mut seen = HashSet::new();
        while let Some([a, b]) = pending.pop() {
            for command in ['L', 'R', 'F'] {
                let ((a, right), (b, wrong)) = (self.apply(a, command), other.apply(b, command));
                if right != wrong {
                    return true;
                }
                let next = a.zip(b).map(<[Walker; 2]>::from);
                pending.extend(next.filter(|&pair| seen.insert(pair)));
            }
        }
        false
    }
}

/// Makes each wrong entry, and asserts that some case reveals it if any route does. Returns how
/// many were revealed, and how many cannot be.
fn mutate(folder: &Sandbox, world: &str, options: &[&str]) -> (usize, usize) {
    let table = Table::of(folder, world);
    let cases = folder.walk(&[&["cases", world], options].concat(), "").out;
    let answers = folder.walk(&["-w", world], &cases).out;
    assert_eq!(cases.lines().count(), answers.lines().count());

    let mut using: HashMap<(usize, usize), Vec<(String, &str)>> = HashMap::new();
    for (route, expected) in cases.lines().zip(answers.lines()) {
        let (commands, mut used) = (table.expand(route), HashSet::new());
        let answer = table.answer(&commands, |pose| _ = used.insert((pose.cell, pose.side)));
        assert_eq!(answer, expected, "{route}");
        for entry in used {
            let case = (commands.clone(), expected);
            using.entry(entry).or_default().push(case);
        }
    }

    let (mut mutant, mut revealed, mut hidden) = (table.clone(), 0, 0);
    for (cell, sides) in table.entries.iter().enumerate() {
        for (side, &entry) in sides.iter().enumerate() {
            let cases = using.remove(&(cell, side)).unwrap_or_default();
            for wrong in table.mutations(entry) {
                mutant.entries[cell][side] = wrong;
                let mut cases = cases.iter();
                if cases.any(|(commands, expected)| mutant.answer(commands, drop) != *expected) {
                    revealed += 1;
                } else {
                    let label = &table.labels[cell];
                    let is_missed = table.differs_from(&mutant);
                    assert!(!is_missed, "no case shows {wrong:?} at {label}, {side}");
                    hidden += 1;
                }
            }
            mutant.entries[cell][side] = entry;
        }
    }
    (revealed, hidden)
}

#[test]
fn the_cases_reveal_every_wrong_entry_of_the_rings() {
    assert_eq!(mutate(&Sandbox::new(), "warped", &[]), (17_178, 0));
    assert!(walk(&["cases", "warped"], "").out.lines().count() <= 2000);
    let five = project("examples/ring-of-five.walk");
    let five = five.to_str().unwrap();
    assert_eq!(mutate(&Sandbox::new(), five, &[]), (7_240, 0));
}

#[test]
fn the_cases_reveal_every_wrong_entry_that_any_route_can() {
    // The first three are a Möbius strip, a cube and a graph. Each world has the number of wrong
    // entries that no route reveals, because of symmetry or because they cannot be reached.
    #[rustfmt::skip]
    let worlds = [
        (r#"map ["abcd", "efgh", "ijkl"]; glue "dhl" east to "iea" west"#, 0),
        (r#"map ["  ab", "  cd", "efghijkl", "mnopqrst", "  uv", "  wx"]; edge cube"#, 0),
        (r#"node "A" to "B C"; node "B" to "C A E"; node "C" to "A B D E"; node "D" to "C"
            node "E" to "B F C"; node "F" to "E A G" oneway; node "G" to "F""#, 0),
        (r##"map ["ab#c", "de#f", "g###"]; walls "#"; wall "a" east; edge block"##, 102),
        (r#"map ["abc", "def"]; edge wrap; glue "cf" east to "da" west"#, 12),
        (r#"map "abcde"; glue "e" east to "a" west mirrored"#, 10),
        (r#"like hex; map [" a b", "c d e", " f g"]"#, 0),
        (r#"regular 5, 3; labels "abcdefghijkl""#, 0),
        (r#"map ["abcdefghijklmnopqrstuvwxyzABCD", "E"]; start "p""#, 0),
    ];
    for (settings, expected) in worlds {
        for options in [&[][..], &["--commands", "F L R"]] {
            let (revealed, hidden) = mutate(&with_world(settings), "w.walk", options);
            assert!(revealed > 50, "{settings}");
            assert_eq!(hidden, expected, "{settings}");
        }
    }
}

#[test]
fn the_cases_take_a_detour_where_the_shortest_path_would_stop_at_a_revisit() {
    for map in [
        r#"map ["abcd", "efgh", "ijkl"]; glue "dhl" east to "iea" west"#,
        r#"map ["abcde", "fghij", "klmno", "pqrst"]"#,
    ] {
        let folder = with_world(&format!("{map}; on revisit {{ stop }}"));
        let (revealed, hidden) = mutate(&folder, "w.walk", &[]);
        assert!(revealed > 800 && hidden > 0, "{revealed} {hidden}");
    }
}

#[test]
fn the_cases_are_complete_on_random_maps_with_seams() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let (mut labels, mut open) = ('A'..='z', Vec::new());
        let (width, density) = (random.usize(2..13), random.u8(5..10));
        let mut cell = |_| match labels.find(char::is_ascii_alphabetic) {
            Some(label) if open.len() < 4 || random.u8(..10) < density => {
                open.push(label);
                label
            }
            _ => '#',
        };
        let rows = [(); 3].map(|()| String::from_iter((0..width).map(&mut cell)));
        let edge = ["fall", "block", "wrap"][random.usize(..3)];
        let mut settings = format!("map {}; walls \"#\"; edge {edge}", json!(rows));
        random.shuffle(&mut open);
        for pair in open.chunks_exact(2).take(random.usize(..4)) {
            let [from, to] =
                [(); 2].map(|()| ["north", "east", "south", "west"][random.usize(..4)]);
            let twist = ["", "mirrored"][random.usize(..2)];
            settings += &format!(
                "\nglue \"{}\" {from} to \"{}\" {to} {twist}",
                pair[0], pair[1]
            );
        }
        println!("{settings}");
        assert!(mutate(&with_world(&settings), "w.walk", &[]).0 > 0);
    }
}
