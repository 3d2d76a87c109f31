//! Watchers hear a lobby and see its game, and learn no secret.

use serde_json::{Value, json};

use crate::player::Protocol;
use crate::support::{self, Text, Web};
use crate::table::Table;

#[test]
fn a_watcher_who_comes_in_mid_game_sees_no_role_before_the_reveal() {
    let mut table = Table::of(Protocol::Text);
    let (ghost, [victim, humans @ ..]) = (table.ghost, table.humans);
    let (mut tess, mut wanda) =
        (Text::login(&table.server, "Tess"), Web::login(&table.server, "Wanda"));
    tess.send("WATCH$1");
    tess.expect("CONSM$Tess is watching lobby 1");
    let game = wanda.ask("watchLobby", json!({"id": 1}), "game");
    assert_eq!(
        [&game["seat"], &game["role"], &game["choices"]],
        [&Value::Null, &Value::Null, &json!([])]
    );
    table.players[ghost].hear("Wanda is watching lobby 1");

    table.decide(&[ghost], victim);
    table.players[victim].say("I heard nothing").unwrap();
    assert_eq!(wanda.expect("game")["victims"], json!([null]));
    assert_eq!(wanda.expect("chat")["seat"], victim);
    tess.expect_part(": I heard nothing");
    let told = format!("{:?} {:?}", tess.seen, wanda.seen).to_lowercase();
    assert!(!told.contains("ghost") && !told.contains("human"), "{told}");

    table.decide(&humans, ghost);
    assert_eq!(wanda.expect("game")["seats"][ghost]["role"], "originalGhost");
    let lines = tess.expect("CONSM$Game over: humans win!");
    assert!(lines.iter().any(|line| line.contains("(original ghost)")), "{lines:?}");
    assert!(tess.seen.iter().all(|line| ["CONSM", "CHATM", "CHNAM"].contains(&&line[..5])));
}

#[test]
fn a_watcher_takes_no_seat_and_cannot_act_in_the_lobby() {
    let table = Table::of(Protocol::Text);
    let (mut tess, mut otto) =
        (Text::login(&table.server, "Tess"), Text::login(&table.server, "Otto"));
    tess.ask("WATCH$1");
    for line in ["CHATL$psst", "CVOTE$0$1", "READY", "STGAM", "LOCKL"] {
        assert!(tess.refused(line).contains("only watching"), "{line}");
    }
    for line in ["JOINL$1", "WATCH$1", "CRTLB"] {
        assert!(tess.refused(line).contains("already watching lobby 1"), "{line}");
    }
    assert_eq!(tess.ask("LISTP").len(), 1 + 6);
    assert!(otto.ask("LISTL").contains(&"CONSM$  Watching: Tess".into()));
    otto.ask("CHATL$outside");
    assert!(tess.drain().is_empty());
    assert_eq!(tess.ask("LEAVL"), ["CONSM$Tess has stopped watching lobby 1"]);
    tess.create_lobby();
}

#[test]
fn a_watcher_can_resume_and_is_sent_away_when_the_lobby_closes() {
    let server = support::start(&[]);
    let (mut anna, mut wanda) = (Text::login(&server, "Anna"), Web::login(&server, "Wanda"));
    wanda.ask("watchLobby", json!({"id": anna.create_lobby()}), "chats");
    let mut back = Web::connect(&server);
    assert_eq!(
        back.ask("resume", json!({"token": wanda.token()}), "lobby")["watchers"],
        json!(["Wanda"])
    );
    anna.send("LEAVL");
    back.wait_for("no lobby", |message| message["cmd"] == "lobby" && message["data"].is_null());
    back.expect_notice("Lobby 1 has closed: its members have left.");
    back.create_lobby();
}

#[test]
fn the_board_follows_without_a_login_and_hears_nothing_else() {
    let server = support::start(&[]);
    let [mut anna, mut ben] = ["Anna", "Ben"].map(|name| Text::login(&server, name));
    let (first, second, mut board) =
        (anna.create_lobby(), ben.create_lobby(), Web::connect(&server));
    assert_eq!(board.refused("watchLobby", json!({"id": first})), "not_logged_in");
    board.ask("followLobby", json!({"id": first}), "chats");
    anna.expect("CONSM$(board) is watching lobby 1");
    assert_eq!(board.refused("followLobby", json!({"id": 9})), "no_such_lobby");
    board.ask("followLobby", json!({"id": second}), "chats");
    anna.ask("CHATA$to all\nCHATL$in the first");
    ben.send("CHATL$in the second");
    assert_eq!(board.expect("chat")["text"], "in the second");
}

#[test]
fn a_crowd_of_watchers_all_see_the_end_and_the_members_hear_of_only_ten() {
    let server = support::start(&[]);
    let mut anna = Text::login(&server, "Anna");
    anna.create_lobby();
    let watch = |number| {
        let mut watcher = Text::login(&server, &format!("Watcher{number}"));
        watcher.ask("WATCH$1");
        watcher
    };
    let mut crowd = Vec::from_iter((0..40).map(watch));
    assert_eq!(anna.drain().iter().filter(|line| line.contains("is watching")).count(), 10);
    assert!(anna.ask("LISTL").iter().any(|line| line.ends_with("Watcher9 and 30 more")));
    anna.send("STGAM");
    let end = format!("CONSM$Game over: {} win!", anna.play());
    crowd.iter_mut().for_each(|watcher| _ = watcher.expect(&end));
}
