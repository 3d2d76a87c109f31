//! The server's pings.

use std::time::Duration;

use crate::course::check::harness::wanted::*;

/// Two of the recommended intervals, and some slack.
const TWO_INTERVALS: Duration = Duration::from_secs(10);

cases! {
    /// The server sends SPING at intervals, and goes on serving a client that answers. For a longer
    /// interval, raise --ping-timeout.
    Required "1.20" server_pings(s) {
        let anna = s.connect("Anna")?;
        anna.ignore_pings();
        anna.asks_for_name("LOGIN", &anna.name)?;
        anna.receives_within(s.target.ping_timeout, exactly("SPING"))?;
        anna.send("PINGB");
        anna.is_still_served()?;
    }

    /// When a client leaves SPING unanswered until the next is due, after 4 seconds, its lobby is
    /// told. It is served all the while, and its next PINGB is announced too.
    Recommended "1.20" missed_ping_is_announced(s) {
        let [anna, ben] = s.players()?;
        s.lobby([&anna, &ben])?;
        ben.ignore_pings();
        let lost = exactly(format!("CONSM${} has lost connection", ben.name));
        anna.receives_within(TWO_INTERVALS + s.target.timeout, lost)?;
        ben.is_with(&anna, "a client that does not answer pings is still served")?;
        ben.send("PINGB");
        anna.receives(exactly(format!("CONSM${} has reconnected", ben.name)))?;
    }

    /// PINGB is never answered.
    Required "1.20" pingb_is_not_answered(s) {
        let [anna, ben] = s.players()?;
        anna.send("PINGB");
        ben.catches_up_with(&anna)?;
        anna.catches_up_with(&ben)?;
        anna.does_not_receive(any("PINGB").or(refusal()), &ben)?;
    }
}
