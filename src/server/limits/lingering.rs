//! The limit on how long a client may keep a connection open after our final message.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crate::server::outbox::Outbox;

/// The connections that we have closed, and when. An outbox is gone once its client has closed.
#[derive(Default)]
pub struct Lingering(Vec<(Instant, Weak<Outbox>)>);

impl Lingering {
    pub fn add(&mut self, outbox: &Arc<Outbox>) {
        self.0.push((Instant::now(), Arc::downgrade(outbox)));
    }

    pub fn take_older_than(&mut self, age: Duration) -> Vec<Arc<Outbox>> {
        let overdue = self.0.extract_if(.., |(since, _)| since.elapsed() >= age);
        overdue.filter_map(|(_, outbox)| outbox.upgrade()).collect()
    }
}
