// The seconds left in a phase. The server says how many there are; between messages we count.

import { on } from '../net/connection.js';
import { find, setText } from '../shared/dom.js';
import { isPlaying, state } from '../state/state.js';

const TICK_MILLIS = 250;
const HURRY_SECONDS = 10;

let timedPhase = '';
let deadline = 0;

on('game', ({ id, turn, secondsLeft }) => {
  const phase = `${id}/${turn}`;
  const told = performance.now() + secondsLeft * 1000;
  // The server rounds to whole seconds, so within a phase the clock could otherwise step back.
  deadline = phase === timedPhase ? Math.min(deadline, told) : told;
  timedPhase = phase;
  tick();
});

function tick() {
  const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const owesVote = isPlaying() && state.game?.vote === null && state.game.choices.length > 0;
  const mustHurry = owesVote && seconds <= HURRY_SECONDS;
  setText(find('#seconds'), seconds);
  find('#countdown').classList.toggle('hurry', mustHurry);
  // A screen reader hears one warning rather than every second.
  setText(find('#hurry'), mustHurry ? 'Time is nearly up, and you have not voted.' : '');
}

setInterval(tick, TICK_MILLIS);
