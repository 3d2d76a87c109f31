//! The first lines of a connection.

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{Outcome, Scene, ensure};

cases! {
    /// LOGIN is answered by CHNAM. A plain name that nobody has is granted as it is.
    Required "1.5" login_grants_the_name(s) {
        let anna = s.connect("Anna")?;
        anna.send(format!("LOGIN${}", anna.name));
        anna.receives(exactly(format!("CHNAM${}", anna.name)))?;
    }

    /// Each CPING is answered by one PINGB, before LOGIN as well as after.
    Required "1.20" cping_is_answered(s) {
        for client in [s.connect("Ben")?, s.player("Anna")?] {
            client.send("CPING");
            client.receives(exactly("PINGB"))?;
        }
    }

    /// After the CHNAM everyone, the newcomer too, gets "name has joined the Server".
    Required "1.5" login_is_announced(s) {
        let (anna, ben) = (s.player("Anna")?, s.connect("Ben")?);
        let joined = || exactly(format!("CONSM${} has joined the Server", ben.name));
        ben.send(format!("LOGIN${}", ben.name));
        let first = ben.receives(any("CHNAM").or(joined()))?;
        ensure(first.code() == "CHNAM", "Ben receives the CHNAM first", first.to_string())?;
        ben.receives(joined())?;
        anna.receives(joined())?;
    }

    /// There is no greeting. Until a client speaks, it gets at most pings.
    Required "1.1" no_greeting(s) {
        let anna = s.connect("Anna")?;
        anna.does_not_receive(Wanted::new("anything before its PINGB", |_| true), &anna)?;
    }

    /// Twenty clients that log in at the same moment are all named and announced.
    Required "1.1" twenty_logins_at_once(s) {
        log_in_at_once(s, 20)?;
    }

    /// From a client that is logged in, LOGIN does what NAMEC does.
    Recommended "1.5" second_login_renames(s) {
        let [anna] = s.players()?;
        let new = s.unique("Zita");
        anna.asks(format!("LOGIN${new}"), exactly(format!("CHNAM${new}")))?;
        let news = format!("CONSM${} has changed their nickname to {new}", anna.name);
        anna.has_received(exactly(news))?;
    }
}

pub fn log_in_at_once(s: &Scene, size: usize) -> Outcome {
    let (witness, crowd) = (s.player("Anna")?, s.crowd(size)?);
    for guest in &crowd {
        guest.send(format!("LOGIN${}", guest.name));
    }
    for guest in &crowd {
        let name = guest.receives(any("CHNAM"))?;
        witness.receives(exactly(format!("CONSM${} has joined the Server", name.fields())))?;
    }
    Ok(())
}
