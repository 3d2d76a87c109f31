// The wire panel: every envelope that goes by, for students who are writing a client of their own.

import { net } from '../net/connection.js';
import { NetEvent } from '../netmgr.js';
import { element, find, findInput, setAttribute } from '../shared/dom.js';
import { followThrough, followThroughResizes, scrollToEnd } from '../shared/scrolling.js';

const MAX_ENVELOPES = 400;
const SHOWN_CHARACTERS = 1000;

const panel = find('#wire');
const log = find('#wire-log');
const toggle = find('#toggle-wire');

export function clearWire() {
  log.replaceChildren();
}

/**
 * The panel may be on a projector, and whoever reads a token or the teacher's key can use it.
 * @param {string} field
 * @param {unknown} value
 */
const hideSecret = (field, value) => (field === 'token' || field === 'key' ? '(hidden)' : value);

/**
 * A long envelope is shown in part at first, so that it does not push the others out of view.
 * @param {string} json
 */
function shortened(json) {
  const code = element('code', '', json.slice(0, SHOWN_CHARACTERS));
  if (json.length > SHOWN_CHARACTERS) {
    const more = element('button', '', `Show all ${json.length} characters`);
    more.onclick = () => {
      code.replaceChildren(json);
      log.focus();
    };
    code.append('… ', more);
  }
  return code;
}

/** @param {NetEvent} event */
function showEnvelope({ type, cmd, data }) {
  if ((cmd === 'ping' || cmd === 'pong') && !findInput('#show-pings').checked) return;
  const direction = type === NetEvent.Sent ? 'sent' : 'received';
  const json = shortened(JSON.stringify(data, hideSecret));
  const append = () => {
    log.append(element('p', direction, element('span', '', direction), ' ', json));
    if (log.childElementCount > MAX_ENVELOPES) log.firstElementChild?.remove();
  };
  // Following the end makes the browser lay out the page, which a shut panel does not need.
  if (panel.hidden) append();
  else followThrough(log, append);
}

net.addEventListener(NetEvent.Net, showEnvelope);
net.addEventListener(NetEvent.Sent, showEnvelope);

followThroughResizes(log);
toggle.onclick = () => {
  panel.hidden = !panel.hidden;
  setAttribute(toggle, 'aria-expanded', !panel.hidden);
  scrollToEnd(log);
};
find('#clear-wire').onclick = clearWire;
