//! Coming back with a token.

use serde_json::{Value, json};

use crate::player::{Client, Player, Protocol};
use crate::support::{self, Server, Text, Web};
use crate::table::Table;

fn resume(server: &Server, token: &str) -> Text {
    let client = Text::connect(server);
    client.send(&format!("RSUME${token}"));
    client
}

/// Anna, her token, and Ben, in Anna's lobby.
fn pair(server: &Server) -> (Text, String, Text) {
    let [mut anna, mut ben] = ["Anna", "Ben"].map(|name| Text::login(server, name));
    ben.join(anna.create_lobby());
    let token = anna.token();
    ben.drain();
    (anna, token, ben)
}

/// Takes a token for the player in `seat`.
fn token_of(table: &mut Table, seat: usize) -> String {
    match &mut table.players[seat].client {
        Client::Text(text) => text.token(),
        Client::Web(web) => web.token(),
        Client::Rooms(_) => panic!("the rooms protocol has no tokens"),
    }
}

#[test]
fn a_token_is_128_bits_that_belong_to_one_client() {
    let server = support::start(&[]);
    let (mut anna, token, mut ben) = pair(&server);
    assert!(token.len() == 32 && token.chars().all(|c| c.is_ascii_hexdigit()), "{token}");
    assert_eq!(anna.token(), token);
    assert_ne!(ben.token(), token);
    assert!(ben.refused(&format!("RSUME${token}")).contains("already logged in"));

    let mut stranger = Text::connect(&server);
    assert!(stranger.refused(&format!("RSUME${}", "0".repeat(32))).contains("unknown"));
    assert_eq!(stranger.ask("LOGIN$Otto")[0], "CHNAM$Otto");
}

#[test]
fn the_name_and_lobby_are_held_and_the_missed_chat_is_delivered() {
    let server = support::start(&["--ping-seconds", "1000"]);
    let (mut anna, token, mut ben) = pair(&server);
    // That Anna writes after this line does not show that she has read it.
    ben.ask("CHATL$crossed");
    anna.drain();
    drop(anna);
    assert_eq!(ben.next(), "CONSM$Anna has lost connection");
    ben.ask("CHATL$missed");
    assert!(ben.refused("WHISP$Anna$psst").contains("has lost connection"));
    assert_eq!(ben.ask("NAMEC$Anna")[0], "CHNAM$Anna_2");

    let mut anna = resume(&server, &token);
    let back = "CONSM$Anna has reconnected";
    let missed = ["CHATM$Ben: crossed", "CHATM$Ben: missed"];
    let expected = ["CHNAM$Anna", "CONSM$You are back in lobby 1.", missed[0], missed[1], back];
    assert_eq!(anna.drain(), expected);
    assert_eq!(ben.drain(), [back]);
    assert_eq!(anna.ask("LISTP")[1], "CONSM$  -Anna (admin)");
}

#[test]
fn a_text_client_gets_its_role_and_open_vote_again() {
    let mut table = Table::of(Protocol::Text);
    let (ghost, victim) = (table.ghost, table.humans[0]);
    let token = token_of(&mut table, ghost);
    table.players[ghost].client = Client::Text(Text::connect(&table.server));
    let name = table.name(ghost);
    table.players[victim].hear(&format!("{name} has lost connection"));

    let mut back = resume(&table.server, &token);
    assert_eq!(back.next(), format!("CHNAM${name}"));
    back.expect_start("CONSM$You are the original ghost.");
    assert!(back.expect_start(&format!("GVOTR${ghost}$")).contains("(original ghost)"));
    back.send(&format!("CVOTE${ghost}${victim}"));
    table.players[victim].hear("You are now a ghost!");
}

