//! Points, and path data that stays short because each move is relative.

use std::fmt::{self, Display, Write};
use std::ops::{Add, Mul, Sub};

/// A place on the page; `y` runs down.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Spot {
    pub x: f64,
    pub y: f64,
}

impl Add for Spot {
    type Output = Spot;

    fn add(self, other: Spot) -> Spot {
        Spot { x: self.x + other.x, y: self.y + other.y }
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
        Spot { x: self.x * factor, y: self.y * factor }
    }
}

impl Spot {
    /// One unit from the origin, so many turns clockwise from the top.
    pub fn on_circle(turns: f64) -> Spot {
        let (sine, cosine) = (turns * std::f64::consts::TAU).sin_cos();
        Spot { x: sine, y: -cosine }
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn unit(self) -> Spot {
        self * (1.0 / self.length().max(1e-9))
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Spot {
        Spot { x: -self.y, y: self.x }
    }

    /// In hundredths, which is how it is written.
    pub fn rounded(self) -> [i64; 2] {
        [self.x, self.y].map(|value| (value.clamp(-1e15, 1e15) * 100.0).round() as i64)
    }
}

/// A rectangle on the page.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub low: Spot,
    pub high: Spot,
}

impl Frame {
    pub fn around(spots: impl IntoIterator<Item = Spot>) -> Frame {
        let frames = spots.into_iter().map(|spot| Frame { low: spot, high: spot });
        let joined = frames.reduce(|Frame { low, high }, Frame { low: spot, .. }| Frame {
            low: Spot { x: low.x.min(spot.x), y: low.y.min(spot.y) },
            high: Spot { x: high.x.max(spot.x), y: high.y.max(spot.y) },
        });
        joined.unwrap_or(Frame { low: Spot::default(), high: Spot::default() })
    }

    pub fn grown(self, by: f64) -> Frame {
        Frame { low: self.low - Spot { x: by, y: by }, high: self.high + Spot { x: by, y: by } }
    }

    pub fn size(self) -> Spot {
        self.high - self.low
    }

    pub fn holds(self, Spot { x, y }: Spot) -> bool {
        (self.low.x..=self.high.x).contains(&x) && (self.low.y..=self.high.y).contains(&y)
    }

    pub fn corners(self) -> [Spot; 4] {
        let Frame { low, high } = self;
        [low, Spot { y: low.y, ..high }, high, Spot { y: high.y, ..low }]
    }
}

/// A number with at most two decimals.
pub(super) fn short(value: f64) -> impl Display {
    Hundredths(Spot { x: value, y: 0.0 }.rounded()[0])
}

struct Hundredths(i64);

impl Display for Hundredths {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 % 100 {
            0 => write!(formatter, "{}", self.0 / 100),
            _ => write!(formatter, "{}", self.0 as f64 / 100.0),
        }
    }
}

/// Some readers of XML refuse an attribute that is much longer.
const LONGEST_PATH: usize = 4_000_000;

#[derive(Default)]
pub(super) struct Pen {
    full: Vec<String>,
    data: String,
    at: Option<[i64; 2]>,
}

impl Pen {
    /// The data for one `path` element after another.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.full.iter().chain([&self.data]).filter(|data| !data.is_empty())
    }

    /// Draws through `spots`, going on from the last line if that ended at the first of them.
    pub fn line(&mut self, spots: impl IntoIterator<Item = Spot>) {
        for (nth, spot) in spots.into_iter().enumerate() {
            self.go(spot, nth > 0, false);
        }
    }

    pub fn shape(&mut self, corners: &[Spot]) {
        for (nth, &corner) in corners.iter().enumerate() {
            self.go(corner, nth > 0, nth == 0);
        }
        self.data.push('z');
        self.at = corners.first().map(|first| first.rounded());
    }

    fn go(&mut self, to: Spot, draws: bool, begins_anew: bool) {
        if !draws && self.data.len() > LONGEST_PATH {
            self.full.push(std::mem::take(&mut self.data));
            self.at = None;
        }
        let (to, from) = (to.rounded(), self.at.replace(to.rounded()));
        let [x, y] = [0, 1].map(|axis| Hundredths(to[axis] - from.unwrap_or_default()[axis]));
        _ = match (draws, x.0, y.0) {
            (_, 0, 0) if from.is_some() && !begins_anew => Ok(()),
            (false, ..) => write!(self.data, "m{x} {y}"),
            (true, _, 0) => write!(self.data, "h{x}"),
            (true, 0, _) => write!(self.data, "v{y}"),
            (true, ..) => write!(self.data, "l{x} {y}"),
        };
    }
}
