//! A small chat server in one file: the design of the real server, without its defences.
//! Read this first. Then `docs/tour.md` shows what each SHORTCUT costs, and how we avoid it.
//!
//!     cargo run --example mini_server 4000
//!     nc 127.0.0.1 4000                        # in two more terminals; type LOGIN$Anna

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

fn main() -> io::Result<()> {
    let port = std::env::args().nth(1).unwrap_or("1873".into());
    let Ok(port) = port.parse::<u16>() else {
        eprintln!("{port:?} is not a port. Give a number, such as 4000.");
        std::process::exit(2);
    };
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    println!("Listening on {}", listener.local_addr()?);

    // `Arc` lets every thread own the registry. `Mutex` lets only one of them use it at a time.
    let registry = Arc::new(Mutex::new(Registry::default()));
    // `incoming` blocks until the next client connects.
    for socket in listener.incoming().flatten() {
        let handler = ClientHandler { socket, name: None, registry: Arc::clone(&registry) };
        // SHORTCUT: there is no limit on the number of clients, and so none on threads.
        thread::spawn(move || handler.run());
    }
    Ok(())
}

/// What all threads share: the name and the socket of each client that has logged in.
#[derive(Default)]
struct Registry {
    clients: HashMap<String, TcpStream>,
}

impl Registry {
    /// `wish` is the name that a client asks for. If it is taken, try wish_2, wish_3 and so on.
    fn free_name(&self, wish: &str) -> String {
        // SHORTCUT: a name can be of any length, and "Anna" and "anna" count as different.
        let wish = if wish.is_empty() { "Anonymous" } else { wish };
        let mut name = wish.to_string();
        let mut number = 1;
        while self.clients.contains_key(&name) {
            number += 1;
            name = format!("{wish}_{number}");
        }
        name
    }

    fn broadcast(&self, line: &str) {
        for socket in self.clients.values() {
            send(socket, line);
        }
    }
}

/// Serves one client, on a thread of its own.
struct ClientHandler {
    socket: TcpStream,
    /// `None` until the client logs in.
    name: Option<String>,
    registry: Arc<Mutex<Registry>>,
}

impl ClientHandler {
    fn run(mut self) {
        // An error means that the connection is broken. That is just another way to leave.
        let _ = self.read_lines();
        let mut registry = self.registry.lock().unwrap();
        if let Some(name) = &self.name {
            registry.clients.remove(name);
            registry.broadcast(&format!("CONSM${name} has left the server."));
        }
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    fn read_lines(&mut self) -> io::Result<()> {
        // TCP delivers a stream of bytes, not messages. `BufReader` collects them up to each \n.
        let mut reader = BufReader::new(self.socket.try_clone()?);
        loop {
            let mut bytes = Vec::new();
            // SHORTCUT: if the client's computer vanishes, this waits for ever. We send no pings.
            // SHORTCUT: a line that never ends fills our memory.
            reader.read_until(b'\n', &mut bytes)?;
            if bytes.pop() != Some(b'\n') {
                return Ok(()); // The client has closed the connection.
            }
            // A line that is not UTF-8 becomes an empty one, which is refused below.
            let line = String::from_utf8(bytes).unwrap_or_default();
            let line = line.strip_suffix('\r').unwrap_or(&line);
            if !self.handle(line)? {
                return Ok(());
            }
        }
    }

    /// Carries out one line. Returns false if the client wants to quit.
    fn handle(&mut self, line: &str) -> io::Result<bool> {
        // The first five characters are the code. The sixth is skipped, and the rest are fields.
        let code: String = line.chars().take(5).collect();
        let fields: Option<String> = line.chars().nth(5).map(|_| line.chars().skip(6).collect());

        // The lock is held until this function returns, so each line is one step for all threads.
        // SHORTCUT: after a panic under this lock, every other thread panics here too.
        let mut registry = self.registry.lock().unwrap();
        match (code.as_str(), fields, &self.name) {
            ("CPING", _, _) => send(&self.socket, "PINGB"),
            ("PINGB", _, _) => {}
            ("QUITR", _, _) => {
                send(&self.socket, "QUITC");
                return Ok(false);
            }
            ("LOGIN", Some(wish), _) | ("NAMEC", Some(wish), Some(_)) => {
                let old_name = self.name.take();
                if let Some(old_name) = &old_name {
                    registry.clients.remove(old_name);
                }
                // Finding a free name and taking it happen under the same lock. Otherwise two
                // clients could both find the name free, and both take it.
                let name = registry.free_name(&wish);
                registry.clients.insert(name.clone(), self.socket.try_clone()?);
                send(&self.socket, &format!("CHNAM${name}"));
                registry.broadcast(&match old_name {
                    Some(old) => format!("CONSM${old} has changed their nickname to {name}"),
                    None => format!("CONSM${name} has joined the Server"),
                });
                self.name = Some(name);
            }
            // SHORTCUT: the text is passed on as it is, even if it holds commands for a terminal.
            ("CHATA", Some(text), Some(name)) => {
                registry.broadcast(&format!("CHATM${name}: {text}"))
            }
            ("WHISP", Some(fields), Some(name)) => self.whisper(&registry, name, &fields),
            // SHORTCUT: one error for every mistake does not tell the client what to change.
            _ => send(&self.socket, "CONSM$Error: Send LOGIN$name, and then CHATA$text."),
        }
        Ok(true)
    }

    fn whisper(&self, registry: &Registry, from: &str, fields: &str) {
        // Only the first $ separates the fields, because the text may hold more of them.
        if let Some((to, text)) = fields.split_once('$')
            && let Some(recipient) = registry.clients.get(to)
        {
            send(recipient, &format!("CHATM${from} whispers: {text}"));
            send(&self.socket, &format!("CHATM$You whispered to {to}: {text}"));
        } else {
            send(&self.socket, "CONSM$Error: Send WHISP$name$text, with a name that is in use.");
        }
    }
}

/// Writes one line. It is only called under the lock, so lines from two threads never mix.
fn send(mut socket: &TcpStream, line: &str) {
    // SHORTCUT: this blocks if the client does not read. We hold the lock, so everyone waits.
    // An error is ignored: that client's own thread notices it too, and removes the client.
    let _ = socket.write_all(format!("{line}\n").as_bytes());
}
