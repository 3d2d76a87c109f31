// The card that tells the player their role and what it is for.

import { find, setText } from '../shared/dom.js';

/** @import { Role } from '../net/protocol.js' */

/** @type {Record<Role, {title: string, goal: string}>} */
export const ROLE_CARDS = {
  human: {
    title: 'You are human',
    goal: 'Find the original ghost. Noise means a ghost on one side of you, a victim on the other.',
  },
  ghost: {
    title: 'You are now a ghost',
    goal: 'You win with the ghosts. Pretend to be human, and protect the original ghost.',
  },
  originalGhost: {
    title: 'You are the original ghost',
    goal: 'Turn the humans into ghosts, and pretend to be human. If they accuse you, they win.',
  },
  kickedOff: {
    title: 'You were kicked off',
    goal: 'You no longer vote, walk or hear, but you can watch and chat. The ghosts may still win.',
  },
};

/**
 * @param {Role} role
 * @param {number} seat
 */
export function drawRoleCard(role, seat) {
  find('#role').dataset.role = role;
  find('#role').style.setProperty('--seat', String(seat));
  setText(find('#role h2'), ROLE_CARDS[role].title);
  setText(find('#role p'), ROLE_CARDS[role].goal);
}
