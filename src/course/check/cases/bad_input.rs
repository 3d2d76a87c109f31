//! Lines that must be refused. That they do no harm is required, and the error line recommended.

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{Outcome, Scene};

const UNKNOWN_CODES: &[&[u8]] = &[b"HELLO$Anyone there?", b"chata$lower case"];
const SHORT_LINES: &[&[u8]] = &[b"Hi", b"$", b"CHAT"];
const MISSING_FIELDS: &[&[u8]] =
    &[b"CHATA", b"CHATL", b"NAMEC", b"WHISP$Zita", b"JOINL", b"CVOTE$1"];
const BAD_NUMBERS: &[&[u8]] =
    &[b"JOINL$seven", b"JOINL$", b"JOINL$-1", b"JOINL$99999999999999999999999", b"CVOTE$a$b"];
const NOT_UTF8: &[&[u8]] = &[b"CHATA$Gy\xf5z\xf5", b"\xff\xfe\xfd\xfc\xfb\xfa"];
const NEED_A_LOBBY: &[&[u8]] = &[b"LEAVL", b"LISTP", b"STGAM", b"CVOTE$0$1"];

cases! {
    /// An unknown code, or one in lower case, has no effect, and the next line is served.
    Required "1.3" unknown_code(s) {
        do_no_harm(s, UNKNOWN_CODES)?;
    }

    /// A line that is shorter than a code has no effect, and the next line is served.
    Required "1.3" short_line(s) {
        do_no_harm(s, SHORT_LINES)?;
        do_no_harm(s, &[b""])?;
    }

    /// A line that lacks a field has no effect, and the next line is served.
    Required "1.3" missing_field(s) {
        do_no_harm(s, MISSING_FIELDS)?;
    }

    /// A line with a bad number has no effect, and the next line is served.
    Required "1.3" bad_number(s) {
        do_no_harm(s, BAD_NUMBERS)?;
    }

    /// A line that is not UTF-8 has no effect, and the next line is served.
    Required "1.3" invalid_utf8(s) {
        do_no_harm(s, NOT_UTF8)?;
    }

    /// What needs a lobby has no effect outside one, and the next line is served.
    Required "1.3" not_in_a_lobby(s) {
        do_no_harm(s, NEED_A_LOBBY)?;
    }

    /// Whatever a server does with the sender of a very long line, it goes on serving the others.
    Required "1.3" others_outlive_a_long_line(s) {
        let [anna, ben, cleo] = s.players()?;
        anna.send(format!("HELLO${}", "o".repeat(20_000)));
        let _ = anna.is_still_served();
        ben.send("CHATA$Still here");
        cleo.receives(ben.saying("Still here"))?;
    }

    /// A line that makes no sense gets one line that starts "Error: ".
    Recommended "1.3" bad_lines_get_an_error(s) {
        let [anna] = s.players()?;
        for line in [UNKNOWN_CODES, SHORT_LINES, MISSING_FIELDS, BAD_NUMBERS, NOT_UTF8].concat() {
            anna.is_refused(line)?;
            anna.does_not_receive(refusal().because("one is enough"), &anna)?;
        }
    }

    /// A request that cannot be granted gets a line that starts "Error: ".
    Recommended "1.3" refusals_get_an_error(s) {
        let [anna, ben] = s.players()?;
        NEED_A_LOBBY.iter().try_for_each(|line| anna.is_refused(line))?;
        anna.is_refused("JOINL$2000000000")?;
        anna.is_refused(format!("WHISP${}$Hello", s.unique("Zita")))?;
        let id = s.lobby([&anna, &ben])?;
        for line in ["CRTLB", &format!("JOINL${id}"), "STGAM", "CHATA$ "] {
            ben.is_refused(line)?;
        }
    }

    /// A client that has not logged in cannot chat or create a lobby.
    Recommended "1.3" login_comes_first(s) {
        let (anna, stranger) = (s.player("Anna")?, s.connect("Gita")?);
        stranger.is_refused(format!("CHATA${}", s.unique("Hello ")))?;
        stranger.is_refused("CRTLB")?;
        anna.does_not_receive(mentioning(&s.unique("Hello ")), &anna)?;
    }
}

fn do_no_harm(s: &Scene, lines: &[&[u8]]) -> Outcome {
    let [anna, ben] = s.players()?;
    ben.starts_afresh(&anna)?;
    for line in lines {
        anna.send(line);
        anna.send("CHATA$Next line");
        ben.receives(anna.saying("Next line").because("the line after a bad one is served"))?;
        ben.does_not_receive(mentioning(&anna.name).because("a bad line has no effect"), &anna)?;
    }
    anna.is_still_served()
}
