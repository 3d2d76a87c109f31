//! The HTTP request that turns a connection into a WebSocket.

use tungstenite::Error;
use tungstenite::error::ProtocolError::MissingSecWebSocketVersionHeader;
use tungstenite::handshake::server::{Request, create_response};

use super::http::header;
use crate::protocols::http_response::Response;

pub fn is_upgrade(request: &Request) -> bool {
    request.method() == "GET" && header(request, "Upgrade").eq_ignore_ascii_case("websocket")
}

/// The response that opens the WebSocket, or the one that refuses to.
pub fn accept(request: &Request) -> Result<String, Response> {
    let response = create_response(request).map_err(|error| match error {
        Error::Protocol(MissingSecWebSocketVersionHeader) => {
            Response::error("426 Upgrade Required", "Send WebSocket version 13.")
                .with_header("Sec-WebSocket-Version: 13")
        }
        _ => {
            Response::error("400 Bad Request", "Send Connection: Upgrade and a Sec-WebSocket-Key.")
        }
    })?;
    // The library would write the names in lower case, which a simple client may not expect.
    Ok(format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        String::from_utf8_lossy(response.headers()["Sec-WebSocket-Accept"].as_bytes())
    ))
}
