//! A walk's trail: the labels that it has passed, and its notes. Skipping a cycle can add more than
//! fits in memory, so repetitions are expanded only when the trail is read.

/// A trail up to this long is expanded immediately.
const MAX_EAGER_BYTES: u64 = 1 << 20;

/// At `offset` in the text, the preceding `period` bytes repeat for a total of `bytes` bytes.
#[derive(Clone, Copy)]
struct Repetition {
    offset: usize,
    period: u64,
    bytes: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Trail {
    /// The trail without its repetitions. It only grows.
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
    /// The length in bytes, saturating at `u64::MAX`.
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

    /// Repeats the part after the length `earlier` a further `times` times.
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

    /// Appends the text to `out`, and calls `write_repetition` for each repetition.
    fn write(&self, mut out: String, write_repetition: impl Fn(&mut String, Repetition)) -> String {
        let mut written = 0;
        for &repetition in &self.repetitions {
            out.push_str(&self.text[written..repetition.offset]);
            write_repetition(&mut out, repetition);
            written = repetition.offset;
        }
        out + &self.text[written..]
    }

    /// The whole trail. The caller must have checked the memory limit.
    pub fn expand(&self) -> String {
        let room = String::with_capacity(self.len() as usize);
        self.write(room, |out, it| repeat_end(out, it.period, it.bytes))
    }

    /// The part after the length `earlier`, or `None` if it includes a repetition.
    pub fn since(&self, earlier: u64) -> Option<&str> {
        let place = usize::try_from(earlier.checked_sub(self.repeated_bytes)?).ok()?;
        let is_later = self
            .repetitions
            .last()
            .is_none_or(|last| last.offset <= place);
        is_later.then(|| &self.text[place..])
    }

    /// The trail with `…` in place of each repetition.
    pub fn abridged(&self) -> String {
        self.write(String::new(), |out, _| out.push('…'))
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.repetitions[..])
    }
}
