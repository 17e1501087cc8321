//! Isometries of the plane and of the Poincaré disc.

use super::Vec2;

pub(super) const ONE: Vec2 = Vec2 { x: 1.0, y: 0.0 };
pub(super) const ZERO: Vec2 = Vec2 { x: 0.0, y: 0.0 };

/// The Möbius transformation `(az + b) / (cz + d)`, with points as complex numbers.
#[derive(Clone, Copy)]
pub(super) struct Isometry(pub [Vec2; 4]);

fn product(a: Vec2, b: Vec2) -> Vec2 {
    a * b.x + a.perpendicular() * b.y
}

fn conjugate(z: Vec2) -> Vec2 {
    Vec2 { y: -z.y, ..z }
}

impl Isometry {
    /// A clockwise rotation by this fraction of a full turn.
    pub fn rotation(turns: f64) -> Isometry {
        Isometry([Vec2::on_circle(turns).perpendicular(), ZERO, ZERO, ONE])
    }

    pub fn after(self, Isometry([e, f, g, h]): Isometry) -> Isometry {
        let Isometry([a, b, c, d]) = self;
        let pairs = [[a, e, b, g], [a, f, b, h], [c, e, d, g], [c, f, d, h]];
        Isometry(pairs.map(|[a, b, c, d]| product(a, b) + product(c, d)))
    }

    /// The translation of the disc that moves its centre to `to`.
    pub fn translation(to: Vec2) -> Isometry {
        Isometry([ONE, to, conjugate(to), ONE])
    }

    pub fn inverse(self) -> Isometry {
        let Isometry([a, b, c, d]) = self;
        Isometry([d, b * -1.0, c * -1.0, a])
    }

    pub fn apply(self, z: Vec2) -> Vec2 {
        let Isometry([a, b, c, d]) = self;
        let below = product(c, z) + d;
        product(product(a, z) + b, conjugate(below)) * below.length().powi(-2)
    }

    /// The rotation that this applies at the centre, in turns.
    pub fn turns(self) -> f64 {
        let Isometry([a, b, c, d]) = self;
        let slope = product(product(a, d) - product(b, c), conjugate(product(d, d)));
        slope.y.atan2(slope.x) / std::f64::consts::TAU
    }
}
