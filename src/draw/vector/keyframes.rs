//! Times the parts of an animated SVG with CSS, which plays in an `<img>`. Whatever is not part of the
//! final picture is hidden unless its keyframes run.

use super::markers::Placement;
use super::pen::format_number;
use crate::draw::frames::{FINAL_PAUSE_SECONDS, LEAD_IN_SECONDS};
use crate::draw::layout::Vec2;
use std::collections::BTreeSet;
use std::fmt::{Display, Write};

/// When a group of elements is visible, in terms of frames.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Timing {
    /// Until the last frame is complete.
    Playing,
    From(usize),
    Until(usize),
    /// Its lines grow during this frame. They need a `pathLength` of 1.
    Growing(usize),
}

/// Where a walker is once a frame is complete.
#[derive(Clone, Copy)]
pub(super) struct WalkerKey {
    pub frame: usize,
    /// `None` while it is hidden.
    pub placement: Option<Placement>,
    /// Whether it moves there gradually during the frame.
    pub glides: bool,
}

pub(super) struct Stylesheet {
    /// Begins every name, so that two animations can be pasted into one web page.
    prefix: String,
    /// For each frame, the seconds from the first until it is complete.
    times: Vec<f64>,
    used: BTreeSet<Timing>,
    motions: Vec<String>,
}

impl Stylesheet {
    /// The names are derived from `identity`, which should differ between animations.
    pub fn new(times: Vec<f64>, identity: &str) -> Stylesheet {
        let bytes = identity
            .bytes()
            .chain(times.iter().flat_map(|it| it.to_le_bytes()));
        let hash = bytes.fold(0_u32, |hash, byte| {
            hash.wrapping_mul(31).wrapping_add(byte.into())
        });
        Stylesheet {
            prefix: format!("w{:04x}", hash % 65_521),
            times,
            used: BTreeSet::new(),
            motions: Vec::new(),
        }
    }

    pub fn frame_count(&self) -> usize {
        self.times.len()
    }

    pub fn frame_seconds(&self, frame: usize) -> f64 {
        self.times[frame] - self.times[frame.saturating_sub(1)]
    }

    fn loop_seconds(&self) -> f64 {
        LEAD_IN_SECONDS + self.times[self.times.len() - 1] + FINAL_PAUSE_SECONDS
    }

    fn percentage(&self, frame: usize) -> f64 {
        100.0 * (LEAD_IN_SECONDS + self.times[frame]) / self.loop_seconds()
    }

    fn name(&self, timing: Timing) -> String {
        let prefix = &self.prefix;
        match timing {
            Timing::Playing => format!("{prefix}play"),
            Timing::From(frame) => format!("{prefix}f{frame}"),
            Timing::Until(frame) => format!("{prefix}u{frame}"),
            Timing::Growing(frame) => format!("{prefix}g{frame}"),
        }
    }

    fn group(&self, style: impl Display, attributes: &str, content: &str) -> String {
        let class = &self.prefix;
        format!(
            "<g class=\"{class}\" style=\"animation-name:{style}\"{attributes}>\n{content}</g>\n"
        )
    }

    /// Wraps `content` in a group with this timing.
    pub fn timed(&mut self, timing: Timing, content: &str) -> String {
        if content.is_empty() || timing == Timing::From(0) {
            return content.into();
        }
        self.used.insert(timing);
        let attributes = match timing {
            Timing::Playing => r#" visibility="hidden" opacity="0""#,
            Timing::Growing(_) => r#" stroke-dasharray="1 2""#,
            _ => "",
        };
        self.group(self.name(timing), attributes, content)
    }

    /// Wraps a `marker`, which is at the origin and faces east, in a group that follows the `keys`.
    pub fn moving(&mut self, keys: &[WalkerKey], marker: &str) -> String {
        let name = format!("{}w{}", self.prefix, self.motions.len());
        let has_glides = keys.iter().any(|key| key.glides);
        let (mut rule, mut degrees, mut last) =
            (format!("@keyframes {name}{{"), 0.0, String::new());
        for key in keys {
            let mut transform = "scale(0)".to_owned();
            if let Some(Placement {
                centre: Vec2 { x, y },
                facing,
                scale,
            }) = key.placement
            {
                // Turn the shorter way.
                let turn = facing.y.atan2(facing.x).to_degrees().round() - degrees;
                degrees += (turn + 179.0).rem_euclid(360.0) - 179.0;
                let [x, y, scale] = [x, y, scale].map(format_number);
                transform = format!("translate({x}px,{y}px) rotate({degrees}deg) scale({scale})");
            }
            let end = if key.frame == 0 {
                0.0
            } else {
                self.percentage(key.frame)
            };
            if has_glides && key.frame > 0 {
                // Hold the previous place until the glide starts, or until just before the jump.
                let start = if key.glides {
                    self.percentage(key.frame - 1) + 0.01
                } else {
                    end - 0.01
                };
                _ = write!(rule, "{}%{{transform:{last}}}", format_number(start));
            }
            _ = write!(rule, "{}%{{transform:{transform}}}", format_number(end));
            last = transform;
        }
        self.motions
            .push(format!("{rule}100%{{transform:{last}}}}}"));
        let linear = if has_glides {
            ";animation-timing-function:linear"
        } else {
            ""
        };
        self.group(format_args!("{name}{linear}"), "", marker)
    }

    /// The `style` element for the groups so far.
    pub fn element(&self) -> String {
        let (class, seconds) = (&self.prefix, format_number(self.loop_seconds()));
        let mut text = format!(
            "<style>\n.{class}{{animation:{seconds}s step-end infinite}}\n\
             @media (prefers-reduced-motion:reduce){{.{class}{{animation:none!important}}}}\n"
        );
        let at = |frame| format_number(self.percentage(frame));
        let last = self.times.len() - 1;
        for &timing in &self.used {
            _ = write!(text, "@keyframes {}{{", self.name(timing));
            _ = match timing {
                Timing::Playing => write!(
                    text,
                    "0%{{visibility:visible;opacity:1}}{}%{{visibility:hidden;opacity:0}}",
                    at(last)
                ),
                Timing::From(frame) => write!(text, "0%{{opacity:0}}{}%{{opacity:1}}", at(frame)),
                Timing::Until(frame) => write!(text, "{}%,100%{{opacity:0}}", at(frame)),
                Timing::Growing(frame) => write!(
                    text,
                    "0%{{opacity:0}}{}%{{opacity:1;stroke-dashoffset:1;animation-timing-function:linear}}\
                     {}%{{opacity:1;stroke-dashoffset:0}}",
                    at(frame - 1),
                    at(frame)
                ),
            };
            text += "}\n";
        }
        text + &self.motions.join("\n") + "\n</style>\n"
    }
}
