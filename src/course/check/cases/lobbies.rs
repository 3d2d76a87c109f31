//! Creating, joining and leaving. Lobby chat shows who is where.

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{Problem, ensure};

cases! {
    /// After CRTLB everyone gets a CONSM in which the last number is the new lobby's id.
    Required "1.10" create_is_announced(s) {
        let [anna, ben] = s.players()?;
        ben.starts_afresh(&anna)?;
        let id = anna.creates_lobby("CRTLB")?;
        let description = format!("a CONSM line whose last number is {id}, as Anna did");
        ben.receives(Wanted::new(description, move |line| {
            line.code() == "CONSM" && line.numbers().last() == Some(id)
        }))?;
    }

    /// No two open lobbies have the same id.
    Required "1.10" lobby_ids_differ(s) {
        let [anna, ben] = s.players()?;
        let (first, second) = (s.lobby([&anna])?, s.lobby([&ben])?);
        let expected = "two different ids, each the last number of the CONSM that answers CRTLB";
        ensure(first != second, expected, format!("{first} both times"))?;
    }

    /// CRTLB can carry a name. The last number of the announcement is still the id.
    Required "1.10" create_with_a_name(s) {
        let [anna, ben] = s.players()?;
        ben.joins(anna.creates_lobby("CRTLB$Sleeper 987654")?, &anna)?;
    }

    /// A client that is in a lobby cannot create another.
    Required "1.10" create_from_a_lobby(s) {
        let [anna, ben] = s.players()?;
        s.lobby([&anna, &ben])?;
        ben.send("CRTLB");
        ben.is_with(&anna, "Ben's CRTLB is refused, and he stays")?;
    }

    /// JOINL makes the sender a member of the lobby whose id was announced.
    Required "1.11" join(s) {
        let [anna, ben] = s.players()?;
        ben.joins(s.lobby([&anna])?, &anna)?;
    }

    /// The lobby, with its new member, gets a CONSM about a JOINL. Nobody else does.
    Required "1.11" join_is_announced(s) {
        let [anna, ben, cleo] = s.players()?;
        let id = s.lobby([&anna])?;
        ben.starts_afresh(&anna)?;
        anna.starts_afresh(&ben)?;
        cleo.starts_afresh(&ben)?;
        ben.send(format!("JOINL${id}"));
        anna.receives(announcement("that Ben has joined"))?;
        ben.receives(announcement("that it has joined"))?;
        cleo.does_not_receive(holding("CONSM", &ben.name).because("Cleo is no member"), &ben)?;
    }

    /// An id can have any number of digits: JOINL$12 joins lobby 12, not lobby 1.
    Required "1.11" join_an_id_past_nine(s) {
        // Each lobby stays open, so even a server that uses ids again must get past 9.
        for letter in 'a'..='k' {
            let host = s.player(&format!("Host{letter}"))?;
            if let id @ 10.. = s.lobby([&host])? {
                return s.player("Ben")?.joins(id, &host);
            }
        }
        Err(Problem::new("an id past 9 among 11 open lobbies", "only ids of one digit"))?;
    }

    /// JOINL with an id that no lobby has is refused.
    Required "1.11" join_no_such_lobby(s) {
        let [anna, ben] = s.players()?;
        anna.send("JOINL$2000000000");
        anna.is_with(&ben, "both should still be in no lobby")?;
    }

    /// A client that is in a lobby cannot join another.
    Required "1.11" join_from_a_lobby(s) {
        let [anna, ben, cleo] = s.players()?;
        s.lobby([&anna, &ben])?;
        ben.send(format!("JOINL${}", s.lobby([&cleo])?));
        ben.is_with(&anna, "Ben's JOINL is refused, and he stays")?;
        cleo.is_not_with(&ben, "Ben's JOINL is refused")?;
    }

    /// A lobby takes six members, and refuses a seventh.
    Required "1.11" join_a_full_lobby(s) {
        let [anna, five @ .., gita] = s.players::<7>()?;
        let id = s.lobby([&anna])?;
        five.iter().try_for_each(|member| member.joins(id, &anna))?;
        gita.send(format!("JOINL${id}"));
        gita.is_not_with(&anna, "the lobby was full")?;
    }

    /// When two clients ask for the last place at once, exactly one of them gets it.
    Required "1.11" race_for_the_last_place(s) {
        let [five @ .., finn, gita] = s.players::<7>()?;
        let (id, anna) = (s.lobby(&five)?, &five[0]);
        finn.send(format!("JOINL${id}"));
        gita.send(format!("JOINL${id}"));
        let winner = anna.receives(finn.chats_in_lobby().or(gita.chats_in_lobby()))?;
        let loser = if winner.text.contains(&finn.name) { gita } else { finn };
        loser.is_not_with(anna, "the other one took the last place")?;
    }

    /// After LEAVL the sender is no member any more, and can join again.
    Required "1.12" leave(s) {
        let [anna, ben] = s.players()?;
        let id = s.lobby([&anna, &ben])?;
        ben.send("LEAVL");
        ben.is_not_with(&anna, "Ben has left")?;
        anna.is_not_with(&ben, "Ben has left")?;
        ben.joins(id, &anna)?;
    }

    /// The one who leaves and those who stay get a CONSM about a LEAVL.
    Required "1.12" leave_is_announced(s) {
        let [anna, ben] = s.players()?;
        s.lobby([&anna, &ben])?;
        ben.starts_afresh(&anna)?;
        anna.starts_afresh(&ben)?;
        ben.send("LEAVL");
        anna.receives(announcement("that Ben has left"))?;
        ben.receives(announcement("that it has left"))?;
    }

    /// When its last member leaves, a lobby closes and cannot be joined.
    Required "1.12" empty_lobby_closes(s) {
        let [anna, ben] = s.players()?;
        let id = s.lobby([&anna])?;
        anna.send("LEAVL");
        ben.catches_up_with(&anna)?;
        ben.send(format!("JOINL${id}"));
        ben.is_with(&anna, &format!("lobby {id} has closed, so both should be in no lobby"))?;
    }

    /// A new lobby is announced in our words, and no id is used twice.
    Recommended "1.10" create_wording(s) {
        let [anna] = s.players()?;
        let old = s.lobby([&anna])?;
        anna.send("LEAVL");
        let words = format!("CONSM$New Lobby created by {}. This lobby's ID:  ", anna.name);
        let line = anna.asks("CRTLB", starting(words))?;
        ensure(line.numbers().last() > Some(old), format!("an id past {old}"), line.to_string())?;
    }

    /// Joining reads "name has joined lobby id".
    Recommended "1.11" join_wording(s) {
        let [anna, ben] = s.players()?;
        let id = s.lobby([&anna])?;
        let news = format!("CONSM${} has joined lobby {id}", ben.name);
        ben.asks(format!("JOINL${id}"), exactly(news))?;
    }

    /// Leaving reads "name has left lobby id", and a new admin is announced.
    Recommended "1.12" leave_wording(s) {
        let [anna, ben] = s.players()?;
        let id = s.lobby([&anna, &ben])?;
        anna.asks("LEAVL", exactly(format!("CONSM${} has left lobby {id}", anna.name)))?;
        ben.has_received(exactly(format!("CONSM${} is now the admin of lobby {id}", ben.name)))?;
    }

    /// White space around a number does not matter.
    Recommended "1.2" space_around_a_number(s) {
        let [anna, ben] = s.players()?;
        let id = s.lobby([&anna])?;
        ben.send(format!("JOINL$ {id} "));
        ben.is_with(&anna, "Ben should now be in Anna's lobby")?;
    }
}
