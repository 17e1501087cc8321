//! Text values: slices of a shared buffer that remembers where it came from.

use super::Site;
use super::memory::Claim;
use super::site::BYTES_A_UNIT;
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
    is_contended: bool,
    /// Where each character starts. Made when a text that is not ASCII is first indexed.
    starts: OnceCell<(Vec<u32>, Claim)>,
    claim: Claim,
}

#[derive(Clone)]
pub(crate) struct Text {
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

impl Text {
    pub fn new(text: impl Into<String>) -> Text {
        Text::make(text.into(), None)
    }

    /// What `fill` adds to an empty string.
    pub fn filled(fill: impl FnOnce(&mut String)) -> Text {
        let mut text = String::new();
        fill(&mut text);
        Text::new(text)
    }

    pub(super) fn is_sole_holder(&self) -> bool {
        Rc::strong_count(&self.buffer) == 1
    }

    /// Allocates nothing for one ASCII character or none, which most labels are.
    pub fn copy_of(text: &str) -> Text {
        match *text.as_bytes() {
            [] => Text::of_ascii_table(0..0),
            [code] => Text::letter(code),
            _ => Text::new(text),
        }
    }

    /// `code` must be that of an ASCII character.
    pub fn letter(code: u8) -> Text {
        Text::of_ascii_table(code.into()..u32::from(code) + 1)
    }

    fn of_ascii_table(Range { start, end }: Range<u32>) -> Text {
        thread_local! {
            static ASCII: Rc<Buffer> = Text::new((0..128_u8).map(char::from).collect::<String>()).buffer;
        }
        let buffer = ASCII.with(Rc::clone);
        Text { buffer, start, end }
    }

    /// Text that stands in a source where `anchors` say.
    pub fn anchored(text: String, file: FileId, anchors: &[Anchor]) -> Text {
        Text::make(text, Some((file, anchors.into())))
    }

    /// `text`, which is as long as this one and takes its place in the source.
    pub fn overwritten(&self, text: String) -> Text {
        let Some((file, anchors)) = &self.buffer.origin else {
            return Text::new(text);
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
        Text::make(
            text,
            Some((*file, first.into_iter().chain(shifted).collect())),
        )
    }

    #[inline(always)]
    fn make(text: String, origin: Option<(FileId, Box<[Anchor]>)>) -> Text {
        let (end, ascii) = (text.len() as u32, text.is_ascii());
        let claim = Claim::new(text.capacity() + size_of::<Buffer>());
        Text {
            buffer: Rc::new(Buffer {
                text,
                origin,
                ascii,
                is_contended: false,
                starts: OnceCell::new(),
                claim,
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
    pub fn ascii_item(&self, index: u64) -> Option<Text> {
        let start = u64::from(self.start).saturating_add(index);
        if !self.buffer.ascii || start >= self.end.into() {
            return None;
        }
        if self.buffer.is_contended {
            return Some(Text::letter(
                *self.buffer.text.as_bytes().get(start as usize)?,
            ));
        }
        let (buffer, start) = (self.buffer.clone(), start as u32);
        Some(Text {
            buffer,
            start,
            end: start + 1,
        })
    }

    /// `piece` must be a slice of this text.
    pub fn part(&self, piece: &str) -> Text {
        let start = (piece.as_ptr().addr() - self.buffer.text.as_ptr().addr()) as u32;
        Text {
            buffer: self.buffer.clone(),
            start,
            end: start + piece.len() as u32,
        }
    }

    fn starts(&self) -> &[u32] {
        let (starts, _) = self.buffer.starts.get_or_init(|| {
            let starts: Vec<u32> = self
                .buffer
                .text
                .char_indices()
                .map(|(at, _)| at as u32)
                .collect();
            let claim = Claim::new(size_of_val(&starts[..]));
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
            self.starts().len()
        }
    }

    /// `chars` must lie within the text.
    pub fn slice(&self, chars: Range<usize>) -> Text {
        let byte = |char: usize| {
            if self.buffer.ascii {
                self.start + char as u32
            } else {
                self.starts().get(char).copied().unwrap_or(self.end)
            }
        };
        let (start, end) = (byte(chars.start), byte(chars.end));
        // A short part of a text that is being added to would have all of that copied again.
        if self.buffer.is_contended
            && ((end - start) as usize) < BYTES_A_UNIT
            && self.buffer.text.len() > 2 * BYTES_A_UNIT
        {
            return Text::copy_of(&self.buffer.text[start as usize..end as usize]);
        }
        Text {
            buffer: self.buffer.clone(),
            start,
            end,
        }
    }

    /// Appends `more`. If that is a part of this very text, it is the one to be copied.
    pub fn join(&mut self, mut more: Text, site: &mut Site) -> Fallible {
        if Rc::ptr_eq(&self.buffer, &more.buffer) {
            site.reserve(more.bytes().len())?;
            more = Text::copy_of(more.as_str());
        }
        self.push(more.as_str(), site)
    }

    /// Appends in place if nothing else holds the buffer, so that building a text is linear.
    pub fn push(&mut self, more: &str, site: &mut Site) -> Fallible {
        let length = self.bytes().len() + more.len();
        // A queue gives up its head once that is the larger part.
        let is_mostly_used = self.start <= self.end - self.start;
        let Some(buffer) = Rc::get_mut(&mut self.buffer)
            .filter(|buffer| is_mostly_used && buffer.origin.is_none())
        else {
            site.reserve(length)?;
            *self = Text::filled(|both| {
                both.reserve(length);
                both.extend([self.as_str(), more]);
            });
            if let Some(buffer) = Rc::get_mut(&mut self.buffer) {
                buffer.is_contended = true;
            }
            return Ok(());
        };
        site.reserve_growth(more.len(), self.end as usize + more.len())?;
        if let Some((starts, claim)) = buffer.starts.get_mut() {
            starts.truncate(starts.partition_point(|&at| at < self.end));
            starts.extend(more.char_indices().map(|(at, _)| self.end + at as u32));
            claim.resize(size_of_val(&starts[..]));
        }
        buffer.text.truncate(self.end as usize);
        append(&mut buffer.text, more);
        buffer.ascii &= more.is_ascii();
        buffer.claim.resize(buffer.text.len() + size_of::<Buffer>());
        self.end = buffer.text.len() as u32;
        Ok(())
    }

    pub(super) fn claim(&self) -> &Claim {
        &self.buffer.claim
    }

    pub fn is(&self, other: &Text) -> bool {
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

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}
