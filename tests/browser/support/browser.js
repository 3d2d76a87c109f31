// Chromium, and the things that a player does on the page.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { DEADLINE_MILLIS } from './server.js';

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const found = folders.map((folder) => path.join(folder, 'chromium')).find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail('Put chromium on PATH, or set CHROMIUM.');
}

const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] });
after(() => browser.close());

/** A browser of one's own. The test fails if its console shows an error that `expected` does not match. */
export async function newPage(test, { expected, ...options } = {}) {
  const context = await browser.newContext({ reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(DEADLINE_MILLIS);
  const errors = [];
  context.on('weberror', (error) => errors.push(error.error().message));
  context.on('console', (message) => {
    if (message.type() === 'error') errors.push(message.text());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors.filter((error) => !expected?.test(error)), []);
  });
  return context.newPage();
}

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const inView = (page, view) => page.locator(`body[data-view=${view}]`).waitFor();
export const see = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();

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

/** Waits until this player owes a vote (true) or the game is over (false). */
export async function mustVote(page) {
  const owed = `#train:not(:has([aria-pressed=true])):has(${CHOICE})`;
  await page.locator(`${owed}, body[data-view=reveal]`).waitFor();
  return (await page.locator('body').getAttribute('data-view')) === 'game';
}

/** Votes by `choose`, and waits until the page shows the vote or a later phase. */
export async function vote(page, choose = () => page.locator(CHOICE).first().click()) {
  const phase = await page.locator('h1').textContent();
  await choose();
  await page.locator(`[aria-pressed=true], h1:not(:text-is("${phase}"))`).first().waitFor();
}

export async function playToTheEnd(page) {
  await page.locator('body:is([data-view=game], [data-view=reveal])').waitFor();
  while (await mustVote(page)) await vote(page);
}

/** The envelopes that reach the page from now on, over any socket that it opens later. */
export function recordEnvelopes(page) {
  const envelopes = [];
  page.on('websocket', (socket) => {
    socket.on('framereceived', ({ payload }) => envelopes.push(JSON.parse(payload)));
  });
  return envelopes;
}
