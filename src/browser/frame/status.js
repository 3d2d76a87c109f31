// The lamp in the page's header that shows whether the page is connected, and the banner if it is not.

import { find, setText } from '../shared/dom.js';

/** @type {Record<string, string>} */
const LABELS = {
  connecting: 'Connecting…',
  connected: 'Connected',
  reconnecting: 'Reconnecting…',
  stopped: 'Not connected',
};

/**
 * @param {string} status as NetMgr gives it
 * @param {string} [problem] what the banner says while the page reconnects
 */
export function drawStatus(status, problem = 'No connection to the server. Trying again…') {
  find('#status').dataset.status = status;
  setText(find('#status span'), LABELS[status]);
  find('#offline').hidden = status !== 'reconnecting';
  setText(find('#offline'), problem);
}
