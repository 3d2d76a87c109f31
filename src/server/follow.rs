//! The messages of a connection that the teacher follows. The teacher's screen may be on the
//! projector, so roles, votes, whispers and tokens are left out.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::protocol::{Meaning, Message, Protocol};
use super::trace::Direction;
use crate::message::sanitize::cut;
use crate::message::teacher::FollowedMessage;
use crate::message::{ErrorCode, Event, Request, Scope, Topic};

const KEPT_MESSAGES: usize = 100;
const SHOWN_BYTES: usize = 500;
/// The teacher's page asks every second. When it stops, so does the recording.
const TIME_AFTER_LAST_LOOK: Duration = Duration::from_secs(5);

const WHISPER: &str = "(a whisper, hidden)";
const PRIVATE: &str = "(hidden, because it may hold a secret)";

pub struct Recording {
    messages: VecDeque<FollowedMessage>,
    last_look: Instant,
}

impl Recording {
    pub fn new() -> Recording {
        Recording { messages: VecDeque::new(), last_look: Instant::now() }
    }

    pub fn look(&mut self) -> Vec<FollowedMessage> {
        self.last_look = Instant::now();
        self.messages.iter().cloned().collect()
    }

    pub fn add_received(&mut self, protocol: &dyn Protocol, message: &Message) {
        // A mistyped whisper or vote is as secret as a correct one.
        let text = String::from_utf8_lossy(&message.bytes).to_lowercase();
        let may_be_secret = ["whis", "vot", "teach"].iter().any(|word| text.contains(word));
        let lines = match &message.meaning {
            // Even the moment of a vote can tell a role, so nothing stands in its place.
            Meaning::Request(Request::Vote { .. } | Request::Ready) => return,
            Meaning::Request(Request::Whisper { .. } | Request::WhisperToPlayer { .. }) => {
                vec![WHISPER.into()]
            }
            Meaning::Request(Request::Teach(_)) => vec![PRIVATE.into()],
            Meaning::Invalid(_) | Meaning::Ignored | Meaning::Close(_) if may_be_secret => {
                vec![PRIVATE.into()]
            }
            _ => protocol.describe(Direction::In, &message.bytes),
        };
        self.add("in", lines);
    }

    pub fn add_sent(&mut self, protocol: &dyn Protocol, event: &Event, bytes: &[u8]) {
        let lines = match event {
            _ if bytes.is_empty() => return,
            Event::Game(_) | Event::Prompt(_) | Event::Confirmed(_) => return,
            Event::Notice(notice) if notice.topic == Topic::Game => return,
            Event::Refused { refusal, .. } if refusal.code == ErrorCode::BadVote => {
                vec!["(a vote was refused)".into()]
            }
            Event::Chat(chat) if matches!(chat.scope, Scope::Whisper { .. }) => {
                vec![WHISPER.into()]
            }
            Event::Messages { .. } | Event::Report(_) => vec![PRIVATE.into()],
            _ => protocol.describe(Direction::Out, bytes),
        };
        self.add("out", lines);
    }

    fn add(&mut self, direction: &'static str, lines: Vec<String>) {
        if self.last_look.elapsed() > TIME_AFTER_LAST_LOOK {
            return;
        }
        for line in lines {
            let id = self.messages.back().map_or(1, |last| last.id + 1);
            self.messages.push_back(FollowedMessage {
                id,
                direction,
                text: cut(&line, SHOWN_BYTES).into(),
            });
            self.messages.drain(..self.messages.len().saturating_sub(KEPT_MESSAGES));
        }
    }
}
