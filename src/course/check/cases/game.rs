//! The start of a game and its first night. Six players fill the train, so one is the ghost.

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{SEATS, VoteRequest, ensure};

cases! {
    /// The admin's STGAM starts the game. The ghost gets GVOTR with its seat and the train.
    Required "1.15" start_with_six(s) {
        let players = s.players::<SEATS>()?;
        s.lobby(&players)?;
        s.start(&players)?;
    }

    /// In the first night only the ghost gets a vote request.
    Required "1.16" only_the_ghost_is_asked(s) {
        let (gita, (table, _)) = (s.player("Gita")?, s.game()?);
        let ghost = &table.seats[table.ghost];
        let reason = format!("it is night, and {} is the one ghost", ghost.label());
        for other in table.humans.map(|seat| &table.seats[seat]).into_iter().chain([&gita]) {
            other.does_not_receive(any("GVOTR").because(&reason), ghost)?;
        }
    }

    /// In the first night no human is sent the ghost's mark.
    Required "1.18" ghost_is_kept_secret(s) {
        let (table, _) = s.game()?;
        let ghost = &table.seats[table.ghost];
        let marked = |mark| mentioning(&format!("{}({mark})", ghost.name));
        for human in table.humans {
            let secret = marked("ghost").or(marked("original ghost"));
            table.seats[human].does_not_receive(secret, ghost)?;
        }
    }

    /// A vote is confirmed with a CONSM, and after a refusal one may try again.
    Required "1.17" vote_is_confirmed(s) {
        let (table, _) = s.game()?;
        let ghost = &table.seats[table.ghost];
        ghost.send(format!("CVOTE${}$9", table.ghost));
        ghost.is_still_served()?;
        ghost.starts_afresh(ghost)?;
        ghost.send(format!("CVOTE${}${}", table.ghost, table.humans[0]));
        ghost.receives(announcement("that confirms the vote"))?;
    }

    /// STGAM from a member who is not the admin is refused.
    Required "1.15" only_the_admin_starts(s) {
        let [five @ .., finn] = s.players::<SEATS>()?;
        let id = s.lobby(&five)?;
        five[1].send("STGAM");
        for player in &five {
            player.does_not_receive(vote_request().because("Ben is not the admin"), &five[1])?;
        }
        finn.send(format!("JOINL${id}"));
        finn.is_with(&five[0], "Ben is not the admin, so no game runs and Finn can join")?;
    }

    /// When the admin leaves, the member who has been there longest takes over and can start.
    Required "1.12" next_admin_starts(s) {
        let players = s.players::<7>()?;
        let [anna, ben, .., gita] = &players;
        let id = s.lobby(&players[..SEATS])?;
        anna.send("LEAVL");
        gita.catches_up_with(anna)?;
        gita.joins(id, ben)?;
        s.start(&players[1..])?;
    }

    /// STGAM is refused while the lobby's game is running.
    Required "1.15" one_game_at_a_time(s) {
        let (table, _) = s.game()?;
        let admin = &table.players[0];
        admin.send("STGAM");
        for player in &table.players {
            player.does_not_receive(any("GVOTR").because("the second STGAM is refused"), admin)?;
        }
    }

    /// A lobby cannot be joined while its game is running, even when a player has left.
    Required "1.11" join_a_running_game(s) {
        let (gita, (table, id)) = (s.player("Gita")?, s.game()?);
        let leaver = &table.seats[table.humans[0]];
        leaver.send("LEAVL");
        gita.catches_up_with(leaver)?;
        gita.send(format!("JOINL${id}"));
        gita.is_not_with(&table.seats[table.ghost], "the game is running, so JOINL is refused")?;
    }

    /// The ghost sees its own mark, and the humans are told to wait.
    Recommended "1.16" first_night_wording(s) {
        let (table, _) = s.game()?;
        let VoteRequest { line, marks, .. } = &table.first_request;
        let expected = "\"(original ghost)\" after the ghost's name in its own train";
        ensure(marks[table.ghost] == "(original ghost)", expected, line.to_string())?;
        for human in table.humans {
            table.seats[human].has_received(exactly("CONSM$Please wait, ghosts are active"))?;
        }
    }

    /// A vote out of turn, from another's position or for a seat that cannot be chosen gets an
    /// error. A good one gets a line that starts "Your vote".
    Recommended "1.17" vote_wording(s) {
        let (table, _) = s.game()?;
        let (ghost, [human, other, ..]) = (table.ghost, table.humans);
        for (voter, position, vote) in
            [(human, human, other), (human, ghost, other), (ghost, ghost, ghost), (ghost, ghost, 6)]
        {
            table.seats[voter].is_refused(format!("CVOTE${position}${vote}"))?;
        }
        table.seats[ghost].asks(format!("CVOTE${ghost}${human}"), starting("CONSM$Your vote"))?;
    }
}
