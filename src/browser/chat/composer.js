// The form under the chat: who a message is for, and sending it.

import { net, on, send } from '../net/connection.js';
import { find, onSubmit, setText } from '../shared/dom.js';
import { scrollToEnd } from '../shared/scrolling.js';
import { MAX_CHAT_CHARACTERS } from '../net/protocol.js';
import { onChange, state } from '../state/state.js';
import { toast } from '../frame/toast.js';

const form = /** @type {HTMLFormElement} */ (find('#composer'));
const scope = /** @type {RadioNodeList} */ (form.elements.namedItem('scope'));
const recipient = /** @type {HTMLInputElement} */ (find('#recipient'));
const message = /** @type {HTMLInputElement} */ (find('#message'));

let lastSent = '';

/** @param {string} name */
export function whisperTo(name) {
  scope.value = 'whisper';
  recipient.value = name;
  showScope();
  message.focus();
}

function showScope() {
  form.dataset.scope = scope.value;
  recipient.disabled = scope.value !== 'whisper';
}

form.onchange = showScope;
showScope();

onSubmit('#composer', () => {
  const text = message.value.trim();
  if (!text) return;
  // Checked here too, because a long enough paste would cost us the connection.
  if ([...text].length > MAX_CHAT_CHARACTERS) {
    toast(`A message can have at most ${MAX_CHAT_CHARACTERS} characters.`);
    return;
  }
  const wasSent =
    scope.value === 'whisper'
      ? send('whisper', { to: recipient.value, text })
      : send('chat', { scope: scope.value, text });
  if (!wasSent) return;
  lastSent = text;
  message.value = '';
  scrollToEnd(find('#chat-log'));
});

on('error', function giveBackRefusedText({ cmd }) {
  if (cmd === 'chat' || cmd === 'whisper') message.value ||= lastSent;
});

// Nobody tells us who comes to the platform, so we ask when the names are wanted.
recipient.onfocus = () => net.emit('listLobbies');
on('lobbies', ({ lobbies, outside }) => {
  const inside = lobbies.flatMap((lobby) => lobby.players.map((player) => player.name));
  const others = [...inside, ...outside].filter((name) => name !== state.name);
  find('#names').replaceChildren(...others.map((name) => new Option(name)));
});

onChange(() => setText(find('#nearby'), state.lobby ? 'Lobby' : 'Platform'));
