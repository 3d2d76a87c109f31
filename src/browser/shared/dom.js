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
 * The same for an attribute. Null removes it.
 * @param {Element} target
 * @param {string} name
 * @param {string | boolean | null} value
 */
export function setAttribute(target, name, value) {
  if (value === null) target.removeAttribute(name);
  else if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
}

/**
 * Says what a button does, or that it does nothing now. It is never `disabled`, which would take
 * the focus away from it.
 * @param {HTMLElement} button
 * @param {((event: MouseEvent) => unknown) | undefined | false} action
 */
export function setAction(button, action) {
  setAttribute(button, 'aria-disabled', !action);
  button.onclick = action || null;
}

/**
 * A name to put in a sentence. Without these marks a right-to-left name would reorder the numbers,
 * commas and other names around it.
 * @param {string | null} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/**
 * The server's sentence, with each of `names` isolated where it occurs.
 * @param {string} text
 * @param {string[]} names
 */
export function withIsolated(text, names) {
  const patterns = names
    .filter((name) => /[^ -~]/.test(name)) // Plain ASCII reorders nothing.
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return patterns.length === 0 ? text : text.replace(RegExp(patterns.join('|'), 'g'), isolated);
}

/**
 * The same as `find`, for an `<input>`.
 * @param {string} selector
 * @returns {HTMLInputElement}
 */
export function findInput(selector) {
  return find(selector);
}

/**
 * Gives `list` one row for each item. A row stays in the document for as long as its key does,
 * so an update takes away neither the focus nor a click that is half done.
 * @template Item
 * @param {HTMLElement} list
 * @param {string | ((item: Item) => HTMLElement)} template a `<template>`, or what makes a row
 * @param {Item[]} items
 * @param {(item: Item, index: number) => string | number} keyOf
 * @param {(row: HTMLElement, item: Item, index: number) => void} fill
 */
export function drawList(list, template, items, keyOf, fill) {
  const keys = items.map((item, index) => String(keyOf(item, index)));
  const wanted = new Set(keys);
  const kept = new Map();
  for (const row of /** @type {HTMLElement[]} */ ([...list.children])) {
    if (wanted.has(row.dataset.key ?? '')) kept.set(row.dataset.key, row);
    else row.remove();
  }
  let next = list.firstElementChild;
  items.forEach((item, index) => {
    let row = kept.get(keys[index]);
    if (!row) {
      row = typeof template === 'string' ? fromTemplate(template) : template(item);
      row.dataset.key = keys[index];
    }
    fill(row, item, index);
    if (row === next) next = row.nextElementSibling;
    else list.insertBefore(row, next);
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
