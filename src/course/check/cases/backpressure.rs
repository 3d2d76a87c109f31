//! The extra `backpressure`: a client that never reads.

use super::prelude::*;
use super::whispers::whispers;

/// Together they send more than the 4 MiB that a system buffers for one socket. Each stays within
/// the recommended limits for the length and the rate of chat.
const SENDERS: usize = 60;
const WHISPERS_EACH: usize = 100;
const WHISPER_BYTES: usize = 950;

cases! {
    /// A client that never reads holds nobody else up.
    "1.25" slow_reader_holds_nobody_up(s) {
        let [anna, ben] = s.players()?;
        s.target.set_up("whisper", || whispers(s, &anna, &ben, "Psst "))?;
        let zita = s.connect_without_reading("Zita")?;
        zita.send(format!("LOGIN${}", zita.name));
        s.target.set_up("log in", || anna.receives(holding("CONSM", &zita.name)))?;

        let whisper = format!("WHISP${}${}\n", zita.name, "z".repeat(WHISPER_BYTES));
        for _ in 0..SENDERS {
            s.forget_transcript();
            let cleo = s.connect("Cleo")?;
            cleo.asks_for_name("LOGIN", &cleo.name).or_blame(causes::BLOCKING_SEND)?;
            cleo.write(whisper.repeat(WHISPERS_EACH));
            // Unlike CPING, QUITR is served even if the whispers were too fast for the server.
            cleo.send("QUITR");
            let goodbye = any("QUITC").because("Zita, who never reads, must not hold it up");
            cleo.receives_within(s.target.timeouts.answer, goodbye)
                .or_blame(causes::BLOCKING_SEND)?;
            cleo.quit();
        }
        anna.send("CHATA$Still here");
        ben.receives(anna.saying("Still here")).or_blame(causes::BLOCKING_SEND)?;
    }
}
