// All that the player's page knows. Messages and clicks change it and call `redraw`; the screens
// only draw it.

/** @import { Command, FinishedGame, Game, Line, Lobby, Messages, Results } from '../net/protocol.js' */

/**
 * A command that the server has not answered yet. Its `ref` makes it safe to send again.
 * @typedef {Command & {ref: string, askedAt: number}} Pending
 */

/** @typedef {Pending & {cmd: 'chat' | 'whisper'}} PendingLine */

/**
 * All that belongs to one player in one run of the server. It is dropped as a whole.
 * @typedef {ReturnType<typeof newSession>} Session
 */

/** @param {Messages['welcome']} welcome */
export const newSession = ({ run, player, name, token }) => ({
  run,
  player,
  name,
  token,
  /** Why the name is not the one that the player asked for. */
  nameNote: /** @type {string | null} */ (null),
  /** Whether the server has welcomed us on the socket that is open now. */
  isOnline: false,
  /** Whether the lobby, the game and the earlier messages have arrived. */
  isLoaded: false,

  lobbies: /** @type {Map<number, Lobby>} */ (new Map()),
  /** The names of those in no lobby. */
  outside: /** @type {string[]} */ ([]),
  /** The latest name that the server has given for each player's number. */
  names: /** @type {Map<number, string>} */ (new Map()),
  lobby: /** @type {Lobby | null} */ (null),
  /** Why we are no longer in a lobby. */
  leavingNote: '',

  /** Our lobby's game, while it runs. */
  game: /** @type {Game | null} */ (null),
  /** When its phase ends at the latest, and at the earliest. */
  deadline: 0,
  earliestEnd: 0,
  /** A seat that the player has chosen and can still correct, before it is sent as a vote. */
  choice: /** @type {{seat: number, sendAt: number} | null} */ (null),
  /** The last game that has ended, until the player goes on to the next. */
  reveal: /** @type {Game | null} */ (null),

  /** In the order of their ids. */
  lines: /** @type {Line[]} */ ([]),
  lastReadId: -1,
  dismissedAnnouncementId: -1,
  isDrawerOpen: false,
  /** Who gets a whisper. Once we know the player's number, a rename cannot misdirect it. */
  recipient: /** @type {{name: string, player?: number}} */ ({ name: '' }),
  /** Why the message in the form was not sent. */
  composerNote: '',

  pending: /** @type {Pending[]} */ ([]),
  refusedLines: /** @type {(PendingLine & {reason: string})[]} */ ([]),
});

export const state = {
  /** The connection's status, as NetMgr gives it. */
  status: 'connecting',
  /** Null until the server has welcomed us. */
  session: /** @type {Session | null} */ (null),
  /** A login that the server has not answered yet. */
  login: /** @type {{name: string, isSent: boolean} | null} */ (null),
  /** How the last session ended, its name, and the lines that the server never confirmed. */
  farewell: /** @type {{text: string, name: string, unsent: string[]} | null} */ (null),
  /** The players of this browser whose tabs were closed a short time ago. */
  heldSeats: /** @type {{name: string, token: string}[]} */ ([]),
  /** Why the last request failed. */
  problem: '',

  /** The scores, and the game that the address names: null if the server has no such game. */
  results: /** @type {Results | null} */ (null),
  opened: /** @type {{id: string, record: FinishedGame | null} | null} */ (null),
  /** The step that the player has chosen in the replay with this key. */
  replay: { key: '', position: 0 },
};

/**
 * Whether we only watch our lobby.
 * @param {Session} session
 */
export function isWatching({ lobby, player }) {
  return lobby !== null && !lobby.players.some((member) => member.player === player);
}

/** Messages that arrive together are drawn together. */
const REDRAW_DELAY_MILLIS = 15;

/** @type {(() => void)[]} */
const drawers = [];
let isRedrawDue = false;

/** @param {() => void} draw */
export function onRedraw(draw) {
  drawers.push(draw);
}

export function redraw() {
  if (isRedrawDue) return;
  isRedrawDue = true;
  // Not requestAnimationFrame: a tab in the background must still change its title.
  setTimeout(() => {
    isRedrawDue = false;
    for (const draw of drawers) draw();
  }, REDRAW_DELAY_MILLIS);
}

/**
 * Changes the session, if there is one, and draws the page again.
 * @param {(session: Session) => void} change
 */
export function changeSession(change) {
  if (state.session) change(state.session);
  redraw();
}
