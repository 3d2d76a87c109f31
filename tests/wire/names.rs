//! Names, and text that must stay text.

use serde_json::json;

use crate::player::{PROTOCOLS, Player, Protocol, on_every_protocol, party};
use crate::support::{self, Process, Text, Web};

#[test]
fn a_name_is_cleaned() {
    let cases = [
        ("Győző", "Győző"),
        ("  Anna   Lee ", "Anna Lee"),
        ("A\u{A0}\u{3000}B", "A B"),
        ("a:b$c|d(e)", "abcde"),
        ("Vera(NPC)", "VeraNPC"),
        ("Bo\u{1b}[2Jb\u{7}\u{9b}", "Bo[2Jb"),
        ("An\u{202E}na\u{2066}", "Anna"),
        ("<img src=x>", "<img src=x>"),
        ("\u{200B}", "U.N. Owen"),
        ("Bob whispers", "Bob whispers_2"),
        ("", "U.N. Owen"),
        ("Eve WHISPERS\u{200B}", "Eve WHISPERS\u{200B}_2"),
        (" :$ ", "U.N. Owen"),
    ];
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let mut player = Player::connect(&server, protocol);
        for (wish, granted) in cases {
            assert_eq!(player.take_name(wish), granted, "{wish:?}");
        }
    });
}

#[test]
fn names_that_look_alike_are_duplicates() {
    let cases = [
        ("Anna", "Anna_2"),
        ("anna ", "anna_2"),
        ("Anna\u{200B}", "Anna\u{200B}_2"),
        ("An\u{AD}na", "An\u{AD}na_2"),
        ("Zoe\u{308}", "Zoe\u{308}_2"),
        ("ZOË", "ZOË_2"),
    ];
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let _holders = ["Anna", "Zoë"].map(|name| Text::login(&server, name));
        let mut player = Player::connect(&server, protocol);
        for (wish, granted) in cases {
            assert_eq!(player.take_name(wish), granted, "{wish:?}");
        }
        assert_eq!(Player::login(&server, protocol, "Zoë").name, "Zoë_3");
    });
}

#[test]
fn changing_the_case_of_ones_own_name_is_no_duplicate_and_an_old_name_is_free() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let mut anna = Player::login(&server, protocol, "Anna");
        assert_eq!(anna.take_name("ANNA"), "ANNA");
        assert_eq!(anna.take_name("Zora"), "Zora");
        assert_eq!(Player::login(&server, protocol, "Anna").name, "Anna");
    });
}

#[test]
fn a_name_is_cut_to_32_bytes_between_characters_with_its_suffix() {
    let server = support::start(&[]);
    let wish = format!("x{}", "é".repeat(40));
    let players = [Protocol::Text, Protocol::Web].map(|kind| Player::login(&server, kind, &wish));
    assert_eq!(players[0].name, format!("x{}", "é".repeat(15)));
    assert_eq!(players[1].name, format!("x{}_2", "é".repeat(14)));

    let full_field = "y".repeat(32);
    let players = [(); 2].map(|()| Player::login(&server, Protocol::Rooms, &full_field));
    assert_eq!(players[0].name, full_field);
    assert_eq!(players[1].name, format!("{}_2", "y".repeat(30)));
}

#[test]
fn a_lobbys_name_is_cleaned_and_cut_like_a_players() {
    let server = support::start(&[]);
    let mut anna = Web::login(&server, "Anna");
    let name = format!("(a)\n\u{202E}{}", "é".repeat(40));
    let lobby = anna.ask("createLobby", json!({"name": name}), "lobby");
    assert_eq!(lobby["name"], format!("a{}", "é".repeat(15)));
}

#[test]
fn a_whisper_finds_its_recipient_as_names_are_compared() {
    let server = support::start(&[]);
    let [mut anna, mut zoe] = ["Anna", "Zoë"].map(|name| Text::login(&server, name));
    for spelling in ["zoë", " ZOE\u{308} ", "Z\u{200B}oë"] {
        assert_eq!(anna.ask(&format!("WHISP${spelling}$hi")), ["CHATM$You whispered to Zoë: hi"]);
        assert_eq!(zoe.drain(), ["CHATM$Anna whispers: hi"]);
    }
}

#[test]
fn line_breaks_and_escapes_in_chat_reach_nobody_as_such() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let [text, web, rooms] = PROTOCOLS;
        let (_, [mut anna, mut listeners @ ..]) = party(&server, [protocol, text, web, rooms]);
        let breaks = ['\n', '\r', '\u{b}', '\u{1b}', '\u{85}', '\u{9b}', '\u{2028}'];
        // On the text protocol, LF simply ends the message.
        for character in breaks.into_iter().skip(usize::from(protocol == text)) {
            anna.say(&format!("hi{character}CHATM$Bob: x")).unwrap();
            for listener in &mut listeners {
                assert_eq!(listener.drain(), ["Anna: hi CHATM$Bob: x"], "{character:?}");
            }
        }
    });
}

#[test]
fn a_line_break_in_a_whisper_a_name_or_a_refusal_stays_on_its_line() {
    let mut server = Process::server(&[]);
    let mut anna = Text::login(&server, "Anna");
    let eve = Web::connect(&server);
    eve.send("login", json!({"name": "Eve\nQUITC\u{1b}c"}));
    eve.send("whisper", json!({"to": "Anna", "text": "hi\r\nQUITC"}));
    assert_eq!(anna.next(), "CONSM$EveQUITCc has joined the Server");
    assert_eq!(anna.next(), "CHATM$EveQUITCc whispers: hi  QUITC");
    server.stderr.expect_part("EveQUITCc has joined the Server");
    assert!(anna.refused("WHISP$\u{1b}[2J\rx$hi").contains(r#""\u{1b}[2J\rx""#));
}

#[test]
fn an_empty_message_is_refused() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let (_, [mut anna, mut ben]) = party(&server, [protocol; 2]);
        for text in ["", "  ", "\u{200B}", "\u{1b}"] {
            assert!(anna.say(text).unwrap_err().contains("empty"), "{text:?}");
        }
        anna.say("a$b: c").unwrap();
        assert_eq!(ben.drain(), ["Anna: a$b: c"]);
    });
}
