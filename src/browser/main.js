// Where the page starts. It decides which view the state and the address call for, and shows it.
//
//     server → NetMgr → state.js → render() → the DOM → a click → send() → server

// First, so that the wire shows each envelope before any answer to it.
import './wire.js';
import './alerts.js';
import './chat.js';
import './countdown.js';
import { renderWelcome } from './account.js';
import { connect, on } from './connection.js';
import { find } from './dom.js';
import { renderGame } from './game.js';
import { renderLobby } from './lobby.js';
import { renderPlatform } from './platform.js';
import { renderOwnReplay, renderPastReplay } from './replay.js';
import { renderScores, requestScores } from './scores.js';
import { onChange, state } from './state.js';

const TITLE = document.title;
const SCORES_REFRESH_MILLIS = 5000;

const wantsScores = () => location.hash.startsWith('#scores');

/** @returns {[name: string, render: () => void]} */
function currentView() {
  const { name, lobby, game, finished } = state;
  if (name === null) return ['welcome', renderWelcome];
  if (wantsScores()) {
    const opened = finished.find((past) => location.hash === `#scores/${past.game}`);
    return opened ? ['history', () => renderPastReplay(opened)] : ['scores', renderScores];
  }
  if (!lobby) return ['platform', renderPlatform];
  if (!game) return ['lobby', () => renderLobby(lobby)];
  if (game.phase === 'over') return ['reveal', () => renderOwnReplay(game, lobby)];
  return ['game', () => renderGame(game)];
}

/** @param {string} view */
function switchTo(view) {
  document.body.dataset.view = view;
  for (const part of document.querySelectorAll('[data-views]')) {
    part.toggleAttribute('hidden', !part.matches(`[data-views~=${view}]`));
  }
  find('#to-train').ariaCurrent = wantsScores() ? null : 'page';
  find('#to-scores').ariaCurrent = wantsScores() ? 'page' : null;
  // Which of the two scrolls depends on the screen's width.
  find('main').scrollTo(0, 0);
  window.scrollTo(0, 0);
}

function render() {
  const focused = document.activeElement;
  const [view, renderView] = currentView();
  if (view !== document.body.dataset.view) switchTo(view);
  renderView();
  document.title = view === 'welcome' ? TITLE : `${find('h1').textContent} · ${TITLE}`;

  // When the focused element goes away, the keyboard goes on from the top of the view.
  if (focused && (!focused.isConnected || focused.closest('[hidden], [inert]'))) {
    find(view === 'welcome' ? '#login input' : 'h1').focus();
  }
}

function refreshScores() {
  if (wantsScores() && state.name !== null) requestScores();
}

onChange(render);
window.onhashchange = () => {
  refreshScores();
  render();
};

// The server does not push scores, and a teacher may leave them on the projector.
setInterval(refreshScores, SCORES_REFRESH_MILLIS);
on('welcome', refreshScores);

on('game', function returnForDeparture({ turn }) {
  if (turn === 1 && wantsScores()) location.hash = '';
});

render();
connect();
