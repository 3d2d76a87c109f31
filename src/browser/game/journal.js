// The journal: what this seat knows of each night and day that has ended.

import { drawList, find, setText } from '../shared/dom.js';
import { SECRET_VICTIM, tellDay, tellTurning, turnName } from '../shared/story.js';

/** @import { Game } from '../net/protocol.js' */

/** @typedef {{text: string, isNoisy: boolean}} Entry */

/**
 * One entry for each turn that has ended.
 * @param {Game} game
 * @returns {Entry[]}
 */
export function journalOf(game) {
  return game.victims.flatMap((_, index) => {
    const night = { text: recallNight(game, index), isNoisy: game.noise[index] ?? false };
    const day = game.days[index];
    return day ? [night, { text: tellDay(day, game.seats), isNoisy: false }] : [night];
  });
}

/** @param {Entry[]} entries */
export function drawJournal(entries) {
  drawList(find('#journal'), '#entry', entries, (_, index) => index, (row, entry, index) => {
    row.classList.toggle('noisy', entry.isNoisy);
    setText(find('.when', row), turnName(index + 1));
    setText(find('.what', row), entry.text);
  });
}

/**
 * @param {Game} game
 * @param {number} index
 */
function recallNight({ seat, seats, noise, days, victims }, index) {
  const victim = victims[index];
  if (seat === null) return SECRET_VICTIM;
  if (victim === seat) return 'You were turned into a ghost!';
  const wasOff = days.slice(0, index).some((day) => day.accused === seat && day.verdict === 'ghost');
  const heard = wasOff
    ? 'You spent the night off the train.'
    : `You heard ${noise[index] ? 'noise' : 'nothing'} in the night.`;
  return victim === null ? heard : `${tellTurning(seats[victim])} ${heard}`;
}
