//! Text values: slices of a shared buffer that remembers where it came from.

use super::OpContext;
use super::memory::Allocation;
use super::site::BYTES_PER_WORK_UNIT;
use crate::report::diagnostic::Fallible;
use crate::report::source::{Anchor, FileId, Span};
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

struct Buffer {
    text: String,
    origin: Option<(FileId, Box<[Anchor]>)>,
    ascii: bool,
    /// It was copied to be added to.
    was_copied_on_write: bool,
    /// Where each character starts. Made when a text that is not ASCII is first indexed.
    char_starts: OnceCell<(Vec<u32>, Allocation)>,
    allocation: Allocation,
}

#[derive(Clone)]
pub(crate) struct Str {
    buffer: Rc<Buffer>,
    start: u32,
    end: u32,
}

/// As `push_str`, which would call for a copy of even one byte.
pub(super) fn append(text: &mut String, more: &str) {
    match *more.as_bytes() {
        [letter @ ..128] => text.push(letter.into()),
        _ => text.push_str(more),
    }
}

impl Str {
    pub fn new(text: impl Into<String>) -> Str {
        Str::make(text.into(), None)
    }

    /// What `fill` adds to an empty string.
    pub fn build(fill: impl FnOnce(&mut String)) -> Str {
        let mut text = String::new();
        fill(&mut text);
        Str::new(text)
    }

    pub(super) fn is_unique(&self) -> bool {
        Rc::strong_count(&self.buffer) == 1
    }

    /// Allocates nothing for one ASCII character or none, which most labels are.
    pub fn copy_of(text: &str) -> Str {
        match *text.as_bytes() {
            [] => Str::of_ascii_table(0..0),
            [code] => Str::from_ascii(code),
            _ => Str::new(text),
        }
    }

    /// `code` must be that of an ASCII character.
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

    /// Text that stands in a source where `anchors` say.
    pub fn with_origin(text: String, file: FileId, anchors: &[Anchor]) -> Str {
        Str::make(text, Some((file, anchors.into())))
    }

    /// `text`, which is as long as this one and takes its place in the source.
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
        Str::make(
            text,
            Some((*file, first.into_iter().chain(shifted).collect())),
        )
    }

    #[inline(always)]
    fn make(text: String, origin: Option<(FileId, Box<[Anchor]>)>) -> Str {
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

    /// Its bytes, if each is known to be a character.
    #[inline(always)]
    pub fn ascii(&self) -> Option<&[u8]> {
        let Buffer { text, ascii, .. } = &*self.buffer;
        text.as_bytes()
            .get(self.start as usize..self.end as usize)
            .filter(|_| *ascii)
    }

    /// The character at `index`, if it is found at once and keeps nothing from being added to.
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

    /// `piece` must be a slice of this text.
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

    /// `chars` must lie within the text.
    pub fn slice(&self, chars: Range<usize>) -> Str {
        let byte = |char: usize| {
            if self.buffer.ascii {
                self.start + char as u32
            } else {
                self.char_starts().get(char).copied().unwrap_or(self.end)
            }
        };
        let (start, end) = (byte(chars.start), byte(chars.end));
        // A short part of a text that is being added to would have all of that copied again.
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

    /// Appends `more`. If that is a part of this very text, it is the one to be copied.
    pub fn join(&mut self, mut more: Str, site: &mut OpContext) -> Fallible {
        if Rc::ptr_eq(&self.buffer, &more.buffer) {
            site.reserve(more.bytes().len())?;
            more = Str::copy_of(more.as_str());
        }
        self.push(more.as_str(), site)
    }

    /// Appends in place if nothing else holds the buffer, so that building a text is linear.
    pub fn push(&mut self, more: &str, site: &mut OpContext) -> Fallible {
        let length = self.bytes().len() + more.len();
        // A queue gives up its head once that is the larger part.
        let is_mostly_used = self.start <= self.end - self.start;
        let Some(buffer) = Rc::get_mut(&mut self.buffer)
            .filter(|buffer| is_mostly_used && buffer.origin.is_none())
        else {
            site.reserve(length)?;
            *self = Str::build(|both| {
                both.reserve(length);
                both.extend([self.as_str(), more]);
            });
            if let Some(buffer) = Rc::get_mut(&mut self.buffer) {
                buffer.was_copied_on_write = true;
            }
            return Ok(());
        };
        site.reserve_growth(more.len(), self.end as usize + more.len())?;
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

    /// Where the text stands in a script or in the input, if it was cut from one.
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
