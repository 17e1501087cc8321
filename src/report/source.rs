//! Source files (scripts and input), spans and positions in them, and normalisation of their line
//! endings and whitespace.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

/// The maximum sizes of a script, a line of routes and `input`. Spans use 32-bit offsets.
pub(crate) const MAX_SCRIPT_BYTES: usize = 16 << 20;
pub(crate) const MAX_LINE_BYTES: usize = 64 << 20;
pub(crate) const MAX_INPUT_BYTES: usize = 256 << 20;

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self {
            file,
            start: bytes.start as u32,
            end: bytes.end as u32,
        }
    }

    pub fn to(self, last: Span) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// The first bytes of the span, such as the keyword of a long setting.
    pub fn prefix(self, bytes: u32) -> Self {
        Self {
            end: self.end.min(self.start + bytes),
            ..self
        }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Maps a string back to its source: the bytes from `offset` on come from the source at offset
/// `source`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Anchor {
    pub offset: u32,
    pub source: u32,
}

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

pub(crate) struct Source {
    pub name: String,
    text: Rc<dyn AsRef<str>>,
    first_line: usize,
    index: OnceCell<Vec<Position>>,
}

/// The number of bytes between entries of a source's position index, which bounds the cost of a
/// lookup.
const INDEX_STEP: usize = 512;

impl Source {
    pub fn new(name: &str, text: Rc<dyn AsRef<str>>) -> Self {
        Self {
            name: name.to_owned(),
            text,
            first_line: 1,
            index: OnceCell::new(),
        }
    }

    /// Creates a source for one line of a stream whose other lines are not kept.
    pub fn line(name: &str, number: usize, text: &str) -> Self {
        Self {
            first_line: number,
            ..Self::new(name, Rc::new(text.to_owned()))
        }
    }

    pub fn text(&self) -> &str {
        (*self.text).as_ref()
    }

    pub fn shared_text(&self) -> Rc<dyn AsRef<str>> {
        self.text.clone()
    }

    pub fn position(&self, offset: usize) -> Position {
        let bytes = self.text().as_bytes();
        let offset = offset.min(bytes.len());
        let index = self.index.get_or_init(|| {
            let mut index = vec![Position {
                line: self.first_line,
                column: 1,
            }];
            for (n, chunk) in bytes.chunks(INDEX_STEP).enumerate() {
                index.push(advance(index[n], chunk));
            }
            index
        });
        let entry = offset / INDEX_STEP;
        advance(index[entry], &bytes[entry * INDEX_STEP..offset])
    }
}

fn advance(from: Position, bytes: &[u8]) -> Position {
    bytes.iter().fold(from, |at, byte| match byte {
        b'\n' => Position {
            line: at.line + 1,
            column: 1,
        },
        0x80..=0xbf => at,
        _ => Position {
            column: at.column + 1,
            ..at
        },
    })
}

#[derive(Default)]
pub(crate) struct Sources(Vec<Source>);

impl Sources {
    pub fn next_id(&self) -> FileId {
        FileId(self.0.len() as u32)
    }

    pub fn add(&mut self, source: Source) -> FileId {
        let file = self.next_id();
        self.0.push(source);
        file
    }

    pub fn replace(&mut self, file: FileId, source: Source) {
        self.0[file.0 as usize] = source;
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }

    /// The first source with this name.
    pub fn named(&self, name: &str) -> Option<FileId> {
        let index = self.0.iter().position(|source| source.name == name)?;
        Some(FileId(index as u32))
    }

    pub fn slice(&self, span: Span) -> &str {
        self.get(span.file)
            .text()
            .get(span.bytes())
            .unwrap_or_default()
    }

    pub fn position(&self, span: Span) -> Position {
        self.get(span.file).position(span.start as usize)
    }

    /// Formats the start of a span as `name:line:column`.
    pub fn locate(&self, span: Span) -> String {
        let Position { line, column } = self.position(span);
        format!("{}:{line}:{column}", self.get(span.file).name)
    }
}

/// Removes trailing whitespace and a leading byte-order mark. Any line can start with one, because
/// concatenating files leaves it there.
pub(crate) fn normalise_line(line: &str) -> &str {
    line.trim_start_matches(BYTE_ORDER_MARK).trim_end()
}

/// Normalises each line, and removes carriage returns and trailing newlines. The remaining
/// characters keep their line and column.
pub(crate) fn normalise(text: &str) -> String {
    let mut normalised = String::with_capacity(text.len());
    for line in text.lines().flat_map(|line| line.split('\r')) {
        normalised.push_str(normalise_line(line));
        normalised.push('\n');
    }
    normalised.truncate(normalised.trim_end().len());
    normalised
}

/// The byte range of each line, without its line break. A final line break is followed by an empty
/// line.
pub(crate) fn line_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let length = memchr::memchr2(b'\r', b'\n', &text.as_bytes()[start..]);
        next = length.map(|length| start + length + line_break(&text[start + length..]).len());
        Some(start..length.map_or(text.len(), |length| start + length))
    })
}

/// The line break that ends the first line of `saved`.
pub(crate) fn line_break(saved: &str) -> &'static str {
    match saved.find(['\r', '\n']).map(|at| &saved[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// Replaces a control character, which a terminal would interpret, with a printable one.
pub(crate) fn printable(c: char) -> char {
    match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        '\x7f' => '␡',
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        '\u{200b}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => c,
    }
}

/// Makes `text` printable on a single line.
pub(crate) fn printable_line(text: &str) -> String {
    text.chars().map(printable).collect()
}

/// Makes `text` printable, but keeps its line breaks and tabs.
pub(crate) fn printable_lines(text: &str) -> String {
    let shown = |c| {
        if matches!(c, '\n' | '\t') {
            c
        } else {
            printable(c)
        }
    };
    text.chars().map(shown).collect()
}

/// Truncates `text` to `max` characters, with an ellipsis.
pub(crate) fn shorten(text: &str, max: usize) -> String {
    match text.char_indices().nth(max) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
