// The high scores and the list of games, each finished one a link to its replay.

import { net } from '../net/connection.js';
import { find, drawList, setText } from '../shared/dom.js';
import { drawScene } from '../shared/scene.js';
import { state } from '../state/state.js';
import { outcome, turnName } from '../shared/story.js';

/** @import { FinishedGame, RunningGame, Score } from '../net/protocol.js' */

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function requestScores() {
  net.emit('highScores');
  net.emit('listGames');
}

export function renderScores() {
  drawScene({
    sky: 'day',
    kicker: 'Budapest Keleti · arrivals',
    title: 'High scores',
    prompt: 'Open a finished game to step through it, night by night.',
  });
  const newestFirst = state.finished.toReversed();
  drawList(find('#scores'), '#score', state.scores, ({ name }) => name, fillScore);
  drawList(find('#running'), '#running-game', state.running, ({ game }) => game, fillRunning);
  drawList(find('#finished'), '#finished-game', newestFirst, ({ game }) => game, fillFinished);
}

/**
 * @param {HTMLElement} row
 * @param {Score} score
 * @param {number} index
 */
function fillScore(row, { name, games, wins, originalGhostWins }, index) {
  row.classList.toggle('mine', name === state.name);
  const cells = [index + 1, name, games, wins, originalGhostWins];
  cells.forEach((text, column) => setText(row.children[column], text));
}

/**
 * @param {HTMLElement} row
 * @param {RunningGame} running
 */
function fillRunning(row, { game, lobby, turn }) {
  setText(find('.number', row), game);
  setText(find('.name', row), lobby.name);
  setText(find('.details', row), `Under way · ${turnName(turn)}`);
}

/**
 * @param {HTMLElement} row
 * @param {FinishedGame} finished
 */
function fillFinished(row, { game, lobby, winner, finishedAt, saved }) {
  const details = [outcome(winner), timeFormat.format(new Date(finishedAt)), !saved && 'not saved'];
  setText(find('.number', row), game);
  setText(find('.name', row), lobby.name);
  setText(find('.details', row), details.filter(Boolean).join(' · '));
  find('a', row).setAttribute('href', `#scores/${game}`);
  find('a', row).ariaLabel = `Open game ${game}`;
}
