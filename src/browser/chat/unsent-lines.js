// Our own lines at the end of the chat log, while the server has not taken them: on their way, or refused.

import { drawList, find, isolated, setText } from '../shared/dom.js';
import { isLine } from '../state/requests.js';
import { takeBack } from './composer.js';

/** @import { PendingLine, Session } from '../state/state.js' */

/** @param {Session | null} session */
export function drawUnsentLines(session) {
  /** @type {(PendingLine & {reason?: string})[]} */
  const lines = session ? [...session.refusedLines, ...session.pending.filter(isLine)] : [];
  drawList(find('#unsent-lines'), '#unsent-line', lines, ({ ref }) => ref, (row, line) => {
    const { reason } = line;
    row.classList.toggle('refused', reason !== undefined);
    setText(find('.heading', row), reason ? `Not sent: ${reason}` : `Sending${audience(line)}…`);
    setText(find('.text', row), line.data.text);
    find('button', row).hidden = !reason;
    find('button', row).onclick = () => session && takeBack(session, line);
  });
}

/** @param {PendingLine} line */
function audience({ cmd, data }) {
  if (cmd === 'whisper') return ` a whisper to ${isolated(data.to)}`;
  return data.scope === 'all' ? ' to everyone' : '';
}
