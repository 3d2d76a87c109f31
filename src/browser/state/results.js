// The scores and the finished games. The server does not push them, and a teacher may leave them
// on the projector, so the page asks again every few seconds while it shows them.

import { fetchGame, fetchResults } from '../net/api.js';
import { redraw, state } from './state.js';

const REFRESH_MILLIS = 5000;

export const wantsScores = () => /^#scores(\/|$)/.test(location.hash);

/** What stands after `#scores/` in the address; empty if it names no game. */
export const wantedGame = () => (wantsScores() ? location.hash.slice('#scores/'.length) : '');

async function refresh() {
  if (!wantsScores()) return;
  const id = wantedGame();
  try {
    const isNumber = /^\d{1,15}$/.test(id);
    const [results, record] = await Promise.all([fetchResults(), isNumber ? fetchGame(Number(id)) : null]);
    // Both at once, so that a game of an earlier run never shows with this run's scores.
    if (id === wantedGame()) Object.assign(state, { results, opened: { id, record } });
    redraw();
  } catch {
    // The banner says that the server cannot be reached, and the next refresh tries again.
  }
}

setInterval(refresh, REFRESH_MILLIS);
addEventListener('hashchange', () => {
  // It may be from before a restart, when its number meant another game.
  state.opened = null;
  refresh();
});
refresh();
