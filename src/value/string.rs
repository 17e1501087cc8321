//! String values. A string is a slice of a shared buffer, which records where in the source it came
//! from so that errors can point there.

use super::OpContext;
use super::context::BYTES_PER_WORK_UNIT;
use super::memory::Allocation;
use crate::report::diagnostic::Fallible;
use crate::report::source::{Anchor, FileId, Span};
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

struct Buffer {
    text: String,
    origin: Option<(FileId, Box<[Anchor]>)>,
    ascii: bool,
    /// Whether this buffer was made by copying a shared one in order to append to it.
    was_copied_on_write: bool,
    /// The byte offset of each character. It is built when a non-ASCII string is first indexed.
    char_starts: OnceCell<(Vec<u32>, Allocation)>,
    allocation: Allocation,
}

#[derive(Clone)]
pub(crate) struct Str {
    buffer: Rc<Buffer>,
    start: u32,
    end: u32,
}

/// Like `push_str`, but avoids a call to `memcpy` for a single byte.
pub(super) fn append(text: &mut String, more: &str) {
    match *more.as_bytes() {
        [letter @ ..128] => text.push(letter.into()),
        _ => text.push_str(more),
    }
}

impl Str {
    pub fn new(text: impl Into<String>) -> Str {
        Str::from_parts(text.into(), None)
    }

    /// Builds a string by calling `fill` on an empty one.
    pub fn build(fill: impl FnOnce(&mut String)) -> Str {
        let mut text = String::new();
        fill(&mut text);
        Str::new(text)
    }

    pub(super) fn is_unique(&self) -> bool {
        Rc::strong_count(&self.buffer) == 1
    }

    /// Copies `text`. Nothing is allocated for an empty string or one ASCII character, which covers
    /// most labels.
    pub fn copy_of(text: &str) -> Str {
        match *text.as_bytes() {
            [] => Str::of_ascii_table(0..0),
            [code] => Str::from_ascii(code),
            _ => Str::new(text),
        }
    }

    /// `code` must be an ASCII character.
    pub fn from_ascii(code: u8) -> Str {
        Str::of_ascii_table(code.into()..u32::from(code) + 1)
    }

    fn of_ascii_table(Range { start, end }: Range<u32>) -> Str {
        thread_local! {
            static ASCII: Rc<Buffer> = Str::new((0..128_u8).map(char::from).collect::<String>()).buffer;
        }
        let buffer = ASCII.with(Rc::clone);
        Str { buffer, start, end }
    }

    /// Creates a string whose source positions are given by `anchors`.
    pub fn with_origin(text: String, file: FileId, anchors: &[Anchor]) -> Str {
        Str::from_parts(text, Some((file, anchors.into())))
    }

    /// Creates a string with the same source position as this one. `text` must have the same
    /// length.
    pub fn with_same_origin(&self, text: String) -> Str {
        let Some((file, anchors)) = &self.buffer.origin else {
            return Str::new(text);
        };
        let first = self.span().map(|span| Anchor {
            offset: 0,
            source: span.start,
        });
        let later = &anchors[anchors.partition_point(|anchor| anchor.offset <= self.start)..];
        let inside = later.iter().take_while(|anchor| anchor.offset < self.end);
        let shifted = inside.map(|anchor| Anchor {
            offset: anchor.offset - self.start,
            ..*anchor
        });
        Str::from_parts(
            text,
            Some((*file, first.into_iter().chain(shifted).collect())),
        )
    }

