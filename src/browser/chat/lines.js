// The lines of a chat log: what people say, the server's notices, and a heading for each phase.

import { colourOf } from '../shared/colours.js';
import { drawList, element, isolated, withIsolated } from '../shared/dom.js';
import { turnName } from '../shared/story.js';

/** @import { Chat, Line } from '../net/protocol.js' */

/**
 * Who reads the log.
 * @typedef {object} Reader
 * @property {number} [player] this player's own lines are marked
 * @property {number} [game] the lines of other games are dimmed
 * @property {(player: number, name: string) => void} [whisperTo] what a click on a sender does
 */

/** @typedef {{key: string | number, game?: number, create: () => HTMLElement}} Row */

/**
 * @param {HTMLElement} list
 * @param {Line[]} lines in the order of their ids
 * @param {Reader} reader
 */
export function drawLines(list, lines, reader) {
  const rows = rowsOf(lines, reader);
  drawList(list, (row) => row.create(), rows, (row) => row.key, (shown, { game }) => {
    shown.classList.toggle('earlier', game !== undefined && game !== reader.game);
  });
}

/**
 * @param {Line[]} lines
 * @param {Reader} reader
 */
function rowsOf(lines, reader) {
  /** @type {Row[]} */
  const rows = [];
  let heading = BETWEEN_GAMES;
  for (const line of lines) {
    if ('topic' in line) {
      const create = () => element('p', `notice ${line.topic}`, withIsolated(line.text, line.names));
      rows.push({ key: line.id, create });
      continue;
    }
    const game = line.game ?? undefined;
    if (line.scope === 'lobby' && line.lobby && headingOf(line) !== heading) {
      const text = (heading = headingOf(line));
      rows.push({ key: `before ${line.id}`, game, create: () => element('p', 'divider', text) });
    }
    rows.push({ key: line.id, game, create: () => chatLine(line, reader) });
  }
  return rows;
}

const BETWEEN_GAMES = 'After the game';

/** @param {Chat} chat */
function headingOf({ game, turn }) {
  return game && turn ? `Game ${game} · ${turnName(turn)}` : BETWEEN_GAMES;
}

/**
 * @param {Chat} chat
 * @param {Reader} reader
 */
function chatLine(chat, reader) {
  const { from, player } = chat;
  const { whisperTo } = reader;
  const sender = element('bdi', 'sender', from);
  const heading = element('p', 'heading', sender, ' ', element('span', 'scope', remark(chat, reader)));
  const line = element('div', `line ${chat.scope}`, heading, element('p', 'text', chat.text));
  line.classList.toggle('mine', player === reader.player);
  line.style.setProperty('--sender', colourOf(player ?? from));
  // A shortcut for the mouse. The composer's own fields do the same by keyboard.
  if (whisperTo && player !== null && player !== reader.player) {
    sender.title = 'Whisper';
    sender.onclick = () => whisperTo(player, from);
  }
  return line;
}

/**
 * The words beside the sender's name.
 * @param {Chat} chat
 * @param {Reader} reader
 */
function remark({ scope, to, toPlayer, lobby, seat }, reader) {
  if (scope === 'all') return 'to everyone';
  if (scope === 'whisper') return `whispers to ${toPlayer === reader.player ? 'you' : isolated(to ?? '')}`;
  if (!lobby) return 'on the platform';
  // What somebody heard means little without knowing where they sit.
  return typeof seat === 'number' ? `seat ${seat}` : '';
}
