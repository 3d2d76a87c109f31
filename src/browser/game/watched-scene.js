// A running game as a watcher sees it: only what every passenger knows.

import { FIRST_NIGHT, SECRET_VICTIM, tellDay, turnName } from '../shared/story.js';

/** @import { Game } from '../net/protocol.js' */
/** @import { Scene } from '../shared/scene.js' */

/**
 * @param {Game} game
 * @returns {Scene}
 */
export function watchedScene({ phase, turn, seats, days }) {
  const isDay = phase === 'day';
  const lastDay = days.at(-1);
  const evening = lastDay ? tellDay(lastDay, seats) : FIRST_NIGHT;
  return {
    sky: isDay ? 'day' : 'night',
    title: turnName(turn),
    news: isDay ? SECRET_VICTIM : evening,
    prompt: isDay ? 'The humans are voting.' : 'The ghosts are choosing.',
    hasNames: true,
    hasClock: true,
    seats: seats.map((passenger) => ({ passenger })),
  };
}
