//! Names a cell in a way that holds in every run of a script. An id does not: an infinite world
//! assigns ids as cells are reached or drawn.

use crate::walker::MapState;
use crate::world::{CellId, Crossing, Place, Side};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
enum Position {
    Place(i64, i64, u32),
    /// In a hyperbolic world, the sides that lead to the cell from the first one.
    Path(Vec<u32>),
    Id(u32),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CellAddress {
    world: String,
    position: Position,
}

impl CellAddress {
    pub fn of(world: &str, map: &MapState, cell: CellId) -> CellAddress {
        let topology = map.topology();
        let position = match (topology.place(cell), topology.regular()) {
            (Some(Place { x, y, tile }), _) => Position::Place(x, y, tile),
            (_, Some(regular)) if !regular.is_solid() => {
                Position::Path(regular.path_to(cell).iter().map(|side| side.0).collect())
            }
            _ => Position::Id(cell.0),
        };
        let world = world.to_owned();
        CellAddress { world, position }
    }

    /// Whether this is the address of `cell`. Unlike [`CellAddress::resolve`], it assigns no ids.
    pub fn is_of(&self, world: &str, map: &MapState, cell: CellId) -> bool {
        let topology = map.topology();
        let has_position = match self.position {
            Position::Place(x, y, tile) => topology.place(cell) == Some(Place { x, y, tile }),
            Position::Path(ref path) => topology.regular().is_some_and(|regular| {
                regular.depth(cell) as usize == path.len()
                    && regular.path_to(cell).iter().map(|side| &side.0).eq(path)
            }),
            Position::Id(id) => cell.0 == id,
        };
        has_position && world == self.world
    }

    /// The cell, if this world has it.
    pub fn resolve(&self, world: &str, map: &MapState) -> Option<CellId> {
        let mut topology = (world == self.world).then(|| map.topology_mut())?;
        match self.position {
            Position::Place(x, y, tile) => {
                (tile < topology.tiling()?.tiles()).then_some(())?;
                topology.at_place(Place { x, y, tile })
            }
            Position::Path(ref path) => {
                let sides = topology.regular()?.p;
                path.iter().try_fold(CellId(0), |cell, &side| {
                    match (side < sides).then(|| topology.cross(cell, Side(side)))? {
                        Crossing::Neighbour { cell, .. } => Some(cell),
                        Crossing::Wall | Crossing::Void => None,
                    }
                })
            }
            Position::Id(id) => ((id as usize) < topology.map_id_count()).then_some(CellId(id)),
        }
    }
}
