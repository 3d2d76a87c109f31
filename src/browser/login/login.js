// Who we are: the name screen, and the dialog to change that name or leave the server.

import { connect, net, on, onStatus, send } from '../net/connection.js';
import { find, onSubmit, setText } from '../shared/dom.js';
import { drawScene } from '../shared/scene.js';
import { onChange, state } from '../state/state.js';

/** @type {Record<string, string>} */
const GOODBYES = {
  quit: 'You have left the station. Come back any night.',
  replaced: 'Your journey goes on in another tab. You can board here as somebody else.',
  kicked: 'The teacher has taken you off the server.',
};

const nameInput = /** @type {HTMLInputElement} */ (find('#login input'));
const renameInput = /** @type {HTMLInputElement} */ (find('#rename input'));
const dialog = /** @type {HTMLDialogElement} */ (find('#account'));

let loginIsWaiting = false;

export function renderWelcome() {
  drawScene({
    sky: 'night',
    title: 'Night Train',
    news: 'to Budapest',
    prompt: 'Six passengers. One of them is no longer alive.',
  });
}

function sendWaitingLogin() {
  if (loginIsWaiting && net.emit('login', { name: nameInput.value })) loginIsWaiting = false;
}

onSubmit('#login', () => {
  loginIsWaiting = !net.canResume();
  connect();
  sendWaitingLogin();
});
onStatus(sendWaitingLogin);

on('welcome', () => setText(find('#farewell'), ''));
on('bye', ({ reason }) => setText(find('#farewell'), GOODBYES[reason] ?? ''));
on('error', ({ code }) => {
  if (code !== 'bad_token') return;
  setText(find('#farewell'), 'The server no longer holds your place. Please board again.');
});

onChange(() => {
  if (state.name === null) {
    dialog.close();
  } else {
    nameInput.value = state.name;
    setText(find('#my-name'), state.name);
  }
});

find('#open-account').onclick = () => {
  renameInput.value = state.name ?? '';
  dialog.showModal();
  renameInput.select();
};
find('#close-account').onclick = () => dialog.close();
find('#quit').onclick = () => {
  dialog.close();
  send('quit');
};
onSubmit('#rename', () => {
  dialog.close();
  if (renameInput.value !== state.name) send('rename', { name: renameInput.value });
});
