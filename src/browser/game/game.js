// A running game, from our seat: the train to vote on, our role, and what we know so far.

import { send } from '../net/connection.js';
import { find, isolated, drawList, setText } from '../shared/dom.js';
import { drawScene } from '../shared/scene.js';
import { state } from '../state/state.js';
import { tellDay, tellTurning, turnName } from '../shared/story.js';

/** @import { Game, Role } from '../net/protocol.js' */

/** @type {Record<Role, {title: string, goal: string}>} */
const ROLE_CARDS = {
  human: {
    title: 'You are human',
    goal: 'Find the original ghost. Noise means a ghost on one side of you, a victim on the other.',
  },
  ghost: {
    title: 'You are now a ghost',
    goal: 'You win with the ghosts. Pass for human, and keep suspicion off the original ghost.',
  },
  originalGhost: {
    title: 'You are the original ghost',
    goal: 'Turn the humans one by one, and pass for one of them. If they accuse you, they win.',
  },
  kickedOff: {
    title: 'You were kicked off',
    goal: 'You no longer vote, walk or hear, but you can watch and chat. The ghosts may still win.',
  },
};

/** @param {Game} game */
export function renderGame(game) {
  const card = ROLE_CARDS[game.role ?? 'human'];
  const entries = journal(game);
  drawScene({
    sky: game.phase === 'day' ? 'day' : 'night',
    kicker: `Seat ${game.seat} · ${card.title}`,
    title: turnName(game.turn),
    news: entries.at(-1)?.text ?? 'The train pulls out, and the lamps go low.',
    prompt: whatToDo(game),
    hasNames: true,
    hasClock: true,
    seats: game.seats.map((passenger, seat) => ({
      passenger,
      isMine: seat === game.seat,
      isChosen: seat === game.vote,
      flag: seat === game.vote ? 'your vote' : '',
      choose: game.choices.includes(seat) ? () => send('vote', { seat }) : undefined,
    })),
  });

  find('#role').dataset.role = game.role ?? 'human';
  find('#role').style.setProperty('--seat', String(game.seat));
  setText(find('#role h2'), card.title);
  setText(find('#role p'), card.goal);

  drawList(find('#journal'), '#entry', entries, (_, index) => index, (row, entry, index) => {
    row.classList.toggle('noisy', entry.isNoisy);
    setText(find('.when', row), turnName(index + 1));
    setText(find('.what', row), entry.text);
  });
}

/**
 * One entry for each turn that has passed.
 * @param {Game} game
 */
function journal(game) {
  return game.noise.flatMap((isNoisy, index) => {
    const night = { isNoisy, text: recallNight(game, index) };
    const day = game.days[index];
    return day ? [night, { isNoisy: false, text: tellDay(day, game.seats) }] : [night];
  });
}

/**
 * @param {Game} game
 * @param {number} index
 */
function recallNight({ seat, seats, noise, days }, index) {
  const victim = state.victims.get(index);
  if (victim === seat) return 'You were turned into a ghost!';
  const wasOff = days.slice(0, index).some((day) => day.accused === seat && day.verdict === 'ghost');
  const heard = wasOff
    ? 'You spent the night off the train.'
    : `You heard ${noise[index] ? 'noise' : 'nothing'} in the night.`;
  return victim === undefined ? heard : `${tellTurning(seats[victim])} ${heard}`;
}

/** @param {Game} game */
function whatToDo({ phase, role, choices, vote, seats }) {
  if (vote !== null) return `You vote for ${isolated(seats[vote].name)}. You can still change it.`;
  if (choices.length > 0) {
    return phase === 'night'
      ? 'Choose a human to turn. Everyone you walk past will hear you.'
      : 'Who is the original ghost? Talk it over, then choose a compartment.';
  }
  if (role === 'kickedOff') return 'You watch from beside the track.';
  return phase === 'night'
    ? 'The ghosts are choosing. Lie still and listen.'
    : 'The humans are voting. Join the talk, and pass for one of them.';
}
