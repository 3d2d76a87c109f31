// The wire panel: every envelope that goes by, for students who are writing a client of their own.

import { net } from '../net/connection.js';
import { element, find } from '../shared/dom.js';
import { appendLine, followThroughResizes, scrollToEnd } from '../shared/scrolling.js';
import { NetEvent } from '../netmgr.js';

const panel = find('#wire');
const log = find('#wire-log');
const toggle = find('#toggle-wire');
const showPings = /** @type {HTMLInputElement} */ (find('#show-pings'));

/**
 * The panel may be on a projector, and whoever reads a token can take that seat.
 * @param {string} key
 * @param {unknown} value
 */
const hideToken = (key, value) => (key === 'token' ? '(hidden)' : value);

/** @param {NetEvent} event */
function showEnvelope({ type, cmd, data }) {
  if ((cmd === 'ping' || cmd === 'pong') && !showPings.checked) return;
  const direction = type === NetEvent.Sent ? 'sent' : 'received';
  const json = element('code', '', JSON.stringify(data, hideToken));
  appendLine(log, element('p', direction, element('span', '', direction), ' ', json));
}

net.addEventListener(NetEvent.Net, showEnvelope);
net.addEventListener(NetEvent.Sent, showEnvelope);

followThroughResizes(log);
toggle.onclick = () => {
  panel.hidden = !panel.hidden;
  toggle.ariaExpanded = String(!panel.hidden);
  scrollToEnd(log);
};
find('#clear-wire').onclick = () => log.replaceChildren();
