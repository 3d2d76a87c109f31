// The board, for a projector. At #board it shows how to join, the lobbies and the high scores.
// At #board/3 it follows lobby 3, as a watcher does.

import { drawStatus } from '../frame/status.js';
import { fetchJson } from '../net/api.js';
import { drawScoreTable } from '../scores/score-table.js';
import { find, setText } from '../shared/dom.js';
import { drawScene } from '../shared/scene.js';
import { showView } from '../shared/views.js';
import { drawAddress, joinAddress } from './address.js';
import { drawDepartures } from './departures.js';
import { drawFollowed } from './followed-view.js';
import { follow, followed, stopFollowing } from './following.js';

/** @import { Board } from '../net/protocol.js' */

const POLL_MILLIS = 1000;
const TICK_MILLIS = 250;
const NOTE_MILLIS = 10_000;
const SHOWN_SCORES = 8;

/** @type {Board | null} */
let board = null;
let isReachable = true;
let noteTimer = 0;

function draw() {
  showView(followed ? 'board-game' : 'board');
  drawStatus(isReachable && !followed?.isOffline ? 'connected' : 'reconnecting');
  const address = board && joinAddress(board.urls);
  if (followed) drawFollowed(followed);
  else drawScene({ sky: 'night', kicker: 'Night Train to Budapest · join at', title: address?.label ?? '…' });
  if (!board || !address) return;
  drawAddress(address, board.textPort);
  drawDepartures(board.lobbies);
  drawScoreTable(find('#board-scores tbody'), board.scores.slice(0, SHOWN_SCORES));
}

/** @param {string} note why the board no longer follows a lobby */
function returnToOverview(note) {
  setText(find('#board-note'), note);
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => setText(find('#board-note'), ''), NOTE_MILLIS);
  history.replaceState(null, '', '#board');
  openAddress();
}

function openAddress() {
  const id = location.hash.match(/^#board\/(\d{1,9})$/)?.[1];
  if (id) follow(Number(id), { onChange: draw, onEnd: returnToOverview });
  else stopFollowing();
  draw();
}

async function poll() {
  /** @type {Board | null} */
  const latest = await fetchJson('api/board').catch(() => null);
  setTimeout(poll, POLL_MILLIS);
  const hasRestarted = board && latest && latest.run !== board.run;
  isReachable = latest !== null;
  board = latest ?? board;
  // After a restart, the same number belongs to another lobby.
  if (hasRestarted && followed) returnToOverview('The server has restarted.');
  draw();
}

document.title = 'Board · Night Train';
addEventListener('hashchange', () => {
  openAddress();
  find('h1').focus();
});
addEventListener('keydown', ({ key }) => {
  if (key === 'Escape') location.hash = '#board';
});
setInterval(() => followed && drawFollowed(followed), TICK_MILLIS);
openAddress();
poll();
