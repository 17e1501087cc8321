//! Checks that `grammar/walk.ebnf` and the parser agree, by parsing sentences generated from the
//! grammar.

use super::support::random::{Random, for_all};
use crate::report::source::FileId;
use crate::route::{CommandSet, Numbers};
use crate::syntax::keyword::Keyword;
use crate::syntax::parse_script;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while1};
use nom::character::complete::{char, multispace1};
use nom::combinator::{all_consuming, recognize};
use nom::multi::{many0, many1, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

type Text = &'static str;

enum Item {
    Terminal(Text),
    Rule(Text),
    Special(Text),
    NoSpace,
    Choice(Vec<Vec<Item>>),
    Repeat(usize, Box<Item>),
}

fn blank(input: Text) -> IResult<Text, Vec<Text>> {
    many0(alt((
        multispace1,
        recognize((tag("(*"), take_until("*)"), tag("*)"))),
    )))
    .parse(input)
}

fn symbol(sign: char) -> impl Fn(Text) -> IResult<Text, char> {
    move |input| preceded(blank, char(sign)).parse(input)
}

fn name(input: Text) -> IResult<Text, Text> {
    preceded(blank, take_while1(|c: char| c.is_alphabetic() || c == '_')).parse(input)
}

fn choice(input: Text) -> IResult<Text, Item> {
    let quoted = |quote| delimited(symbol(quote), take_while1(move |c| c != quote), char(quote));
    let item = alt((
        alt((quoted('"'), quoted('\''))).map(Item::Terminal),
        quoted('?').map(Item::Special),
        name.map(Item::Rule),
        symbol('~').map(|_| Item::NoSpace),
        delimited(symbol('('), choice, symbol(')')),
        delimited(symbol('['), choice, symbol(']')).map(|inner| Item::Repeat(1, Box::new(inner))),
        delimited(symbol('{'), choice, symbol('}')).map(|inner| Item::Repeat(3, Box::new(inner))),
    ));
    separated_list1(symbol('|'), many1(item))
        .map(Item::Choice)
        .parse(input)
}

static RULES: LazyLock<BTreeMap<Text, Item>> = LazyLock::new(|| {
    let rule = (name, delimited(symbol('='), choice, symbol(';')));
    all_consuming(terminated(many1(rule), blank))
        .parse(include_str!("../../grammar/walk.ebnf"))
        .unwrap()
        .1
        .into_iter()
        .collect()
});

#[derive(Default)]
struct Sentence {
    text: String,
    joins_next: bool,
    in_token: bool,
}

impl Sentence {
    fn push(&mut self, piece: &str) {
        self.text.push_str(if self.joins_next { "" } else { " " });
        self.text.push_str(piece);
        self.joins_next = self.in_token;
    }

    fn add(&mut self, item: &Item, random: &mut Random) {
        match item {
            Item::Terminal(text) => self.push(text),
            Item::Special(words) if words.contains("letter") => {
                self.push(random.pick(&["x", "q", "é", "猫"]))
            }
            Item::Special(words) if words.contains("other than") => {
                self.push(random.pick(&["a", " ", "#", "}", "'", "猫"]))
            }
            Item::Special(_) => self.push("\n"),
            Item::NoSpace => self.joins_next = true,
            Item::Choice(choices) => choices[random.below(choices.len())]
                .iter()
                .for_each(|item| self.add(item, random)),
            Item::Repeat(max, item) => {
                let times = if random.one_in(if self.text.len() < 40 { 2 } else { 6 }) {
                    1 + random.below(*max)
                } else {
                    0
                };
                (0..times).for_each(|_| self.add(item, random));
            }
            Item::Rule(name) => {
                let outer = self.in_token;
                self.in_token |= name.starts_with(char::is_uppercase);
                self.add(&RULES[name], random);
                (self.in_token, self.joins_next) = (outer, outer);
            }
        }
    }
}

pub fn sentence(rule: Text, random: &mut Random) -> String {
    let mut sentence = Sentence::default();
    sentence.add(&Item::Rule(rule), random);
    sentence.text
}

fn terminals(item: &Item) -> Vec<Text> {
    match item {
        Item::Terminal(text) => vec![text],
        Item::Choice(choices) => choices.iter().flatten().flat_map(terminals).collect(),
        Item::Repeat(_, item) => terminals(item),
        _ => Vec::new(),
    }
}

#[test]
fn the_grammar_and_the_parser_have_the_same_keywords() {
    let is_word = |text: &Text| text.len() > 1 && text.chars().all(char::is_alphabetic);
    let in_grammar: BTreeSet<_> = RULES.values().flat_map(terminals).filter(is_word).collect();
    let in_parser = Keyword::ALL.iter().map(|keyword| keyword.text());
    assert_eq!(in_grammar, in_parser.collect());
}

#[test]
fn sentences_of_the_grammar_parse() {
    for_all(3000, |random| {
        let script = match random.below(3) {
            0 => sentence("script", random),
            1 => sentence("statement", random),
            _ => format!("world w {{ {} }}", sentence("setting", random)),
        };
        let errors = parse_script(&script, FileId::default()).errors;
        assert!(errors.is_empty(), "{script}\n{:?}", errors.shown[0]);
    });
}

#[test]
fn routes_of_the_grammar_parse() {
    for_all(500, |random| {
        let route = sentence("ROUTE", random);
        assert_eq!(
            CommandSet::standard(Some(Numbers::Decimal)).check(&route),
            Ok(()),
            "{route}"
        );
    });
}
