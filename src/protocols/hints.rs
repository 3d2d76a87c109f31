//! Mistakes that beginners often make, known by their first bytes. A hint only explains a refusal:
//! nothing is decoded a second way.

use super::Ports;

/// The port at which some bytes have arrived.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Port {
    Text,
    Web,
    Rooms,
}

/// The likely cause of a message that `port` has to refuse, if it is a well-known one.
pub fn hint(bytes: &[u8], port: Port, ports: &Ports) -> Option<String> {
    let (text, web, rooms) = (ports.text.port(), ports.web.port(), ports.rooms.port());
    let is_on = |wanted| port == wanted;
    Some(match bytes {
        [0xFF, 0xFB..=0xFD, ..] => {
            "This is telnet. In PuTTY, choose the connection type Raw.".into()
        }
        [0x16, 0x03, ..] => format!(
            "This is TLS, and nothing here is encrypted. Use http:// or ws:// with port {web}."
        ),
        _ if is_http(bytes) && !is_on(Port::Web) => {
            format!("This is HTTP. Use http:// with port {web}.")
        }
        _ if starts_with_code(bytes) && !is_http(bytes) && !is_on(Port::Text) => {
            format!("This is a text line. Use port {text}.")
        }
        [0, 0, 0, ..] if !is_on(Port::Rooms) => {
            format!("This is a binary frame. Use port {rooms}.")
        }
        _ if !is_on(Port::Text) => return None,
        [0xEF, 0xBB, 0xBF, ..] => {
            "It starts with a byte order mark. Send UTF-8 without one.".into()
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "This is UTF-16. Send UTF-8.".into(),
        // A length of 10 is itself an LF, and so ends the line.
        [0] => format!("{WRITE_UTF} Or else: {NUL}"),
        [0, _, rest @ ..] if rest.len() >= 5 && rest[..5].iter().all(u8::is_ascii_uppercase) => {
            WRITE_UTF.into()
        }
        [0, ..] | [.., 0] => NUL.into(),
        _ if bytes.contains(&b'\r') => "A CR alone does not end a line.".into(),
        _ => return None,
    })
}

const WRITE_UTF: &str =
    "Java's writeUTF puts two bytes of length first. Use a PrintWriter instead.";
const NUL: &str = "A C string was sent with its NUL. Send strlen(line) bytes, not sizeof.";

/// The rooms protocol has read only four bytes when it refuses, so four are enough.
pub fn is_http(bytes: &[u8]) -> bool {
    let methods = ["GET /", "HEAD /", "POST /", "PUT /", "PATCH /", "DELETE /", "OPTIONS /"];
    let matches =
        |method: &&str| bytes.starts_with(method.as_bytes()) || bytes == &method.as_bytes()[..4];
    methods.iter().any(matches)
}

fn starts_with_code(bytes: &[u8]) -> bool {
    bytes.first_chunk::<4>().is_some_and(|start| start.iter().all(u8::is_ascii_uppercase))
}
