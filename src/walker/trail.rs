//! The labels that a walk has passed and its notes. A skip can add more of them than memory holds,
//! so they are written out only when they are read.

/// A trail up to this long is written out at once.
const SHORT: u64 = 1 << 20;

/// At `place` in the text, the `period` bytes before are said again until they have made so many `bytes`.
#[derive(Clone, Copy)]
struct Refrain {
    place: usize,
    period: u64,
    bytes: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Trail {
    /// Without the refrains. It only grows.
    pub text: String,
    refrains: Vec<Refrain>,
    unwritten: u64,
}

fn repeat_end(text: &mut String, period: u64, bytes: u64) {
    let (start, end) = (text.len() - period as usize, text.len() + bytes as usize);
    text.reserve(bytes as usize);
    while text.len() < end {
        let more = (text.len() - start).min(end - text.len());
        text.extend_from_within(start..start + more);
    }
}

impl Trail {
    /// In bytes, or the largest number if it has more.
    pub fn len(&self) -> u64 {
        self.unwritten.saturating_add(self.text.len() as u64)
    }

    pub fn is_written_out(&self) -> bool {
        self.refrains.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.refrains.clear();
        self.unwritten = 0;
    }

    /// Adds what it has gained since it was so long, so many more times.
    pub(super) fn repeat_since(&mut self, earlier: u64, times: u64) {
        let period = self.len() - earlier;
        let bytes = period.saturating_mul(times);
        if self.len().saturating_add(bytes) <= SHORT {
            repeat_end(&mut self.text, period, bytes);
        } else if bytes > 0 {
            let place = self.text.len();
            self.refrains.push(Refrain {
                place,
                period,
                bytes,
            });
            self.unwritten = self.unwritten.saturating_add(bytes);
        }
    }

    /// Adds the text to `out`, with what `say` adds for each refrain.
    fn write(&self, mut out: String, say: impl Fn(&mut String, Refrain)) -> String {
        let mut written = 0;
        for &refrain in &self.refrains {
            out.push_str(&self.text[written..refrain.place]);
            say(&mut out, refrain);
            written = refrain.place;
        }
        out + &self.text[written..]
    }

    /// All of it. There must be room for its length.
    pub fn written_out(&self) -> String {
        let room = String::with_capacity(self.len() as usize);
        self.write(room, |out, it| repeat_end(out, it.period, it.bytes))
    }

    /// What it has gained since it was so long, unless a refrain is among that.
    pub fn since(&self, earlier: u64) -> Option<&str> {
        let place = usize::try_from(earlier.checked_sub(self.unwritten)?).ok()?;
        let is_later = self.refrains.last().is_none_or(|last| last.place <= place);
        is_later.then(|| &self.text[place..])
    }

    /// With `…` for each refrain.
    pub fn abridged(&self) -> String {
        self.write(String::new(), |out, _| out.push('…'))
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.refrains[..])
    }
}
