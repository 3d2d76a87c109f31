//! The cases for a text client, up to the stage of votes.

use super::causes;
use super::server::{GRANTED_NAME, TextServer, announce, line};
use super::votes::ask_by_day;
use crate::course::check::harness::{Blame, Outcome, Problem, ensure};
use crate::course::check_client::client::GUESSED_NAME;
use crate::course::check_client::definition::Definition;
use crate::course::check_client::scene::{FakeServer, HESITATION, MOMENT, PING_TRIES, Scene, step};
use crate::course::check_client::screen::NO_SCREEN;
use crate::course::transcript::{printable, shortened};

pub type TextScene = Scene<TextServer>;

/// More answers than this cannot all be late answers to earlier pings.
const MANY: usize = PING_TRIES as usize + 1;

cases! { LOGIN for TextServer:
    /// The client speaks first. Each of its lines is a message of the protocol, and ends in LF.
    "1.2" sends_valid_lines(scene) {
        expect_line(scene, "a line", |server| server.lines > 0)?;
        scene.wait(MOMENT, |_| false);
        Ok(())
    }

    /// The client logs in with LOGIN$name.
    "1.5" logs_in(scene) {
        expect_login(scene)
    }

    /// A client only wishes for a name. It accepts the one that CHNAM grants.
    "1.4" accepts_another_name(scene) {
        step("get a login", expect_login(scene))?;
        scene.linger(MOMENT).or_blame(causes::INSISTS_ON_NAME)?;
        ensure(scene.server.wishes < MANY, "the client keeps the name", "its wish, again and again")
            .or_blame(causes::INSISTS_ON_NAME)
    }
}

cases! { PING for TextServer:
    /// The client answers each SPING with PINGB, also while its user types nothing.
    "1.20" answers_ping(scene) {
        step("get a login", expect_login(scene))?;
        // A client that takes turns between keyboard and socket gets one turn for each typed line.
        for _ in 0..scene.settings.typed.len() + MANY {
            scene.linger(MOMENT / 6).and_then(|()| scene.ping()).or_blame(causes::NO_PONG)?;
        }
        Ok(())
    }

    /// PINGB is never answered, even if no ping asked for it.
    "1.20" does_not_answer_pingb(scene) {
        ready(scene)?;
        let before = scene.client.pongs;
        for _ in 0..MANY {
            scene.client.send(&line("PINGB"));
            scene.linger(MOMENT / 10).or_blame(causes::UNKNOWN_CODE)?;
        }
        scene.ping().or_blame(causes::UNKNOWN_CODE)?;
        scene.wait(MOMENT / 3, |_| false);
        ensure(scene.client.pongs - before <= MANY, "no answer to PINGB", "PINGB")
            .or_blame(causes::ANSWERS_PONG)
    }
}

cases! { STREAM for TextServer:
    /// A line may arrive in pieces.
    "1.1" line_in_pieces(scene) {
        ready(scene)?;
        let two_pings = line("SPING\nSPING");
        scene
            .expect_pongs(4, |client| {
                client.send_in_pieces(&line("SPING"), &[2]);
                client.send_in_pieces(&line("SPING"), &[1, 3, 5]);
                client.send_in_pieces(&two_pings, &[3, 8]);
            })
            .or_blame(causes::ONE_READ)
    }

    /// Many lines may arrive at once.
    "1.1" lines_at_once(scene) {
        ready(scene)?;
        let (chat, ping) = (TextServer::chat("Good evening"), TextServer::ping());
        let lines = [&chat, &ping, &ping, &chat, &ping, &ping].map(Clone::clone);
        scene.expect_pongs(4, |client| client.send_at_once(&lines)).or_blame(causes::LOSES_LINES)
    }

    /// A line may be cut even inside a character.
    "1.1" character_in_pieces(scene) {
        ready(scene)?;
        send_cut_inside_characters(scene, "café, café");
        scene.ping().or_blame(causes::DECODES_PIECES)
    }

    /// A chat text can have 1,000 characters, so a line can have thousands of bytes.
    "1.25" long_line(scene) {
        ready(scene)?;
        scene.client.send(&TextServer::chat(&"a long way to Budapest, ".repeat(41)));
        scene.client.send(&TextServer::chat(&"€".repeat(1000)));
        scene.ping().or_blame(causes::SMALL_BUFFER)
    }

    /// A line with a code that the client does not know does no harm.
    "1.2" unknown_code(scene) {
        ready(scene)?;
        scene.client.send(&line("WAGON$dining car$open"));
        scene.client.send(&line("BRAKE"));
        scene.ping().or_blame(causes::UNKNOWN_CODE)
    }
}

