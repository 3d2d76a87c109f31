//! LISTL, LISTP and LISTG.

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{Client, Line, Outcome, Problem};

const SERVER_CODES: [&str; 8] =
    ["CONSM", "CHATM", "CHNAM", "GVOTR", "HVOTR", "SPING", "PINGB", "QUITC"];

cases! {
    /// LISTL gives the sender, alone, CONSM lines with each lobby's id and its members.
    Required "1.13" list_lobbies(s) {
        let [anna, ben, cleo] = s.players()?;
        let id = s.lobby([&anna, &ben])?;
        let list = ask_alone(&cleo, "LISTL", &anna, &ben.name)?;
        let has_id = move |line: &Line| line.code() == "CONSM" && line.numbers().any(|n| n == id);
        let id = Wanted::new(format!("a CONSM line with the id {id} in it"), has_id);
        has_all(&cleo, list, [id, holding("CONSM", &anna.name), holding("CONSM", &ben.name)])?;
    }

    /// LISTP gives the sender, alone, CONSM lines that name the members of its lobby.
    Required "1.14" list_members(s) {
        let [anna, ben, cleo] = s.players()?;
        s.lobby([&anna, &ben])?;
        anna.starts_afresh(&cleo)?;
        let list = ask_alone(&anna, "LISTP", &ben, &ben.name)?;
        if let Some(line) = list.iter().find(|line| line.text.contains(&cleo.name)) {
            return Err(Problem::new("no Cleo in the list: she is no member", line.to_string()));
        }
        has_all(&anna, list, [holding("CONSM", &anna.name), holding("CONSM", &ben.name)])?;
    }

    /// LISTG is answered with CONSM lines.
    Required "1.19" list_games(s) {
        let ((_table, _), gita) = (s.game()?, s.player("Gita")?);
        gita.starts_afresh(&gita)?;
        gita.send("LISTG");
        gita.receives(announcement("about the running game"))?;
    }

    /// The list of lobbies says which are open or closed, and marks their admins, in our words.
    Recommended "1.13" list_lobbies_wording(s) {
        let [six @ .., gita] = s.players::<7>()?;
        let id = s.lobby(&six[..5])?;
        gita.asks("LISTL", starting(format!("CONSM$Lobby nr. {id}: (open)")))?;
        gita.has_received(exactly(format!("CONSM$  -{} (admin)", six[0].name)))?;
        gita.has_received(exactly(format!("CONSM$  -{}", six[1].name)))?;
        gita.has_received(exactly(format!("CONSM$  -{}", gita.name)))?;
        six[5].joins(id, &six[0])?;
        gita.asks("LISTL", starting(format!("CONSM$Lobby nr. {id}: (closed)")))?;
    }

    /// The list of members has a heading and marks the admin, in our words.
    Recommended "1.14" list_members_wording(s) {
        let [anna, ben] = s.players()?;
        let id = s.lobby([&anna, &ben])?;
        ben.asks("LISTP", exactly(format!("CONSM$Players in lobby nr. {id}:")))?;
        ben.has_received(exactly(format!("CONSM$  -{} (admin)", anna.name)))?;
        ben.has_received(exactly(format!("CONSM$  -{}", ben.name)))?;
    }

    /// The list of games has the headings "Running Games:" and "Finished Games:".
    Recommended "1.19" list_games_wording(s) {
        let [anna] = s.players()?;
        anna.asks("LISTG", exactly("CONSM$Running Games:"))?;
        anna.has_received(exactly("CONSM$Finished Games:"))?;
    }

    /// Every line from the server starts with one of its eight codes, each line of a list too.
    Required "1.2" only_the_eight_codes(s) {
        let [anna, ben] = s.players()?;
        s.lobby([&anna, &ben])?;
        for line in ["LISTL", "LISTP", "LISTG", "LEAVL", "LEAVL"] {
            ben.send(line);
        }
        let description = format!("a line whose code is none of {}", SERVER_CODES.join(", "));
        let foreign = Wanted::new(description, |line| !SERVER_CODES.contains(&line.code()));
        ben.does_not_receive(foreign, &ben)?;
    }
}

/// Returns the CONSM lines up to the PINGB that marks the end of a list. The list names `listed`,
/// and `other` must not get it.
fn ask_alone(asker: &Client, code: &str, other: &Client, listed: &str) -> Outcome<Vec<Line>> {
    other.starts_afresh(asker)?;
    asker.starts_afresh(other)?;
    asker.send(code);
    let mut list = vec![asker.receives(holding("CONSM", listed))?];
    asker.catches_up_with(asker)?;
    list.extend(asker.take_all(&any("CONSM")));
    other.does_not_receive(holding("CONSM", listed).because("it did not ask for a list"), asker)?;
    Ok(list)
}

/// One line can hold several of the things that are looked for.
fn has_all<const N: usize>(asker: &Client, list: Vec<Line>, parts: [Wanted; N]) -> Outcome {
    let Some(missing) = parts.iter().find(|part| !list.iter().any(|line| part.matches(line)))
    else {
        return Ok(());
    };
    let expected = format!("{}'s list has {}", asker.label(), missing.description);
    let came = list.iter().take(10).map(Line::to_string).collect();
    Err(Problem { expected, came, failed_step: None })
}
