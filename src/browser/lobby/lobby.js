// Our own lobby: its members, the invitation, and the buttons that start a game or leave.

import { colourOf } from '../shared/colours.js';
import { on, send } from '../net/connection.js';
import { find, isolated, drawList, setText } from '../shared/dom.js';
import { SEAT_COUNT } from '../net/protocol.js';
import { drawScene } from '../shared/scene.js';
import { isPlaying, onChange, state } from '../state/state.js';
import { toast } from '../frame/toast.js';

/** @import { Lobby } from '../net/protocol.js' */

const LOOPBACK_HOST = /^(localhost|127\.[\d.]+|\[::1\])$/;

const invitation = /** @type {HTMLInputElement} */ (find('#invitation input'));

/** @param {Lobby} lobby */
export function renderLobby({ id, name, admin, players }) {
  drawScene({
    sky: 'night',
    kicker: `Lobby ${id} · now boarding`,
    title: name,
    prompt:
      admin === state.name
        ? 'Start when everyone is aboard. Seats are drawn by lot, and NPCs take the empty ones.'
        : `Waiting for ${isolated(admin)} to start the game.`,
    seats: Array.from({ length: SEAT_COUNT }, (_, index) => ({
      passenger: players[index] ? { name: players[index].name, npc: false, role: null } : null,
    })),
  });
}

/**
 * The panel is shown before, during and after a game.
 * @param {Lobby} lobby
 */
function renderPanel({ id, name, admin, players }) {
  setText(find('#lobby-name'), name);
  drawList(find('#members'), '#member', players, (player) => player.name, (row, player) => {
    const details = [
      player.name === state.name && 'you',
      player.name === admin && 'admin',
      !player.connected && 'lost connection',
    ];
    row.style.setProperty('--sender', colourOf(player.name));
    row.classList.toggle('lost', !player.connected);
    setText(find('.name', row), player.name);
    setText(find('.details', row), details.filter(Boolean).join(' · '));
  });

  const link = `${location.origin}/?lobby=${id}`;
  if (invitation.value !== link) invitation.value = link;
  setText(find('#start'), state.game ? 'Play again' : 'Start the game');
  find('#start').hidden = admin !== state.name;
}

onChange(() => {
  if (state.lobby) renderPanel(state.lobby);
});

on('welcome', function acceptInvitation() {
  const id = new URLSearchParams(location.search).get('lobby');
  if (id === null) return;
  // Used once, or every reload would try to join again.
  history.replaceState(null, '', location.pathname);
  if (/^\d{1,9}$/.test(id)) send('joinLobby', { id: Number(id) });
  else toast('That invitation names no lobby.');
});

find('#start').onclick = () => send('startGame');

find('#leave').onclick = () => {
  if (!isPlaying() || confirm('Leave this game? You cannot come back to it.')) send('leaveLobby');
};

find('#loopback-hint').hidden = !LOOPBACK_HOST.test(location.hostname);

find('#invitation button').onclick = () => {
  invitation.select();
  // navigator.clipboard exists only on https and localhost, and a classroom has neither.
  const wasCopied = document.execCommand('copy');
  toast(wasCopied ? 'The invitation is copied.' : 'The invitation is selected, ready to copy.');
};