cases! { CHAT for TextServer:
    /// The client prints the field of CHATM.
    "1.2" shows_chat(scene) {
        ready(scene)?;
        scene.read_screen().map(drop)
    }

    /// The client prints the field of CONSM.
    "1.2" shows_announcement(scene) {
        ready(scene)?;
        if scene.settings.is_bot {
            return scene.cannot_see("a bot need not print announcements");
        }
        announce(&mut scene.client, "The next stop is Tatabanya");
        scene
            .expect_shown("\"Tatabanya\"", |screen| screen.contains("tatabanya"))
            .or_blame(causes::NO_ANNOUNCEMENTS)
    }

    /// The last field runs to the end of the line, so it can hold a $.
    "1.2" dollar_in_text(scene) {
        ready(scene)?;
        scene.client.send(&TextServer::chat("Prices: tea$2$cake$3"));
        scene
            .expect_shown("\"tea$2$cake$3\"", |screen| screen.contains("tea$2$cake$3"))
            .or_blame(causes::SPLITS)
    }

    /// Lines are UTF-8, wherever TCP has cut them.
    "1.1" shows_utf8(scene) {
        ready(scene)?;
        scene.client.send(&TextServer::chat("onecaféplease"));
        scene
            .expect_shown("\"onecaféplease\"", |screen| has_e_acute(screen, "onecaf", "please"))
            .or_blame(causes::WRONG_ENCODING)?;
        send_cut_inside_characters(scene, "twocafésplease");
        scene
            .expect_shown("\"twocafésplease\"", |screen| has_e_acute(screen, "twocaf", "splease"))
            .or_blame(causes::DECODES_PIECES)
    }

    /// Only the first five characters of a line are its code.
    "1.2" code_in_chat_is_text(scene) {
        ready(scene)?;
        scene.client.send(&TextServer::chat("What does QUITC mean?"));
        scene.linger(MOMENT / 3).and_then(|()| scene.ping()).or_blame(causes::SEARCHES_LINE)
    }

    /// Whatever its user types, the client sends valid lines in UTF-8.
    "1.1" typed_text_is_valid(scene) {
        ready(scene)?;
        if !scene.has_user() {
            return scene.cannot_see("the checker does not type for this client");
        }
        scene.client.type_guess("A café costs 2$");
        scene.wait(MOMENT, |_| false);
        // To its user a client may answer as it likes, even by leaving.
        scene.client.is_used_up = scene.ping().is_err();
        Ok(())
    }
}

cases! { EVENTS for TextServer:
    /// The client goes on answering pings while a vote request is open.
    "1.20" ping_during_vote(scene) {
        ready(scene)?;
        // It is in a game now, which the next case would not expect.
        scene.client.is_used_up = true;
        announce(&mut scene.client, "Game 1 is under way. You sit in seat 1.");
        // A client that waits for its user's vote could take each line typed so far for one.
        for _ in 0..=scene.settings.typed.len() + scene.client.guesses.len() {
            ask_by_day(scene);
            scene.linger(MOMENT / 3).and_then(|()| scene.ping()).or_blame(causes::BLOCKS_ON_VOTE)?;
        }
        Ok(())
    }

    /// Other lines can come between a request and its reply.
    "1.2" line_before_reply(scene) {
        log_in_without_reply(scene)?;
        scene
            .expect_pongs(1, |client| {
                client.send(&line("SPING"));
                announce(client, "Miksa has left the server.");
                TextServer::grant_name(client);
                announce(client, &format!("{GRANTED_NAME} has joined the Server"));
            })
            .and_then(|()| scene.ping())
            .or_blame(causes::EXPECTS_REPLY)
    }

    /// The client's name is the one in CHNAM, not the one that it wished for.
    "1.4" shows_granted_name(scene) {
        if scene.client.process.is_none() {
            return scene.cannot_see(NO_SCREEN);
        }
        log_in_without_reply(scene)?;
        scene.linger(MOMENT)?;
        scene.client.send(&TextServer::chat("beforeyourname"));
        scene.ping()?;
        TextServer::grant_name(&mut scene.client);
        scene.ping()?;
        scene.client.send(&TextServer::chat("afteryourname"));
        if !scene.read_screen()? {
            return Ok(());
        }
        // The lines between these two are what the client has printed about CHNAM.
        let (screen, wish) = (scene.screen(), scene.server.wish.clone().unwrap_or_default());
        let lines = screen.lines().skip_while(|line| !line.contains("beforeyourname")).skip(1);
        let printed = Vec::from_iter(lines.take_while(|line| !line.contains("afteryourname")));
        let has = |name: &str| printed.iter().any(|line| has_word(line, &name.to_lowercase()));
        let expected = format!("the name {GRANTED_NAME}, or none");
        ensure(has(GRANTED_NAME) || !has(&wish), expected, format!("the name {}", shortened(&wish)))
            .or_blame(causes::KEEPS_WISH)?;
        announce(&mut scene.client, &format!("{GRANTED_NAME} has joined the Server"));
        Ok(())
    }
}

