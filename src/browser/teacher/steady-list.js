// A live list that holds still while someone uses it, so that a click hits the row it was aimed at.

import { drawList } from '../shared/dom.js';

// On a touch screen, :hover stays on whatever was touched last.
const canHover = matchMedia('(hover: hover)');

/**
 * While the pointer or the keyboard is in the list, it has the class `held`, and no row moves
 * that is on the screen or above it. A row whose item has gone stays too, with the class `gone`.
 * @template Item
 * @param {HTMLElement} list
 * @param {string} template
 * @param {(item: Item) => string | number} keyOf
 * @param {(row: HTMLElement, item: Item, isGone: boolean) => void} fill
 * @returns {(items: Item[]) => void} what draws the list
 */
export function steadyList(list, template, keyOf, fill) {
  /** @type {Item[]} */
  let shown = [];

  return (items) => {
    const isHeld = (canHover.matches && list.matches(':hover')) || list.matches(':has(:focus-visible)');
    const isAboveScreenEnd = (/** @type {Element} */ row) => row.getBoundingClientRect().top < innerHeight;
    const heldCount = isHeld ? [...list.children].filter(isAboveScreenEnd).length : 0;
    // A Map keeps the place of a key that comes again, and takes its newer value.
    const rows = new Map([...shown.slice(0, heldCount), ...items].map((item) => [keyOf(item), item]));
    const present = new Set(items);
    shown = [...rows.values()];
    list.classList.toggle('held', isHeld);
    drawList(list, template, shown, keyOf, (row, item) => {
      row.classList.toggle('gone', !present.has(item));
      fill(row, item, !present.has(item));
    });
  };
}
