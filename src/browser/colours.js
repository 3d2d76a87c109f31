// A colour for each name. Hues are dealt in order of appearance: a hash of the name would often
// give two of six passengers the same one.

/** Stepping round the colour wheel by this much keeps any few hues in a row far apart. */
const GOLDEN_ANGLE = 137.5;
const FIRST_HUE = 80;

/** @type {Map<string, number>} */
const hues = new Map();

/** @param {string} name */
export function colourOf(name) {
  if (!hues.has(name)) hues.set(name, (FIRST_HUE + hues.size * GOLDEN_ANGLE) % 360);
  return `oklch(82% 0.12 ${hues.get(name)})`;
}
