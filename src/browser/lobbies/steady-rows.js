// When a lobby closes, the rows below it move up, and a click could land on the wrong lobby. So a
// closed lobby keeps its row while the mouse is over the list, and a row that has just moved says so.

/** @import { Lobby } from '../net/protocol.js' */
/** @import { Session } from '../state/state.js' */

/** @typedef {{lobby: Lobby, isClosed: boolean, hasJustMoved: boolean, movedAt: number}} Row */

const SETTLING_MILLIS = 800;
const MAX_CLOSED_ROWS = 20;

/** @type {WeakMap<Session, Row[]>} */
const lastRows = new WeakMap();

/**
 * @param {Session} session
 * @param {boolean} isPointedAt
 * @returns {Row[]}
 */
export function steadyRows(session, isPointedAt) {
  const { lobbies } = session;
  const before = lastRows.get(session) ?? [];
  const closed = before.map(({ lobby }) => lobby).filter(({ id }) => !lobbies.has(id));
  const kept = isPointedAt ? closed.slice(0, MAX_CLOSED_ROWS) : [];

  const rows = [...lobbies.values(), ...kept].sort((a, b) => a.id - b.id).map((lobby, index) => {
    const old = before[index] ?? { lobby, movedAt: 0 };
    const movedAt = old.lobby.id === lobby.id ? old.movedAt : Date.now();
    const hasJustMoved = Date.now() - movedAt < SETTLING_MILLIS;
    return { lobby, isClosed: !lobbies.has(lobby.id), hasJustMoved, movedAt };
  });
  lastRows.set(session, rows);
  return rows;
}
