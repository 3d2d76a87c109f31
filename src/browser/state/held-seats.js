// The way back for a player who has closed the tab. The server holds the seat for a while, and the
// token that resumes it is kept where every tab of this browser can read it.

import { PAGE_URL } from '../net/connection.js';
import { redraw, state } from './state.js';
import { load, store } from './storage.js';

/** @typedef {{name: string, token: string, seenAt: number}} StoredSeat */

/** The server holds a seat for a minute, unless its --resume-seconds says otherwise. */
const OFFER_MILLIS = 10 * 60 * 1000;
const ANSWER_MILLIS = 300;

const otherTabs = new BroadcastChannel(`seats ${PAGE_URL.pathname}`);

/** @type {Set<string>} */
const tokensInUse = new Set();

/** @returns {StoredSeat[]} */
function storedSeats() {
  /** @type {StoredSeat[]} */
  const seats = load('localStorage', 'seats') ?? [];
  return seats.filter(({ seenAt }) => Date.now() - seenAt < OFFER_MILLIS);
}

/** @param {{name: string, token: string}} seat */
export function rememberSeat({ name, token }) {
  const others = storedSeats().filter((seat) => seat.token !== token);
  store('localStorage', 'seats', [...others, { name, token, seenAt: Date.now() }]);
}

/** @param {string} token */
export function forgetSeat(token) {
  store('localStorage', 'seats', storedSeats().filter((seat) => seat.token !== token));
  state.heldSeats = state.heldSeats.filter((seat) => seat.token !== token);
}

/** Asks the other tabs which seats they are using, and offers the rest. */
export function findHeldSeats() {
  tokensInUse.clear();
  otherTabs.postMessage({ isQuestion: true });
  setTimeout(offerUnusedSeats, ANSWER_MILLIS);
}

function offerUnusedSeats() {
  state.heldSeats = state.session ? [] : storedSeats().filter(({ token }) => !tokensInUse.has(token));
  redraw();
}

otherTabs.addEventListener('message', ({ data }) => {
  if (data.isQuestion) {
    if (state.session) otherTabs.postMessage({ token: state.session.token });
  } else {
    tokensInUse.add(data.token);
    // A busy tab may answer after the offer was made.
    state.heldSeats = state.heldSeats.filter(({ token }) => token !== data.token);
    redraw();
  }
});
