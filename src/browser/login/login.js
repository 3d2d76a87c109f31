// The name screen: logging in, the way back to a held seat, and why the last session ended.

import { net } from '../net/connection.js';
import { drawList, element, find, findInput, isolated, onSubmit, setText } from '../shared/dom.js';
import { drawScene } from '../shared/scene.js';
import { logIn } from '../state/session.js';
import { state } from '../state/state.js';

const nameInput = findInput('#login input');

export function drawLogin() {
  const { farewell, heldSeats, login, session } = state;
  drawScene({
    sky: 'night',
    title: 'Night Train',
    news: 'to Budapest',
    prompt: 'Six passengers. One of them is no longer alive.',
  });

  const isWaiting = Boolean(login || session || (net.canResume() && !farewell));
  setText(find('#login button'), isWaiting ? 'Boarding…' : 'Board');
  nameInput.defaultValue = farewell?.name ?? '';

  const offered = isWaiting ? [] : heldSeats;
  const newButton = () => element('button', 'primary');
  drawList(find('#held-seats'), newButton, offered, ({ token }) => token, (button, { name }) => {
    setText(button, `Continue as ${isolated(name)}`);
    button.onclick = () => logIn(name);
  });

  const unsent = farewell?.unsent ?? [];
  setText(find('#farewell'), farewell?.text ?? '');
  find('#unconfirmed').hidden = unsent.length === 0;
  drawList(find('#unconfirmed ul'), () => element('li', ''), unsent, (_, index) => index, setText);
}

onSubmit('#login', () => logIn(nameInput.value));
