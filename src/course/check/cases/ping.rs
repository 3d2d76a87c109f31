//! Stage 1: one client at a time, which sends a whole line and waits for the answer.

use super::prelude::*;

cases! {
    /// Each CPING is answered by one PINGB. No LOGIN is needed for that.
    "1.20" cping_is_answered(s) {
        let anna = s.connect("Anna")?;
        anna.send("CPING");
        anna.receives(exactly("PINGB"))?;
        anna.send("CPING");
        let is_silent = || anna.take(&mentioning("")).is_none();
        anna.receives(exactly("PINGB")).or_diagnose(|| is_silent().then_some(causes::ONE_LINE_ONLY))?;
    }

    /// The server's lines end in LF alone, on Windows too.
    "1.1" server_ends_lines_in_lf(s) {
        let anna = s.connect("Anna")?;
        anna.send("CPING");
        let line = s.target.set_up("get a PINGB", || anna.receives(any("PINGB")))?;
        ensure(!line.ended_in_crlf, "a line that ends in LF", format!("{line}, then CR and LF"))
            .or_blame(causes::CRLF)?;
    }

    /// There is no greeting. Until a client speaks, it gets at most pings.
    "1.1" no_greeting(s) {
        let anna = s.connect("Anna")?;
        anna.does_not_receive(Wanted::new("anything before its PINGB", |_| true), &anna)?;
    }

    /// QUITR is answered by QUITC. Then the server closes the socket.
    "1.21" quit_is_confirmed(s) {
        quits(&s.connect("Anna")?)?;
    }
}

pub fn quits(client: &Client) -> Outcome {
    client.send("QUITR");
    client.receives(exactly("QUITC"))?;
    client.is_disconnected()
}
