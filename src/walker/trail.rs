//! The labels that a walk has passed and its notes. A skip can add more of them than memory holds,
//! so they are written out only when they are read.

/// A trail up to this long is written out at once.
const MAX_EAGER_BYTES: u64 = 1 << 20;

/// At `place` in the text, the `period` bytes before are said again until they have made so many `bytes`.
#[derive(Clone, Copy)]
struct Repetition {
    offset: usize,
    period: u64,
    bytes: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Trail {
    /// Without the refrains. It only grows.
    pub text: String,
    repetitions: Vec<Repetition>,
    repeated_bytes: u64,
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
        self.repeated_bytes.saturating_add(self.text.len() as u64)
    }

    pub fn is_expanded(&self) -> bool {
        self.repetitions.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.repetitions.clear();
        self.repeated_bytes = 0;
    }

    /// Adds what it has gained since it was so long, so many more times.
    pub(super) fn repeat_since(&mut self, earlier: u64, times: u64) {
        let period = self.len() - earlier;
        let bytes = period.saturating_mul(times);
        if self.len().saturating_add(bytes) <= MAX_EAGER_BYTES {
            repeat_end(&mut self.text, period, bytes);
        } else if bytes > 0 {
            let offset = self.text.len();
            self.repetitions.push(Repetition {
                offset,
                period,
                bytes,
            });
            self.repeated_bytes = self.repeated_bytes.saturating_add(bytes);
        }
    }

    /// Adds the text to `out`, with what `say` adds for each refrain.
    fn write(&self, mut out: String, write_repetition: impl Fn(&mut String, Repetition)) -> String {
        let mut written = 0;
        for &repetition in &self.repetitions {
            out.push_str(&self.text[written..repetition.offset]);
            write_repetition(&mut out, repetition);
            written = repetition.offset;
        }
        out + &self.text[written..]
    }

    /// All of it. There must be room for its length.
    pub fn expand(&self) -> String {
        let room = String::with_capacity(self.len() as usize);
        self.write(room, |out, it| repeat_end(out, it.period, it.bytes))
    }

    /// What it has gained since it was so long, unless a refrain is among that.
    pub fn since(&self, earlier: u64) -> Option<&str> {
        let place = usize::try_from(earlier.checked_sub(self.repeated_bytes)?).ok()?;
        let is_later = self
            .repetitions
            .last()
            .is_none_or(|last| last.offset <= place);
        is_later.then(|| &self.text[place..])
    }

    /// With `…` for each refrain.
    pub fn abridged(&self) -> String {
        self.write(String::new(), |out, _| out.push('…'))
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.repetitions[..])
    }
}
