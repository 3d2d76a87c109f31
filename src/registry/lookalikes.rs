//! Characters that look like others, such as the Cyrillic а and the Latin a. Unicode lists them in
//! its standard UTS #39, and calls the common form of such texts their skeleton.

use unicode_normalization::UnicodeNormalization;
use unicode_security::mixed_script::AugmentedScriptSet;
use unicode_security::{MixedScript, skeleton};

use crate::message::sanitize::is_invisible;

/// Equal for two texts that a reader could take for each other, in upper or lower case.
pub fn appearance(text: &str) -> String {
    let visible: String = text.chars().filter(|&c| !is_invisible(c)).nfkc().collect();
    // Some letters look alike only as capitals and some only in lower case, so it takes two steps.
    skeleton(&skeleton(&visible).collect::<String>().to_lowercase()).collect()
}

/// Whether `c`, after the character `before`, looks like one of the punctuation `marks`.
pub fn imitates(marks: &[char], before: Option<char>, c: char) -> bool {
    if c.is_ascii() {
        return false;
    }
    // Some scripts have such letters of their own, as the Devanagari ः looks like a colon.
    let follows_own_script = before.is_some_and(|before| {
        let is_of_a_script = |c| !AugmentedScriptSet::for_char(c).is_all();
        is_of_a_script(before)
            && is_of_a_script(c)
            && format!("{before}{c}").as_str().is_single_script()
    });
    if c.is_alphabetic() && follows_own_script {
        return false;
    }
    let looks = appearance(&c.to_string());
    // The skeleton of | is the letter l. That makes no letter a mark.
    let is_bar = !c.is_alphanumeric() && looks.chars().all(|c| c == 'l') && !looks.is_empty();
    looks.contains(marks) || (is_bar && marks.contains(&'|'))
}
