//! The extra `records`: what the server remembers.

use super::prelude::*;

cases! {
    /// CHATH gives a member the lobby's earlier chat.
    "1.23" chat_history(s) {
        let [anna, ben] = s.players()?;
        let id = s.lobby([&anna])?;
        anna.send("CHATL$Before you came");
        ben.catches_up_with(&anna)?;
        ben.joins(id, &anna)?;
        ben.asks("CHATH", anna.saying("Before you came"))?;
    }

    /// HSCOR is answered with the high scores.
    "1.24" high_scores(s) {
        s.player("Anna")?.asks("HSCOR", exactly("CONSM$High Scores:"))?;
    }
}
