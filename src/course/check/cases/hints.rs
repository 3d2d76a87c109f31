//! Finds what points to one seat in lines of any wording.
//!
//! Every name and number in a line points to a seat. We describe each by the words around it, as
//! in "ghost is in seat <number>". If all mentions with the same description point to the ghost,
//! that is a hint. A hint can be right by chance, but only a leak is right in game after game.

use std::collections::{BTreeMap, BTreeSet};

use super::prelude::{Line, SEATS};

/// A mention is described by up to this many words before it, or after it.
const CONTEXT_WORDS: usize = 5;
const CARDINALS: [&str; 7] = ["zero", "one", "two", "three", "four", "five", "six"];
const ORDINALS: [&str; 7] = ["zeroth", "first", "second", "third", "fourth", "fifth", "sixth"];

/// A kind of mention that has singled out the ghost in one game.
pub struct Hint {
    description: String,
    /// The line in which it stood, in quotes.
    pub line: String,
}

/// A word or a sign of a line.
enum Token {
    /// A player's name, as its seat.
    Name(usize),
    Number(usize),
    Other(String),
}

impl Hint {
    pub fn is_like(&self, other: &Hint) -> bool {
        self.description == other.description
    }
}

/// The hints in the lines of the player in seat `reader`. `names` is in the order of the seats.
pub fn hints_at(ghost: usize, reader: usize, names: &[&str], lines: &[Line]) -> Vec<Hint> {
    let mut mentions: BTreeMap<String, (BTreeSet<usize>, &Line)> = BTreeMap::new();
    for line in lines {
        let tokens = tokens(&line.text, names);
        for place in 0..tokens.len() {
            for (description, seat) in describe(&tokens, place) {
                let (seats, example) = mentions.entry(description).or_insert(([].into(), line));
                if seat != reader {
                    seats.insert(seat);
                    *example = line;
                }
            }
        }
    }
    let other_humans = BTreeSet::from_iter((0..SEATS).filter(|&n| n != ghost && n != reader));
    let hint = |(description, (seats, line)): (String, (BTreeSet<usize>, &Line))| {
        // A list of all the humans gives the ghost away too.
        let who = match seats {
            _ if seats == [ghost].into() => "ghost",
            _ if seats == other_humans => "humans",
            _ => return None,
        };
        Some(Hint { description: format!("{who}: {description}"), line: line.to_string() })
    };
    mentions.into_iter().filter_map(hint).collect()
}

/// Each way to describe the token at `place`, with the seat that it then points to.
fn describe(tokens: &[Token], place: usize) -> Vec<(String, usize)> {
    let readings = match tokens[place] {
        Token::Name(seat) => vec![("name", seat)],
        Token::Number(number) => vec![("from 0", number), ("from 1", number.wrapping_sub(1))],
        Token::Other(_) => vec![],
    };
    let mut descriptions = Vec::new();
    for (reading, seat) in readings.into_iter().filter(|&(_, seat)| seat < SEATS) {
        for length in 1..=CONTEXT_WORDS {
            let before = &tokens[place.saturating_sub(length)..=place];
            let after = &tokens[place..tokens.len().min(place + length + 1)];
            descriptions.push((format!("{reading}, ending {}", pattern(before)), seat));
            descriptions.push((format!("{reading}, starting {}", pattern(after)), seat));
        }
    }
    descriptions
}

fn pattern(tokens: &[Token]) -> String {
    let words = tokens.iter().map(|token| match token {
        Token::Name(_) => "<name>",
        Token::Number(_) => "<number>",
        Token::Other(word) => word,
    });
    Vec::from_iter(words).join(" ")
}

/// Cuts a line into runs of letters, runs of digits, and single signs.
fn tokens(text: &str, names: &[&str]) -> Vec<Token> {
    let characters: Vec<char> = text.to_lowercase().chars().collect();
    let belong_together = |a: &char, b: &char| {
        a.is_alphabetic() && b.is_alphabetic() || a.is_ascii_digit() && b.is_ascii_digit()
    };
    let token = |word: String| {
        let place_in = |words: &[&str]| words.iter().position(|w| w.to_lowercase() == word);
        let number = word.parse().ok().or(place_in(&CARDINALS)).or(place_in(&ORDINALS));
        let mention = place_in(names).map(Token::Name).or(number.map(Token::Number));
        mention.unwrap_or(Token::Other(word))
    };
    let words = characters.chunk_by(belong_together).map(String::from_iter);
    words.filter(|word| word != " ").map(token).collect()
}
