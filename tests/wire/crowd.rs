//! Many clients at the same moment.

use std::collections::HashSet;
use std::sync::Barrier;
use std::thread;

use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::player::{PROTOCOLS, Player, party};
use crate::support::{self, PATIENCE};

/// Each client takes two descriptors of this process, so crowds take turns to stay below 1,024.
static ONE_CROWD: Mutex<()> = Mutex::new(());

/// Runs `work(0)` to `work(count - 1)`, each on its own thread, all starting together.
fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(count), &work);
    thread::scope(|scope| {
        let spawn = |n| {
            scope.spawn(move || {
                start.wait();
                work(n)
            })
        };
        let threads = Vec::from_iter((0..count).map(spawn));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn two_hundred_clients_log_in_at_once_and_all_are_named_and_announced() {
    let _turn = ONE_CROWD.lock();
    let server = support::start(&[]);
    let (_, mut watchers) = party(&server, PROTOCOLS);
    let mut crowd = at_once(200, |n| Player::login(&server, PROTOCOLS[n % 3], &format!("P{n}")));

    let announcements = Vec::from_iter((0..200).map(|n| format!("P{n} has joined the Server")));
    let orders = watchers.each_mut().map(|watcher| {
        Vec::from_iter(watcher.drain().into_iter().filter(|line| line.contains("joined")))
    });
    assert_eq!(orders[0].len(), 200);
    assert!(orders[0] == orders[1] && orders[1] == orders[2], "everyone sees one order");
    for (player, announcement) in crowd.iter_mut().zip(&announcements) {
        assert!(orders[0].contains(announcement) && player.transcript().contains(announcement));
    }
}

#[test]
fn fifty_clients_who_ask_for_one_name_get_fifty_names() {
    let _turn = ONE_CROWD.lock();
    let server = support::start(&[]);
    let crowd = at_once(50, |n| Player::login(&server, PROTOCOLS[n % 3], "Anna"));
    let granted: HashSet<String> = crowd.iter().map(|player| player.name.clone()).collect();
    assert_eq!(granted, (2..=50).map(|n| format!("Anna_{n}")).chain(["Anna".into()]).collect());
}

#[test]
fn exactly_one_of_those_who_race_for_the_last_seat_gets_it() {
    let server = support::start(&[]);
    let (lobby, _five) = party(&server, [PROTOCOLS[0]; 5]);
    let rival = |n: usize| Mutex::new(Player::login(&server, PROTOCOLS[n % 3], "Rival"));
    let rivals = Vec::from_iter((0..6).map(rival));
    for _ in 0..20 {
        let outcomes = at_once(rivals.len(), |n| rivals[n].lock().join(lobby));
        let refusals = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
        assert_eq!(refusals.filter(|reason| reason.contains("is full")).count(), 5, "{outcomes:?}");
        let winner = outcomes.iter().position(Result::is_ok).unwrap();
        rivals[winner].lock().leave().unwrap();
    }
}

/// Every request waits for its answer, so a handler that died would fail its client here.
#[test]
fn nothing_is_left_after_many_join_leave_rename_chat_play_and_drop_at_once() {
    let _turn = ONE_CROWD.lock();
    let phases = ["--night-seconds", "0.01", "--day-seconds", "0.01"];
    let server =
        support::start(&[&phases[..], &["--resume-seconds", "0", "--rate-limit", "0"]].concat());
    // Not 1 at first: that may be a room through which a rooms client is passing to get a name.
    let newest_lobby = Mutex::new(0);
    let successes = at_once(24, |n| {
        let mut dice = StdRng::seed_from_u64(n as u64);
        let mut successes = [0; 4];
        for _ in 0..5 {
            let mut player = Player::login(&server, PROTOCOLS[dice.random_range(0..3)], "Anna");
            for _ in 0..dice.random_range(0..20) {
                let (action, lobby) = (dice.random_range(0..6), *newest_lobby.lock());
                let outcome = match action {
                    0 => player.join(lobby),
                    1 => player.leave(),
                    2 => player.say("hello"),
                    3 => player.start(),
                    _ => {
                        let _ = player.leave();
                        player.take_name(["Anna", "anna", "Ben"][dice.random_range(0..3)]);
                        if action == 4 {
                            let lobby = player.create_lobby();
                            *newest_lobby.lock() = lobby;
                        }
                        continue;
                    }
                };
                successes[action] += usize::from(outcome.is_ok());
            }
        }
        successes
    });
    for action in 0..4 {
        assert!(successes.iter().any(|counts| counts[action] > 0), "action {action} never worked");
    }
    assert!(server.wait_until_empty(PATIENCE));
}
