// The teacher's page, at #teacher/KEY. It keeps asking the server for a report, and draws it.

import { drawStatus } from '../frame/status.js';
import { connect, net, onStatus } from '../net/connection.js';
import { find, findInput, onSubmit, setText } from '../shared/dom.js';
import { drawScene } from '../shared/scene.js';
import { showView } from '../shared/views.js';
import { drawConnectionDialog, followedNumber } from './connection-dialog.js';
import { drawConnections } from './connection-list.js';
import { drawControls } from './controls.js';
import { keepKey, keyInLink, takeKeyFromAddress, teacherKey } from './key.js';
import { teach } from './requests.js';
import { counted, isStuck, nameOf } from './words.js';

/** @import { Report } from '../net/protocol.js' */

/** The server calls a client stuck after one second, and the teacher should know within two. */
const POLL_MILLIS = 400;
const KICKER = "The teacher's page";

/** Whether the server has accepted the key on this socket. */
let isAccepted = false;
let run = '';

function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

/** @param {string} problem */
function askForKey(problem) {
  keepKey('');
  net.stopSocket();
  drawStatus('stopped');
  closeDialogs();
  showView('teacher-key');
  const prompt = "Type teacher in the server's terminal, and open the link or paste it here.";
  drawScene({ sky: 'night', kicker: KICKER, title: 'The key, please', prompt });
  setText(find('#teacher-key [role=alert]'), problem);
}

/**
 * @param {Report} report
 * @param {number | undefined} followed whose messages the report has
 */
function draw(report, followed) {
  // After a restart, the same numbers belong to other connections and lobbies.
  if (report.run !== run) closeDialogs();
  run = report.run;
  const others = report.connections.filter(({ you }) => !you);
  const stuck = others.filter(isStuck);
  showView('teacher');
  drawScene({
    sky: 'night',
    kicker: report.locked ? `${KICKER} · locked` : KICKER,
    title: stuck.length === 0 ? 'Nobody is stuck' : `${counted(stuck.length, 'seems', 'seem')} stuck`,
    news: stuck.map(nameOf).join(', '),
  });
  drawConnections(others);
  drawControls(report);
  drawConnectionDialog(report, followed);
}

async function refresh() {
  const [key, follow] = [teacherKey(), followedNumber()];
  if (!key) return;
  connect({ resume: false });
  const answer = await teach({ follow });
  if ('report' in answer) {
    isAccepted = true;
    draw(answer.report, follow);
    return;
  }
  const isWrongKey = answer.code === 'not_teacher' || (answer.code === 'too_fast' && !isAccepted);
  if (isWrongKey && key === teacherKey()) askForKey(answer.reason);
}

async function poll() {
  await refresh().catch(reportError);
  setTimeout(poll, POLL_MILLIS);
}

function openAddress() {
  takeKeyFromAddress();
  if (!teacherKey()) askForKey('');
}

onStatus((status) => {
  isAccepted = false;
  drawStatus(status);
  if (status === 'connected') refresh();
});

onSubmit('#teacher-key', () => {
  const input = findInput('#teacher-key input');
  const text = input.value.trim();
  keepKey(keyInLink(text) ?? text);
  input.value = '';
  setText(find('#teacher-key [role=alert]'), '');
});

document.title = 'Teacher · Night Train';
addEventListener('hashchange', () => location.hash.startsWith('#teacher') && openAddress());
showView('teacher-waiting');
drawScene({ sky: 'night', kicker: KICKER, title: 'One moment' });
openAddress();
poll();
