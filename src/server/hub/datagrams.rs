//! The data channel's way into the registry.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;

use super::{Errands, Hub, Shared};
use crate::message::{Event, SeatView, Topic};
use crate::protocols::rooms::datagram::{Call, State, Vote};
use crate::protocols::trace::{self, Direction};

/// Where a seat's states go, once its client has called. It lasts as long as the ticket.
pub(super) struct DatagramPeer {
    socket: Arc<UdpSocket>,
    address: SocketAddr,
    sequence: u32,
    last_seen: Option<Vote>,
    last_taken: Option<Vote>,
}

impl Hub {
    /// Answers a datagram that came in on `socket`, if it has a valid ticket.
    pub fn answer_datagram(
        self: &Arc<Hub>,
        socket: &Arc<UdpSocket>,
        from: SocketAddr,
        datagram: &[u8],
    ) {
        let mut errands = Errands::default();
        self.trace(&mut errands, from, Direction::In, || trace::call(datagram));
        if let Some(call) = Call::decode(datagram) {
            self.locked(&mut errands, |shared, errands| {
                self.answer(shared, errands, socket, from, call)
            });
        }
        self.run(&mut errands);
    }

    fn answer(
        &self,
        shared: &mut Shared,
        errands: &mut Errands,
        socket: &Arc<UdpSocket>,
        address: SocketAddr,
        call: Call,
    ) -> Option<()> {
        let id = shared.registry.ticket_holder(call.ticket)?;
        let view = shared.registry.view_of(id)?;
        shared.registry.note_sign_of_life(id);

        let known = &mut shared.routes.get_mut(&id)?.datagrams;
        let peer = known.get_or_insert_with(|| {
            let socket = Arc::clone(socket);
            Box::new(DatagramPeer {
                socket,
                address,
                sequence: 0,
                last_seen: None,
                last_taken: None,
            })
        });
        (peer.socket, peer.address) = (Arc::clone(socket), address);

        let Some(vote) = call.vote.filter(|vote| vote.turn == view.view.turn && peer.is_new(vote))
        else {
            self.queue_state(errands, peer, &view);
            return Some(());
        };
        peer.last_seen = Some(vote);
        match shared.registry.vote(id, None, vote.seat.into()) {
            // The vote changes the seat's view, and that state is the answer.
            Ok(_) => peer.last_taken = Some(vote),
            Err(refusal) => {
                self.queue_state(errands, peer, &view);
                // A `ko` would be taken for the response to a request on TCP.
                let notice = Event::Notice { topic: Topic::Game, text: refusal.reason };
                self.deliver(shared, errands, &[id], &notice);
            }
        }
        Some(())
    }

    pub(super) fn queue_state(
        &self,
        errands: &mut Errands,
        peer: &mut DatagramPeer,
        view: &SeatView,
    ) {
        peer.sequence = peer.sequence.wrapping_add(1);
        let datagram = State::new(peer.sequence, view).encode();
        self.trace(errands, peer.address, Direction::Out, || trace::state(&datagram));
        errands.datagrams.push((Arc::clone(&peer.socket), peer.address, datagram));
    }
}

impl DatagramPeer {
    /// False for a repeat, and for a vote that a later one has overtaken.
    fn is_new(&self, vote: &Vote) -> bool {
        let overtook = |taken: Vote| taken.turn == vote.turn && taken.counter > vote.counter;
        self.last_seen != Some(*vote) && !self.last_taken.is_some_and(overtook)
    }
}
