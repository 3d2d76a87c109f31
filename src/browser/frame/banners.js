// What must be seen in every view: the connection's status, refusals, and the teacher's word.

import { on, onStatus } from '../net/connection.js';
import { find, setText } from '../shared/dom.js';
import { drawStatus } from './status.js';
import { toast } from './toast.js';

onStatus(drawStatus);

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
