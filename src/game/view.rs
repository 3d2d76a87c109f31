//! What one seat knows. Players and NPCs learn about a running game from here alone.

use super::{Day, Game, Night, Phase, Role, SEATS, Seat, Verdict, Winner};

/// A game as one seat sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub seat: Seat,
    pub turn: u8,
    pub phase: Phase,
    pub knowledge: Knowledge,
    /// For each night that has passed, whether this seat heard noise.
    pub noise: Vec<bool>,
    pub days: Vec<Day>,
    pub choices: Vec<Seat>,
    pub vote: Option<Seat>,
}

/// The secrets that a seat holds. A human's variant has no field for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Knowledge {
    Human,
    Ghost { roles: [Role; SEATS], last_victim: Option<Seat> },
    Everything { roles: [Role; SEATS], nights: Vec<Night>, winner: Winner },
}

impl Game {
    pub fn view(&self, seat: Seat) -> View {
        let roles = self.roles;
        let knowledge = match self.winner {
            Some(winner) => Knowledge::Everything { roles, nights: self.nights.clone(), winner },
            None if roles[seat].is_human() => Knowledge::Human,
            None => Knowledge::Ghost { roles, last_victim: self.nights.last().map(|n| n.victim) },
        };
        View {
            seat,
            turn: self.turn(),
            phase: self.phase(),
            knowledge,
            noise: self.nights.iter().map(|night| night.heard.contains(&seat)).collect(),
            days: self.days.clone(),
            choices: self.choices(seat),
            vote: self.votes[seat],
        }
    }
}

impl View {
    pub fn own_role(&self) -> Role {
        self.role_of(self.seat).unwrap_or(Role::Human)
    }

    /// A seat that a day showed to be human stays unknown: it may have been turned since.
    pub fn role_of(&self, seat: Seat) -> Option<Role> {
        let kicked_off = Day { accused: Some(seat), verdict: Verdict::Ghost };
        match &self.knowledge {
            Knowledge::Ghost { roles, .. } | Knowledge::Everything { roles, .. } => {
                Some(roles[seat])
            }
            Knowledge::Human if seat == self.seat => Some(Role::Human),
            Knowledge::Human => self.days.contains(&kicked_off).then_some(Role::KickedOff),
        }
    }

    pub fn heard_noise_last_night(&self) -> bool {
        self.noise.last() == Some(&true)
    }

    pub fn winner(&self) -> Option<Winner> {
        match self.knowledge {
            Knowledge::Everything { winner, .. } => Some(winner),
            _ => None,
        }
    }
}
