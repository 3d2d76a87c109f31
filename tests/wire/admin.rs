//! What the admin of a lobby can do, to members of any protocol.

use serde_json::json;

use crate::support::rooms::{GET_ROOM, JOIN_ROOM, join_payload};
use crate::support::{self, Rooms, Server, Text, Web};

/// Anna is the admin of lobby 1, and Ben and Cleo are its other members.
fn lobby_of_three() -> (Server, Text, Web, Rooms) {
    let server = support::start(&["--min-phase-seconds", "5"]);
    let (mut anna, mut ben) = (Text::login(&server, "Anna"), Web::login(&server, "Ben"));
    ben.join(anna.create_lobby());
    let cleo = Rooms::login(&server, "Cleo", 1);
    (server, anna, ben, cleo)
}

#[test]
fn only_the_admin_can_change_a_lobby() {
    let (_server, _anna, mut ben, _cleo) = lobby_of_three();
    let data = json!({"name": "Cleo", "locked": true, "night": 10, "day": 10});
    for command in ["removeMember", "makeAdmin", "renameLobby", "lockLobby", "setTimes"] {
        assert_eq!(ben.refused(command, data.clone()), "not_admin");
    }
}

#[test]
fn a_removed_member_cannot_come_back_by_renaming_or_by_logging_in_again() {
    let (server, mut anna, mut ben, mut cleo) = lobby_of_three();
    assert_eq!(anna.ask("KICKL$ben"), ["CONSM$Ben was removed from lobby 1 by its admin"]);
    ben.expect_notice("The admin has removed you from lobby 1.");
    ben.ask("rename", json!({"name": "Zed"}), "renamed");
    for command in ["joinLobby", "watchLobby"] {
        assert_eq!(ben.refused(command, json!({"id": 1})), "lobby_locked");
    }

    anna.send("KICKL$Cleo");
    cleo.expect("", "The admin has removed you from lobby 1.");
    drop(cleo);
    anna.expect("CONSM$Cleo has left the server.");
    assert_eq!(Rooms::connect(&server).request(JOIN_ROOM, &join_payload("cleo:", 1)), Err(17));
    Text::login(&server, "Dora").join(1);
}

#[test]
fn nobody_is_removed_from_a_running_game_and_only_others_in_the_lobby_can_be_named() {
    let (server, mut anna, _ben, _cleo) = lobby_of_three();
    let _otto = Text::login(&server, "Otto");
    for code in ["KICKL", "ADMIN"] {
        assert!(anna.refused(&format!("{code}$Otto")).contains("not in your lobby"));
        assert!(anna.refused(&format!("{code}$Anna")).contains("That is you"));
        assert!(anna.refused(&format!("{code}$Nemo")).contains("Nobody is called"));
    }
    anna.send("STGAM");
    for line in ["KICKL$Ben", "TIMES$10$10"] {
        assert!(anna.refused(line).contains("A game is already running"));
    }
}

#[test]
fn the_role_is_handed_over_and_the_order_of_members_stays() {
    let (_server, mut anna, mut ben, mut cleo) = lobby_of_three();
    assert_eq!(anna.ask("ADMIN$Cleo"), ["CONSM$Cleo is now the admin of lobby 1"]);
    assert_eq!(anna.ask("LISTP")[1..], ["CONSM$  -Anna", "CONSM$  -Ben", "CONSM$  -Cleo (admin)"]);
    assert_eq!(ben.ask("listPlayers", json!(null), "lobby")["admin"], "Cleo");
    let members = cleo.request(GET_ROOM, &1_u32.to_be_bytes()).unwrap();
    assert_eq!([0, 1, 2].map(|n| members[4 + 33 * n + 32]), [0, 0, 3]);
    assert!(anna.refused("STGAM").contains("Ask Cleo"));
    drop(cleo);
    anna.expect("CONSM$Anna is now the admin of lobby 1");
}

#[test]
fn a_lock_keeps_newcomers_and_watchers_out_until_it_is_opened() {
    let (server, mut anna, _ben, _cleo) = lobby_of_three();
    let mut otto = Text::login(&server, "Otto");
    otto.ask("WATCH$1");
    anna.send("LOCKL");
    otto.expect("CONSM$Lobby 1 is now locked, so you can no longer watch it.");
    for line in ["JOINL$1", "WATCH$1"] {
        assert!(otto.refused(line).contains("Lobby 1 is locked"));
    }
    assert!(otto.ask("LISTL")[0].contains("(closed)"));
    anna.ask("OPENL");
    otto.join(1);
}

#[test]
fn the_name_is_cleaned_and_the_times_stay_within_the_servers_and_reach_the_game() {
    let (_server, mut anna, mut ben, _cleo) = lobby_of_three();
    assert_eq!(anna.ask("NAMEL$ Dining:  car"), ["CONSM$Lobby 1 is now called Dining car"]);
    for times in ["4$10", "31$10", "10$61", "-1$10", "NaN$10", "1e300$10", "10"] {
        anna.refused(&format!("TIMES${times}"));
    }
    assert!(anna.refused("NAMEL$ ").contains("empty"));
    ben.drain();
    anna.send("TIMES$7.5$60\nSTGAM");
    let lobby = ben.expect("lobby");
    assert_eq!((&lobby["name"], &lobby["times"]["night"]), (&json!("Dining car"), &json!(7.5)));
    anna.expect("CONSM$Night 1: up to 8 s left.");
}
