// The player's name in the page's header, and the dialog to change it or to leave the server.

import { find, findInput, onSubmit, setText } from '../shared/dom.js';
import { send } from '../state/requests.js';
import { quit } from '../state/session.js';
import { state } from '../state/state.js';

/** @import { Session } from '../state/state.js' */

const nameInput = findInput('#rename input');
const dialog = /** @type {HTMLDialogElement} */ (find('#account'));

/** @param {Session | null} session */
export function drawAccount(session) {
  find('#open-account').hidden = !session;
  setText(find('#my-name'), session?.name ?? '');
  if (!session) dialog.close();
}

find('#open-account').onclick = () => {
  nameInput.value = state.session?.name ?? '';
  dialog.showModal();
  nameInput.select();
};
find('#close-account').onclick = () => dialog.close();
find('#quit').onclick = () => {
  dialog.close();
  quit();
};
onSubmit('#rename', () => {
  dialog.close();
  if (nameInput.value !== state.session?.name) send('rename', { name: nameInput.value });
});
