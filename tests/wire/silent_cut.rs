//! A connection that died without closing: what was sent meanwhile, and what is sent again.

use serde_json::{Value, json};

use crate::support::web::text_frame;
use crate::support::{self, Text, Web};

fn send_with_ref(web: &Web, reference: &str, cmd: &str, data: Value) {
    web.send_bytes(&text_frame(&json!({"cmd": cmd, "data": data, "ref": reference}).to_string()));
}

fn texts(messages: &Value) -> Vec<&str> {
    messages.as_array().unwrap().iter().map(|chat| chat["text"].as_str().unwrap()).collect()
}

#[test]
fn a_resume_brings_every_kind_of_chat_and_nothing_from_before_the_login() {
    let server = support::start(&[]);
    let mut otto = Text::login(&server, "Otto");
    otto.ask("CHATA$before");
    let (mut tess, wanda) = (Text::login(&server, "Tess"), Web::login(&server, "Wanda"));
    let token = tess.token();
    otto.ask("WHISP$Tess$psst\nWHISP$Wanda$psst\nCHATA$all\nCHATL$outside");

    let mut back = Text::connect(&server);
    let lines =
        ["CHNAM$Tess", "CHATM$Otto whispers: psst", "CHATM$Otto: all", "CHATM$Otto: outside"];
    assert_eq!(back.ask(&format!("RSUME${token}")), lines);
    let mut back = Web::connect(&server);
    back.send("resume", json!({"token": wanda.token()}));
    assert_eq!([(); 3].map(|()| back.expect("chat")["text"].take()), ["psst", "all", "outside"]);
    assert_eq!(
        texts(&back.ask("listMessages", Value::Null, "messages")["chats"]),
        ["psst", "all", "outside"]
    );
}

#[test]
fn a_request_with_a_ref_takes_effect_once_and_gets_the_same_answer_after_a_resume() {
    let server = support::start(&[]);
    let (mut otto, mut wanda) = (Text::login(&server, "Otto"), Web::login(&server, "Wanda"));
    for _ in 0..2 {
        send_with_ref(&wanda, "a", "chat", json!({"scope": "all", "text": "once"}));
        assert_eq!(wanda.expect("done"), json!({"ref": "a"}));
        send_with_ref(&wanda, "b", "whisper", json!({"to": "Nemo", "text": "psst"}));
        let error = wanda.expect("error");
        assert_eq!([&error["ref"], &error["code"]], ["b", "no_such_player"]);

        otto.ask("NAMEC$Nemo");
        let token = wanda.token();
        wanda = Web::connect(&server);
        wanda.ask("resume", json!({"token": token}), "welcome");
    }
    assert_eq!(
        Vec::from_iter(otto.seen.iter().filter(|line| line.starts_with("CHATM"))),
        ["CHATM$Wanda: once"]
    );
}

#[test]
fn a_late_request_lands_in_no_other_phase_lobby_or_player() {
    let server = support::start(&["--seed", "4", "--min-phase-seconds", "30"]);
    let (mut anna, mut ben) = (Web::login(&server, "Anna"), Text::login(&server, "Ben"));
    anna.create_lobby();
    assert_eq!(
        anna.refused("chat", json!({"scope": "lobby", "text": "hi", "lobby": null})),
        "not_in_lobby"
    );
    let seat = anna.ask("startGame", Value::Null, "game")["choices"][0].take();
    for (game, turn) in [(1, 3), (2, 1)] {
        assert_eq!(
            anna.refused("vote", json!({"seat": seat, "game": game, "turn": turn})),
            "bad_vote"
        );
    }
    assert_eq!(anna.ask("vote", json!({"seat": seat, "game": 1, "turn": 1}), "game")["vote"], seat);

    ben.ask("NAMEC$Benedek");
    let renamed =
        anna.wait_for("the rename", |notice| notice["data"]["topic"] == "server")["data"].take();
    assert_eq!(renamed["names"], json!(["Ben", "Benedek"]));
    let _new_ben = Text::login(&server, "Ben");
    anna.send(
        "whisper",
        json!({"to": "Ben", "player": renamed["about"]["player"], "text": "psst"}),
    );
    ben.expect("CHATM$Anna whispers: psst");
}
