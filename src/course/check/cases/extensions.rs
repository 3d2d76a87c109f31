//! What our server adds to the original protocol.

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{Client, Outcome};

cases! {
    /// After a lost connection, RSUME gives a token's holder its name, its lobby and the chat that
    /// it missed.
    Recommended "1.22" resume(s) {
        let [anna, ben] = s.players()?;
        s.lobby([&anna, &ben])?;
        let (token, again) = (token_of(&anna)?, s.connect("Anna2")?);
        anna.hang_up();
        // Whatever comes of it, resume: the server holds the name until somebody does.
        let lost = ben.receives(exactly(format!("CONSM${} has lost connection", anna.name)));
        ben.send("CHATL$Anna?");
        ben.catches_up_with(&ben)?;
        again.asks(format!("RSUME${token}"), exactly(format!("CHNAM${}", anna.name)))?;
        lost?;
        again.receives(ben.saying("Anna?"))?;
        again.is_with(&ben, "RSUME gives Anna her lobby back")?;
    }

    /// If the old socket is still open, RSUME closes it, and the new one stays.
    Recommended "1.22" resume_closes_the_old_socket(s) {
        let (anna, again) = (s.player("Anna")?, s.connect("Anna2")?);
        again.asks(format!("RSUME${}", token_of(&anna)?), exactly(format!("CHNAM${}", anna.name)))?;
        anna.receives(exactly("QUITC"))?;
        anna.is_disconnected()?;
        anna.hang_up();
        again.asks("CHATA$Still me", anna.saying("Still me"))?;
    }

    /// RSUME with an unknown token is refused.
    Recommended "1.22" resume_with_a_wrong_token(s) {
        s.connect("Anna")?.is_refused(format!("RSUME${}", "0".repeat(32)))?;
    }

    /// CHATH gives a member the lobby's earlier chat.
    Recommended "1.23" chat_history(s) {
        let [anna, ben] = s.players()?;
        let id = s.lobby([&anna])?;
        anna.send("CHATL$Before you came");
        ben.catches_up_with(&anna)?;
        ben.joins(id, &anna)?;
        ben.asks("CHATH", anna.saying("Before you came"))?;
    }

    /// HSCOR is answered with the high scores.
    Recommended "1.24" high_scores(s) {
        s.player("Anna")?.asks("HSCOR", exactly("CONSM$High Scores:"))?;
    }
}

fn token_of(client: &Client) -> Outcome<String> {
    let answer = Wanted::new("\"TOKEN$\" and 32 hexadecimal digits", |line| {
        let token = line.fields();
        line.code() == "TOKEN" && token.len() == 32 && token.chars().all(|c| c.is_ascii_hexdigit())
    });
    Ok(client.asks("TOKEN", answer)?.fields().into())
}
