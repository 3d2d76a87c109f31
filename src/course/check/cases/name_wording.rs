//! The extra `wording`: how our server cleans and compares names.

use super::prelude::*;

cases! {
    /// From a client that is logged in, LOGIN does what NAMEC does.
    "1.5" second_login_renames(s) {
        let [anna] = s.players()?;
        let new = s.unique("Zita");
        anna.asks(format!("LOGIN${new}"), exactly(format!("CHNAM${new}")))?;
        let news = format!("CONSM${} has changed their nickname to {new}", anna.name);
        anna.receives(exactly(news))?;
    }

    /// A change of name reads "old has changed their nickname to new".
    "1.6" rename_wording(s) {
        let ([anna], new) = (s.players()?, s.unique("Zita"));
        let news = format!("CONSM${} has changed their nickname to {new}", anna.name);
        anna.asks(format!("NAMEC${new}"), exactly(news))?;
    }

    /// A taken name gets the first free suffix of _2, _3 and so on.
    "1.4" name_suffixes(s) {
        let [anna, ben, cleo] = s.players()?;
        is_granted(&ben, &anna.name, &format!("{}_2", anna.name))?;
        is_granted(&cleo, &anna.name, &format!("{}_3", anna.name))?;
    }

    /// Names are the same if they differ only in case, normal form or invisible characters.
    "1.4" names_that_look_alike(s) {
        let [anna, ben] = s.players()?;
        is_granted(&anna, &s.unique("Zoé"), &s.unique("Zoé"))?;
        for twin in ["ZOÉ", "Zoe\u{301}", "Zo\u{200B}é"] {
            let granted = ben.asks_for_name("NAMEC", &s.unique(twin))?;
            let came = format!("\"CHNAM${granted}\"");
            ensure(granted.ends_with("_2"), "Ben's name ends in _2, as the wish is taken", came)?;
        }
    }

    /// A client's own name is not taken for it, so it can change its case.
    "1.4" own_name_is_not_taken(s) {
        let [anna] = s.players()?;
        is_granted(&anna, &anna.name.to_uppercase(), &anna.name.to_uppercase())?;
    }

    /// A wish loses : $ | ( ), control characters, direction overrides and spare white space.
    "1.4" names_are_cleaned(s) {
        let [anna] = s.players()?;
        is_granted(&anna, &s.unique("  (Z:i$t|a)\x07\u{202E}   "), &s.unique("Zita "))?;
    }

    /// If nothing visible is left of a wish, it is "U.N. Owen".
    "1.4" default_name(s) {
        let [anna] = s.players()?;
        anna.asks("NAMEC$ \u{200B}", starting("CHNAM$U.N. Owen"))?;
    }
}

pub fn is_granted(client: &Client, wish: &str, name: &str) -> Outcome {
    client.asks(format!("NAMEC${wish}"), exactly(format!("CHNAM${name}"))).map(drop)
}
