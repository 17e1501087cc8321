//! The commands that routes can use in one world: its keys, and the standard commands that it
//! keeps.

use super::{Command, KeyId, Numbers};
use crate::report::text::from_full_width;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

pub(super) const LETTERS: [(char, Command, &str); 4] = [
    ('L', Command::Left, "left"),
    ('R', Command::Right, "right"),
    ('F', Command::Forward(1), "forward"),
    ('B', Command::Back, "back"),
];

#[derive(Clone, Default)]
pub(crate) struct Key {
    pub text: String,
    /// Whether a decimal number must follow the key.
    pub counted: bool,
    pub is_arrow: bool,
}

/// A world's settings for the standard commands.
#[derive(Clone, Default)]
pub(crate) struct StandardCommands {
    /// The letters that the `keys` setting keeps, if the world has one.
    pub letters: Option<String>,
    pub numbers: Option<Numbers>,
}

/// What an ASCII byte at the start of a command means, regardless of what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteClass {
    Separator,
    Command(Command),
    /// The start of a decimal number.
    Digit,
    /// The byte is not enough to decide, so the full parser is needed.
    Other,
}

/// A node of the trie of keys.
#[derive(Clone, Copy, Default)]
struct TrieNode {
    number: u32,
    key: Option<KeyId>,
    has_children: bool,
}

#[derive(Clone)]
pub(crate) struct CommandSet {
    pub(super) keys: Vec<Key>,
    pub(super) standard: StandardCommands,
    pub numbers: Option<Numbers>,
    pub(super) has_plain_arrows: bool,
    trie: FxHashMap<(u32, char), TrieNode>,
    /// The fast path: the parser's precomputed result for each single byte.
    bytes: [ByteClass; 128],
}

impl StandardCommands {
    /// The letters listed in a `keys` setting. The error is the first character that is not a
    /// standard command.
    pub fn letters_in(text: &str) -> Result<String, &str> {
        let mut letters = String::new();
        for piece in text.matches(|c: char| !c.is_whitespace() && c != ',') {
            match LETTERS
                .iter()
                .find(|(letter, ..)| piece.to_uppercase().starts_with(*letter))
            {
                Some((letter, ..)) => letters.push(*letter),
                None => return Err(piece),
            }
        }
        Ok(letters)
    }
}

impl CommandSet {
    /// If two keys have the same text, the later one wins.
    pub fn new(keys: Vec<Key>, standard: StandardCommands) -> Self {
        let mut trie: FxHashMap<(u32, char), TrieNode> = FxHashMap::default();
        for (id, key) in (0..).map(KeyId).zip(&keys) {
            let mut parent = 0;
            let mut rest = key.text.chars().map(from_full_width).peekable();
            while let Some(c) = rest.next() {
                let number = trie.len() as u32 + 1;
                let prefix = trie.entry((parent, c)).or_insert(TrieNode {
                    number,
                    ..TrieNode::default()
                });
                match rest.peek() {
                    Some(_) => prefix.has_children = true,
                    None => prefix.key = Some(id),
                }
                parent = prefix.number;
            }
        }
        let numbers = standard
            .numbers
            .or(standard.letters.is_none().then_some(Numbers::Decimal));
        let has_plain_arrows = keys.iter().any(|key| key.is_arrow && !key.counted);
        let mut command_set = Self {
            keys,
            standard,
            numbers,
            has_plain_arrows,
            trie,
            bytes: [ByteClass::Other; 128],
        };
        command_set.bytes =
            std::array::from_fn(|byte| command_set.classify(char::from(byte as u8)));
        command_set
    }

    /// The standard commands: `L`, `R`, `F`, `B` and numbers. They are cached, because every world
    /// needs them and a script may build many worlds.
    pub fn standard(numbers: Option<Numbers>) -> &'static Self {
        static CACHE: [OnceLock<CommandSet>; 2] = [const { OnceLock::new() }; 2];
        let numbers = numbers.unwrap_or(Numbers::Decimal);
        let standard = StandardCommands {
            letters: None,
            numbers: Some(numbers),
        };
        CACHE[numbers as usize].get_or_init(|| CommandSet::new(Vec::new(), standard))
    }

    /// The commands available to routes inside the body of a key.
    pub fn inside_keys(&self) -> &'static Self {
        CommandSet::standard(self.standard.numbers)
    }

    fn classify(&self, c: char) -> ByteClass {
        let begins_longer_key = |c| {
            self.trie
                .get(&(0, c))
                .is_some_and(|prefix| prefix.has_children)
        };
        if begins_longer_key(c) || begins_longer_key(c.to_ascii_uppercase()) {
            return ByteClass::Other;
        }
        match self.token(c.encode_utf8(&mut [0; 4])) {
            Ok((_, Some(Command::Forward(_))))
                if c.is_ascii_digit() && self.numbers == Some(Numbers::Decimal) =>
            {
                ByteClass::Digit
            }
            Ok((_, Some(command))) => ByteClass::Command(command),
            Ok((_, None)) if c != '#' => ByteClass::Separator,
            _ => ByteClass::Other,
        }
    }

    pub fn byte_class(&self, byte: u8) -> ByteClass {
        self.bytes
            .get(usize::from(byte))
            .copied()
            .unwrap_or(ByteClass::Other)
    }

    /// Finds the longest key that `input` starts with, after mapping each character with `read`.
    /// Also returns the rest of the input.
    pub(super) fn longest_key<'r>(
        &self,
        input: &'r str,
        read: fn(char) -> char,
    ) -> Option<(&'r str, KeyId)> {
        let mut longest = None;
        let mut parent = 0;
        let mut rest = input.chars();
        while let Some(prefix) = rest.next().and_then(|c| self.trie.get(&(parent, read(c)))) {
            if let Some(key) = prefix.key {
                longest = Some((rest.as_str(), key));
            }
            parent = prefix.number;
        }
        longest
    }

    pub fn key_of(&self, id: KeyId) -> &Key {
        &self.keys[id.0 as usize]
    }

    pub(super) fn keeps(&self, letter: char) -> bool {
        self.standard
            .letters
            .as_ref()
            .is_none_or(|letters| letters.contains(letter))
    }

    /// Describes the commands, for a help message.
    pub fn describe(&self) -> String {
        let mut commands = Vec::new();
        for key in &self.keys {
            commands.push(format!(
                "`{}`{}",
                key.text,
                if key.counted { " with a number" } else { "" }
            ));
        }
        for (letter, _, meaning) in LETTERS {
            if self.keeps(letter)
                && self
                    .longest_key(&letter.to_string(), from_full_width)
                    .is_none()
            {
                commands.push(format!("`{letter}` ({meaning})"));
            }
        }
        match self.numbers {
            Some(Numbers::Decimal) => commands.push("a number (steps forward)".into()),
            Some(Numbers::Digits) => commands.push("the digits 1-9 (steps forward)".into()),
            None => {}
        }
        if commands.is_empty() {
            "none: give the world a `key`".into()
        } else {
            commands.join(", ")
        }
    }

    /// Disables the fast path, so that tests can compare it with the parser.
    #[cfg(test)]
    pub fn without_byte_table(self) -> Self {
        Self {
            bytes: [ByteClass::Other; 128],
            ..self
        }
    }
}
