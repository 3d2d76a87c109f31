//! The lines that a client may send, as the table at the start of part 1 of PROTOCOL.txt has them.

use crate::message::sanitize::quoted;
use crate::protocols::text::split_code;

/// Each code with the fields that it needs. Whatever follows a code without fields is ignored.
#[rustfmt::skip]
const FORMS: [&str; 28] = [
    "LOGIN$name", "NAMEC$name", "CHATA$text", "CHATL$text", "WHISP$name$text", "CRTLB", "JOINL$id",
    "LEAVL", "LISTL", "LISTP", "STGAM", "CVOTE$position$vote", "LISTG", "CPING", "PINGB", "QUITR",
    // The extensions.
    "TOKEN", "RSUME$token", "CHATH", "HSCOR", "READY", "KICKL$name", "ADMIN$name", "NAMEL$name",
    "LOCKL", "OPENL", "TIMES$night$day", "WATCH$id",
];
const WHOLE_NUMBERS: [&str; 3] = ["id", "position", "vote"];

/// The code and the fields of a valid line, or why a server must refuse it.
pub fn parse(bytes: &[u8]) -> Result<(&str, Vec<&str>), String> {
    let line = str::from_utf8(bytes).map_err(|_| "It is not valid UTF-8.")?;
    let (code, rest) = split_code(line);
    let form = FORMS.iter().find(|form| form[..5].eq_ignore_ascii_case(code));
    let form = form.ok_or_else(|| format!("{} is no code of a client.", quoted(code)))?;
    if !form.starts_with(code) {
        return Err(format!("Codes are upper case. Send {form}."));
    }
    let names = Vec::from_iter(form.split('$').skip(1));
    let fields = Vec::from_iter(rest.iter().flat_map(|rest| rest.splitn(names.len(), '$')));
    if fields.len() < names.len() {
        return Err(format!("A field is missing. Send {form}."));
    }
    for (name, field) in names.iter().zip(&fields) {
        if WHOLE_NUMBERS.contains(name) && field.trim().parse::<u32>().is_err() {
            return Err(format!("{} is not a number. Send {form}.", quoted(field)));
        }
    }
    Ok((code, fields))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_that_a_client_sends_with_success_in_the_manual_is_valid() {
        let manual = include_str!("../../../../PROTOCOL.txt");
        let rows = Vec::from_iter(manual.lines().take_while(|row| !row.starts_with("PART 2")));
        let successful = rows.windows(2).filter(|pair| !pair[1].contains("CONSM$Error"));
        let sent = Vec::from_iter(successful.filter_map(|pair| pair[0].split_once("   > ")));
        assert!(sent.len() > 30);
        for (_, line) in sent.iter().filter(|(who, line)| who.len() == 5 && *line != "(closes)") {
            assert!(parse(line.as_bytes()).is_ok(), "{line}");
        }
    }

    #[test]
    fn fields_are_counted_and_numbers_are_checked() {
        assert_eq!(parse(b"WHISP Ben$2$ a cup"), Ok(("WHISP", vec!["Ben", "2$ a cup"])));
        assert_eq!(parse(b"PINGB$"), Ok(("PINGB", vec![])));
        for line in ["LOGIN", "login$Anna", "CVOTE$3", "JOINL$one", "CHAT$hi", "é"] {
            assert!(parse(line.as_bytes()).is_err(), "{line}");
        }
    }
}
