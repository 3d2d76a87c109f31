//! Each message of the text protocol, with its exact wording.

use crate::player::{Client, Protocol};
use crate::support::{self, Server, Text};
use crate::table::Table;

const NOTHING: [&str; 0] = [];

/// Anna and Ben in lobby 1, and Otto outside. Nothing is unread.
fn scene() -> (Server, [Text; 3]) {
    let server = support::start(&[]);
    let mut clients = ["Anna", "Ben", "Otto"].map(|name| Text::login(&server, name));
    clients[0].ask("CRTLB$Sleeper");
    clients[1].join(1);
    for client in &mut clients {
        client.drain();
    }
    (server, clients)
}

#[test]
fn login_names_the_client_and_tells_those_who_are_logged_in() {
    let server = support::start(&[]);
    let [mut anna, mut twin, mut stranger] = [(); 3].map(|()| Text::connect(&server));
    assert_eq!(anna.drain(), NOTHING);
    assert_eq!(anna.ask("LOGIN$Anna"), ["CHNAM$Anna", "CONSM$Anna has joined the Server"]);
    assert_eq!(twin.ask("LOGIN$Anna"), ["CHNAM$Anna_2", "CONSM$Anna_2 has joined the Server"]);
    assert_eq!(anna.drain(), ["CONSM$Anna_2 has joined the Server"]);
    anna.ask("CHATA$hello\nCHATL$hello");
    stranger.drain();
    assert_eq!(stranger.seen, ["PINGB"]);
}

#[test]
fn namec_and_a_second_login_rename_and_chnam_carries_the_granted_name() {
    let (_server, [mut anna, _ben, mut otto]) = scene();
    let first = "CONSM$Anna has changed their nickname to Ben_2";
    let second = "CONSM$Ben_2 has changed their nickname to Zora";
    assert_eq!(anna.ask("NAMEC$Ben"), ["CHNAM$Ben_2", first]);
    assert_eq!(anna.ask("LOGIN$Zora"), ["CHNAM$Zora", second]);
    assert_eq!(otto.drain(), [first, second]);
}

#[test]
fn chat_and_whispers_reach_their_audience() {
    let (_server, [mut anna, mut ben, mut otto]) = scene();
    let (all, lobby) = ("CHATM$Anna: it costs $5: ok?", "CHATM$Anna: just us");
    assert_eq!(anna.ask("CHATA$it costs $5: ok?"), [all]);
    assert_eq!(anna.ask("CHATL$just us"), [lobby]);
    assert_eq!(anna.ask("WHISP$Otto$a$b"), ["CHATM$You whispered to Otto: a$b"]);
    assert_eq!(ben.drain(), [all, lobby]);
    assert_eq!(otto.drain(), [all, "CHATM$Anna whispers: a$b"]);
}

#[test]
fn crtlb_joinl_and_leavl_are_announced() {
    let (_server, [mut anna, mut ben, mut otto]) = scene();
    let created = "CONSM$New Lobby created by Otto. This lobby's ID:  2";
    let (left, joined) = ("CONSM$Ben has left lobby 1", "CONSM$Ben has joined lobby 2");
    assert_eq!(otto.ask("CRTLB"), [created]);
    assert_eq!(ben.ask("LEAVL"), [left]);
    assert_eq!(ben.ask("JOINL$ 2 "), [joined]);
    assert_eq!(anna.drain(), [created, left]);
    assert_eq!(otto.drain(), [joined]);
}

#[test]
fn listl_and_listp_show_lobbies_members_and_who_is_outside() {
    let (server, [mut anna, mut ben, mut otto]) = scene();
    let members = ["CONSM$  -Anna (admin)", "CONSM$  -Ben"];
    let outside = ["CONSM$Outside any lobby:", "CONSM$  -Otto"];
    let (open, closed) =
        ("CONSM$Lobby nr. 1: (open) Sleeper", "CONSM$Lobby nr. 1: (closed) Sleeper");
    assert_eq!(otto.ask("LISTL"), [&[open][..], &members, &outside].concat());
    assert_eq!(ben.ask("LISTP"), [&["CONSM$Players in lobby nr. 1:"][..], &members].concat());

    let mut more = ["C", "D", "E", "F"].map(|name| Text::login(&server, name));
    more.iter_mut().for_each(|client| client.join(1));
    assert_eq!(otto.ask("LISTL")[0], closed);
    ben.ask("LEAVL");
    assert_eq!(otto.ask("LISTL")[0], open);
    anna.ask("STGAM");
    assert_eq!(otto.ask("LISTL")[0], closed);
}

#[test]
fn chath_gives_a_member_the_lobbys_last_hundred_lines() {
    let (_server, [mut anna, _ben, mut otto]) = scene();
    assert_eq!(anna.ask("CHATH"), ["CONSM$Nothing has been said in this lobby yet."]);
    (1..=105).for_each(|n| anna.send(&format!("CHATL${n}")));
    anna.ask("CHATA$to all\nWHISP$Ben$psst");
    otto.drain();
    assert_eq!(otto.ask("JOINL$1"), ["CONSM$Otto has joined lobby 1"]);
    assert_eq!(otto.ask("CHATH"), Vec::from_iter((6..=105).map(|n| format!("CHATM$Anna: {n}"))));
}

#[test]
fn quitr_is_confirmed_and_nothing_after_it_is_run() {
    let (server, [mut anna, _ben, mut otto]) = scene();
    anna.send("QUITR\nCHATA$too late");
    assert_eq!(anna.until_closed(), ["QUITC"]);
    assert_eq!(otto.drain(), ["CONSM$Anna has left the server."]);

    let mut stranger = Text::connect(&server);
    stranger.send("PINGB\nCPING\nQUITR");
    assert_eq!(stranger.until_closed(), ["PINGB", "QUITC"]);
    assert_eq!(otto.drain(), NOTHING);
}

