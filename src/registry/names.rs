//! Names: what one may contain, when two are the same, and who holds which.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::ClientId;
use crate::message::sanitize::{cut, is_blank, is_invisible, is_unsafe};

pub const MAX_NAME_BYTES: usize = 32;
const DEFAULT_NAME: &str = "U.N. Owen";

/// These separate fields, or mark roles and NPCs in the train and the lists.
const RESERVED: [char; 5] = [':', '$', '|', '(', ')'];
/// The Hangul fillers and the empty Braille cell look like a space, but are none to Unicode.
const BLANK_LETTERS: [char; 5] = ['\u{115F}', '\u{1160}', '\u{3164}', '\u{FFA0}', '\u{2800}'];

/// The names in use. It gives out names so that no two look alike.
#[derive(Default)]
pub struct NameDuplicateChecker {
    holders: HashMap<String, ClientId>,
}

impl NameDuplicateChecker {
    /// Gives `client` the free name that is closest to `wish`.
    pub fn claim(&mut self, client: ClientId, wish: &str) -> String {
        let name = self.closest_free(client, wish);
        self.assign(&name, client);
        name
    }

    /// What `client` would be given. Its own name counts as free.
    pub fn closest_free(&self, client: ClientId, wish: &str) -> String {
        let wish = clean(wish).unwrap_or_else(|| DEFAULT_NAME.into());
        let mut name = wish.clone();
        for number in 2.. {
            if self.is_free_for(client, &key(&name)) {
                break;
            }
            name = with_suffix(&wish, &format!("_{number}"));
        }
        name
    }

    pub fn assign(&mut self, name: &str, client: ClientId) {
        self.holders.insert(key(name), client);
    }

    pub fn release(&mut self, name: &str) {
        self.holders.remove(&key(name));
    }

    pub fn holder(&self, name: &str) -> Option<ClientId> {
        self.holders.get(&key(name)).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.holders.is_empty()
    }

    fn is_free_for(&self, client: ClientId, key: &str) -> bool {
        // The chat of "Bob whispers" would read as a whisper from Bob.
        self.holders.get(key).is_none_or(|&holder| holder == client) && !key.ends_with(" whispers")
    }
}

/// The name of a player or a lobby as it is shown, or `None` if nothing would show.
pub fn clean(wish: &str) -> Option<String> {
    let is_allowed = |&c: &char| !RESERVED.contains(&c) && !is_unsafe(c);
    let name: String = wish.chars().filter(is_allowed).collect();
    let name = single_spaced(&name.replace(BLANK_LETTERS, " "));
    let name = with_suffix(&name, "");
    (!is_blank(&name)).then_some(name)
}

/// Cuts `name` as far as needed for it and `suffix` to fit the limit.
pub fn with_suffix(name: &str, suffix: &str) -> String {
    format!("{}{suffix}", cut(name, MAX_NAME_BYTES - suffix.len()).trim_end())
}

/// What names are compared by: no case, no normal form, no invisible characters.
pub fn key(name: &str) -> String {
    let visible = name.chars().filter(|&c| !is_invisible(c));
    // Going through upper case also makes ß equal to ss, and ς to σ.
    let folded = visible.nfkd().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    single_spaced(&folded.flat_map(char::to_lowercase).nfkd().collect::<String>())
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<&str>>().join(" ")
}
