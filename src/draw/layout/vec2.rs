//! Points and rectangles on the page.

use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// A point or a vector on the page. `y` increases downwards.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Vec2 {
    pub x: f64,
    pub y: f64,
}

impl Add for Vec2 {
    type Output = Vec2;

    fn add(self, other: Vec2) -> Vec2 {
        Vec2 {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl Sub for Vec2 {
    type Output = Vec2;

    fn sub(self, other: Vec2) -> Vec2 {
        self + other * -1.0
    }
}

impl Mul<f64> for Vec2 {
    type Output = Vec2;

    fn mul(self, factor: f64) -> Vec2 {
        Vec2 {
            x: self.x * factor,
            y: self.y * factor,
        }
    }
}

impl Vec2 {
    /// The point on the unit circle that is `turns` clockwise from the top.
    pub fn on_circle(turns: f64) -> Vec2 {
        let (sine, cosine) = (turns * std::f64::consts::TAU).sin_cos();
        Vec2 {
            x: sine,
            y: -cosine,
        }
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn dot(self, other: Vec2) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Vec2) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn unit(self) -> Vec2 {
        self * (1.0 / self.length().max(1e-9))
    }

    /// The vector rotated a quarter turn clockwise.
    pub fn perpendicular(self) -> Vec2 {
        Vec2 {
            x: -self.y,
            y: self.x,
        }
    }

    /// Whether the point is inside a polygon: a ray from it crosses an odd number of sides.
    pub fn is_inside(self, corners: &[Vec2]) -> bool {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let crossed = sides.filter(|&(&a, &b)| {
            (a.y > self.y) != (b.y > self.y) && ((b - a).cross(self - a) > 0.0) == (b.y > a.y)
        });
        crossed.count() % 2 == 1
    }

    /// The coordinates in hundredths, the precision with which they are written.
    pub fn rounded(self) -> [i64; 2] {
        [self.x, self.y].map(|value| (value.clamp(-1e15, 1e15) * 100.0).round() as i64)
    }
}

/// A rectangle on the page.
#[derive(Clone, Copy)]
pub(in crate::draw) struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Bounds {
        let frames = points.into_iter().map(|point| Bounds {
            low: point,
            high: point,
        });
        let joined = frames.reduce(|Bounds { low, high }, Bounds { low: point, .. }| Bounds {
            low: Vec2 {
                x: low.x.min(point.x),
                y: low.y.min(point.y),
            },
            high: Vec2 {
                x: high.x.max(point.x),
                y: high.y.max(point.y),
            },
        });
        joined.unwrap_or(Bounds {
            low: Vec2::default(),
            high: Vec2::default(),
        })
    }

    pub fn grown(self, by: f64) -> Bounds {
        Bounds {
            low: self.low - Vec2 { x: by, y: by },
            high: self.high + Vec2 { x: by, y: by },
        }
    }

    /// The part of this rectangle that lies in `other`.
    pub fn intersection(self, other: Bounds) -> Bounds {
        let low = Vec2 {
            x: self.low.x.max(other.low.x),
            y: self.low.y.max(other.low.y),
        };
        let high = Vec2 {
            x: self.high.x.min(other.high.x),
            y: self.high.y.min(other.high.y),
        };
        Bounds { low, high }
    }

    pub fn size(self) -> Vec2 {
        self.high - self.low
    }

    pub fn contains(self, Vec2 { x, y }: Vec2) -> bool {
        (self.low.x..=self.high.x).contains(&x) && (self.low.y..=self.high.y).contains(&y)
    }

    pub fn corners(self) -> [Vec2; 4] {
        let Bounds { low, high } = self;
        [
            low,
            Vec2 { y: low.y, ..high },
            high,
            Vec2 { y: high.y, ..low },
        ]
    }
}
