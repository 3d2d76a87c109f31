//! Slash commands: a table of them gives both the parser and `/help`.

use std::str::FromStr;

use super::keyboard::Typed;
use crate::message::sanitize::{is_blank, one_line, quoted};

/// One slash command. `Action` is what a client needs to carry it out.
pub struct Command<Action> {
    pub action: Action,
    /// The spelled-out form comes last.
    pub names: &'static [&'static str],
    /// Empty if there is none, and in brackets if it may be left out.
    pub argument: &'static str,
    pub help: &'static str,
}

pub const fn command<Action>(
    action: Action,
    names: &'static [&'static str],
    argument: &'static str,
    help: &'static str,
) -> Command<Action> {
    Command { action, names, argument, help }
}

/// The action and its argument, or what is wrong. A blank line is `None`, a line with no slash
/// is `/chat`, and the end of the input is `/quit`.
pub fn parse<Action: Copy>(
    typed: &Typed,
    table: &[Command<Action>],
) -> Result<Option<(Action, String)>, String> {
    let line = match typed {
        Typed::Line(line) if is_blank(line) => return Ok(None),
        Typed::Line(line) if line.trim_start().starts_with('/') => one_line(line.trim_start()),
        Typed::Line(line) => format!("/chat {}", one_line(line)),
        Typed::NotUtf8 => return Err("That line is not valid UTF-8, and was not sent.".into()),
        Typed::End => "/quit".into(),
    };
    let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
    let command = table
        .iter()
        .find(|command| command.names.contains(&name.to_lowercase().as_str()))
        .ok_or_else(|| format!("Unknown command {}. Type /help for the list.", quoted(name)))?;

    let argument = argument.trim();
    if argument.is_empty() && command.argument.starts_with(char::is_alphabetic) {
        return Err(format!("Something is missing. Type {name} {}", command.argument));
    }
    // "/s orry" is probably a typing mistake, and must not start the game.
    if !argument.is_empty() && command.argument.is_empty() {
        return Err(format!("{name} takes nothing after it."));
    }
    Ok(Some((command.action, argument.into())))
}

pub fn number<N: FromStr>(argument: &str, what: &str) -> Result<N, String> {
    argument.parse().map_err(|_| format!("{} is not the number of a {what}.", quoted(argument)))
}

pub fn help<Action>(table: &[Command<Action>]) -> impl Iterator<Item = String> {
    table.iter().map(|Command { names, argument, help, .. }| {
        format!("  {:<26}{help}", format!("{} {argument}", names.join(", ")))
    })
}
