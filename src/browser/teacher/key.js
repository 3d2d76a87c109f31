// The teacher's key. It arrives in the link, and leaves the address bar at once, because the
// screen may be on a projector. This tab remembers it, so that a reload works.

import { load, store } from '../shared/storage.js';

/** @type {string} */
let key = load('sessionStorage', 'teacher key') ?? '';

/** Empty if there is none. */
export const teacherKey = () => key;

/** @param {string} newKey empty to forget it */
export function keepKey(newKey) {
  key = newKey;
  store('sessionStorage', 'teacher key', key);
}

/**
 * @param {string} link
 * @returns {string | undefined} undefined if this is not the teacher's link
 */
export function keyInLink(link) {
  const encoded = link.match(/#teacher\/(.+)/)?.[1];
  try {
    return encoded && decodeURIComponent(encoded);
  } catch {
    return encoded; // A key with a % in it, typed by hand.
  }
}

export function takeKeyFromAddress() {
  const given = keyInLink(location.hash);
  if (given) keepKey(given);
  history.replaceState(null, '', '#teacher');
}
