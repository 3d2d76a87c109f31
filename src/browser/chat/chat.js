// The chat's log: what people say, and what the server announces in between.

import { colourOf } from '../shared/colours.js';
import { whisperTo } from './composer.js';
import { on } from '../net/connection.js';
import { element, find, isolated } from '../shared/dom.js';
import { appendLine, followThroughResizes, isAtEnd, scrollToEnd } from '../shared/scrolling.js';
import { isPlaying, onChange, state } from '../state/state.js';
import { outcome, turnName } from '../shared/story.js';

/** @typedef {import('../net/protocol.js').Chat & {number?: number}} Chat */

const log = find('#chat-log');
const drawerButton = find('#toggle-chat');
const newLinesButton = find('#new-lines');

/** @type {number | undefined} */
let shownLobby;
let lastNumber = 0;
let lastPhase = '';

/** @param {HTMLElement} line */
function show(line) {
  appendLine(log, line);
  if (!isAtEnd(log)) newLinesButton.hidden = false;
}

/**
 * @param {Chat} chat
 * @param {string} [remark] stands beside the sender's name
 */
function showChat(chat, remark = audience(chat)) {
  if (chat.number !== undefined) {
    // After a resume the server sends the lobby's whole history, most of which we have.
    if (chat.number <= lastNumber) return;
    lastNumber = chat.number;
  }
  const isMine = chat.from === state.name;
  const sender = element('bdi', 'sender', chat.from);
  const heading = element('p', 'heading', sender, ' ', element('span', 'scope', remark));
  const line = element('div', `line ${chat.scope}`, heading, element('p', 'text', chat.text));
  line.classList.toggle('mine', isMine);
  line.classList.toggle('of-lobby', chat.number !== undefined);
  line.style.setProperty('--sender', colourOf(chat.from));
  // A shortcut for the mouse. The composer's own fields do the same by keyboard.
  if (!isMine && !chat.from.endsWith('(NPC)')) {
    sender.title = 'Whisper';
    sender.onclick = () => whisperTo(chat.from);
  }
  show(line);
}

/** @param {Chat} chat */
function audience({ scope, to, number }) {
  if (scope === 'whisper') return `whispers to ${to === state.name ? 'you' : isolated(to ?? '')}`;
  if (scope === 'all') return 'to everyone';
  return number === undefined ? 'on the platform' : '';
}

on('chat', (chat) => {
  // What somebody heard means little without knowing where they sit.
  const seats = isPlaying() && chat.scope === 'lobby' ? state.game?.seats : undefined;
  const seat = seats?.findIndex(({ name }) => name === chat.from) ?? -1;
  showChat(chat, seat >= 0 ? `seat ${seat}` : undefined);
});
on('chats', ({ chats }) => chats.forEach((chat) => showChat(chat)));

on('notice', ({ text, topic }) => {
  // The game's view tells the story itself, and a class's comings and goings would bury its talk.
  if (topic === 'game' || (topic === 'server' && isPlaying())) return;
  show(element('p', `notice ${topic}`, text));
});

on('game', function markNewPhase({ id, turn, phase, winner }) {
  const title = phase === 'over' ? outcome(winner) : turnName(turn);
  if (lastPhase === `${id} ${title}`) return;
  lastPhase = `${id} ${title}`;
  // A phase in which nobody spoke needs no heading.
  if (turn > 1 && log.lastElementChild?.matches('.divider')) log.lastElementChild.remove();
  const divider = element('p', 'divider of-lobby', title);
  divider.ariaHidden = 'true'; // The scene has announced it.
  show(divider);
});

onChange(function forgetWhatWeLeft() {
  if (state.name === null) log.replaceChildren();
  if (state.lobby?.id === shownLobby) return;
  shownLobby = state.lobby?.id;
  lastNumber = 0;
  lastPhase = '';
  for (const line of log.querySelectorAll('.of-lobby')) line.remove();
});

followThroughResizes(log);
log.onscroll = () => {
  if (isAtEnd(log)) newLinesButton.hidden = true;
};
drawerButton.onclick = () => {
  drawerButton.ariaExpanded = String(drawerButton.ariaExpanded === 'false');
  scrollToEnd(log);
};
newLinesButton.onclick = () => {
  scrollToEnd(log);
  log.focus();
};
