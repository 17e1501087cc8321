//! Decodes files and streams to UTF-8.

use super::problem;
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::{FileId, Source, Sources, Span, normalise};
use crate::report::text::describe_bytes;
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::io::{ErrorKind, Read};

const CHUNK: usize = 1 << 16;
const MAX_BOM_BYTES: usize = 3;
/// Stands in for bytes that could not be decoded, so that the line that contains them is reported.
const INVALID: u8 = 0xff;

pub(crate) struct Stream {
    pub name: String,
    /// The decoded bytes that have not been consumed yet.
    pub bytes: Vec<u8>,
    reader: Box<dyn Read>,
    decoder: Decoder,
    raw: Vec<u8>,
    /// The first raw bytes, which may be a byte-order mark.
    head: Vec<u8>,
    has_ended: bool,
}

impl Stream {
    pub fn new(name: String, reader: impl Read + 'static) -> Stream {
        Stream {
            name,
            bytes: Vec::new(),
            reader: Box::new(reader),
            decoder: UTF_8.new_decoder(),
            raw: vec![0; CHUNK],
            head: Vec::new(),
            has_ended: false,
        }
    }

    /// Reads once, and returns whether there may be more.
    pub fn fill(&mut self) -> Fallible<bool> {
        if self.has_ended {
            return Ok(false);
        }
        let length = match self.reader.read(&mut self.raw) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            read => read.map_err(|error| problem::read_error(&self.name, &error))?,
        };
        self.has_ended = length == 0;
        self.head.extend(
            self.raw[..length]
                .iter()
                .take(MAX_BOM_BYTES - self.head.len()),
        );
        let (mut taken, mut decoded) = (0, [0; 4096]);
        loop {
            let (result, read, written) = self.decoder.decode_to_utf8_without_replacement(
                &self.raw[taken..length],
                &mut decoded,
                self.has_ended,
            );
            taken += read;
            self.bytes.extend_from_slice(&decoded[..written]);
            match result {
                DecoderResult::InputEmpty => return Ok(!self.has_ended),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(wrong, after) => {
                    // Keep the invalid bytes where possible, so that the message can show them.
                    let first = taken
                        .checked_sub(usize::from(wrong + after))
                        .filter(|_| self.decoder.encoding() == UTF_8);
                    self.bytes.extend(first.map_or(&[INVALID][..], |first| {
                        &self.raw[first..first + usize::from(wrong)]
                    }));
                }
            }
        }
    }

    pub fn starts_with(&mut self, start: &[u8]) -> Fallible<bool> {
        while self.bytes.len() < start.len() && self.fill()? {}
        Ok(self.bytes.starts_with(start))
    }

    /// Reads and normalises the whole stream. Fails if it has more than `max` bytes.
    pub fn read_all(&mut self, max: usize, sources: &mut Sources) -> Fallible<String> {
        self.read_unnormalised(max, sources).map(normalise)
    }

    pub fn read_unnormalised(&mut self, max: usize, sources: &mut Sources) -> Fallible<&str> {
        while self.bytes.len() <= max && self.fill()? {}
        if self.bytes.len() > max {
            return Err(problem::too_large(None, &self.name, describe_bytes(max)));
        }
        let keep = |text: &str| sources.add(Source::line(&self.name, 1, text));
        as_text(&self.bytes).map_err(|at| encoding_error(&self.bytes, at, &self.name, keep))
    }

    /// Encodes `text` like this stream, with its byte-order mark if it has one.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let (encoding, bom_length) = Encoding::for_bom(&self.head).unwrap_or((UTF_8, 0));
        let mut bytes = self.head[..bom_length].to_vec();
        if encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(text.as_bytes());
        }
        bytes
    }
}

/// Normalises text that needs no decoding. Fails if it has more than `max` bytes.
pub(crate) fn normalise_within(text: &str, name: &str, max: usize) -> Fallible<String> {
    if text.len() > max {
        Err(problem::too_large(None, name, describe_bytes(max)))
    } else {
        Ok(normalise(text))
    }
}

/// The bytes as text, or the offset of the first byte that is invalid or zero.
pub(crate) fn as_text(bytes: &[u8]) -> Result<&str, usize> {
    let text = str::from_utf8(bytes).map_err(|error| error.valid_up_to())?;
    memchr::memchr(0, bytes).map_or(Ok(text), Err)
}

/// The error for the invalid byte at offset `at`. `keep` stores the text that the error points
/// into.
pub(crate) fn encoding_error(
    bytes: &[u8],
    at: usize,
    name: &str,
    keep: impl FnOnce(&str) -> FileId,
) -> Problem {
    let mut text = String::from_utf8_lossy(&bytes[..at])
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let start = text.len();
    text.extend(
        String::from_utf8_lossy(&bytes[at..bytes.len().min(at + 200)])
            .split(['\r', '\n'])
            .next(),
    );
    let span = Span::new(keep(&text), start..text.ceil_char_boundary(start + 1));
    match bytes[at] {
        0 => problem::zero_byte(span, name),
        byte => problem::not_utf8(span, name, format_args!("0x{byte:02X}")),
    }
}
