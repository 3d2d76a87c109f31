//! Stage 3: logins, and many clients at once.

use super::ping::quits;
use super::prelude::*;

cases! {
    /// A second client is served while the first is still connected.
    "1.1" two_clients_at_once(s) {
        let anna = s.connect("Anna")?;
        anna.catches_up_with(&anna)?;
        s.connect("Ben")?.is_still_served()?;
        anna.is_still_served()?;
    }

    /// Nobody is kept waiting for another client's unfinished line.
    "1.1" unfinished_line_holds_nobody_up(s) {
        let (anna, ben) = (s.connect("Anna")?, s.connect("Ben")?);
        anna.catches_up_with(&anna)?;
        ben.catches_up_with(&ben)?;
        anna.write("CPI");
        ben.is_still_served().or_blame(causes::WAITS_FOR_A_LINE)?;
        anna.write("NG\n");
        anna.receives(any("PINGB").because("the rest of its line has come"))?;
    }

    /// LOGIN is answered by CHNAM. A plain name that nobody has is granted as it is.
    "1.5" login_grants_the_name(s) {
        let anna = s.connect("Anna")?;
        anna.send(format!("LOGIN${}", anna.name));
        anna.receives(exactly(format!("CHNAM${}", anna.name)))?;
    }

    /// The CR of a CRLF is no part of the line, and so no part of a name.
    "1.1" crlf_is_accepted(s) {
        let (_ben, anna) = (s.player("Ben")?, s.connect("Anna")?);
        anna.write(format!("LOGIN${}\r\n", anna.name));
        let line = anna.receives(any("CHNAM"))?;
        let name = exactly(format!("CHNAM${}", anna.name));
        let came = format!("{line}{}", if line.ended_in_crlf { ", then CR and LF" } else { "" });
        ensure(name.matches(&line) && !line.ended_in_crlf, name.description, came).or_diagnose(|| {
            (line.ended_in_crlf || line.text.contains(r"\r")).then_some(causes::KEEPS_CR)
        })?;
    }

    /// Only the client that logs in gets a CHNAM.
    "1.5" login_renames_nobody_else(s) {
        let players = s.players::<3>()?;
        players.iter().rev().try_for_each(Client::keeps_its_name)?;
    }

    /// After the CHNAM everyone, the newcomer too, gets "name has joined the Server".
    "1.5" login_is_announced(s) {
        let (anna, ben) = (s.player("Anna")?, s.connect("Ben")?);
        let joined = || exactly(format!("CONSM${} has joined the Server", ben.name));
        ben.send(format!("LOGIN${}", ben.name));
        let first = ben.receives(any("CHNAM").or(joined()))?;
        ensure(first.code() == "CHNAM", "Ben receives the CHNAM first", first.to_string())?;
        ben.receives(joined())?;
        anna.receives(joined())?;
    }

    /// A connection that has not logged in gets no announcements.
    "1.5" nothing_before_login(s) {
        let stranger = s.connect("Gita")?;
        stranger.starts_afresh(&stranger)?;
        let anna = s.player("Anna")?;
        anna.catches_up_with(&anna)?;
        stranger.does_not_receive(any("CONSM"), &stranger)?;
    }

    /// CPING and QUITR work after LOGIN too, and the server goes on without the client that quit.
    "1.21" ping_and_quit_after_login(s) {
        let anna = s.player("Anna")?;
        anna.is_still_served()?;
        quits(&anna)?;
        let ben = s.connect("Ben")?;
        ben.asks_for_name("LOGIN", &ben.name)?;
        ben.is_still_served()?;
    }

    /// Twenty clients that log in at the same moment are all named and announced.
    "1.1" twenty_logins_at_once(s) {
        log_in_at_once(s, 20)?;
    }
}

pub fn log_in_at_once(s: &Scene, size: usize) -> Outcome {
    let joined = |name: &str| exactly(format!("CONSM${name} has joined the Server"));
    let [witness, ben] = s.players()?;
    s.target.set_up("have a login announced", || witness.receives(joined(&ben.name)))?;
    ben.quit();
    let crowd = s.crowd(size)?;
    for guest in &crowd {
        guest.send(format!("LOGIN${}", guest.name));
    }
    for guest in &crowd {
        let name = guest.receives(any("CHNAM"))?;
        witness.receives(joined(name.fields())).or_blame(causes::NO_LOCK)?;
    }
    Ok(())
}
