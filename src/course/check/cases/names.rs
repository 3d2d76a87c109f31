//! Stage 5: asking for a name, and what is granted.

use std::collections::HashSet;

use super::chat::{chatting, do_no_harm};
use super::prelude::*;

pub const MISSING_FIELDS: &[&[u8]] = &[b"CHATA", b"NAMEC", b"LOGIN", b"WHISP", b"WHISP$Zita"];
/// A race is a matter of chance, so its case tries many times.
const LOGIN_ROUNDS: usize = 15;
const RENAME_ROUNDS: usize = 30;
const CHAT_ROUNDS: usize = 6;

cases! {
    /// NAMEC is answered by CHNAM, to the sender alone. From then on its chat has the new name.
    "1.6" rename(s) {
        let [mut anna, ben] = s.players()?;
        anna.starts_afresh(&anna)?;
        anna.name = s.unique("Zita");
        anna.send(format!("NAMEC${}", anna.name));
        anna.receives(exactly(format!("CHNAM${}", anna.name)))?;
        ben.catches_up_with(&anna)?;
        ben.keeps_its_name()?;
        anna.send("CHATA$It is still me");
        ben.receives(anna.saying("It is still me"))?;
    }

    /// Everyone gets a CONSM about a change of name.
    "1.6" rename_is_announced(s) {
        let [anna, ben] = s.players()?;
        anna.starts_afresh(&ben)?;
        ben.starts_afresh(&anna)?;
        anna.send(format!("NAMEC${}", s.unique("Zita")));
        ben.receives(announcement("about Anna's new name"))?;
        anna.receives(announcement("about its own new name"))?;
    }

    /// A client that logs in with a taken name is granted another, and chats under that.
    "1.4" login_with_a_taken_name(s) {
        let (anna, mut ben) = (s.player("Anna")?, s.connect("Ben")?);
        ben.name = ben.asks_for_name("LOGIN", &anna.name)?;
        has_a_name_of_its_own(&ben, &anna)?;
    }

    /// After NAMEC with a taken name, CHNAM carries the name that was granted, not the wish.
    "1.6" rename_to_a_taken_name(s) {
        let [anna, mut ben] = s.players()?;
        ben.name = ben.asks_for_name("NAMEC", &anna.name)?;
        has_a_name_of_its_own(&ben, &anna)?;
    }

    /// A name is free again once its holder has renamed.
    "1.4" rename_frees_the_old_name(s) {
        let (anna, ben) = (s.player("Anna")?, s.connect("Ben")?);
        anna.asks_for_name("NAMEC", &s.unique("Zita"))?;
        ben.send(format!("LOGIN${}", anna.name));
        ben.receives(exactly(format!("CHNAM${}", anna.name)))?;
    }

    /// A client keeps its name, whatever others ask for.
    "1.4" nobody_is_renamed_unasked(s) {
        let ([anna, ben], cleo) = (s.players()?, s.connect("Cleo")?);
        cleo.asks_for_name("LOGIN", &anna.name)?;
        for wish in [&ben.name, &format!("{}s", anna.name), &s.unique("Zita")] {
            cleo.asks_for_name("NAMEC", wish)?;
        }
        cleo.quit();
        for (player, listener) in [(&anna, &ben), (&ben, &anna)] {
            player.keeps_its_name()?;
            player.send("CHATA$It is still me");
            let line = listener.receives(holding("CHATM", "It is still me"))?;
            player.receives(holding("CHATM", "It is still me"))?;
            let same = player.saying("It is still me");
            ensure(same.matches(&line), same.description, line.to_string())
                .or_blame(causes::RENAMED_UNASKED)?;
        }
    }

    /// A line that lacks a field has no effect, and the next line is served.
    "1.3" missing_field(s) {
        do_no_harm(s, MISSING_FIELDS)?;
    }

    /// No two clients have the same name, even if they ask at the same moment.
    "1.4" twenty_ask_for_one_name(s) {
        let ([anna], ben) = (s.players()?, s.connect("Ben")?);
        let is_unique = ben.asks_for_name("LOGIN", &anna.name)? != anna.name;
        s.target.set_up("have a taken name replaced", || {
            ensure(is_unique, "two different names", format!("{} twice", anna.name))
        })?;
        let mut crowd = Vec::new();
        // Each round has its own name, since a server may refuse one that logs in again and again.
        for round in ('a'..='z').take(LOGIN_ROUNDS) {
            s.start_over();
            crowd = s.crowd(if round == 'a' { 20 } else { 8 })?;
            get_different_names(s, &crowd, &format!("LOGIN${}{round}", s.unique("Zita")))?;
        }
        for round in 0..RENAME_ROUNDS {
            get_different_names(s, &crowd, &format!("NAMEC${}{round}", s.unique("Zita")))?;
        }
    }

    /// Chat reaches everyone once, even while other clients log in and quit.
    "1.7" chat_while_others_come_and_go(s) {
        chatting(s)?;
        for _ in 0..CHAT_ROUNDS {
            s.start_over();
            // Those who leave log in first, so that the others move up in the server's list.
            let crowd = s.crowd(18)?;
            let (members, newcomers) = crowd.split_at(15);
            let (leavers, stayers) = members.split_at(7);
            for guest in members {
                s.target.set_up("log in", || guest.asks_for_name("LOGIN", &guest.name))?;
            }
            let texts = Vec::from_iter((0..40).map(|n| format!("line {n}")));
            let burst = Vec::from_iter(texts.iter().map(|text| format!("CHATA${text}"))).join("\n");
            let speakers = &stayers[..2];
            let chat = speakers.iter().map(|guest| (guest, burst.clone()));
            let quits = leavers.iter().map(|guest| (guest, "QUITR".into()));
            let logins = newcomers.iter().map(|guest| (guest, format!("LOGIN${}", guest.name)));
            s.send_at_once(chat.chain(quits).chain(logins));
            for listener in stayers {
                for line in texts.iter().flat_map(|text| speakers.iter().map(|s| s.saying(text))) {
                    listener.receives(line).or_blame(causes::NO_LOCK)?;
                }
            }
        }
    }
}

fn get_different_names(s: &Scene, crowd: &[Client], request: &str) -> Outcome {
    s.forget_transcript();
    s.send_at_once(crowd.iter().map(|guest| (guest, request.into())));
    let mut granted = HashSet::new();
    for guest in crowd {
        let line = guest.receives(any("CHNAM"))?;
        let came = format!("{line}, for {} and for another", guest.label());
        ensure(granted.insert(line.fields().to_string()), "a different name for each", came)
            .or_blame(causes::NO_LOCK)?;
    }
    crowd.iter().try_for_each(|guest| guest.starts_afresh(guest))
}

fn has_a_name_of_its_own(ben: &Client, anna: &Client) -> Outcome {
    let expected = format!("Ben's CHNAM has another name than {}, which is Anna's", anna.name);
    ensure(ben.name != anna.name, expected, format!("\"CHNAM${}\"", ben.name))?;
    ben.send("CHATA$Who am I?");
    anna.receives(ben.saying("Who am I?").because("CHNAM gave Ben that name")).map(drop)
}
