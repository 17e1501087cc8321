//! Folds a map of squares into a cube, for `edge cube`.

use super::{Patch, RowCol, Side, SideOf};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NetError {
    NotSquares,
    /// This number of cells cannot form six equal square faces.
    WrongCellCount(usize),
    /// The face with this size and top left corner has missing cells.
    Incomplete(i64, RowCol),
    /// The face with this corner is not connected to the first.
    Disconnected(RowCol),
    /// The face with this corner folds onto another.
    Overlapping(RowCol),
}

/// A direction in space: 1, 2 or 3 for an axis, negative for its reverse.
type Axis = i8;

#[derive(Clone, Copy)]
struct Face {
    corner: RowCol,
    outwards: Axis,
    /// Where each side points once the net is folded.
    sides: [Axis; 4],
}

impl Face {
    /// The neighbouring face across `side`, after folding.
    fn fold_over(self, side: usize, size: i64) -> Face {
        let (down, across) = [(-size, 0), (0, size), (size, 0), (0, -size)][side];
        let mut sides = self.sides;
        sides[side] = -self.outwards;
        sides[(side + 2) % 4] = self.outwards;
        Face {
            corner: RowCol {
                row: self.corner.row + down,
                col: self.corner.col + across,
            },
            outwards: self.sides[side],
            sides,
        }
    }

    /// The cell at position `index` along `side`, counted clockwise.
    fn cell_along(self, side: usize, index: i64, size: i64) -> RowCol {
        let last = size - 1;
        let (row, col) = [
            (0, index),
            (index, last),
            (last, last - index),
            (last - index, 0),
        ][side];
        RowCol {
            row: self.corner.row + row,
            col: self.corner.col + col,
        }
    }
}

/// Every pair of sides that meet along an edge of the cube, in both orders.
pub(super) fn fold(patch: &Patch) -> Result<Vec<(SideOf, SideOf)>, NetError> {
    let (size, corners) = find_faces(patch)?;
    let mut faces = vec![Face {
        corner: corners[0],
        outwards: 3,
        sides: [2, 1, -2, -1],
    }];
    for reached in 0..6 {
        let Some(&face) = faces.get(reached) else {
            break;
        };
        for next in (0..4).map(|side| face.fold_over(side, size)) {
            if corners.contains(&next.corner)
                && faces.iter().all(|known| known.corner != next.corner)
            {
                if faces.iter().any(|known| known.outwards == next.outwards) {
                    return Err(NetError::Overlapping(next.corner));
                }
                faces.push(next);
            }
        }
    }
    if let Some(&apart) = corners
        .iter()
        .find(|&&corner| faces.iter().all(|face| face.corner != corner))
    {
        return Err(NetError::Disconnected(apart));
    }
    let mut pairs = Vec::new();
    for (from, to) in faces
        .iter()
        .flat_map(|from| faces.iter().map(move |to| (from, to)))
    {
        let towards =
            |face: &Face, other: &Face| face.sides.iter().position(|&axis| axis == other.outwards);
        let (Some(out), Some(back)) = (towards(from, to), towards(to, from)) else {
            continue;
        };
        let end = |face: &Face, side: usize, index| {
            Some((
                patch.mapped(face.cell_along(side, index, size))?,
                Side(side as u32),
            ))
        };
        pairs.extend(
            (0..size)
                .filter_map(|index| end(from, out, index).zip(end(to, back, size - 1 - index))),
        );
    }
    Ok(pairs)
}

/// The size of a face, and the top left corner of each of the six.
fn find_faces(patch: &Patch) -> Result<(i64, Vec<RowCol>), NetError> {
    if !patch.tiling.is_squares() {
        return Err(NetError::NotSquares);
    }
    let count = patch.cells().count();
    let size = (count as i64 / 6).isqrt();
    let Some(area) = patch.area().filter(|_| 6 * size * size == count as i64) else {
        return Err(NetError::WrongCellCount(count));
    };
    let (top, left) = (-area.y[1], area.x[0]);
    let mut faces: Vec<(RowCol, i64)> = Vec::new();
    for at in patch.cells().filter_map(|cell| patch.row_col(cell)) {
        let corner = RowCol {
            row: at.row - (at.row - top) % size,
            col: at.col - (at.col - left) % size,
        };
        // A map with more than six faces has an incomplete one among its first seven.
        match faces.iter().position(|(known, _)| *known == corner) {
            Some(face) => faces[face].1 += 1,
            None if faces.len() < 7 => faces.push((corner, 1)),
            None => {}
        }
    }
    match faces.iter().find(|(_, cells)| *cells != size * size) {
        Some(&(corner, _)) => Err(NetError::Incomplete(size, corner)),
        None => Ok((size, faces.into_iter().map(|(corner, _)| corner).collect())),
    }
}
