// What the page knows. Only the server's messages change it, and the views only read it.

import { net, on } from '../net/connection.js';

/** @import { FinishedGame, Game, Lobby, Messages, RunningGame, Score } from '../net/protocol.js' */

const emptyState = () => ({
  /** Null until the server has welcomed us. */
  name: /** @type {string | null} */ (null),
  lobbies: /** @type {Map<number, Lobby>} */ (new Map()),
  lobby: /** @type {Lobby | null} */ (null),
  /** Our lobby's running or last game, if we had a seat in it. */
  game: /** @type {Game | null} */ (null),
  /** Who was turned on each night of that game, as far as this page has seen it happen. */
  victims: /** @type {Map<number, number>} */ (new Map()),
  scores: /** @type {Score[]} */ ([]),
  running: /** @type {RunningGame[]} */ ([]),
  finished: /** @type {FinishedGame[]} */ ([]),
});

export const state = emptyState();

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

export function isPlaying() {
  return state.game !== null && state.game.phase !== 'over';
}

/**
 * @template {keyof Messages} Cmd
 * @param {Cmd} cmd
 * @param {(data: Messages[Cmd]) => void} change
 */
function update(cmd, change) {
  on(cmd, (data) => {
    change(data);
    for (const listener of listeners) listener();
  });
}

/** Without a token we are nobody: we quit, were kicked or replaced, or stayed away too long. */
function forgetIfLoggedOut() {
  if (!net.canResume()) Object.assign(state, emptyState());
}

/**
 * A human sees only their own seat as human, so only the victim and the ghosts find one here.
 * @param {Game} night
 * @param {Game} morning
 */
function noteVictim(night, morning) {
  const victim = morning.seats.findIndex(
    ({ role }, seat) => role === 'ghost' && night.seats[seat].role === 'human',
  );
  if (victim >= 0) state.victims.set(night.noise.length, victim);
}

update('welcome', ({ name }) => {
  state.name = name;
  net.emit('listLobbies');
});
update('renamed', ({ name }) => (state.name = name));
update('bye', forgetIfLoggedOut);
update('error', forgetIfLoggedOut);

update('lobbies', ({ lobbies }) => {
  state.lobbies = new Map(lobbies.map((lobby) => [lobby.id, lobby]));
});
update('lobbyChanged', (lobby) => state.lobbies.set(lobby.id, lobby));
update('lobbyClosed', ({ id }) => state.lobbies.delete(id));

update('lobby', (lobby) => {
  if (lobby?.id !== state.lobby?.id) state.game = null;
  state.lobby = lobby;
});
update('game', (game) => {
  if (game.id !== state.game?.id) state.victims.clear();
  else if (game.phase === 'day' && game.turn === state.game.turn + 1) noteVictim(state.game, game);
  state.game = game;
});

update('highScores', ({ scores }) => (state.scores = scores));
update('games', ({ running, finished }) => Object.assign(state, { running, finished }));
