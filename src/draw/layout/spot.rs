//! Points and rectangles on the page.

use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// A place on the page; `y` runs down.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub x: f64,
    pub y: f64,
}

impl Add for Spot {
    type Output = Spot;

    fn add(self, other: Spot) -> Spot {
        Spot {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl Sub for Spot {
    type Output = Spot;

    fn sub(self, other: Spot) -> Spot {
        self + other * -1.0
    }
}

impl Mul<f64> for Spot {
    type Output = Spot;

    fn mul(self, factor: f64) -> Spot {
        Spot {
            x: self.x * factor,
            y: self.y * factor,
        }
    }
}

impl Spot {
    /// One unit from the origin, so many turns clockwise from the top.
    pub fn on_circle(turns: f64) -> Spot {
        let (sine, cosine) = (turns * std::f64::consts::TAU).sin_cos();
        Spot {
            x: sine,
            y: -cosine,
        }
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn cross(self, other: Spot) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn unit(self) -> Spot {
        self * (1.0 / self.length().max(1e-9))
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Spot {
        Spot {
            x: -self.y,
            y: self.x,
        }
    }

    /// A ray from inside a polygon crosses an odd number of its sides.
    pub fn lies_in(self, corners: &[Spot]) -> bool {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let crossed = sides.filter(|&(&a, &b)| {
            (a.y > self.y) != (b.y > self.y) && ((b - a).cross(self - a) > 0.0) == (b.y > a.y)
        });
        crossed.count() % 2 == 1
    }

    /// In hundredths, which is how it is written.
    pub fn rounded(self) -> [i64; 2] {
        [self.x, self.y].map(|value| (value.clamp(-1e15, 1e15) * 100.0).round() as i64)
    }
}

/// A rectangle on the page.
#[derive(Clone, Copy)]
pub(in crate::draw) struct Bounds {
    pub low: Spot,
    pub high: Spot,
}

impl Bounds {
    pub fn around(spots: impl IntoIterator<Item = Spot>) -> Bounds {
        let frames = spots.into_iter().map(|spot| Bounds {
            low: spot,
            high: spot,
        });
        let joined = frames.reduce(|Bounds { low, high }, Bounds { low: spot, .. }| Bounds {
            low: Spot {
                x: low.x.min(spot.x),
                y: low.y.min(spot.y),
            },
            high: Spot {
                x: high.x.max(spot.x),
                y: high.y.max(spot.y),
            },
        });
        joined.unwrap_or(Bounds {
            low: Spot::default(),
            high: Spot::default(),
        })
    }

    pub fn grown(self, by: f64) -> Bounds {
        Bounds {
            low: self.low - Spot { x: by, y: by },
            high: self.high + Spot { x: by, y: by },
        }
    }

    /// The part of it that lies in `other`.
    pub fn within(self, other: Bounds) -> Bounds {
        let low = Spot {
            x: self.low.x.max(other.low.x),
            y: self.low.y.max(other.low.y),
        };
        let high = Spot {
            x: self.high.x.min(other.high.x),
            y: self.high.y.min(other.high.y),
        };
        Bounds { low, high }
    }

    pub fn size(self) -> Spot {
        self.high - self.low
    }

    pub fn holds(self, Spot { x, y }: Spot) -> bool {
        (self.low.x..=self.high.x).contains(&x) && (self.low.y..=self.high.y).contains(&y)
    }

    pub fn corners(self) -> [Spot; 4] {
        let Bounds { low, high } = self;
        [
            low,
            Spot { y: low.y, ..high },
            high,
            Spot { y: high.y, ..low },
        ]
    }
}