fn text(table: &mut Table, seat: usize) -> &mut Text {
    let Client::Text(text) = &mut table.players[seat].client else { panic!("not a text client") };
    text
}

fn train(table: &Table, marks: &[(usize, &str)]) -> String {
    let mark = |n| marks.iter().find(|(seat, _)| *seat == n).map_or("", |(_, mark)| mark);
    (0..6).map(|n| format!("| {}{}: {n} |", table.name(n), mark(n))).collect()
}

#[test]
fn voters_get_the_train_as_they_know_it_and_the_others_wait() {
    let mut table = Table::of(Protocol::Text);
    let (ghost, [victim, humans @ ..]) = (table.ghost, table.humans);
    let (original, human) = ((ghost, "(original ghost)"), humans[0]);
    let expect = |table: &mut Table, seat, code: &str, marks: &[(usize, &str)]| {
        let train = train(table, marks);
        assert_eq!(text(table, seat).expect_start(code), format!("{seat}${train}"));
    };
    let expect_to_wait = |table: &mut Table, seat, who| {
        let lines = text(table, seat).drain();
        assert!(lines.contains(&format!("CONSM$Please wait, {who} are active")), "{lines:?}");
        assert!(!lines.iter().any(|line| line[1..].starts_with("VOTR")), "{lines:?}");
    };

    expect(&mut table, ghost, "GVOTR$", &[original]);
    expect_to_wait(&mut table, human, "ghosts");
    table.decide(&[ghost], victim);
    expect(&mut table, human, "HVOTR$", &[]);
    expect_to_wait(&mut table, victim, "humans");
    table.accuse_a_human(&humans);
    expect(&mut table, victim, "GVOTR$", &[original, (victim, "(ghost)")]);
    table.decide(&[ghost, victim], humans[3]);
    table.decide(&humans[..3], victim);
    let marks = [original, (victim, "(kicked off)"), (humans[3], "(ghost)")];
    expect(&mut table, ghost, "GVOTR$", &marks);
}

#[test]
fn cvote_with_another_players_position_is_refused() {
    let mut table = Table::of(Protocol::Text);
    let (ghost, [human, victim, ..]) = (table.ghost, table.humans);
    for (sender, claimed) in [(human, ghost), (ghost, human)] {
        let reason = text(&mut table, sender).refused(&format!("CVOTE${claimed}${victim}"));
        assert_eq!(reason, format!("Your position is {sender}, not {claimed}. Send your own."));
    }
    let confirmation = format!("CONSM$Your vote is for {} in seat {victim}.", table.name(victim));
    assert_eq!(
        text(&mut table, ghost).ask(&format!("CVOTE$ {ghost} $ {victim} "))[0],
        confirmation
    );
}

#[test]
fn listg_and_hscor_follow_a_game() {
    let mut table = Table::of(Protocol::Text);
    let (ghost, [victim, humans @ ..]) = (table.ghost, table.humans);
    let mut otto = Text::login(&table.server, "Otto");
    let (running, finished) = ("CONSM$Running Games:", "CONSM$Finished Games:");
    let game = |state| format!("CONSM$  -Game 1 in lobby 1 (Anna's lobby): {state}");
    assert_eq!(otto.ask("LISTG"), [running, &game("night 1"), finished]);
    table.decide(&[ghost], victim);
    table.decide(&humans, ghost);
    assert_eq!(otto.ask("LISTG"), [running, finished, &game("humans won (not saved)")]);

    let mut ranking = Vec::from_iter((0..6).map(|n| (!humans.contains(&n), table.name(n))));
    ranking.sort();
    let scores = (1..).zip(ranking).map(|(rank, (has_lost, name))| {
        let wins = u8::from(!has_lost);
        format!("CONSM$  {rank}. {name}: won {wins} of 1, 0 as the original ghost")
    });
    let expected = Vec::from_iter(["CONSM$High Scores:".into()].into_iter().chain(scores));
    assert_eq!(otto.ask("HSCOR"), expected);
}

#[test]
fn listg_shows_the_latest_fifty_games() {
    let server = support::start(&["--min-phase-seconds", "30"]);
    let mut anna = Text::login(&server, "Anna");
    (0..52).for_each(|_| anna.send("CRTLB\nSTGAM\nLEAVL"));
    let list = anna.ask("LISTG");
    let numbers = list[2..].iter().map(|line| line.split(' ').nth(3).unwrap().parse().unwrap());
    assert_eq!(numbers.collect::<Vec<u32>>(), Vec::from_iter(3..=52));
}

#[test]
fn a_client_that_asks_for_no_extension_gets_only_the_original_codes() {
    let server = support::start(&["--ping-seconds", "0.01"]);
    let mut anna = Text::connect(&server);
    anna.answer_pings(false);
    anna.send("LOGIN$Anna\nCRTLB\nLISTL\nLISTP\nSTGAM\nLISTG");
    anna.play();
    anna.expect("SPING");
    anna.send("QUITR");
    anna.until_closed();
    let known = ["CONSM$", "CHATM$", "CHNAM$", "GVOTR$", "HVOTR$", "SPING", "PINGB", "QUITC"];
    for line in &anna.seen {
        assert!(known.iter().any(|code| line.starts_with(code)) && !line.contains('\r'), "{line}");
    }
}
