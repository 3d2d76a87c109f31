//! Clients that quit, hang up or crash.

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{Client, Outcome, Scene, ensure};

cases! {
    /// QUITR is answered by QUITC, also before LOGIN. Then the server closes the socket.
    Required "1.21" quit_is_confirmed(s) {
        for client in [s.player("Anna")?, s.connect("Ben")?] {
            client.send("QUITR");
            client.receives(exactly("QUITC"))?;
            client.is_disconnected()?;
        }
    }

    /// A client that quits is removed. Everyone else gets a CONSM, and its name is free.
    Required "1.21" quit_removes_the_client(s) {
        is_removed_after(s, |anna| anna.send("QUITR"))?;
    }

    /// A client that closes its socket without QUITR is removed, like one that quits.
    Required "1.21" hanging_up_removes_the_client(s) {
        is_removed_after(s, Client::hang_up)?;
    }

    /// A client whose connection is reset is removed. The server's read fails, rather than ends.
    Required "1.21" reset_removes_the_client(s) {
        is_removed_after(s, Client::crash)?;
    }

    /// A client that is gone has left its lobby, so another can have its place.
    Required "1.21" hanging_up_frees_the_place(s) {
        let [six @ .., gita] = s.players::<7>()?;
        let id = s.lobby(&six)?;
        six[0].hang_up();
        s.eventually(|| {
            gita.send(format!("JOINL${id}"));
            let chat = gita.chats_in_lobby();
            six[1].catches_up_with(&gita)?;
            let expected = format!("Gita can join lobby {id}, since Anna has hung up");
            ensure(six[1].take(&chat).is_some(), expected, "Gita's CHATL does not reach Ben")
        })?;
    }

    /// Clients that vanish in the middle of a line or of others' chat do the rest no harm.
    Required "1.21" others_outlive_a_crash(s) {
        let [anna, ben, cleo, dora] = s.players()?;
        s.connect("Gita")?.crash();
        anna.write("CHATA$I was just about to");
        anna.hang_up();
        ben.crash();
        // Only the second write to a closed socket fails, or raises SIGPIPE.
        for text in ["Hello?", "Anna? Ben?", "They are gone"] {
            cleo.send(format!("CHATA${text}"));
            dora.receives(cleo.saying(text))?;
        }
    }

    /// Leaving reads "name has left the server."
    Recommended "1.21" quit_wording(s) {
        let [anna, ben] = s.players()?;
        anna.send("QUITR");
        ben.receives(exactly(format!("CONSM${} has left the server.", anna.name)))?;
    }
}

fn is_removed_after(s: &Scene, go: fn(&Client)) -> Outcome {
    let [anna, ben] = s.players()?;
    ben.starts_afresh(&anna)?;
    go(&anna);
    ben.receives(announcement("that Anna has gone"))?;
    s.eventually(|| {
        let cleo = s.connect("Cleo")?;
        let granted = cleo.asks_for_name("LOGIN", &anna.name)?;
        let expected = format!("Cleo receives \"CHNAM${}\", because Anna has gone", anna.name);
        ensure(granted == anna.name, expected, format!("\"CHNAM${granted}\""))
    })
}
