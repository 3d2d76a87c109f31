//! Logins and lobbies, as many cases need them. Only what is required is relied on.

use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use super::wanted::{Wanted, any, holding, is_news};
use super::{Client, Outcome, Scene, random_word};

const CAST: [&str; 7] = ["Anna", "Ben", "Cleo", "Dora", "Emil", "Finn", "Gita"];

impl Scene {
    pub fn player(&self, label: &str) -> Outcome<Client> {
        self.target.set_up("log in", || self.log_in(label))
    }

    /// Anna, Ben, Cleo and so on, logged in.
    pub fn players<const N: usize>(&self) -> Outcome<[Client; N]> {
        let log_in = || CAST[..N].iter().map(|label| self.log_in(label)).collect();
        let players: Vec<Client> = self.target.set_up("log in", log_in)?;
        Ok(std::array::from_fn(|n| players[n].clone()))
    }

    /// Clients that have not logged in: Guestaa, Guestab and so on.
    pub fn crowd(&self, size: usize) -> Outcome<Vec<Client>> {
        let labels = ('a'..='z').flat_map(|a| ('a'..='z').map(move |b| format!("Guest{a}{b}")));
        labels.take(size).map(|label| self.connect(&label)).collect()
    }

    /// Puts the players into a new lobby, the first as its admin, and returns its id.
    pub fn lobby<'a>(&self, members: impl IntoIterator<Item = &'a Client>) -> Outcome<u64> {
        let mut members = members.into_iter();
        let admin = members.next().expect("a lobby has a member");
        let id = self.target.set_up("create a lobby", || admin.creates_lobby("CRTLB"))?;
        for member in members {
            self.target.set_up("join a lobby and chat there", || member.joins(id, admin))?;
        }
        Ok(id)
    }

    fn log_in(&self, label: &str) -> Outcome<Client> {
        let mut client = self.connect(label)?;
        client.name = client.asks_for_name("LOGIN", &client.name)?;
        Ok(client)
    }
}

impl Client {
    /// Returns the name that was granted.
    pub fn asks_for_name(&self, code: &str, wish: &str) -> Outcome<String> {
        self.send(format!("{code}${wish}"));
        let granted = self.receives(any("CHNAM"))?;
        self.connection.target.has_granted_a_name.store(true, Ordering::Relaxed);
        Ok(granted.fields().into())
    }

    /// Returns the id. The answer need not name its creator, and others can create lobbies
    /// meanwhile. If that leaves the id in doubt, the client leaves and tries again.
    pub fn creates_lobby(&self, request: &str) -> Outcome<u64> {
        let description = "a CONSM line whose last number is the new lobby's id";
        let answer = || Wanted::new(description, |l| is_news(l) && l.numbers().next().is_some());
        let _turn = self.connection.target.creating_a_lobby.lock();
        let mut tries_left = 20;
        loop {
            self.starts_afresh(self)?;
            self.send(request);
            let mut answers = vec![self.receives(answer())?];
            self.catches_up_with(self)?;
            answers.extend(self.take_all(&answer()));
            if let Some(own) = answers.iter().position(|line| line.text.contains(&self.name)) {
                answers = vec![answers.swap_remove(own)];
            }
            let ids: Vec<u64> = answers.iter().filter_map(|line| line.numbers().last()).collect();
            if tries_left == 0 || ids.iter().all(|&id| id == ids[0]) {
                return Ok(ids[0]);
            }
            tries_left -= 1;
            self.send("LEAVL");
            thread::sleep(Duration::from_millis(rand::random_range(0..50)));
        }
    }

    pub fn joins(&self, id: u64, member: &Client) -> Outcome {
        self.send(format!("JOINL${id}"));
        self.is_with(member, &format!("both should now be in lobby {id}"))
    }

    /// Both are in the same lobby, or both in none. Lobby chat shows that without any wording.
    pub fn is_with(&self, other: &Client, reason: &str) -> Outcome {
        other.receives(self.chats_in_lobby().because(reason)).map(drop)
    }

    pub fn is_not_with(&self, other: &Client, reason: &str) -> Outcome {
        other.does_not_receive(self.chats_in_lobby().because(reason), self)
    }

    /// Returns what those in the same lobby then receive.
    pub fn chats_in_lobby(&self) -> Wanted {
        let text = format!("who is here? {}", random_word());
        self.send(format!("CHATL${text}"));
        holding("CHATM", &text)
    }
}
