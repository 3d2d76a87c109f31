use std::net::TcpStream;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::history::{Folder, finished_games};
use crate::support::{Listening, Process, Rooms, Text, Web};

fn stop(server: &mut Process, signal: Signal) {
    kill(Pid::from_raw(server.child.id() as i32), signal).unwrap();
    assert_eq!(server.wait().code(), Some(0), "{:?}", server.stderr.seen);
}

#[test]
fn ctrl_c_and_sigterm_tell_every_client_and_exit_with_0() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let mut server = Process::server(&[]);
        let (mut anna, mut ben) = (Text::login(&server, "Anna"), Web::login(&server, "Ben"));
        let mut cleo = Rooms::login(&server, "Cleo", anna.create_lobby());
        let mut nameless = Text::connect(&server);
        nameless.drain();
        // Nobody here closes their end, and this one never even finishes its handshake.
        let _stubborn = TcpStream::connect(server.addresses()[1]).unwrap();

        stop(&mut server, signal);
        for client in [&mut anna, &mut nameless] {
            client.expect("CONSM$The server is shutting down.");
            assert_eq!(client.until_closed(), ["QUITC"]);
        }
        assert_eq!(ben.expect("bye")["reason"], "shutdown");
        assert_eq!(ben.expect("(close)"), 1001);
        cleo.expect("", "The server is shutting down.");
        assert_eq!(cleo.until_closed(), []);
    }
}

#[test]
fn with_its_output_away_from_the_terminal_it_outlives_a_hang_up() {
    let mut server = Process::server(&[]);
    let mut anna = Text::login(&server, "Anna");
    kill(Pid::from_raw(server.child.id() as i32), Signal::SIGHUP).unwrap();
    anna.ask("CRTLB");
    anna.send("STGAM");
    anna.play();
    stop(&mut server, Signal::SIGTERM);
}

#[test]
fn a_game_that_a_shutdown_cuts_short_is_saved_as_abandoned() {
    let folder = Folder::new();
    let mut server = Process::server(&["--history", &folder.file, "--min-phase-seconds", "30"]);
    let mut anna = Text::login(&server, "Anna");
    anna.ask("CRTLB\nSTGAM");

    stop(&mut server, Signal::SIGTERM);

    let server = folder.server();
    let mut anna = Text::login(&server, "Anna");
    assert_eq!(finished_games(&mut anna), ["Game 1 in lobby 1 (Anna's lobby): abandoned"]);
}
