// How a session begins and ends: logging in, resuming, leaving, and being sent away.

import { connect, emit, net, on, onStatus } from '../net/connection.js';
import { NetEvent } from '../netmgr.js';
import { load, store } from '../shared/storage.js';
import { findHeldSeats, forgetSeat, rememberSeat } from './held-seats.js';
import { isLine, sendPendingAgain } from './requests.js';
import { changeSession, newSession, onRedraw, redraw, state } from './state.js';

/** @import { Session } from './state.js' */

const PLACE_LOST =
  'The server no longer holds your place: it was restarted, or you were away too long.';

/** @type {Record<string, string>} */
const GOODBYES = {
  replaced: 'You are now playing in another tab. You can board here as somebody else.',
  kicked: 'The teacher has removed you from the server.',
  shutdown: 'The server was stopped.',
};

/** The token of the last `resume` that NetMgr sent. */
let triedToken = '';

/**
 * Logs in, now or as soon as there is a connection. If this browser left a seat under that name,
 * it tries to resume that seat first.
 * @param {string} name
 */
export function logIn(name) {
  if (state.session || state.login?.isSent) return;
  state.login = { name, isSent: false };
  state.problem = '';
  connect();
  const held = state.heldSeats.find((seat) => seat.name === name);
  if (held && !net.canResume()) net.resume(held.token);
  sendWaitingLogin();
  redraw();
}

/** Does not wait for the server: the next person at this computer must see nothing of ours. */
export function quit() {
  emit('quit', null);
  net.stopSocket();
  endSession('');
  state.farewell = { text: 'You have left the server. Come back any night.', name: '', unsent: [] };
}

function sendWaitingLogin() {
  const { login } = state;
  if (login && !login.isSent && !net.canResume()) login.isSent = emit('login', { name: login.name });
}

/**
 * What only this tab knows, and the server cannot send again after a reload.
 * @param {Session} session
 */
function partToSave({ run, player, name, pending, refusedLines, lastReadId, dismissedAnnouncementId }) {
  return { run, player, name, pending, refusedLines, lastReadId, dismissedAnnouncementId };
}

/** @returns {ReturnType<typeof partToSave> | null} */
const savedPart = () => load('sessionStorage', 'session');

/**
 * @param {string} text tells the player why
 * @param {boolean} [seatGoesOn] in another tab
 */
function endSession(text, seatGoesOn = false) {
  const ended = state.session ?? savedPart();
  const unsent = seatGoesOn ? [] : (ended?.pending ?? []).filter(isLine).map(({ data }) => data.text);
  if (state.session && !seatGoesOn) forgetSeat(state.session.token);
  store('sessionStorage', 'session', null);
  Object.assign(state, { session: null, problem: '', farewell: { text, name: ended?.name ?? '', unsent } });
  redraw();
}

// Storing what is there already costs nothing: the browser leaves it as it is.
onRedraw(function saveForReload() {
  if (state.session) store('sessionStorage', 'session', partToSave(state.session));
});

onStatus((status) => {
  state.status = status;
  if (status === 'connected') sendWaitingLogin();
  else if (state.login) state.login.isSent = false;
  changeSession((session) => (session.isOnline = false));
});

on('welcome', (welcome) => {
  /** @param {{run: string, player: number} | null} known */
  const isSame = (known) => known?.run === welcome.run && known.player === welcome.player;
  if (!isSame(state.session)) {
    const saved = savedPart();
    state.session = { ...newSession(welcome), ...(isSame(saved) && saved) };
  }
  Object.assign(state, { login: null, farewell: null, heldSeats: [] });

  changeSession((session) => {
    session.name = welcome.name;
    session.nameNote = welcome.note ?? session.nameNote;
    session.isOnline = true;
    rememberSeat(session);
    emit('listLobbies', null);
    if (!session.isLoaded) emit('listMessages', null);
    sendPendingAgain(session);
  });
});

on('renamed', ({ name, note }) => changeSession((session) => {
  Object.assign(session, { name, nameNote: note });
  rememberSeat(session);
}));

on('pong', () => state.session && rememberSeat(state.session));

on('bye', ({ reason }) => {
  // After any other reason, NetMgr resumes.
  if (!GOODBYES[reason]) return;
  const hasEndedGame = reason === 'shutdown' && state.session?.game;
  endSession(GOODBYES[reason] + (hasEndedGame ? ' Your game has ended.' : ''), reason === 'replaced');
});

net.addEventListener(NetEvent.Sent, ({ cmd, data: envelope }) => {
  if (cmd === 'resume') triedToken = envelope.data.token;
});

on('error', ({ code, cmd }) => {
  if (cmd === 'login') state.login = null;
  if (code !== 'bad_token') return;
  forgetSeat(triedToken);
  // After a shutdown we have said why already.
  if (state.session || !state.farewell) {
    endSession(`${PLACE_LOST} Please board again.`);
    if (state.login) state.problem = PLACE_LOST;
  }
  sendWaitingLogin();
});

findHeldSeats();
addEventListener('focus', findHeldSeats);
