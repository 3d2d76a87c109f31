// JSON in the browser's storage. A browser that blocks storage throws, and then nothing is kept.

import { PAGE_URL } from '../net/connection.js';

/** @typedef {'sessionStorage' | 'localStorage'} Area one for each tab, or one for all tabs */

/**
 * @param {Area} area
 * @param {string} name
 * @returns {any} null if nothing is stored
 */
export function load(area, name) {
  try {
    return JSON.parse(window[area].getItem(keyOf(name)) ?? 'null');
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} prefix
 * @returns {any[]} every value whose name starts with `prefix`
 */
export function loadAll(area, prefix) {
  try {
    const entries = Object.entries(window[area]).filter(([key]) => key.startsWith(keyOf(prefix)));
    return entries.map(([, json]) => JSON.parse(json));
  } catch {
    return [];
  }
}

/**
 * @param {Area} area
 * @param {string} name
 * @param {unknown} value null removes it
 */
export function store(area, name, value) {
  try {
    if (value === null) window[area].removeItem(keyOf(name));
    else window[area].setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // The page works without it, until a reload.
  }
}

/**
 * Two servers can share an origin, under two paths of a reverse proxy.
 * @param {string} name
 */
const keyOf = (name) => `${PAGE_URL.pathname} ${name}`;
