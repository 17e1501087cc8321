//! Bytes as people save them, to UTF-8.
//!
//! The crates for this wait for three bytes before they look for a byte-order mark, which would
//! leave a first route such as `1` unanswered on a pipe.

use super::problem;
use crate::eval::describe_bytes;
use crate::report::diagnostic::Problem;
use crate::report::source::{FileId, Source, Sources, Span, tidy};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

const CHUNK: usize = 1 << 16;
/// Stands for what is not UTF-16, so that it is reported like any other byte that is not UTF-8.
const INVALID: u8 = 0xff;

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

const MARKS: [(&[u8], Encoding); 3] = [
    (b"\xef\xbb\xbf", Encoding::Utf8),
    (b"\xff\xfe", Encoding::Utf16(u16::from_le_bytes)),
    (b"\xfe\xff", Encoding::Utf16(u16::from_be_bytes)),
];

pub(super) struct Stream {
    pub name: String,
    /// What has been decoded, and not yet taken away.
    pub bytes: Vec<u8>,
    reader: Box<dyn Read>,
    encoding: Option<Encoding>,
    raw: Vec<u8>,
    /// How much of `raw` waits for the rest of its character.
    waiting: usize,
}

impl Stream {
    pub fn new(name: String, reader: impl Read + 'static) -> Stream {
        Stream { name, bytes: Vec::new(), reader: Box::new(reader), encoding: None, raw: vec![0; CHUNK], waiting: 0 }
    }

    pub fn standard_input() -> Stream {
        Stream::new("<stdin>".into(), io::stdin())
    }

    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Stream, Problem> {
        if path == Path::new("-") {
            return Ok(Stream::standard_input());
        }
        let name = path.display().to_string();
        let file = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { File::open(path) };
        Ok(Stream::new(name.clone(), file.map_err(|error| problem::of_reading(&name, &error))?))
    }

    /// Reads once, and says whether there may be more.
    pub fn fill(&mut self) -> Result<bool, Problem> {
        let read = match self.reader.read(&mut self.raw[self.waiting..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            read => read.map_err(|error| problem::of_reading(&self.name, &error))?,
        };
        let (end, more) = (self.waiting + read, read > 0);
        let mut raw = &self.raw[..end];
        if self.encoding.is_none() && !(more && MARKS.iter().any(|(mark, _)| mark[..mark.len() - 1].starts_with(raw))) {
            let (mark, encoding) =
                MARKS.into_iter().find(|(mark, _)| raw.starts_with(mark)).unwrap_or((b"", Encoding::Utf8));
            (raw, self.encoding) = (&raw[mark.len()..], Some(encoding));
        }
        self.waiting = match self.encoding {
            None => raw.len(),
            Some(Encoding::Utf8) => {
                self.bytes.extend_from_slice(raw);
                0
            }
            Some(Encoding::Utf16(unit)) => transcode(raw, unit, more, &mut self.bytes),
        };
        self.raw.copy_within(end - self.waiting..end, 0);
        Ok(more)
    }

    pub fn starts_with(&mut self, start: &[u8]) -> Result<bool, Problem> {
        while self.bytes.len() < start.len() && self.fill()? {}
        Ok(self.bytes.starts_with(start))
    }

    /// All of the stream, tidied, unless it is more than `most` bytes.
    pub fn read_all(&mut self, most: usize, sources: &mut Sources) -> Result<String, Problem> {
        while self.bytes.len() <= most && self.fill()? {}
        if self.bytes.len() > most {
            return Err(problem::too_large(None, &self.name, describe_bytes(most)));
        }
        let keep = |text: &str| sources.add(Source::line(&self.name, 1, text));
        as_text(&self.bytes).map(tidy).map_err(|at| flaw(&self.bytes, at, &self.name, keep))
    }
}

/// Says how many bytes at the end of `raw` are only part of a character.
fn transcode(raw: &[u8], unit: fn([u8; 2]) -> u16, more: bool, out: &mut Vec<u8>) -> usize {
    let (mut units, odd) = raw.as_chunks::<2>();
    if let [whole @ .., last] = units
        && more
        && (0xd800..0xdc00).contains(&unit(*last))
    {
        units = whole;
    }
    for decoded in char::decode_utf16(units.iter().copied().map(unit)) {
        match decoded {
            Ok(c) => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            Err(_) => out.push(INVALID),
        }
    }
    if more {
        return raw.len() - 2 * units.len();
    }
    out.extend(odd.iter().map(|_| INVALID));
    0
}

/// The text, or the place of the first byte that no text has.
pub(super) fn as_text(bytes: &[u8]) -> Result<&str, usize> {
    let text = str::from_utf8(bytes).map_err(|error| error.valid_up_to())?;
    memchr::memchr(0, bytes).map_or(Ok(text), Err)
}

/// The problem of `bytes`, whose flaw is `at`. `keep` stores the text that it points into.
pub(super) fn flaw(bytes: &[u8], at: usize, name: &str, keep: impl FnOnce(&str) -> FileId) -> Problem {
    let mut text = String::from_utf8_lossy(&bytes[..at]).replace("\r\n", "\n").replace('\r', "\n");
    let start = text.len();
    text.extend(String::from_utf8_lossy(&bytes[at..bytes.len().min(at + 200)]).split(['\r', '\n']).next());
    let span = Span::new(keep(&text), start..text.ceil_char_boundary(start + 1));
    match bytes[at] {
        0 => problem::zero_byte(span, name),
        byte => problem::not_utf8(span, name, format_args!("0x{byte:02X}")),
    }
}
