//! A Night Train server that has reached stage 1: it answers pings and says goodbye.

use std::env;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};

fn main() -> io::Result<()> {
    let port = env::args().nth(1).or(env::var("PORT").ok());
    let port = port.as_deref().unwrap_or("1873");
    // Only this computer can reach 127.0.0.1. Use 0.0.0.0 to let others in.
    let listener = TcpListener::bind(format!("127.0.0.1:{port}"))?;
    println!("Listening on port {port}");
    // Each turn of this loop waits until a client connects.
    for client in listener.incoming() {
        // One broken connection must not stop the server.
        if let Err(error) = client.and_then(serve) {
            eprintln!("Lost a client: {error}");
        }
    }
    Ok(())
}

/// Talks to one client until it quits or goes away. Dropping `client` closes the socket.
fn serve(mut client: TcpStream) -> io::Result<()> {
    let mut buffer = [0; 1024];
    loop {
        let count = client.read(&mut buffer)?; // Waits until some bytes arrive.
        if count == 0 {
            return Ok(()); // The client has closed the connection.
        }
        // A shortcut: this takes one read for one line. Stage 2 shows why that is wrong.
        let line = String::from_utf8_lossy(&buffer[..count]);
        match line.get(..5) {
            Some("CPING") => send(&client, "PINGB")?,
            Some("QUITR") => return send(&client, "QUITC"),
            _ => {}
        }
    }
}

/// Sends one message. Every message ends in a line feed.
fn send(mut client: &TcpStream, line: &str) -> io::Result<()> {
    client.write_all(format!("{line}\n").as_bytes())
}
