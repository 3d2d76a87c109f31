//! Who hears what.

use crate::course::check::harness::ensure;
use crate::course::check::harness::wanted::*;

cases! {
    /// CHATA reaches everyone, in a lobby or not.
    Required "1.7" chat_crosses_lobbies(s) {
        let [anna, ben, cleo] = s.players()?;
        s.lobby([&anna])?;
        s.lobby([&ben])?;
        anna.send("CHATA$Good evening");
        ben.receives(anna.saying("Good evening"))?;
        cleo.receives(anna.saying("Good evening"))?;
    }

    /// CHATL reaches the sender's lobby as "name: text", the sender included.
    Required "1.8" lobby_chat_reaches_the_lobby(s) {
        let [anna, ben] = s.players()?;
        s.lobby([&anna, &ben])?;
        anna.send("CHATL$Between us");
        ben.receives(anna.saying("Between us"))?;
        anna.receives(anna.saying("Between us"))?;
    }

    /// CHATL reaches neither another lobby nor those outside.
    Required "1.8" lobby_chat_stays_inside(s) {
        let [anna, ben, cleo] = s.players()?;
        s.lobby([&anna])?;
        s.lobby([&ben])?;
        anna.is_not_with(&ben, "they are in different lobbies")?;
        anna.is_not_with(&cleo, "Cleo is in no lobby")?;
    }

    /// CHATL from a client in no lobby reaches all who are in none, and only them.
    Required "1.8" lobby_chat_from_outside(s) {
        let [anna, ben, cleo] = s.players()?;
        s.lobby([&cleo])?;
        anna.send("CHATL$On the platform");
        ben.receives(anna.saying("On the platform"))?;
        anna.receives(anna.saying("On the platform"))?;
        cleo.does_not_receive(anna.saying("On the platform"), &anna)?;
    }

    /// The recipient of a whisper gets a CHATM with the sender's name and the text, wherever the
    /// two are. The sender gets a CHATM with the text.
    Required "1.9" whisper_reaches_both(s) {
        let [anna, ben] = s.players()?;
        s.lobby([&ben])?;
        let text = s.unique("It costs 2$ in ");
        anna.send(format!("WHISP${}${text}", ben.name));
        let line = ben.receives(holding("CHATM", &text))?;
        let expected = format!("Ben's CHATM names its sender, {}", anna.name);
        ensure(line.text.contains(&anna.name), expected, line.to_string())?;
        anna.receives(holding("CHATM", &text))?;
    }

    /// Nobody else gets a whisper.
    Required "1.9" whisper_is_private(s) {
        let [anna, ben, cleo] = s.players()?;
        anna.send(format!("WHISP${}${}", ben.name, s.unique("secret ")));
        ben.receives(holding("CHATM", &s.unique("secret ")))?;
        cleo.does_not_receive(mentioning(&s.unique("secret ")), &anna)?;
    }

    /// A whisper to a name that nobody has is refused, so it reaches nobody.
    Required "1.9" whisper_to_nobody(s) {
        let [anna, ben] = s.players()?;
        anna.send(format!("WHISP${}${}", s.unique("Zita"), s.unique("secret ")));
        anna.is_still_served()?;
        ben.does_not_receive(mentioning(&s.unique("secret ")), &anna)?;
    }

    /// A whisper reads "sender whispers: text" and "You whispered to name: text". The case of the
    /// name does not matter.
    Recommended "1.9" whisper_wording(s) {
        let [anna, ben] = s.players()?;
        let whisper = format!("WHISP${}$Psst", ben.name.to_uppercase());
        anna.asks(whisper, exactly(format!("CHATM$You whispered to {}: Psst", ben.name)))?;
        ben.receives(exactly(format!("CHATM${} whispers: Psst", anna.name)))?;
    }

    /// A connection that has not logged in gets no chat and no announcements.
    Required "1.5" nothing_before_login(s) {
        let stranger = s.connect("Gita")?;
        stranger.starts_afresh(&stranger)?;
        let [anna, ben] = s.players()?;
        ben.catches_up_with(&anna)?;
        stranger.does_not_receive(any("CHATM").or(any("CONSM")), &stranger)?;
    }
}
