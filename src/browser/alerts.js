// What must be seen in every view: the connection's status, refusals, and the teacher's word.

import { on, onStatus } from './connection.js';
import { find, setText } from './dom.js';
import { toast } from './toast.js';

/** @type {Record<string, string>} */
const STATUS_LABELS = {
  connecting: 'Connecting…',
  connected: 'Connected',
  reconnecting: 'Reconnecting…',
  stopped: 'Not connected',
};

onStatus((status) => {
  find('#status').dataset.status = status;
  setText(find('#status span'), STATUS_LABELS[status]);
  find('#offline').hidden = status !== 'reconnecting';
});

on('error', ({ code, reason }) => {
  // The name screen explains a lost seat.
  if (code !== 'bad_token') toast(reason);
});

on('notice', ({ text, topic }) => {
  if (topic !== 'teacher') return;
  find('#announcement').hidden = false;
  setText(find('#announcement p'), text);
});

find('#announcement button').onclick = () => {
  find('#announcement').hidden = true;
  find('h1').focus();
};
