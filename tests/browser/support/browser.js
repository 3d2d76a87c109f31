// Chromium, and the things that a player does on the page.

import assert from 'node:assert/strict';
import { after, afterEach } from 'node:test';
import { chromium } from 'playwright-core';
import { findProgram } from './programs.js';
import { textClient } from './server.js';
import { DEADLINE_MILLIS } from './waiting.js';

const browser = await chromium.launch({ executablePath: findProgram('CHROMIUM', ['chromium']), args: ['--disable-gpu'] });
after(() => browser.close());

/** For each test, the unexpected errors in the consoles of its pages. */
const consoleErrors = new WeakMap();

// This runs before a test's own `after` hooks, so no page sees its server stop.
afterEach(async (test) => {
  const errors = [...(consoleErrors.get(test) ?? [])];
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(errors, []);
});

/** Chromium itself logs each attempt that the network refuses. */
export const OFFLINE = { expected: /^WebSocket connection to .* failed|^Failed to load resource/ };
export const PHONE = { viewport: { width: 360, height: 640 } };

/** A browser of one's own. The test fails if its console shows an error that `expected` does not match. */
export async function newPage(test, { expected, ...options } = {}) {
  const context = await browser.newContext({ reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(DEADLINE_MILLIS);
  if (!consoleErrors.has(test)) consoleErrors.set(test, []);
  const note = (error) => expected?.test(error) || consoleErrors.get(test).push(error);
  context.on('weberror', (error) => note(error.error().message));
  context.on('console', (message) => message.type() === 'error' && note(message.text()));
  return context.newPage();
}

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const inView = (page, view) => page.locator(`body[data-view=${view}]`).waitFor();
export const see = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
export const connected = (page) => see(page, '#status', /^Connected$/);

/** The text of each match, without the invisible marks that isolate names. */
export async function texts(page, selector) {
  return (await page.locator(selector).allTextContents()).map((text) => text.replace(/\p{Cf}/gu, ''));
}

export const said = (page) => texts(page, '.line .text');

export async function logIn(page, name) {
  await page.getByRole('textbox', { name: 'Your name' }).fill(name);
  await button(page, 'Board').click();
  await page.locator('#chat').waitFor();
}

export async function player(test, url, name, options) {
  const page = await newPage(test, options);
  await page.goto(url);
  await logIn(page, name);
  return page;
}

export async function createLobby(page, name = '') {
  await page.getByLabel('Name of the new lobby').fill(name);
  await button(page, 'Create a lobby').click();
  await inView(page, 'lobby');
}

export async function say(page, text) {
  const message = page.getByRole('textbox', { name: 'Message' });
  await message.fill(text);
  await message.press('Enter');
}

export const CHOICE = '.compartment[aria-disabled=false]';

/** Does `action`, and waits until the server has confirmed it or a later phase has begun. */
async function inThisPhase(page, action, confirmed) {
  const phase = await page.locator('h1').textContent();
  await action();
  await page.locator(`${confirmed}, h1:not(:text-is("${phase}"))`).first().waitFor();
}

export function sayReady(page, press = () => button(page, 'Ready').click()) {
  return inThisPhase(page, press, '#act:text-is("You are ready")');
}

/** Says Ready whenever that is asked, until this player owes a vote (true) or the game is over (false). */
export async function mustVote(page, pressReady) {
  for (;;) {
    await page.locator('#turn-bar.mine:visible, body[data-view=reveal]').first().waitFor();
    if ((await page.locator('body').getAttribute('data-view')) !== 'game') return false;
    if ((await page.locator(CHOICE).count()) > 0) return true;
    await sayReady(page, pressReady);
  }
}

/** Chooses a seat, and does not wait for the time that a lone player gets to correct it. */
async function chooseFirst(page) {
  const phase = await page.locator('h1').textContent();
  await page.locator(CHOICE).first().click();
  await page.locator(`.chosen, h1:not(:text-is("${phase}"))`).first().waitFor();
  // In one step, because the button goes away by itself.
  await page.locator('#act').evaluate((act) => act.textContent === 'Vote now' && act.click());
}

export function vote(page, choose = () => chooseFirst(page)) {
  return inThisPhase(page, choose, '.chosen:not(.pending)');
}

export async function playToTheEnd(page) {
  await page.locator('body:is([data-view=game], [data-view=reveal])').waitFor();
  while (await mustVote(page)) await vote(page);
}

/** A lone player in a running game. With `seedForGhost(test, 0, 1)` she is the original ghost. */
export async function playerInGame(test, url, options) {
  const page = await player(test, url, 'Anna', options);
  await createLobby(page);
  await button(page, 'Start the game').click();
  await inView(page, 'game');
  return page;
}

/** A running game of two: Anna on the page, and Ben at a terminal, who joined after her. */
export async function annaAndBenInGame(test, server) {
  const anna = await player(test, server.url, 'Anna');
  await createLobby(anna);
  const ben = await textClient(test, server, 'Ben');
  ben.send('JOINL$1');
  await see(anna, '#members li', 'Ben');
  await button(anna, 'Start the game').click();
  await inView(anna, 'game');
  return { anna, ben };
}

/** The envelopes that reach the page from now on, over any socket that it opens later. */
export function recordEnvelopes(page) {
  const envelopes = [];
  page.on('websocket', (socket) => {
    socket.on('framereceived', ({ payload }) => envelopes.push(JSON.parse(payload)));
  });
  return envelopes;
}