#[test]
fn a_web_client_gets_its_lobby_chat_seat_and_cast_vote_again() {
    let mut table = Table::of(Protocol::Web);
    let (ghost, [victim, human, other, ..]) = (table.ghost, table.humans);
    table.decide(&[ghost], victim);
    table.vote(human, ghost).unwrap();
    let (name, token) = (table.name(human), token_of(&mut table, human));
    table.players[human] = Player::connect(&table.server, Protocol::Web);
    table.players[other].hear(&format!("{name} has lost connection"));
    table.players[other].say("missed").unwrap();

    let mut back = Web::connect(&table.server);
    back.send("resume", json!({"token": token}));
    let welcome = back.next();
    assert_eq!([&welcome["data"]["name"], &welcome["data"]["token"]], [&name, &token]);
    assert_eq!(back.expect("lobby")["state"], "playing");
    assert_eq!(back.expect("chats")["chats"][0]["text"], "missed");
    let game = back.expect("game");
    assert_eq!([&game["seat"], &game["vote"], &game["turn"]], [human, ghost, 2]);
    assert_eq!(back.ask("vote", json!({"seat": victim}), "game")["vote"], victim);
}

#[test]
fn resuming_closes_an_open_socket_whose_closing_then_harms_nobody() {
    for protocol in [Protocol::Text, Protocol::Web] {
        let mut table = Table::of(protocol);
        let (ghost, victim) = (table.ghost, table.humans[0]);
        let token = token_of(&mut table, ghost);
        let client = if protocol == Protocol::Text {
            Client::Text(resume(&table.server, &token))
        } else {
            let web = Web::connect(&table.server);
            web.send("resume", json!({"token": token}));
            Client::Web(web)
        };
        match std::mem::replace(&mut table.players[ghost].client, client) {
            Client::Text(mut old) => {
                assert_eq!(old.until_closed().last().unwrap(), "QUITC");
                old.send("CHATL$from beyond\nQUITR");
            }
            Client::Web(mut old) => {
                assert_eq!(old.expect("bye")["reason"], "replaced");
                old.until_closed();
            }
            Client::Rooms(_) => unreachable!(),
        }
        table.decide(&[ghost], victim);
        table.players[ghost].say("here").unwrap();
        let heard = table.players[victim].transcript().join("\n");
        for sign in ["lost connection", "left the server", "from beyond", "(NPC)"] {
            assert!(!heard.contains(sign), "{heard}");
        }
    }
}

#[test]
fn a_token_works_on_the_other_protocol_and_more_than_once() {
    let server = support::start(&[]);
    let (_anna, token, _ben) = pair(&server);
    let mut web = Web::connect(&server);
    assert_eq!(web.ask("resume", json!({"token": token}), "lobby")["admin"], "Anna");
    assert_eq!(resume(&server, &token).next(), "CHNAM$Anna");
}

#[test]
fn one_who_comes_back_after_the_end_learns_who_won() {
    let mut table = Table::of(Protocol::Text);
    let (ghost, [victim, humans @ ..]) = (table.ghost, table.humans);
    let token = token_of(&mut table, victim);
    table.decide(&[ghost], victim);
    table.players[victim] = Player::connect(&table.server, Protocol::Text);
    for human in humans {
        table.vote(human, ghost).unwrap();
    }
    table.players[ghost].hear("Game over:");
    resume(&table.server, &token).expect("CONSM$Game over: humans win!");
}

#[test]
fn a_token_expires_and_the_name_and_seat_are_freed() {
    let server = support::start(&["--resume-seconds", "0.05"]);
    let (mut anna, token, mut ben) = pair(&server);
    anna.ask("STGAM");
    drop(anna);
    ben.expect("CONSM$Anna has lost connection");
    ben.expect("CONSM$Anna has left the server.");
    ben.expect_start("CONSM$Anna(NPC) takes over seat");
    assert!(resume(&server, &token).next().contains("Error: That token is unknown or has expired"));
    Text::login(&server, "Anna");
}

#[test]
fn quitting_ends_a_token_at_once() {
    let server = support::start(&[]);
    let mut anna = Web::login(&server, "Anna");
    anna.ask("quit", Value::Null, "bye");
    let resume = json!({"token": anna.token()});
    assert_eq!(Web::connect(&server).refused("resume", resume), "bad_token");
}
