// What the server offers over plain HTTP, with no login.

/** @import { FinishedGame, Results } from './protocol.js' */

const TIMEOUT_MILLIS = 8000;

/**
 * Throws if the server cannot be reached or refuses.
 * @param {string} path relative, so that the page also works under a reverse proxy's sub-path
 * @returns {Promise<any>} null if there is no such thing
 */
export async function fetchJson(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`${path}: ${response.status} ${response.statusText}`);
  return response.json();
}

/** @returns {Promise<Results | null>} */
export const fetchResults = () => fetchJson('api/scores');

/**
 * @param {number} game
 * @returns {Promise<FinishedGame | null>}
 */
export const fetchGame = (game) => fetchJson(`api/games/${game}`);
