// A short message that floats over the page and goes away by itself.

import { element, find } from '../shared/dom.js';

const TOAST_MILLIS = 6000;

/** @param {string} text */
export function toast(text) {
  const message = element('p', '', text);
  find('#toast').replaceChildren(message);
  setTimeout(() => message.remove(), TOAST_MILLIS);
}
