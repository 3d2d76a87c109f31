// The form under the chat: who a message is for, and sending it.

import { emit, on } from '../net/connection.js';
import { MAX_CHAT_CHARACTERS } from '../net/protocol.js';
import { drawList, find, findInput, onSubmit, setText } from '../shared/dom.js';
import { scrollToEnd } from '../shared/scrolling.js';
import { send } from '../state/requests.js';
import { changeSession, isWatching, redraw } from '../state/state.js';

/** @import { PendingLine, Session } from '../state/state.js' */

const form = /** @type {HTMLFormElement} */ (find('#composer'));
const scope = /** @type {RadioNodeList} */ (form.elements.namedItem('scope'));
const recipientInput = findInput('#recipient');
const message = findInput('#message');

/** @param {Session} session */
export function drawComposer(session) {
  form.dataset.scope = scope.value;
  setText(find('#nearby'), session.lobby ? 'Lobby' : 'Platform');
  setText(find('#composer-note'), session.composerNote);
  recipientInput.disabled = scope.value !== 'whisper';
  if (recipientInput.value !== session.recipient.name) recipientInput.value = session.recipient.name;
  message.placeholder = isSilenced(session) ? 'Watchers only read' : 'Say something…';

  const names = [...members(session).map(({ name }) => name), ...session.outside];
  const others = recipientInput.disabled ? [] : [...new Set(names)].filter((name) => name !== session.name);
  drawList(find('#names'), (name) => new Option(name), others, (name) => name, () => {});
}

/** @param {Session} session */
const members = ({ lobbies }) => [...lobbies.values()].flatMap(({ players }) => players);

/** @param {Session} session */
const isSilenced = (session) => scope.value === 'lobby' && isWatching(session);

/**
 * @param {number} player
 * @param {string} name the sender's name when the line was said
 */
export function whisperTo(player, name) {
  changeSession((session) => {
    session.recipient = { player, name: session.names.get(player) ?? name };
  });
  scope.value = 'whisper';
  message.focus();
}

/**
 * Puts a refused line back into the form, with its audience: a whisper must not become public.
 * @param {Session} session
 * @param {PendingLine & {reason?: string}} line
 */
export function takeBack(session, line) {
  if (message.value === '') {
    session.refusedLines = session.refusedLines.filter(({ ref }) => ref !== line.ref);
    session.composerNote = `Not sent: ${line.reason}`;
    message.value = line.data.text;
    scope.value = line.cmd === 'chat' ? line.data.scope : 'whisper';
    if (line.cmd === 'whisper') session.recipient = { name: line.data.to, player: line.data.player };
  } else {
    session.composerNote = 'First send or delete what you are typing.';
  }
  if (find('#chat-log').contains(document.activeElement)) message.focus();
  redraw();
}

/** @param {Session} session */
function sendMessage(session) {
  const text = message.value.trim();
  session.composerNote = '';
  if (!text) return;
  // Checked here too, because the server closes the connection if a message is far too long.
  if ([...text].length > MAX_CHAT_CHARACTERS) {
    session.composerNote = `A message can have at most ${MAX_CHAT_CHARACTERS} characters.`;
  } else if (isSilenced(session)) {
    session.composerNote = 'A watcher cannot speak in the lobby.';
  } else if (sendText(session, text)) {
    message.value = '';
    scrollToEnd(find('#chat-log'));
  }
}

/**
 * @param {Session} session
 * @param {string} text
 */
function sendText({ recipient, lobby }, text) {
  if (scope.value === 'whisper') return send('whisper', { to: recipient.name, player: recipient.player, text });
  if (scope.value === 'all') return send('chat', { scope: 'all', text });
  // With the lobby, so that a line that arrives late cannot reach another one.
  return send('chat', { scope: 'lobby', text, lobby: lobby?.id ?? null });
}

onSubmit('#composer', () => changeSession(sendMessage));
form.onchange = () => changeSession(drawComposer);

recipientInput.oninput = () => changeSession((session) => {
  const name = recipientInput.value;
  session.recipient = { name, player: members(session).find((member) => member.name === name)?.player };
});

// Nobody tells us who is outside the lobbies, so we ask when the names are wanted.
recipientInput.onfocus = () => emit('listLobbies', null);

on('error', ({ ref }) => changeSession((session) => {
  const line = session.refusedLines.find((refused) => refused.ref === ref);
  const isOnScreen = form.offsetHeight > 0;
  // Otherwise the line waits in the log, with a button that takes it back.
  if (line && message.value === '' && isOnScreen) takeBack(session, line);
}));
