//! Finds places for the cells of a graph. The same graph always looks the same.

use super::CELL;
use super::Spot;
use crate::world::{CellId, Side, SideOf};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

const ROAD: f64 = 2.6 * CELL;
/// A larger graph stands in a circle, because settling takes the square of its size.
const MOST_SETTLED: usize = 400;
const ROUNDS: usize = 150;

/// For each cell, where each side leads.
type Roads = [Vec<Option<SideOf>>];

pub(in crate::draw) fn place(roads: &Roads, has_one_way: bool) -> Vec<Spot> {
    let count = roads.len();
    let circle = (0..count)
        .map(|nth| Spot::on_circle(nth as f64 / count as f64) * (ROAD * count as f64 / 8.0))
        .collect();
    if !(2..=MOST_SETTLED).contains(&count) {
        circle
    } else if has_one_way {
        relaxed(circle, &both_ways(roads))
    } else {
        flat(roads).unwrap_or_else(|| relaxed(circle, roads))
    }
}

fn both_ways(roads: &Roads) -> Vec<Vec<Option<SideOf>>> {
    let mut both = roads.to_vec();
    for (cell, sides) in (0..).map(CellId).zip(roads) {
        for &(next, side) in sides.iter().flatten() {
            both[next.index()].push(Some((cell, side)));
        }
    }
    both
}

/// The rounds that are made by always taking the next side clockwise.
fn faces(roads: &Roads) -> Option<Vec<Vec<usize>>> {
    let (mut faces, mut taken) = (Vec::new(), FxHashSet::default());
    for (cell, sides) in (0..).map(CellId).zip(roads) {
        for mut side in (0..sides.len() as u32).map(|side| (cell, Side(side))) {
            let mut face = Vec::new();
            while taken.insert(side) {
                face.push(side.0.index());
                let (next, Side(entered)) = roads[side.0.index()][side.1.0 as usize]?;
                side = (next, Side((entered + 1) % roads[next.index()].len() as u32));
            }
            faces.extend(Some(face).filter(|face| !face.is_empty()));
        }
    }
    Some(faces)
}

/// Tutte's drawing, in which no roads cross and sides run clockwise as they are numbered: one face
/// is the rim, and each other cell lies amid its neighbours. Nothing if that fails or is cramped.
fn flat(roads: &Roads) -> Option<Vec<Spot>> {
    let (faces, sides) = (faces(roads)?, roads.iter().map(Vec::len).sum::<usize>());
    if roads.len() + faces.len() != sides / 2 + 2 {
        return None;
    }
    let rim = faces.iter().max_by_key(|face| face.len())?;
    let mut centres = vec![None; roads.len()];
    for (nth, &cell) in rim.iter().enumerate() {
        if centres[cell]
            .replace(Spot::on_circle((nth as f64 - 0.5) / rim.len() as f64))
            .is_some()
        {
            return None;
        }
    }
    let inner: Vec<_> = (0..roads.len())
        .filter(|&cell| centres[cell].is_none())
        .collect();
    let mut centres: Vec<_> = centres.into_iter().map(Option::unwrap_or_default).collect();
    for &cell in inner.iter().cycle().take(ROUNDS * inner.len()) {
        let sum = roads[cell]
            .iter()
            .flatten()
            .fold(Spot::default(), |sum, (next, _)| {
                sum + centres[next.index()]
            });
        centres[cell] = sum * (1.0 / roads[cell].len() as f64);
    }
    let gaps = centres
        .iter()
        .enumerate()
        .flat_map(|(nth, &a)| centres[..nth].iter().map(move |&b| (a - b).length()));
    let least = gaps.fold(f64::MAX, f64::min);
    (least * (roads.len() as f64).sqrt() > 0.5).then(|| {
        centres
            .iter()
            .map(|&centre| centre * (0.8 * ROAD / least))
            .collect()
    })
}

/// Stress majorisation, which puts cells about as far apart as they are many roads apart.
fn relaxed(mut centres: Vec<Spot>, roads: &Roads) -> Vec<Spot> {
    let count = roads.len();
    let distances: Vec<_> = (0..count).map(|from| distances_from(from, roads)).collect();
    for _ in 0..ROUNDS {
        for own in 0..count {
            let (mut sum, mut weights) = (Spot::default(), 0.0);
            for (other, &distance) in distances[own]
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != own)
            {
                let weight = 1.0 / (distance * distance);
                sum = sum
                    + (centres[other] + (centres[own] - centres[other]).unit() * (distance * ROAD))
                        * weight;
                weights += weight;
            }
            centres[own] = sum * (1.0 / weights);
        }
    }
    centres
}

/// In roads. What cannot be reached counts as a little further than anything that can.
fn distances_from(from: usize, roads: &Roads) -> Vec<f64> {
    let (mut distances, mut furthest) = (vec![None; roads.len()], 0.0);
    let mut queue = VecDeque::from([(from, 0.0)]);
    while let Some((cell, distance)) = queue.pop_front() {
        if distances[cell].is_none() {
            (distances[cell], furthest) = (Some(distance), distance);
            queue.extend(
                roads[cell]
                    .iter()
                    .flatten()
                    .map(|(next, _)| (next.index(), distance + 1.0)),
            );
        }
    }
    distances
        .into_iter()
        .map(|distance| distance.unwrap_or(furthest + 1.0))
        .collect()
}
