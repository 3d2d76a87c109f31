// Links that lead into a lobby: the ones that we offer to copy, and the one that opened this page.

import { PAGE_URL, on, worksOnlyHere } from '../net/connection.js';
import { find, findInput, setText } from '../shared/dom.js';
import { send } from '../state/requests.js';
import { changeSession, state } from '../state/state.js';

/** @import { Lobby } from '../net/protocol.js' */
/** @import { Session } from '../state/state.js' */

/**
 * @param {Session} session
 * @param {Lobby} lobby
 */
export function drawInvitation({ run }, { id, locked }) {
  find('#invitation').hidden = locked;
  for (const purpose of ['lobby', 'watch']) {
    // With the run, because after a restart the same id is a stranger's lobby.
    const link = `${PAGE_URL}?${new URLSearchParams({ [purpose]: String(id), run })}`;
    const input = findInput(`#${purpose}-link`);
    if (input.value !== link) input.value = link;
  }
}

/** @param {Session} session */
function followInvitation({ run, lobby }) {
  const query = new URLSearchParams(location.search);
  const id = query.get('lobby') ?? query.get('watch');
  if (id === null) return;
  // Used once, or every reload would try to join again.
  history.replaceState(null, '', location.pathname + location.hash);

  if (!/^\d{1,9}$/.test(id)) {
    state.problem = 'That invitation names no lobby.';
  } else if ((query.get('run') ?? run) !== run) {
    state.problem = 'That invitation is from before the server was restarted. Its lobby is gone.';
  } else if (lobby?.id !== Number(id)) {
    send(query.has('lobby') ? 'joinLobby' : 'watchLobby', { id: Number(id) });
  }
}

// By then we know which lobby we are in already.
on('messages', () => changeSession(followInvitation));

find('#loopback-hint').hidden = !worksOnlyHere(PAGE_URL);

for (const field of document.querySelectorAll('#invitation .field')) {
  const button = find('button', field);
  button.onclick = () => {
    /** @type {HTMLInputElement} */ (find('input', field)).select();
    // navigator.clipboard exists only on https and localhost, and a classroom has neither.
    setText(button, document.execCommand('copy') ? 'Copied' : 'Selected');
    button.focus();
  };
  button.onblur = () => setText(button, 'Copy');
}
