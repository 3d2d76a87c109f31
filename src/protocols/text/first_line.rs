//! Help with a connection's first line, which is where beginners get stuck.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::net::SocketAddr;
use std::time::Duration;

use crate::message::ErrorCode::Malformed;
use crate::message::Refusal;
use crate::message::sanitize::quoted;
use crate::protocols::deadline::Deadline;
use crate::protocols::hints::{Port, hint};
use crate::protocols::http_response::Response;
use crate::protocols::{MAX_MESSAGE_BYTES, Ports};
use crate::server::ports::canonical;

const TIME_TO_FINISH: Duration = Duration::from_secs(2);

/// Reads the first line into `start`, with its LF. If the line is begun and not finished in time,
/// this returns what to tell the client, who can still finish it.
pub fn read_start(
    input: &mut BufReader<Deadline>,
    start: &mut Vec<u8>,
    ports: &Ports,
) -> io::Result<Option<Refusal>> {
    if input.fill_buf()?.contains(&b'\n') {
        return Ok(None);
    }
    let socket = input.get_ref().socket;
    *input.get_mut() = Deadline::after(TIME_TO_FINISH, socket);
    let outcome = input.take(MAX_MESSAGE_BYTES as u64).read_until(b'\n', start);
    *input.get_mut() = Deadline::none(socket);
    match outcome {
        Err(error) if error.kind() == ErrorKind::TimedOut => {
            let cause =
                hint(start, Port::Text, ports).map(|hint| format!(" {hint}")).unwrap_or_default();
            let arrived = quoted(&start);
            Ok(Some(Malformed.because(format!(
                "{arrived} has arrived, but no LF. End every line with LF (\\n).{cause}"
            ))))
        }
        other => other.map(|_| None),
    }
}

/// The answer to a browser that has the wrong port.
pub fn send_to_web_port(input: &Deadline, ports: &Ports) -> io::Result<Vec<u8>> {
    let web = SocketAddr::new(canonical(input.socket.local_addr()?).ip(), ports.web.port());
    let reason = format!("This port is for terminals. Open http://{web}/ instead.");
    Ok(Response::error("400 Bad Request", &reason).to_bytes())
}
