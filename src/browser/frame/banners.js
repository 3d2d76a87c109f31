// The banners above every view: the connection, the teacher's announcement, and what went wrong.
// They push the page down, so they cover nothing, and they stay until they are dismissed or outdated.

import { drawList, find, isolated, setText } from '../shared/dom.js';
import { publishHeight } from '../shared/scrolling.js';
import { redraw, state } from '../state/state.js';
import { drawStatus } from './status.js';

/** @import { Session } from '../state/state.js' */

/** @typedef {{kind: string, text: string, dismiss: () => void}} Banner */

const SLOW_ANSWER_MILLIS = 2000;

/** @param {Session | null} session */
export function drawBanners(session) {
  const oldest = session?.pending[0];
  const held = oldest ? ' What you have asked for will be sent then.' : '';
  drawStatus(state.status, `No connection to the server. Trying again…${held}`);
  const isSlow = oldest && Date.now() - oldest.askedAt > SLOW_ANSWER_MILLIS;
  find('#slow').hidden = !isSlow || state.status === 'reconnecting';

  drawList(find('#alerts'), '#alert', banners(session), ({ kind }) => kind, (row, banner) => {
    row.id = banner.kind;
    setText(find('p', row), banner.text);
    find('button', row).onclick = () => {
      banner.dismiss();
      redraw();
    };
  });
}

/** @param {Session | null} session */
function banners(session) {
  /** @type {Banner[]} */
  const shown = [];
  const announcement = session?.lines.findLast((line) => 'topic' in line && line.topic === 'teacher');
  if (session && announcement && announcement.id > session.dismissedAnnouncementId) {
    const dismiss = () => (session.dismissedAnnouncementId = announcement.id);
    shown.push({ kind: 'announcement', text: announcement.text, dismiss });
  }
  if (session?.nameNote) {
    const text = `${session.nameNote} You are ${isolated(session.name)}.`;
    shown.push({ kind: 'name-note', text, dismiss: () => (session.nameNote = null) });
  }
  if (state.problem) {
    shown.push({ kind: 'problem', text: state.problem, dismiss: () => (state.problem = '') });
  }
  return shown;
}

publishHeight(find('#banners'), '--banners-height');
