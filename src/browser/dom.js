// Small helpers for the DOM. Strings only ever become text nodes: nothing in the page parses HTML.

/**
 * The element that `selector` must match.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, root = document) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children);
  return created;
}

/** @param {string} selector a `<template>` with one element in it */
export function fromTemplate(selector) {
  const template = /** @type {HTMLTemplateElement} */ (find(selector));
  return document.importNode(find('*', template.content), true);
}

/**
 * Leaves text that is already right alone, or a screen reader would read it out again.
 * @param {Element} target
 * @param {string | number} text
 */
export function setText(target, text) {
  if (target.textContent !== String(text)) target.textContent = String(text);
}

/**
 * A name to put in a sentence. Without these marks a right-to-left name would take the numbers,
 * commas and other names around it along in its own direction.
 * @param {string | null} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/**
 * Gives `list` one copy of a template for each item. A row stays in the document for as long as
 * its key does, so an update takes away neither the focus nor a click that is half done.
 * @template Item
 * @param {HTMLElement} list
 * @param {string} template
 * @param {Item[]} items
 * @param {(item: Item, index: number) => string | number} keyOf
 * @param {(row: HTMLElement, item: Item, index: number) => void} fill
 */
export function renderList(list, template, items, keyOf, fill) {
  const keys = items.map((item, index) => String(keyOf(item, index)));
  const wanted = new Set(keys);
  const kept = new Map();
  for (const row of /** @type {HTMLElement[]} */ ([...list.children])) {
    if (wanted.has(row.dataset.key ?? '')) kept.set(row.dataset.key, row);
    else row.remove();
  }
  items.forEach((item, index) => {
    const row = kept.get(keys[index]) ?? fromTemplate(template);
    row.dataset.key = keys[index];
    fill(row, item, index);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  });
}

/**
 * @param {string} selector a form
 * @param {() => void} handler
 */
export function onSubmit(selector, handler) {
  find(selector).addEventListener('submit', (event) => {
    event.preventDefault();
    handler();
  });
}
