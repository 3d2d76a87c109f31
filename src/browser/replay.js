// A finished game with nothing hidden, to step through: our own just now, or one from the history.

import { find, isolated, renderList, setText } from './dom.js';
import { showScene } from './scene.js';
import { state } from './state.js';
import { outcome, tellDay, tellNight, turnName } from './story.js';

/** @import { Day, FinishedGame, Game, Lobby, Night, Passenger, Role, Winner } from './protocol.js' */

/**
 * @typedef {object} Replay
 * @property {string} key tells one replay from another
 * @property {string} kicker
 * @property {string} [prompt]
 * @property {Passenger[]} passengers
 * @property {Night[]} nights
 * @property {Day[]} days
 * @property {Winner} winner
 * @property {number} [mySeat]
 * @property {boolean} [opensAtEnd]
 */

/**
 * @typedef {object} Step
 * @property {'night' | 'day'} sky
 * @property {string} title
 * @property {string} text
 * @property {Role[]} roles as they are after this step
 * @property {Record<number, string>} flags by seat
 * @property {number | null} [chosen]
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

  const step = steps[position];
  showScene({
    sky: step.sky,
    kicker: replay.kicker,
    title: step.title,
    news: step.text,
    prompt: replay.prompt,
    hasNames: true,
    seats: replay.passengers.map((passenger, seat) => ({
      passenger: { ...passenger, role: step.roles[seat] },
      isMine: seat === replay.mySeat,
      isChosen: seat === step.chosen,
      flag: step.flags[seat],
    })),
  });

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
  renderList(find('#steps'), '#step', steps, (_, index) => index, (row, { title, text }, index) => {
    setText(find('.when', row), title);
    setText(find('.what', row), text);
    find('button', row).ariaCurrent = index === position ? 'step' : null;
    leadTo(find('button', row), index);
  });
}

/**
 * Plays the game again from its record, which holds only the roles at the end.
 * @param {Replay} replay
 * @returns {Step[]}
 */
function stepsOf({ passengers, nights, days, winner }) {
  const original = passengers.findIndex(({ role }) => role === 'originalGhost');
  const culprit = isolated(passengers[original]?.name ?? 'Nobody');
  /** @type {Role[]} */
  let roles = passengers.map((_, seat) => (seat === original ? 'originalGhost' : 'human'));
  /** @type {Step[]} */
  const steps = [{
    sky: 'night',
    title: 'Departure',
    text: `${culprit} boarded as the original ghost.`,
    roles,
    flags: {},
  }];

  nights.forEach((night, index) => {
    roles = roles.with(night.victim, 'ghost');
    const hearers = Object.fromEntries(night.heard.map((seat) => [seat, 'heard noise']));
    steps.push({
      sky: 'night',
      title: turnName(steps.length),
      text: tellNight(night, passengers),
      roles,
      flags: { ...hearers, [night.victim]: 'turned' },
      chosen: night.victim,
    });

    const day = days[index];
    if (!day) return;
    if (day.accused !== null && day.verdict === 'ghost') roles = roles.with(day.accused, 'kickedOff');
    steps.push({
      sky: 'day',
      title: turnName(steps.length),
      text: tellDay(day, passengers),
      roles,
      flags: day.accused === null ? {} : { [day.accused]: 'accused' },
      chosen: day.accused,
    });
  });

  const sky = winner === 'humans' ? 'day' : 'night';
  const text = `${culprit} was the original ghost.`;
  return [...steps, { sky, title: outcome(winner), text, roles, flags: {} }];
}
