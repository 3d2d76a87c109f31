//! Reads the manual's examples, whose notation is in its sections 0.3 and 3.1.
//!
//! Every line that is indented by exactly four spaces belongs to an example, so a mistyped one
//! is an error and cannot be passed over. Messages become strings that can be compared: JSON with
//! its fields sorted, and bytes in hexadecimal.

use std::collections::HashMap;
use std::sync::LazyLock;

/// On Windows, Git may have checked it out with CRLF.
pub static MANUAL: LazyLock<String> =
    LazyLock::new(|| include_str!("../../PROTOCOL.txt").replace("\r\n", "\n"));

/// The number is that of the protocol's part in the manual.
#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Text = 1,
    Web = 2,
    Rooms = 3,
}

/// The examples from one `$ night-train` line to the next.
pub struct Session {
    /// Of the server's environment: a name and a value.
    pub variable: Option<(String, String)>,
    pub options: Vec<String>,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub line: usize,
    /// One letter for each.
    pub clients: String,
    pub is_sent: bool,
    pub message: String,
}

pub fn part(manual: &str, protocol: Protocol) -> &str {
    manual.split("\nPART ").nth(protocol as usize + 1).expect("the manual has the part")
}

pub fn section(number: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(&format!("\n\n{number} ")).expect("the section exists");
    let mut breaks = rest.match_indices("\n\n").map(|(at, _)| at);
    let end = breaks.find(|at| rest[at + 2..].starts_with(|c: char| c.is_ascii_digit()));
    &rest[..end.unwrap_or(rest.len())]
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub fn sessions(manual: &str, protocol: Protocol) -> Vec<Session> {
    let text = part(manual, protocol);
    let first_line = manual[..manual.find(text).unwrap()].lines().count();
    let mut lines = (first_line..).zip(text.lines()).peekable();
    let mut sessions = Vec::new();
    while let Some((line, start)) = lines.find(|(_, line)| indentation(line) == 4) {
        let mut rows = vec![start.trim()];
        while let Some((_, more)) = lines.next_if(|(_, line)| indentation(line) > 4) {
            rows.push(more.trim());
        }
        if protocol == Protocol::Rooms {
            rows = rows.iter().filter_map(|row| row.split('#').next()).collect();
        }
        let example = rows.join(" ");
        if let Some((variable, options)) =
            example.strip_prefix('$').and_then(|rest| rest.split_once("night-train"))
        {
            let variable =
                variable.trim().split_once('=').map(|(name, value)| (name.into(), value.into()));
            let options = options.split_whitespace().map(String::from).collect();
            sessions.push(Session { variable, options, steps: Vec::new() });
        } else {
            let session: &mut Session = sessions.last_mut().expect("a server comes first");
            session.steps.push(step(line, &example, protocol));
        }
    }
    sessions
}

fn step(line: usize, example: &str, protocol: Protocol) -> Step {
    let arrow = example.get(3..5).filter(|arrow| [" >", " <"].contains(arrow));
    let arrow = arrow.unwrap_or_else(|| panic!("PROTOCOL.txt:{line} is not an example"));
    let message = match example[5..].trim() {
        ending @ ("(closes)" | "(closed)") => ending.into(),
        json if protocol == Protocol::Web && json.starts_with('{') => {
            // The one number that varies. In quotes, it gets through the JSON parser.
            let (bare, quoted) = ("<seconds>", "\"<seconds>\"");
            sorted_json(&json.replace(bare, quoted)).replace(quoted, bare)
        }
        dump if protocol == Protocol::Rooms => expand_dump(dump),
        text => text.into(),
    };
    Step { line, clients: example[..3].trim().into(), is_sent: arrow == " >", message }
}

pub fn sorted_json(json: &str) -> String {
    let value: serde_json::Value =
        serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in {json}"));
    value.to_string()
}

/// Spells out `"text"` and `00*25`.
fn expand_dump(dump: &str) -> String {
    let expand_word = |word: &str| match word.split_once('*') {
        Some((byte, count)) => format!("{byte} ").repeat(count.parse().unwrap()),
        None if word.starts_with('<') => word.into(),
        None => format!("{word} "),
    };
    let expand = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.split_whitespace().map(expand_word).collect(),
        _ => to_hex(piece.as_bytes()),
    };
    dump.split('"').enumerate().map(expand).collect()
}

/// Three characters for each byte.
pub fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x} ")).collect()
}

pub fn from_hex(hex: &str) -> Vec<u8> {
    hex.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
}

/// What each `<name>` stood for when it was last received.
#[derive(Default)]
pub struct Variables(HashMap<String, String>);

impl Variables {
    /// Whether `message` is the `pattern`, with some value for each name in that.
    pub fn fits(&mut self, mut pattern: &str, mut message: &str) -> bool {
        while let Some((literal, rest)) = pattern.split_once('<') {
            let (name, after) = rest.split_once('>').expect("a name ends with >");
            let Some(value_first) = message.strip_prefix(literal) else { return false };
            let length = match name.split_once(':') {
                Some((_, bytes)) => 3 * bytes.parse::<usize>().unwrap(),
                None => value_first.find([' ', '"', ',', '}']).unwrap_or(value_first.len()),
            };
            let Some(value) = value_first.get(..length).filter(|_| length > 0) else {
                return false;
            };
            self.0.insert(format!("<{name}>"), value.into());
            (pattern, message) = (after, &value_first[length..]);
        }
        pattern == message
    }

    pub fn fill_in(&self, pattern: &str) -> String {
        self.0.iter().fold(pattern.into(), |text, (name, value)| text.replace(name, value))
    }
}
