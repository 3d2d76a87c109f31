//! The results, as text for a terminal and as CSV.

use unicode_width::UnicodeWidthStr;

use super::Settings;
use super::score::Estimate;
use super::series::Series;
use crate::game::Winner;
use crate::message::spreadsheet;

const LINES_OF_OUTPUT: usize = 4;
const LEGEND: &str = "\
Accuracy is the share of its days as a human on which a bot accused the original ghost.
In brackets are 95% intervals: where two overlap, the order may be luck.
(random) and (NPC) are for comparison: a random player, and our own computer player.
";

pub fn text(ranking: &[Series], settings: &Settings) -> String {
    let header =
        ["bot", "accuracy", "wins as human", "wins as ghost", "forfeits"].map(String::from);
    let row = |series: &Series| {
        let [accuracy, human, ghost] = estimates(series).map(|estimate| percentages(&estimate));
        [series.name.clone(), accuracy, human, ghost, series.forfeit_count().to_string()]
    };
    let rows: Vec<[String; 5]> = [header].into_iter().chain(ranking.iter().map(row)).collect();

    let mut text = format!("{} games each, seed {}\n\n", settings.games, settings.seed);
    for row in &rows {
        let padded = row.iter().enumerate().map(|(column, cell)| {
            let width = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
            format!("{cell}{}", " ".repeat(width - cell.width() + 2))
        });
        text += &format!("{}\n", padded.collect::<String>().trim_end());
    }
    text += &format!("\n{LEGEND}");
    for series in ranking.iter().filter(|series| series.forfeit_count() > 0) {
        text += &format!("\n{} forfeited: {}.\n", series.name, reasons(series));
        let first = &series.forfeits[0].0;
        if let Some(refusal) = &first.refusal {
            text += &format!("  The server had told it: {refusal}\n");
        }
        let output: Vec<&str> = first.output.lines().collect();
        for line in &output[output.len().saturating_sub(LINES_OF_OUTPUT)..] {
            text += &format!("  | {line}\n");
        }
    }
    text
}

pub fn csv(ranking: &[Series], games: u32) -> String {
    let header = "bot,games,accuracy,accuracy_low,accuracy_high,days,wins,\
        human_games,human_wins,human_low,human_high,\
        ghost_games,ghost_wins,ghost_low,ghost_high,forfeits,forfeit_reasons";
    let row = |series: &Series| {
        let [accuracy, human, ghost] = estimates(series);
        let fraction = |value: f64| format!("{value:.4}");
        let mut row = vec![series.name.clone(), games.to_string()];
        row.extend([accuracy.share, accuracy.low, accuracy.high].map(fraction));
        row.extend([accuracy.tries, human.successes + ghost.successes].map(|n| n.to_string()));
        for side in [human, ghost] {
            row.extend([side.tries, side.successes].map(|n| n.to_string()));
            row.extend([side.low, side.high].map(fraction));
        }
        row.extend([series.forfeit_count().to_string(), reasons(series)]);
        row
    };
    let header = header.split(',').map(String::from).collect();
    spreadsheet::to_csv([header].into_iter().chain(ranking.iter().map(row)))
}

fn estimates(Series { score, .. }: &Series) -> [Estimate; 3] {
    [score.accuracy(), score.wins_with(Winner::Humans), score.wins_with(Winner::Ghosts)]
}

fn percentages(estimate: &Estimate) -> String {
    let [share, low, high] = [estimate.share, estimate.low, estimate.high].map(|x| x * 100.0);
    if estimate.tries == 0 { "    -".into() } else { format!("{share:4.1}% ({low:.1}-{high:.1})") }
}

fn reasons(series: &Series) -> String {
    let games = |count| if count == 1 { "1 game".into() } else { format!("{count} games") };
    let mut parts: Vec<String> = (series.forfeits.iter())
        .map(|(forfeit, count)| format!("{} ({})", forfeit.reason, games(*count)))
        .collect();
    if series.games_skipped > 0 {
        parts.push(format!("so it was not started again ({})", games(series.games_skipped)));
    }
    parts.join(", ")
}
