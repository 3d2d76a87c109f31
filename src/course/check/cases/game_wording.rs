//! The extra `wording`: a whole game in our words.

use super::game::day_begins;
use super::prelude::*;

cases! {
    /// What happens in a game is told in our words, to those who may know it.
    "1.18" game_wording(s) {
        let (game, _) = s.game()?;
        let (ghost, [a, b, c, d, e]) = (game.ghost, game.humans);
        let hears = |seat: usize, text: &str| {
            game.seats[seat].receives(exactly(format!("CONSM${text}")))
        };
        game.vote(&[ghost], a)?;
        day_begins(&game, &[b, c, d, e], "they are the humans who are left")?;
        hears(a, "You are now a ghost!")?;
        hears(ghost, &format!("{} is now also a ghost!", game.seats[a].name))?;
        hears(ghost, "Please wait, humans are active")?;
        for (seat, player) in game.seats.iter().enumerate() {
            let noise = exactly("CONSM$You heard some noise");
            if ghost.min(a) < seat && seat < ghost.max(a) {
                player.receives(noise.because("the ghost walked past its seat"))?;
            } else {
                player.does_not_receive(noise.because("no ghost walked past its seat"), player)?;
            }
        }
        game.vote(&[b, c, d, e], a)?;
        game.asks("GVOTR", &[ghost], "the other ghost was kicked off")?;
        hears(b, &format!("{} is a Ghost and got kicked off", game.seats[a].name))?;

        game.vote(&[ghost], b)?;
        day_begins(&game, &[c, d, e], "they are the humans who are left")?;
        game.vote(&[c, d, e], ghost)?;
        let end = game.ends("the humans accused the original ghost")?;
        let words = exactly("CONSM$Game over: humans win!");
        ensure(words.matches(&end), words.description, end.to_string())?;
    }
}
