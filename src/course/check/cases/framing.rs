//! From bytes to lines, and from lines to codes and fields.

use crate::course::check::harness::ensure;
use crate::course::check::harness::wanted::*;

cases! {
    /// A line that arrives in pieces is one message. One read is not one line.
    Required "1.1" line_in_pieces(s) {
        let [anna, ben] = s.players()?;
        anna.write_in_pieces(3, "CHATA$Slowly does it\n");
        ben.receives(anna.saying("Slowly does it"))?;
    }

    /// Lines that arrive in one write are all served, in their order.
    Required "1.1" lines_in_one_write(s) {
        let [anna, ben] = s.players()?;
        anna.write("CHATA$one\nCHATA$two\nCHATA$three\n");
        for word in ["one", "two", "three"] {
            let next = starting(format!("CHATM${}: ", anna.name));
            let line = ben.receives(next.because(&format!("\"{word}\" is next")))?;
            let expected = format!("Ben's next chat line is \"CHATM${}: {word}\"", anna.name);
            ensure(anna.saying(word).matches(&line), expected, line.to_string())?;
        }
    }

    /// A write can end in the middle of its second line. Others are served until the rest comes.
    Required "1.1" line_and_a_half(s) {
        let [anna, ben] = s.players()?;
        anna.write("CHATA$one\nCHATA$tw");
        ben.receives(anna.saying("one"))?;
        ben.is_still_served()?;
        anna.write("o\n");
        ben.receives(anna.saying("two"))?;
    }

    /// The server's lines end in LF alone, on Windows too.
    Required "1.1" server_ends_lines_in_lf(s) {
        let anna = s.connect("Anna")?;
        anna.send(format!("LOGIN${}", anna.name));
        let line = anna.receives(any("CHNAM"))?;
        ensure(!line.ended_in_crlf, "a line that ends in LF", format!("{line}, then CR and LF"))?;
    }

    /// A client's lines end in LF or CRLF, mixed as it likes. The CR is no part of the line.
    Required "1.1" crlf_is_accepted(s) {
        let (anna, ben) = (s.connect("Anna")?, s.player("Ben")?);
        anna.write(format!("LOGIN${}\r\n", anna.name));
        anna.receives(exactly(format!("CHNAM${}", anna.name)))?;
        for (word, end) in [("one", "\r\n"), ("two", "\n")] {
            anna.write(format!("CHATA${word}{end}"));
            let line = ben.receives(anna.saying(word))?;
            ensure(!line.ended_in_crlf, "no CR in Ben's line", format!("{line}, then CR and LF"))?;
        }
    }

    /// Text is UTF-8.
    Required "1.1" utf8_text(s) {
        let [anna, ben] = s.players()?;
        anna.send("CHATA$Győző, 夜行列車, 👻");
        ben.receives(anna.saying("Győző, 夜行列車, 👻"))?;
    }

    /// A line can be cut inside a character. Find the LF first, and decode afterwards.
    Required "1.1" utf8_in_pieces(s) {
        let [anna, ben] = s.players()?;
        anna.write_in_pieces(1, "CHATA$Győző 👻\n");
        ben.receives(anna.saying("Győző 👻"))?;
    }

    /// The sixth character is skipped, whatever it is. It can be several bytes long.
    Required "1.2" sixth_character_is_skipped(s) {
        let [anna, ben] = s.players()?;
        for (sixth, text) in [(' ', "space"), ('x', "letter"), ('é', "two bytes")] {
            anna.send(format!("CHATA{sixth}{text}"));
            ben.receives(anna.saying(text))?;
        }
    }

    /// A line that is empty or all white space gets no reply.
    Recommended "1.1" blank_lines_are_ignored(s) {
        let anna = s.connect("Anna")?;
        anna.write("\n\r\n   \n");
        anna.is_still_served()?;
        anna.does_not_receive(Wanted::new("a reply", |_| true), &anna)?;
    }
}