cases! { LEAVING for TextServer:
    /// After QUITC the client stops, and does not connect again by itself.
    "1.21" stops_at_quitc(scene) {
        ready(scene)?;
        announce(&mut scene.client, "The server is shutting down.");
        let screen = scene.before_the_end()?;
        scene.client.send(&line("QUITC"));
        let mut is_answered = || {
            let before = scene.client.pongs;
            if !scene.wait(MOMENT / 6, |scene| scene.client.has_closed) {
                scene.client.send(&line("SPING"));
            }
            scene.wait(HESITATION, |scene| scene.client.pongs > before)
        };
        ensure(!(0..MANY).all(|_| is_answered()), "no line after QUITC", "PINGB")
            .or_blame(causes::IGNORES_QUITC)?;
        scene.client.close_our_end();
        scene.expect_to_notice(&screen)?;
        ensure(!reconnects(scene), "no new connection", "a new connection")
            .or_blame(causes::RECONNECTS)
    }

    /// The client notices when the server closes the connection without QUITC.
    "1.21" notices_closed_socket(scene) {
        ready(scene)?;
        scene.close_and_expect_to_notice()
    }
}

/// Gets a client that is logged in and answers pings.
pub fn ready(scene: &mut TextScene) -> Outcome {
    scene.set_up(|scene| {
        step("get a login", expect_login(scene))?;
        let answer = scene.linger(MOMENT / 3).and_then(|()| scene.ping());
        step("get an answer to a ping", answer.or_blame(causes::NO_PONG))
    })
}

fn expect_login(scene: &mut TextScene) -> Outcome {
    expect_line(scene, "LOGIN$name", |server| server.wish.is_some())
}

fn expect_line(scene: &mut TextScene, expected: &str, came: fn(&TextServer) -> bool) -> Outcome {
    scene.type_unless(GUESSED_NAME, |scene| scene.server.wish.is_some());
    if scene.wait(scene.limit_for_user(), |scene| came(&scene.server)) {
        return Ok(());
    }
    let unread = &scene.client.unread;
    if !unread.is_empty() {
        let cause = if unread.contains(&0) { causes::BINARY } else { causes::NO_LF };
        let came = format!("\"{}\", and no LF", shortened(&printable(unread)));
        return Err(Problem::new(expected, came)).or_blame(cause);
    }
    let cause = if scene.server.lines == 0 { causes::SAYS_NOTHING } else { causes::NO_LOGIN };
    Err(scene.missing(expected)).or_blame(cause)
}

/// Gets a new client that has sent LOGIN, and leaves the reply to the case.
fn log_in_without_reply(scene: &mut TextScene) -> Outcome {
    scene.restart()?;
    scene.server.holds_back_name = true;
    step("get a login", expect_login(scene))?;
    scene.server.holds_back_name = false;
    Ok(())
}

fn send_cut_inside_characters(scene: &mut TextScene, text: &str) {
    let message = TextServer::chat(text);
    let cuts = Vec::from_iter(message.shown.match_indices('é').map(|(start, _)| start + 1));
    scene.client.send_in_pieces(&message, &cuts);
}

/// Whether é stands between these words. A client may print it as an escape, or as one other
/// character if its terminal lacks it. Wrong decoding makes two characters of it, or none.
fn has_e_acute(screen: &str, before: &str, after: &str) -> bool {
    let escapes = ["\\u00e9", "\\u{e9}", "\\xe9", "\\xc3\\xa9"];
    let mut between = screen.split(before).skip(1).filter_map(|rest| rest.split_once(after));
    between.any(|(text, _)| text.chars().count() == 1 || escapes.contains(&text))
}

fn has_word(line: &str, word: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    !word.is_empty()
        && line.match_indices(word).any(|(at, _)| {
            !line[..at].ends_with(is_letter) && !line[at + word.len()..].starts_with(is_letter)
        })
}

/// A person may well start the client again, so this judges only a client that we have started.
fn reconnects(scene: &mut TextScene) -> bool {
    let runs = |scene: &TextScene| {
        scene.client.process.as_ref().is_some_and(|process| process.exit_status().is_none())
    };
    scene.watch(3 * HESITATION, |scene| !runs(scene) || scene.source.has_connection());
    scene.client.process.is_some() && scene.source.has_connection()
}
