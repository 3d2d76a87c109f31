// The rows of a table of high scores.

import { drawList, setText } from '../shared/dom.js';

/** @import { Score } from '../net/protocol.js' */

/**
 * @param {HTMLElement} body a `<tbody>`
 * @param {Score[]} scores
 * @param {string} [myName] this row is marked
 */
export function drawScoreTable(body, scores, myName) {
  drawList(body, '#score', scores, ({ name }) => name, (row, score) => {
    row.classList.toggle('mine', score.name === myName);
    const cells = [score.rank, score.name, score.games, score.wins, score.originalGhostWins];
    cells.forEach((text, column) => setText(row.children[column], text));
  });
}
