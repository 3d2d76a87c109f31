// The player's page. It decides which view the state and the address call for, and shows it.
//
//     server → NetMgr → state.js → render() → the DOM → a click → send() → server

// First, so that the wire shows each envelope before any answer to it.
import './frame/wire-panel.js';
import './frame/banners.js';
import './chat/chat.js';
import './game/countdown.js';
import { renderWelcome } from './login/login.js';
import { connect, on } from './net/connection.js';
import { find } from './shared/dom.js';
import { showView } from './shared/views.js';
import { renderGame } from './game/game.js';
import { renderLobby } from './lobby/lobby.js';
import { renderPlatform } from './lobbies/lobby-list.js';
import { renderOwnReplay, renderPastReplay } from './replay/replay.js';
import { renderScores, requestScores } from './scores/scores.js';
import { onChange, state } from './state/state.js';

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

function render() {
  const focused = document.activeElement;
  const [view, renderView] = currentView();
  showView(view);
  find('#to-train').ariaCurrent = wantsScores() ? null : 'page';
  find('#to-scores').ariaCurrent = wantsScores() ? 'page' : null;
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
find('#login input').focus();
connect();
