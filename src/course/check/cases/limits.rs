//! The extra `limits`. A server is free to have others.

use super::login::log_in_at_once;
use super::name_wording::is_granted;
use super::prelude::*;

cases! {
    /// A line of more than 8,192 bytes is refused, and the server reads on after its LF.
    "1.25" line_limit(s) {
        let [anna] = s.players()?;
        anna.is_refused(format!("CPING${}", "o".repeat(8187)))?;
        anna.is_still_served()?;
    }

    /// A chat text has at most 1,000 characters. A longer one is refused, never cut.
    "1.25" chat_limit(s) {
        let ([anna], text) = (s.players()?, "ő".repeat(1000));
        let whole = anna.saying(&text);
        let whole = Wanted::new("its chat of 1,000 characters", move |line| whole.matches(line));
        anna.asks(format!("CHATL${text}"), whole)?;
        anna.is_refused(format!("CHATL${text}!"))?;
    }

    /// A wish is cut to 32 bytes, between two characters.
    "1.4" long_names_are_cut(s) {
        let ([anna], start) = (s.players()?, s.unique("Zita"));
        let with = |letters| format!("{start}{}", "ő".repeat(letters));
        is_granted(&anna, &with(20), &with(11))?;
    }

    /// A client that sends far more than 500 messages in a burst is told that it is too fast.
    "1.25" rate_limit(s) {
        let [anna] = s.players()?;
        anna.write("CPING\n".repeat(2000));
        anna.receives(refusal())?;
    }

    /// There is room for a hundred clients that log in at the same moment.
    "1.25" hundred_logins_at_once(s) {
        log_in_at_once(s, 100)?;
    }
}
