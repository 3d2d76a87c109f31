// The platform, where those in no lobby wait: the live list of lobbies, to join one or create one.

import { send } from '../net/connection.js';
import { find, isolated, onSubmit, drawList, setText } from '../shared/dom.js';
import { SEAT_COUNT } from '../net/protocol.js';
import { drawScene } from '../shared/scene.js';
import { state } from '../state/state.js';

/** @import { Lobby } from '../net/protocol.js' */

export function renderPlatform() {
  drawScene({
    sky: 'night',
    kicker: `Good evening, ${isolated(state.name)}`,
    title: 'The platform',
    prompt: 'Join a lobby, or create your own. You can play alone: NPCs take the empty seats.',
  });
  const lobbies = [...state.lobbies.values()].sort((a, b) => a.id - b.id);
  drawList(find('#lobbies'), '#departure', lobbies, (lobby) => lobby.id, fillDeparture);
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
