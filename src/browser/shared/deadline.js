// The server says how many seconds a phase has left. Between its messages the page counts.
// A deadline is a time on the clock of `Date.now()`, which runs on while a phone sleeps.

/** @import { Game } from '../net/protocol.js' */

/**
 * @param {Game} game
 * @param {Game | null} other
 */
export function isSamePhase({ id, turn }, other) {
  return id === other?.id && turn === other.turn;
}

/**
 * @param {number} secondsLeft
 * @param {number} [known] the deadline that an earlier message gave for the same phase
 */
export function deadlineIn(secondsLeft, known = Infinity) {
  // The server rounds up to whole seconds, so the clock could otherwise step back.
  return Math.min(known, Date.now() + secondsLeft * 1000);
}

/** @param {number} deadline */
export function secondsUntil(deadline) {
  return Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
}
