// The chat panel: its log, the marks for unread lines, and the drawer that it becomes on a phone.

import { find, setAttribute, setText } from '../shared/dom.js';
import {
  followThrough, followThroughResizes, isAtEnd, publishHeight, scrollToEnd,
} from '../shared/scrolling.js';
import { changeSession, redraw, state } from '../state/state.js';
import { drawComposer, whisperTo } from './composer.js';
import { drawLines } from './lines.js';
import { drawUnsentLines } from './unsent-lines.js';

/** @import { Line } from '../net/protocol.js' */
/** @import { Session } from '../state/state.js' */

/** As in styles/chat.css. */
const hasDrawer = matchMedia('(width < 60rem)');

const panel = find('#chat');
const log = find('#chat-log');
const drawerButton = find('#toggle-chat');

/** @param {Session | null} session */
export function drawChat(session) {
  panel.hidden = !session;
  setAttribute(drawerButton, 'aria-expanded', session?.isDrawerOpen ?? false);
  if (session) drawComposer(session);
  followThrough(log, () => {
    const reader = { player: session?.player, game: (session?.game ?? session?.reveal)?.id, whisperTo };
    drawLines(find('#chat-lines'), session?.lines ?? [], reader);
    drawUnsentLines(session);
  });
  if (session) drawUnreadMarks(session);
}

/** @param {Session} session */
function drawUnreadMarks(session) {
  const isInView = (session.isDrawerOpen || !hasDrawer.matches) && isAtEnd(log);
  if (isInView) session.lastReadId = Math.max(session.lastReadId, session.lines.at(-1)?.id ?? -1);
  const unread = session.lines.filter((line) => line.id > session.lastReadId && isNews(line, session));
  const hasWhisper = unread.some((line) => 'scope' in line && line.scope === 'whisper');

  const mark = find('#unread');
  const hasFailure = !session.isDrawerOpen && session.refusedLines.length > 0;
  const count = unread.length > 0 ? `${unread.length} new` : '';
  setText(mark, (hasFailure && 'not sent') || (hasWhisper && 'whisper') || count);
  mark.classList.toggle('urgent', hasFailure || hasWhisper);
  find('#new-lines').hidden = unread.length === 0;
}

/**
 * @param {Line} line
 * @param {Session} session
 */
function isNews(line, { player }) {
  return 'topic' in line ? line.topic === 'game' : line.player !== player;
}

/** @param {boolean} isOpen */
function setDrawer(isOpen) {
  changeSession((session) => (session.isDrawerOpen = isOpen));
  // At once, because what follows needs the drawer's new size.
  setAttribute(drawerButton, 'aria-expanded', isOpen);
  scrollToEnd(log);
}

const coversPage = () => hasDrawer.matches && state.session?.isDrawerOpen;

followThroughResizes(log);
publishHeight(panel, '--drawer-height');
log.onscroll = redraw;
drawerButton.onclick = () => setDrawer(!state.session?.isDrawerOpen);
find('#new-lines').onclick = () => {
  scrollToEnd(log);
  log.focus();
};

addEventListener('keydown', ({ key }) => {
  if (key !== 'Escape' || !coversPage() || document.querySelector('dialog[open]')) return;
  if (panel.contains(document.activeElement)) drawerButton.focus({ preventScroll: true });
  setDrawer(false);
});

// The keyboard can reach a control that is under the open drawer.
addEventListener('focusin', (event) => {
  const control = /** @type {Element} */ (event.target);
  if (!coversPage() || panel.contains(control) || !control.matches(':focus-visible')) return;
  setDrawer(false);
  control.scrollIntoView({ block: 'nearest' });
});
