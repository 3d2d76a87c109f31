//! A dissector: a script that teaches Wireshark to show our messages field by field.

use crate::protocols::DEFAULT_PORT;

/// Wireshark loads one file, so these are joined. The later ones use what the first defines.
const PARTS: [&str; 4] = [
    include_str!("shared.lua"),
    include_str!("text.lua"),
    include_str!("rooms.lua"),
    include_str!("data_channel.lua"),
];

/// The Lua script, for a server whose text protocol is on `port`.
pub fn script(port: u16) -> String {
    PARTS.join("\n").replace(&format!("TEXT_PORT = {DEFAULT_PORT}"), &format!("TEXT_PORT = {port}"))
}

#[test]
fn the_script_knows_every_code_of_the_text_protocol() {
    let source = include_str!("../../protocols/text/code.rs");
    let is_code = |word: &&str| word.len() == 5 && word.bytes().all(|b| b.is_ascii_uppercase());
    let codes: Vec<&str> = source.split('"').filter(is_code).collect();
    assert!(codes.contains(&"LOGIN"));
    for code in codes {
        assert!(script(DEFAULT_PORT).contains(&format!("{code} = {{")), "text.lua lacks {code}");
    }
}
