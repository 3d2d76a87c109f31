//! One read loop for each protocol. Each cuts the stream into messages, decodes them, and gives
//! them to the [`ClientHandler`].

use std::io::{self, BufRead, BufReader};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;

use tungstenite::error::ProtocolError;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::handler::ClientHandler;
use super::ports::{Protocol, canonical};
use super::{Context, http};
use crate::message::ErrorCode::{Malformed, TooLong};
use crate::message::{Refusal, Request};
use crate::protocols::text::Line;
use crate::protocols::trace::Direction::{In, Out};
use crate::protocols::{Codec, MAX_MESSAGE_BYTES, rooms, text, trace, web};

/// Small, because every client has one. A longer message just takes several reads.
const READ_BUFFER_BYTES: usize = 2048;

/// Serves a connection until it ends.
pub fn serve(protocol: Protocol, socket: Arc<TcpStream>, context: &Context) -> io::Result<()> {
    match protocol {
        Protocol::Text => serve_text(socket, context),
        Protocol::Web => serve_web(socket, context),
        Protocol::Rooms => serve_rooms(socket, context),
    }
}

fn serve_text(socket: Arc<TcpStream>, context: &Context) -> io::Result<()> {
    let web_address = SocketAddr::new(canonical(socket.local_addr()?).ip(), context.web_port);
    let handler = ClientHandler::new(socket, Codec::Text, context)?;
    let mut input = BufReader::with_capacity(READ_BUFFER_BYTES, handler);
    let mut is_first_line = true;
    loop {
        let line = text::read_line(&mut input)?;
        let handler = input.get_mut();
        match line {
            Line::Whole(line) | Line::TooLong(line) if is_first_line && text::is_http(&line) => {
                let hint =
                    format!("This port is for terminals. Open http://{web_address}/ instead.");
                handler.close(&http::plain_response("400 Bad Request", &hint, ""));
                return Ok(());
            }
            Line::Whole(line) if line.trim_ascii().is_empty() => {}
            Line::Whole(line) => {
                handler.trace(In, || trace::line(&line));
                handler.handle(line.len(), text::decode(&line), None);
            }
            Line::TooLong(start) => {
                handler.trace(In, || "(a line past the limit)".into());
                handler.handle(start.len(), Err(too_long("line")), None);
                input.skip_until(b'\n')?;
            }
            Line::Unfinished(_) => {
                let reason = "The input ended in the middle of a line. End every line with LF.";
                handler.send(&Malformed.because(reason).into());
                return Ok(());
            }
            Line::End => return Ok(()),
        }
        is_first_line = false;
    }
}

fn serve_web(socket: Arc<TcpStream>, context: &Context) -> io::Result<()> {
    let Some(early_bytes) = http::serve_or_upgrade(&socket, context)? else { return Ok(()) };
    let handler = ClientHandler::new(socket, Codec::Web, context)?;
    let limits = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
        .max_message_size(Some(MAX_MESSAGE_BYTES));
    let mut input =
        WebSocket::from_partially_read(handler, early_bytes, Role::Server, Some(limits));
    let close_code = loop {
        let message = input.read();
        let handler = input.get_mut();
        match message {
            Ok(Message::Text(json)) => {
                handler.trace(In, || trace::line(&json));
                let (command, request) = web::decode(&json);
                handler.handle(json.len(), request, command);
            }
            Ok(Message::Binary(bytes)) => {
                handler.trace(In, || "(binary frame)".into());
                let refusal = Malformed.because("This frame is binary. Send JSON in a text frame.");
                handler.handle(bytes.len(), Err(refusal), None);
            }
            // A ping frame is answered by tungstenite. Like a pong, it shows the client is there.
            Ok(Message::Ping(_) | Message::Pong(_) | Message::Frame(_)) => {
                handler.trace(In, || "(ping or pong frame)".into());
                handler.handle(0, Ok(Request::Pong), None);
            }
            Ok(Message::Close(frame)) => {
                handler.trace(In, || "(close frame)".into());
                break frame.map_or(CloseCode::Normal, |frame| frame.code);
            }
            Err(Error::Io(error)) => return Err(error),
            Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => return Ok(()),
            Err(Error::Capacity(_)) => {
                handler.send(&too_long("message").into());
                break CloseCode::Size;
            }
            Err(breach) => {
                handler.send(&Malformed.because(format!("{breach}.")).into());
                let is_bad_text = matches!(breach, Error::Utf8(_));
                break if is_bad_text { CloseCode::Invalid } else { CloseCode::Protocol };
            }
        }
    };
    input.get_mut().trace(Out, || "(close frame)".into());
    input.get_mut().close(&web::close_frame(close_code));
    Ok(())
}

fn serve_rooms(socket: Arc<TcpStream>, context: &Context) -> io::Result<()> {
    let data_channel = canonical(socket.local_addr()?);
    context.data_channel.open_at(data_channel);
    let handler = ClientHandler::new(socket, Codec::Rooms { data_channel }, context)?;
    let mut input = BufReader::with_capacity(READ_BUFFER_BYTES, handler);
    loop {
        let body = rooms::frame::read_body(&mut input, MAX_MESSAGE_BYTES)?;
        let handler = input.get_mut();
        match body {
            Ok(body) => {
                handler.trace(In, || trace::client_frame(&body));
                handler.handle(body.len(), rooms::decode(&body), None);
            }
            Err(length) => {
                handler.trace(In, || format!("(a frame of length {length})"));
                let reason =
                    format!("The length {length} is past the 8 KiB limit. Is it big-endian?");
                handler.send(&TooLong.because(reason).into());
                return Ok(());
            }
        }
    }
}

fn too_long(what: &str) -> Refusal {
    TooLong
        .because(format!("The {what} is too long. Send at most {MAX_MESSAGE_BYTES} bytes (8 KiB)."))
}
