//! Chat to everyone, which many later cases use to see what a server has done.

cases! {
    /// CHATA reaches the others as "name: text", once.
    Required "1.7" chat_reaches_the_others(s) {
        let [anna, ben, cleo] = s.players()?;
        anna.send("CHATA$Good evening");
        ben.receives(anna.saying("Good evening"))?;
        cleo.receives(anna.saying("Good evening"))?;
        ben.does_not_receive(anna.saying("Good evening").because("it has had it once"), &anna)?;
    }

    /// CHATA also comes back to its sender, once.
    Required "1.7" chat_reaches_its_sender(s) {
        let [anna] = s.players()?;
        anna.send("CHATA$Good evening");
        anna.receives(anna.saying("Good evening"))?;
        anna.does_not_receive(anna.saying("Good evening").because("it has had it once"), &anna)?;
    }

    /// The text arrives as it was sent, with any $ and : in it.
    Required "1.7" chat_keeps_its_text(s) {
        let [anna, ben] = s.players()?;
        anna.send("CHATA$Tea: 2$ a cup, 100% %s $$");
        ben.receives(anna.saying("Tea: 2$ a cup, 100% %s $$"))?;
    }

    /// In chat a control character becomes a space, and a direction override is dropped.
    Recommended "1.7" chat_is_made_plain(s) {
        let [anna] = s.players()?;
        anna.asks("CHATA$a\x1b[0mb\rc\u{202E}d", anna.saying("a [0mb cd"))?;
    }
}
