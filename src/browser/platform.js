// The platform, where those in no lobby wait: the live list of lobbies, to join one or create one.

import { send } from './connection.js';
import { find, isolated, onSubmit, renderList, setText } from './dom.js';
import { SEAT_COUNT } from './protocol.js';
import { POSTER_PASSENGERS, showScene } from './scene.js';
import { state } from './state.js';

/** @import { Lobby } from './protocol.js' */

export function renderPlatform() {
  showScene({
    sky: 'night',
    kicker: `Good evening, ${isolated(state.name)}`,
    title: 'The platform',
    prompt: 'Join a lobby, or create your own. You can play alone: NPCs take the empty seats.',
    seats: POSTER_PASSENGERS,
  });
  const lobbies = [...state.lobbies.values()].sort((a, b) => a.id - b.id);
  renderList(find('#lobbies'), '#departure', lobbies, (lobby) => lobby.id, fillDeparture);
}

/**
 * @param {HTMLElement} row
 * @param {Lobby} lobby
 */
function fillDeparture(row, { id, name, players, state: lobbyState }) {
  const closedBecause =
    (lobbyState === 'playing' && 'Under way') || (players.length === SEAT_COUNT && 'Full');
  const label = closedBecause || 'Join';
  const names = players.map((player) => isolated(player.name));
  setText(find('.number', row), id);
  setText(find('.name', row), name);
  setText(find('.details', row), names.join(', ') || 'Nobody yet');
  setText(find('.count', row), `${players.length}/${SEAT_COUNT}`);

  const button = find('button', row);
  setText(button, label);
  button.ariaLabel = `${label}: lobby ${id}, ${name}`;
  button.ariaDisabled = String(Boolean(closedBecause));
  button.onclick = closedBecause ? null : () => send('joinLobby', { id });
}

onSubmit('#create', () => {
  const input = /** @type {HTMLInputElement} */ (find('#create input'));
  const name = input.value.trim();
  if (send('createLobby', name ? { name } : {})) input.value = '';
});
