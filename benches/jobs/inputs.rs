//! Generates the inputs of the benchmarks from a fixed seed.

use fastrand::Rng;

/// Generates distinct routes of 40 commands on `warped`. About one command in a hundred falls off
/// the ring.
pub fn routes(count: usize) -> String {
    let (ring, mut random) = (Ring::explore(), Rng::with_seed(1));
    let mut text = String::new();
    for _ in 0..count {
        let mut pose = 0;
        for _ in 0..40 {
            let command = loop {
                let command = random.usize(..Ring::COMMANDS.len());
                match ring.0[pose][command] {
                    Some(next) => pose = next,
                    None if random.u32(..400) > 0 => continue,
                    None => {}
                }
                break command;
            };
            text.push(Ring::COMMANDS[command]);
        }
        text.push('\n');
    }
    text
}

/// The transition table of `warped`: for each pose and command, the next pose, or `None` for a
/// fall.
struct Ring(Vec<[Option<usize>; Ring::COMMANDS.len()]>);

impl Ring {
    const COMMANDS: [char; 13] = [
        'L', 'R', 'L', 'R', '1', '2', '3', '4', '5', '6', '7', '8', '9',
    ];

    fn explore() -> Ring {
        let end = |route: &str| {
            walklang::run("follow input; if not fell { print here, facing }", route).unwrap()
        };
        let (mut poses, mut ring) = (vec![(end(""), String::new())], Ring(Vec::new()));
        while let Some((_, way)) = poses.get(ring.0.len()).cloned() {
            ring.0.push(Ring::COMMANDS.map(|command| {
                let route = format!("{way}{command}");
                let pose = Some(end(&route)).filter(|pose| !pose.is_empty())?;
                poses
                    .iter()
                    .position(|(known, _)| *known == pose)
                    .or_else(|| {
                        poses.push((pose, route));
                        Some(poses.len() - 1)
                    })
            }));
        }
        ring
    }
}

/// A square map for `examples/guard.walk` on which the patrol is long: a spiral outwards.
pub fn spiral_map(size: usize) -> String {
    let mut rows = vec![vec!['.'; size]; size];
    let (mut row, mut col) = (size as isize / 2, size as isize / 2);
    rows[row as usize][col as usize] = '^';
    for (leg, (down, right)) in (0..).zip([(-1, 0), (0, 1), (1, 0), (0, -1)].into_iter().cycle()) {
        let length = 2 * (leg / 2 + 1);
        (row, col) = (row + down * length, col + right * length);
        match rows
            .get_mut((row + down) as usize)
            .and_then(|cells| cells.get_mut((col + right) as usize))
        {
            Some(obstacle) => *obstacle = '#',
            None => break,
        }
    }
    text_of(&rows)
}

/// A square map of random `labels`. Its first and last rows have no wall, so that its corners are
/// open.
pub fn random_map(size: usize, labels: &str) -> String {
    let mut random = Rng::with_seed(1);
    let mut text = String::new();
    for row in 0..size {
        let labels = if row == 0 || row == size - 1 {
            labels.trim_end_matches('#')
        } else {
            labels
        };
        text.extend((0..size).filter_map(|_| random.choice(labels.bytes()).map(char::from)));
        text.push('\n');
    }
    text
}

/// A map for `examples/carts.walk`: rectangular tracks that cross, with one cart on each.
pub fn track_map(tracks: usize) -> String {
    let mut random = Rng::with_seed(1);
    // No two tracks share a row or a column. Odd rows and columns stay free for the carts.
    let [rows, cols] = [(); 2].map(|()| {
        let mut lines: Vec<usize> = (0..2 * tracks).map(|index| 2 * index).collect();
        random.shuffle(&mut lines);
        lines
            .chunks(2)
            .map(|ends| (ends[0].min(ends[1]), ends[0].max(ends[1])))
            .collect::<Vec<_>>()
    });
    let mut map = vec![vec![' '; 4 * tracks]; 4 * tracks];
    let lay = |cell: &mut char, rail| *cell = if *cell == ' ' { rail } else { '+' };
    for ((top, bottom), (left, right)) in rows.into_iter().zip(cols) {
        for row in [top, bottom] {
            map[row][left + 1..right]
                .iter_mut()
                .for_each(|cell| lay(cell, '-'));
        }
        for col in [left, right] {
            map[top + 1..bottom]
                .iter_mut()
                .for_each(|cells| lay(&mut cells[col], '|'));
        }
        [map[top][left], map[bottom][right]] = ['/'; 2];
        [map[top][right], map[bottom][left]] = ['\\'; 2];
        map[top][left + 1] = '>';
    }
    text_of(&map)
}

fn text_of(map: &[Vec<char>]) -> String {
    map.iter()
        .flat_map(|cells| cells.iter().chain(&['\n']))
        .collect()
}