    #[inline(always)]
    fn from_parts(text: String, origin: Option<(FileId, Box<[Anchor]>)>) -> Str {
        let (end, ascii) = (text.len() as u32, text.is_ascii());
        let allocation = Allocation::new(text.capacity() + size_of::<Buffer>());
        Str {
            buffer: Rc::new(Buffer {
                text,
                origin,
                ascii,
                was_copied_on_write: false,
                char_starts: OnceCell::new(),
                allocation,
            }),
            start: 0,
            end,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.buffer.text[self.start as usize..self.end as usize]
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer.text.as_bytes()[self.start as usize..self.end as usize]
    }

    /// The bytes of the string, if it is known to be ASCII.
    #[inline(always)]
    pub fn ascii(&self) -> Option<&[u8]> {
        let Buffer { text, ascii, .. } = &*self.buffer;
        text.as_bytes()
            .get(self.start as usize..self.end as usize)
            .filter(|_| *ascii)
    }

    /// The fast path for indexing an ASCII string. The result does not share a buffer that is being
    /// appended to.
    #[inline(always)]
    pub fn ascii_item(&self, index: u64) -> Option<Str> {
        let start = u64::from(self.start).saturating_add(index);
        if !self.buffer.ascii || start >= self.end.into() {
            return None;
        }
        if self.buffer.was_copied_on_write {
            return Some(Str::from_ascii(
                *self.buffer.text.as_bytes().get(start as usize)?,
            ));
        }
        let (buffer, start) = (self.buffer.clone(), start as u32);
        Some(Str {
            buffer,
            start,
            end: start + 1,
        })
    }

    /// `piece` must be a slice of this string.
    pub fn substring(&self, piece: &str) -> Str {
        let start = (piece.as_ptr().addr() - self.buffer.text.as_ptr().addr()) as u32;
        Str {
            buffer: self.buffer.clone(),
            start,
            end: start + piece.len() as u32,
        }
    }

    fn char_starts(&self) -> &[u32] {
        let (starts, _) = self.buffer.char_starts.get_or_init(|| {
            let starts: Vec<u32> = self
                .buffer
                .text
                .char_indices()
                .map(|(at, _)| at as u32)
                .collect();
            let claim = Allocation::new(size_of_val(&starts[..]));
            (starts, claim)
        });
        &starts[starts.partition_point(|&at| at < self.start)
            ..starts.partition_point(|&at| at < self.end)]
    }

    /// The length in characters.
    pub fn len(&self) -> usize {
        if self.buffer.ascii {
            (self.end - self.start) as usize
        } else {
            self.char_starts().len()
        }
    }

    /// `chars` must lie within the string.
    pub fn slice(&self, chars: Range<usize>) -> Str {
        let byte = |char: usize| {
            if self.buffer.ascii {
                self.start + char as u32
            } else {
                self.char_starts().get(char).copied().unwrap_or(self.end)
            }
        };
        let (start, end) = (byte(chars.start), byte(chars.end));
        // Copy a short slice of a buffer that is being appended to. Sharing it would force the next
        // append to copy the whole buffer.
        if self.buffer.was_copied_on_write
            && ((end - start) as usize) < BYTES_PER_WORK_UNIT
            && self.buffer.text.len() > 2 * BYTES_PER_WORK_UNIT
        {
            return Str::copy_of(&self.buffer.text[start as usize..end as usize]);
        }
        Str {
            buffer: self.buffer.clone(),
            start,
            end,
        }
    }

    /// Appends `more`. If that is a slice of this same string, the slice is copied, so that this
    /// string can still grow in place.
    pub fn join(&mut self, mut more: Str, context: &mut OpContext) -> Fallible {
        if Rc::ptr_eq(&self.buffer, &more.buffer) {
            context.reserve(more.bytes().len())?;
            more = Str::copy_of(more.as_str());
        }
        self.push(more.as_str(), context)
    }

    /// Appends in place if the buffer is not shared, so that building a string takes linear time.
    pub fn push(&mut self, more: &str, context: &mut OpContext) -> Fallible {
        let length = self.bytes().len() + more.len();
        // When a string is used as a queue, free the consumed front once it is larger than the
        // rest.
        let is_mostly_used = self.start <= self.end - self.start;
        let Some(buffer) = Rc::get_mut(&mut self.buffer)
            .filter(|buffer| is_mostly_used && buffer.origin.is_none())
        else {
            context.reserve(length)?;
            *self = Str::build(|both| {
                both.reserve(length);
                both.extend([self.as_str(), more]);
            });
            if let Some(buffer) = Rc::get_mut(&mut self.buffer) {
                buffer.was_copied_on_write = true;
            }
            return Ok(());
        };
        context.reserve_growth(more.len(), self.end as usize + more.len())?;
        if let Some((starts, claim)) = buffer.char_starts.get_mut() {
            starts.truncate(starts.partition_point(|&at| at < self.end));
            starts.extend(more.char_indices().map(|(at, _)| self.end + at as u32));
            claim.resize(size_of_val(&starts[..]));
        }
        buffer.text.truncate(self.end as usize);
        append(&mut buffer.text, more);
        buffer.ascii &= more.is_ascii();
        buffer
            .allocation
            .resize(buffer.text.len() + size_of::<Buffer>());
        self.end = buffer.text.len() as u32;
        Ok(())
    }

    pub(super) fn allocation(&self) -> &Allocation {
        &self.buffer.allocation
    }

    pub fn is_identical(&self, other: &Str) -> bool {
        Rc::ptr_eq(&self.buffer, &other.buffer)
            && (self.start, self.end) == (other.start, other.end)
    }

    /// The source position of the string, if it was sliced from a script or from the input.
    pub fn span(&self) -> Option<Span> {
        let (file, anchors) = self.buffer.origin.as_ref()?;
        let source = |byte: u32| {
            let anchor = anchors.get(
                anchors
                    .partition_point(|anchor| anchor.offset <= byte)
                    .checked_sub(1)?,
            )?;
            Some(anchor.source + byte - anchor.offset)
        };
        let start = source(self.start)?;
        Some(Span {
            file: *file,
            start,
            end: if self.start == self.end {
                start
            } else {
                source(self.end - 1)? + 1
            },
        })
    }
}

impl AsRef<str> for Str {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}
