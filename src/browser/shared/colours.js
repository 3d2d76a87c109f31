// A colour for each speaker. Hues are given out in order of appearance: a hash of the name would
// often give two of six passengers the same one.

/** Stepping round the colour wheel by this much keeps any few hues in a row far apart. */
const GOLDEN_ANGLE = 137.5;
const FIRST_HUE = 80;

/** @type {Map<number | string, number>} */
const hues = new Map();

/** @param {number | string} speaker a player's number, or the name of an NPC (a computer player) */
export function colourOf(speaker) {
  if (!hues.has(speaker)) hues.set(speaker, (FIRST_HUE + hues.size * GOLDEN_ANGLE) % 360);
  return `oklch(82% 0.12 ${hues.get(speaker)})`;
}
