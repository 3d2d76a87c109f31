// The picture at the top of every view: a sky, a headline, and the train with six compartments.
// A view describes what it wants shown. The elements stay, so the focus and the animations do too.

import { find, fromTemplate, setText } from './dom.js';
import { SEAT_COUNT } from './protocol.js';
import { ROLE_NAMES } from './story.js';

/** @import { Passenger } from './protocol.js' */

/**
 * @typedef {object} Compartment
 * @property {Passenger | null} passenger null leaves it dark
 * @property {boolean} [isMine]
 * @property {string} [flag] a word or two above the roof
 * @property {boolean} [isChosen] the one that this phase is about: voted for, turned or accused
 * @property {() => void} [choose] what a click does, if it can be chosen
 */

/**
 * @typedef {object} Scene
 * @property {'night' | 'day'} sky
 * @property {string} [kicker] a line above the title
 * @property {string} title
 * @property {string} [news] what has happened
 * @property {string} [prompt] what to do about it
 * @property {Compartment[]} seats
 * @property {boolean} [hasNames] without names the train is only an ornament
 */

/** @type {Compartment[]} */
export const POSTER_PASSENGERS = Array.from({ length: SEAT_COUNT }, (_, seat) => ({
  passenger: { name: '', npc: false, role: seat === 4 ? 'ghost' : null },
}));

const train = find('#train');
const carriages = train.querySelectorAll('.carriage');
const compartments = Array.from({ length: SEAT_COUNT }, (_, seat) => {
  const button = fromTemplate('#compartment');
  button.style.setProperty('--seat', String(seat));
  setText(find('.number', button), seat);
  carriages[seat < SEAT_COUNT / 2 ? 0 : 1].append(button);
  return button;
});

/** @param {Scene} scene */
export function showScene({ sky, kicker = '', title, news = '', prompt = '', seats, hasNames }) {
  find('#scene').dataset.sky = sky;
  setText(find('#kicker'), kicker);
  setText(find('h1'), title);
  setText(find('#news'), news);
  setText(find('#prompt'), prompt);
  train.inert = !hasNames;
  seats.forEach(fillCompartment);
}

/**
 * @param {Compartment} compartment
 * @param {number} seat
 */
function fillCompartment({ passenger, isMine, flag = '', isChosen = false, choose }, seat) {
  const button = compartments[seat];
  const name = passenger?.name.replace(/\(NPC\)$/, '') ?? '';
  const kind = passenger?.npc ? 'NPC' : '';
  const role = passenger?.role ? ROLE_NAMES[passenger.role] : '';
  const owner = isMine ? 'you' : '';

  button.dataset.role = passenger ? (passenger.role ?? 'unknown') : 'empty';
  button.classList.toggle('mine', Boolean(isMine));
  button.classList.toggle('chosen', isChosen);
  setText(find('.name', button), name);
  setText(find('.details', button), role || kind);
  setText(find('.flag', button), flag || owner);

  button.ariaLabel = [`Seat ${seat}: ${name}`, owner, kind, role, flag].filter(Boolean).join(', ');
  button.ariaPressed = choose ? String(isChosen) : null;
  // Not `disabled`, which would throw the focus away whenever a phase ends.
  button.ariaDisabled = String(!choose);
  button.onclick = choose ?? null;
}
