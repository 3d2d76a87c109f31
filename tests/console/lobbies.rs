//! Being ready, administering a lobby and watching one, against the real server.

use crate::client;
use crate::support::{self, Listening, Process, Text};

const HINT: &str = "You have no vote now: type /r when you are ready to go on.";

#[test]
fn two_players_who_follow_the_hints_never_wait_for_a_deadline() {
    let options = ["--seed", "3", "--min-phase-seconds", "0.001", "--night-seconds", "600"];
    let server = support::start(&[&options[..], &["--day-seconds", "600"]].concat());
    let [text, _, rooms] = server.addresses();
    let mut anna = client(text, &["Anna"]);
    anna.type_in("/g");
    anna.stdout.expect_start("New Lobby");
    let mut ben = client(rooms, &["Ben", "--rooms"]);
    ben.type_in("/j 1");
    anna.stdout.expect("Ben has joined lobby 1");
    anna.type_in("/s");

    let play = |player: &mut Process| {
        player.play_until("Game over: ");
        let seen = &player.stdout.seen;
        assert!(
            seen.contains(&HINT.into()) && seen.contains(&"You are ready.".into()),
            "{seen:#?}"
        );
        assert!(!seen.iter().any(|line| line.starts_with("Error")), "{seen:#?}");
        assert_eq!(seen.iter().filter(|line| line.starts_with("Night 1")).count(), 1, "{seen:#?}");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| play(&mut ben));
        play(&mut anna);
    });
}

#[test]
fn a_player_who_is_alone_is_not_asked_to_be_ready() {
    let server = support::start(&["--seed", "3"]);
    let mut anna = client(server.text_address(), &["Anna"]);
    anna.type_in("/g\n/s");
    anna.play_until("Game over: ");
    assert!(anna.stdout.seen.iter().any(|line| line.starts_with("Please wait")));
    assert!(!anna.stdout.seen.contains(&HINT.into()));
}

#[test]
fn the_admin_changes_the_lobby() {
    let server = support::start(&[]);
    let mut anna = client(server.text_address(), &["Anna"]);
    anna.type_in("/g");
    anna.stdout.expect_start("New Lobby");
    let _members = ["Ben", "Cleo Marie"].map(|name| {
        let mut member = Text::login(&server, name);
        member.ask("JOINL$1");
        member
    });
    anna.stdout.expect("Cleo Marie has joined lobby 1");
    for (typed, answer) in [
        ("/lobbyname Dining car", "Lobby 1 is now called Dining car"),
        ("/times 20", "Type two numbers of seconds, such as /times 20 45"),
        ("/times 20  45.5", "In lobby 1, a night now lasts up to 20 s and a day up to 45.5 s."),
        ("/lock", "Lobby 1 is now locked."),
        ("/unlock", "Lobby 1 is now unlocked."),
        ("/remove cleo marie", "Cleo Marie was removed from lobby 1 by its admin"),
        ("/admin Ben", "Ben is now the admin of lobby 1"),
        ("/lock", "Error: Only the admin can do that. Ask Ben."),
    ] {
        anna.type_in(typed);
        assert_eq!(anna.stdout.next(), answer);
    }
}

#[test]
fn a_watcher_sees_the_train_drawn_and_is_asked_nothing() {
    let server = support::start(&["--seed", "3"]);
    let mut ben = Text::login(&server, "Ben");
    ben.create_lobby();
    let mut anna = client(server.text_address(), &["Anna"]);
    anna.type_in("/watch 1");
    anna.stdout.expect("Anna is watching lobby 1");
    ben.send("STGAM");
    ben.play();

    let game = anna.stdout.before("the end", |line| line.starts_with("Game over: "));
    assert!(game.iter().any(|line| line.starts_with('│') && line.contains("Ben")), "{game:#?}");
    let is_wrong = |line: &&String| ["(you)", "type /", "||"].iter().any(|it| line.contains(it));
    assert_eq!(game.iter().find(is_wrong), None);
    anna.type_in("/j 1");
    anna.stdout.expect_part("Type /leave first.");
}
