//! Wishing for a name, and what is granted.

use std::collections::HashSet;

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{Client, Outcome, ensure};

cases! {
    /// A client that logs in with a taken name is granted another, and chats under that.
    Required "1.4" login_with_a_taken_name(s) {
        let (anna, mut ben) = (s.player("Anna")?, s.connect("Ben")?);
        ben.name = ben.asks_for_name("LOGIN", &anna.name)?;
        has_a_name_of_its_own(&ben, &anna)?;
    }

    /// No two clients have the same name, even if they ask at the same moment.
    Required "1.4" twenty_ask_for_one_name(s) {
        let crowd = s.crowd(20)?;
        for guest in &crowd {
            guest.send(format!("LOGIN${}", s.unique("Zita")));
        }
        let mut granted = HashSet::new();
        for guest in &crowd {
            let line = guest.receives(any("CHNAM"))?;
            let came = format!("{line}, for {} and for another", guest.label());
            ensure(granted.insert(line.fields().to_string()), "20 different names", came)?;
        }
    }

    /// NAMEC is answered by CHNAM, to the sender alone. From then on its chat bears the new name,
    /// and whispers find it by that.
    Required "1.6" rename(s) {
        let [mut anna, ben] = s.players()?;
        anna.name = s.unique("Zita");
        anna.send(format!("NAMEC${}", anna.name));
        anna.receives(exactly(format!("CHNAM${}", anna.name)))?;
        ben.does_not_receive(any("CHNAM"), &anna)?;
        anna.send("CHATA$It is still me");
        ben.receives(anna.saying("It is still me"))?;
        ben.send(format!("WHISP${}${}", anna.name, s.unique("secret ")));
        anna.receives(holding("CHATM", &s.unique("secret ")))?;
    }

    /// Everyone gets a CONSM about a change of name.
    Required "1.6" rename_is_announced(s) {
        let [anna, ben] = s.players()?;
        anna.starts_afresh(&ben)?;
        ben.starts_afresh(&anna)?;
        anna.send(format!("NAMEC${}", s.unique("Zita")));
        ben.receives(announcement("about Anna's new name"))?;
        anna.receives(announcement("about its own new name"))?;
    }

    /// After NAMEC with a taken name, CHNAM carries the name that was granted, not the wish.
    Required "1.6" rename_to_a_taken_name(s) {
        let [anna, mut ben] = s.players()?;
        ben.name = ben.asks_for_name("NAMEC", &anna.name)?;
        has_a_name_of_its_own(&ben, &anna)?;
    }

    /// A name is free again once its holder has renamed.
    Required "1.4" rename_frees_the_old_name(s) {
        let (anna, ben) = (s.player("Anna")?, s.connect("Ben")?);
        anna.asks_for_name("NAMEC", &s.unique("Zita"))?;
        ben.send(format!("LOGIN${}", anna.name));
        ben.receives(exactly(format!("CHNAM${}", anna.name)))?;
    }

    /// A change of name reads "old has changed their nickname to new".
    Recommended "1.6" rename_wording(s) {
        let ([anna], new) = (s.players()?, s.unique("Zita"));
        let news = format!("CONSM${} has changed their nickname to {new}", anna.name);
        anna.asks(format!("NAMEC${new}"), exactly(news))?;
    }

    /// A taken name gets the first free suffix of _2, _3 and so on.
    Recommended "1.4" name_suffixes(s) {
        let [anna, ben, cleo] = s.players()?;
        is_granted(&ben, &anna.name, &format!("{}_2", anna.name))?;
        is_granted(&cleo, &anna.name, &format!("{}_3", anna.name))?;
    }

    /// Names are the same if they differ only in case, normal form or invisible characters.
    Recommended "1.4" names_that_look_alike(s) {
        let [anna, ben] = s.players()?;
        is_granted(&anna, &s.unique("Zoé"), &s.unique("Zoé"))?;
        for twin in ["ZOÉ", "Zoe\u{301}", "Zo\u{200B}é"] {
            let granted = ben.asks_for_name("NAMEC", &s.unique(twin))?;
            let came = format!("\"CHNAM${granted}\"");
            ensure(granted.ends_with("_2"), "Ben's name ends in _2, as the wish is taken", came)?;
        }
    }

    /// A client's own name is not taken for it, so it can change its case.
    Recommended "1.4" own_name_is_not_taken(s) {
        let [anna] = s.players()?;
        is_granted(&anna, &anna.name.to_uppercase(), &anna.name.to_uppercase())?;
    }

    /// A wish loses : $ | ( ), control characters, direction overrides and spare white space.
    Recommended "1.4" names_are_cleaned(s) {
        let [anna] = s.players()?;
        is_granted(&anna, &s.unique("  (Z:i$t|a)\x07\u{202E}   "), &s.unique("Zita "))?;
    }

    /// A wish is cut to 32 bytes, between two characters.
    Recommended "1.4" long_names_are_cut(s) {
        let ([anna], start) = (s.players()?, s.unique("Zita"));
        let with = |letters| format!("{start}{}", "ő".repeat(letters));
        is_granted(&anna, &with(20), &with(11))?;
    }

    /// If nothing visible is left of a wish, it is "U.N. Owen".
    Recommended "1.4" default_name(s) {
        let [anna] = s.players()?;
        anna.asks("NAMEC$ \u{200B}", starting("CHNAM$U.N. Owen"))?;
    }
}

fn has_a_name_of_its_own(ben: &Client, anna: &Client) -> Outcome {
    let expected = format!("Ben's CHNAM has another name than {}, which is Anna's", anna.name);
    ensure(ben.name != anna.name, expected, format!("\"CHNAM${}\"", ben.name))?;
    ben.send("CHATA$Who am I?");
    anna.receives(ben.saying("Who am I?").because("CHNAM gave Ben that name")).map(drop)
}

fn is_granted(client: &Client, wish: &str, name: &str) -> Outcome {
    client.asks(format!("NAMEC${wish}"), exactly(format!("CHNAM${name}"))).map(drop)
}
