// The chat's drawer and the banners, at 360 pixels.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PHONE, button, createLobby, player, say, see } from './support/browser.js';
import { hasFocus } from './support/keyboard.js';
import { startServer, textClient } from './support/server.js';

/** Whether the element is what a finger at its middle would touch. */
const isUncovered = (locator) => locator.evaluate((element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
});

test('a whisper that later lines push out of sight leaves a mark, until the drawer is opened', async (t) => {
  const server = await startServer(t);
  const anna = await player(t, server.url, 'Anna', PHONE);
  const ben = await textClient(t, server, 'Ben');
  ben.send('CHATA$one\nCHATA$two');
  await see(anna, '#unread', '2 new');
  ben.send('WHISP$Anna$psst\nCHATA$three\nCHATA$four');
  await see(anna, '.line', 'four');
  await anna.reload();
  await see(anna, '#unread', 'whisper');

  await button(anna, 'Chat').click();
  await anna.locator('#unread').waitFor({ state: 'hidden' });
});

test('Escape shuts the drawer, and the drawer never covers the focus', async (t) => {
  const anna = await player(t, (await startServer(t)).url, 'Anna', PHONE);
  await createLobby(anna);
  await button(anna, 'Chat').click();
  await anna.locator('#message').focus();
  await anna.keyboard.press('Escape');
  await anna.locator('#message').waitFor({ state: 'hidden' });
  assert.ok(await hasFocus(anna, '#toggle-chat'));

  await anna.keyboard.press('Enter');
  await anna.locator('#message').waitFor();
  while (!(await hasFocus(anna, '#start'))) {
    await anna.keyboard.press('Shift+Tab');
    const focused = anna.locator(':focus');
    assert.ok(await isUncovered(focused), await focused.evaluate((element) => element.outerHTML));
  }
});

test('a refusal does not cover what it is about', async (t) => {
  const anna = await player(t, `${(await startServer(t)).url}?lobby=7`, 'Anna', PHONE);
  const banner = await anna.locator('#problem').boundingBox();
  assert.ok(banner.y + banner.height <= (await anna.locator('main').boundingBox()).y);

  await button(anna, 'Chat').click();
  await anna.getByRole('radio', { name: 'Whisper' }).check();
  await anna.getByLabel('Whisper to').fill('Godot');
  await say(anna, 'Are you coming?');
  await see(anna, '#composer-note', 'Godot');
  for (const part of ['#composer-note', '#recipient', '#message']) assert.ok(await isUncovered(anna.locator(part)), part);
});
