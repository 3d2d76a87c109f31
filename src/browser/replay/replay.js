// A finished game with nothing hidden, to step through: our own just now, or one from the history.

import { find, isolated, drawList, setText } from '../shared/dom.js';
import { drawScene } from '../shared/scene.js';
import { state } from '../state/state.js';
import { stepScene, stepsOf } from './steps.js';

/** @import { Day, FinishedGame, Game, Lobby, Night, Passenger, Winner } from '../net/protocol.js' */

/**
 * @typedef {object} Replay
 * @property {string} key tells one replay from another
 * @property {string} kicker
 * @property {string} [prompt]
 * @property {Passenger[]} passengers
 * @property {Night[]} nights
 * @property {Day[]} days
 * @property {Winner} winner
 * @property {number | null} [mySeat]
 * @property {boolean} [opensAtEnd]
 */

let shownKey = '';
let position = 0;

/**
 * @param {Game} game
 * @param {Lobby} lobby
 */
export function renderOwnReplay({ id, seat, role, seats, nights, days, winner }, { admin }) {
  const hasWon = (role === 'human') === (winner === 'humans');
  renderReplay({
    key: `own ${id}`,
    kicker: `Game over · you ${hasWon ? 'won' : 'lost'}`,
    prompt: admin === state.name ? '' : `Waiting for ${isolated(admin)} to start another game.`,
    passengers: seats,
    nights: nights ?? [],
    days,
    winner,
    mySeat: seat,
    opensAtEnd: true,
  });
}

/** @param {FinishedGame} past */
export function renderPastReplay(past) {
  const kicker = `Game ${past.game} · ${isolated(past.lobby.name)}`;
  renderReplay({ ...past, key: `past ${past.game}`, kicker });
}

/** @param {Replay} replay */
function renderReplay(replay) {
  const steps = stepsOf(replay);
  if (replay.key !== shownKey) position = replay.opensAtEnd ? steps.length - 1 : 0;
  shownKey = replay.key;

  const { passengers, mySeat, kicker, prompt } = replay;
  drawScene({ ...stepScene(steps[position], passengers, mySeat), kicker, prompt });

  /**
   * @param {HTMLElement} button
   * @param {number} target
   */
  function leadTo(button, target) {
    button.ariaDisabled = String(!steps[target]);
    button.onclick = () => {
      if (!steps[target]) return;
      position = target;
      renderReplay(replay);
    };
  }
  leadTo(find('#earlier'), position - 1);
  leadTo(find('#later'), position + 1);
  drawList(find('#steps'), '#step', steps, (_, index) => index, (row, { title, text }, index) => {
    setText(find('.when', row), title);
    setText(find('.what', row), text);
    find('button', row).ariaCurrent = index === position ? 'step' : null;
    leadTo(find('button', row), index);
  });
}
