// The scores and stored games, for a visitor who has not logged in.

import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { inView, newPage, see, texts } from './support/browser.js';
import { startServer } from './support/server.js';

const NOT_FOUND = { expected: /status of 404/ };

/** A server whose history has 60 games: Anna and Ben have won each, and Cleo has lost each. */
async function serverWithHistory(t) {
  const folder = await mkdtemp(path.join(os.tmpdir(), 'night-train-'));
  const sample = await readFile(new URL('../process/history-v1.jsonl', import.meta.url), 'utf8');
  const record = sample.trim().split('\n').map((line) => JSON.parse(line)).find(({ winner }) => winner);
  const isWinner = ({ role }) => (role === 'human') === (record.winner === 'humans');
  const [winners, losers] = [['Anna', 'Ben'], ['Cleo']];
  const passengers = record.passengers.map((passenger, seat) => {
    const name = (isWinner(passenger) ? winners : losers).shift();
    return { ...passenger, name: name ?? `Guest${seat}(NPC)`, npc: !name };
  });
  const lines = Array.from({ length: 60 }, (_, index) => JSON.stringify({ ...record, passengers, game: index + 1 }));
  const file = path.join(folder, 'history.jsonl');
  await writeFile(file, `${lines.join('\n')}\n`);
  const server = await startServer(t, { '--history': file });
  t.after(() => rm(folder, { recursive: true }));
  return server;
}

test('the scores need no login, and equal scores share a rank', async (t) => {
  const page = await newPage(t);
  await page.goto((await serverWithHistory(t)).url);
  await page.getByRole('link', { name: 'High scores' }).click();
  await see(page, '#scores tr', 'Cleo');
  assert.deepEqual(await texts(page, '#scores tr > :nth-child(-n + 2)'), ['1', 'Anna', '1', 'Ben', '3', 'Cleo']);
  assert.equal(await page.locator('#finished li').count(), 50);
});

test('any stored game opens by its link, and a link to no game says so', async (t) => {
  const { url } = await serverWithHistory(t);
  const page = await newPage(t, NOT_FOUND);
  await page.goto(`${url}#scores/2`);
  await inView(page, 'replay');
  await see(page, '#kicker', 'Game 2');

  await page.goto(`${url}#scores/61`);
  await see(page, '#news', 'This server has no game 61.');
  await page.goto(`${url}#scores/../nonsense`);
  await see(page, '#news', 'That link names no game.');
});
