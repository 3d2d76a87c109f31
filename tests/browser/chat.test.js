import assert from 'node:assert/strict';
import { test } from 'node:test';
import { annaAndBenInGame, button, createLobby, inView, player, said, say, see, texts } from './support/browser.js';
import { startServer, textClient } from './support/server.js';

const draft = (page) => page.getByRole('textbox', { name: 'Message' }).inputValue();

test('lobby chat, broadcasts and whispers reach their audiences and are told apart', async (t) => {
  const server = await startServer(t);
  const anna = await player(t, server.url, 'Anna');
  const ben = await textClient(t, server, 'Ben');
  await createLobby(anna);

  await say(anna, 'for the lobby');
  await anna.getByRole('radio', { name: 'Everyone' }).check();
  await say(anna, 'for everyone');
  assert.equal((await ben.next(/^CHATM\$(.*)/))[1], 'Anna: for everyone');

  ben.send('WHISP$Anna$for Anna');
  await anna.locator('.whisper .sender').click();
  await say(anna, 'for Ben');
  await ben.next(/^CHATM\$Anna whispers: for Ben$/);
  await see(anna, '.line', 'for Ben');
  assert.deepEqual(
    (await anna.locator('.line .heading').allInnerTexts()).map((text) => text.replace(/\p{Cf}/gu, '')),
    ['Anna', 'Anna to everyone', 'Ben whispers to you', 'Anna whispers to Ben'],
  );

  const colours = await anna.locator('.sender').evaluateAll((senders) =>
    senders.map((sender) => getComputedStyle(sender).color));
  assert.deepEqual(colours.map((colour) => colour === colours[0]), [true, true, false, true]);
});

test("joining brings a lobby's history, and leaving takes it away", async (t) => {
  const server = await startServer(t);
  const ben = await textClient(t, server, 'Ben');
  ben.send('CRTLB\nCHATL$one\nCHATL$two');
  await ben.next(/Ben: two$/);

  const anna = await player(t, server.url, 'Anna');
  for (let visit = 0; visit < 2; visit += 1) {
    await anna.getByRole('button', { name: /^Join/ }).click();
    await see(anna, '.line', 'two');
    assert.deepEqual(await said(anna), ['one', 'two']);
    await button(anna, 'Leave').click();
    await inView(anna, 'lobbies');
    assert.deepEqual(await said(anna), []);
  }
});

test('the log follows new lines, except while older ones are being read', async (t) => {
  const server = await startServer(t);
  const anna = await player(t, server.url, 'Anna');
  const ben = await textClient(t, server, 'Ben');
  const log = anna.getByRole('log');
  const pixelsBelow = () => log.evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight);

  for (let number = 1; number <= 40; number += 1) ben.send(`CHATA$line ${number}`);
  await see(anna, '.line', 'line 40');
  assert.ok((await pixelsBelow()) <= 1);

  await log.evaluate((it) => (it.scrollTop = 100));
  ben.send('CHATA$news');
  await see(anna, '.line', 'news');
  assert.equal(await log.evaluate((it) => it.scrollTop), 100);

  await button(anna, 'New messages').click();
  await button(anna, 'New messages').waitFor({ state: 'hidden' });
  assert.ok((await pixelsBelow()) <= 1);
});

test('a long chat keeps its newest lines, and follows them when the screen changes', async (t) => {
  const server = await startServer(t, { '--rate-limit': 0 });
  const anna = await player(t, server.url, 'Anna');
  const ben = await textClient(t, server, 'Ben');
  const lines = Array.from({ length: 450 }, (_, index) => `${'clack '.repeat(12)}${index}`);
  for (const line of lines) ben.send(`CHATA$${line}`);
  await see(anna, '.line', lines.at(-1));
  assert.deepEqual(await said(anna), lines.slice(-400));

  for (const width of [360, 1280, 1000]) {
    await anna.setViewportSize({ width, height: 640 });
    await anna.waitForFunction((wanted) => {
      const log = document.querySelector('#chat-log');
      return innerWidth === wanted && log.scrollHeight - log.scrollTop - log.clientHeight <= 1;
    }, width);
  }
});

test('a message that is refused is explained, and not lost', async (t) => {
  const anna = await player(t, (await startServer(t)).url, 'Anna');
  await say(anna, '🚂'.repeat(1000));
  await see(anna, '.line', '🚂'.repeat(1000));
  await say(anna, 'x'.repeat(9000));
  await see(anna, '#composer-note', 'at most 1000 characters');
  assert.equal((await draft(anna)).length, 9000);

  await anna.getByRole('radio', { name: 'Whisper' }).check();
  await anna.getByLabel('Whisper to').fill('Godot');
  await say(anna, 'Are you coming?');
  await see(anna, '#composer-note', 'Godot');
  assert.equal(await draft(anna), 'Are you coming?');
});

test('a whisper follows its recipient through a rename, and never reaches the next holder of the name', async (t) => {
  const server = await startServer(t);
  const anna = await player(t, server.url, 'Anna');
  const ben = await textClient(t, server, 'Ben');
  await anna.getByRole('radio', { name: 'Whisper' }).check();
  await anna.getByLabel('Whisper to').fill('ben');
  await say(anna, 'one');
  await see(anna, '.line', 'one');

  ben.send('NAMEC$Bernard');
  await ben.next(/^CHNAM\$Bernard/);
  const impostor = await textClient(t, server, 'Ben');
  await see(anna, '.notice', 'nickname to Bernard');
  assert.equal(await anna.getByLabel('Whisper to').inputValue(), 'Bernard');
  await say(anna, 'two');
  await ben.next(/whispers: two$/);

  ben.send('QUITR');
  await see(anna, '.notice', 'Bernard has left');
  impostor.send('NAMEC$Bernard\nCHATA$It is me');
  await see(anna, '.line', 'It is me');
  await say(anna, 'three');
  await see(anna, '#composer-note', 'Not sent');
  assert.equal(await draft(anna), 'three');
  assert.equal(await anna.getByLabel('Whisper to').inputValue(), '');
  assert.deepEqual(await said(anna), ['one', 'two', 'It is me']);
});

test("a lobby's chat tells of its own players only, also in mid-game", async (t) => {
  const server = await startServer(t);
  const { anna, ben } = await annaAndBenInGame(t, server);

  const stranger = await textClient(t, server, 'Stranger');
  stranger.send('CRTLB\nNAMEC$Stranger2');
  await stranger.next(/^CHNAM\$Stranger2/);
  ben.send('NAMEC$Bernard\nQUITR');
  await see(anna, '.notice', 'nickname to Bernard');
  await see(anna, '.notice', 'Bernard has left the server');
  await see(anna, '.notice', 'takes over seat');
  assert.deepEqual((await texts(anna, '.notice')).filter((text) => /Stranger/.test(text)), []);
});

test('right-to-left names are isolated in notices', async (t) => {
  const server = await startServer(t);
  const anna = await player(t, server.url, 'Anna');
  (await textClient(t, server, 'שרה')).send('NAMEC$ليلى 2');
  const notice = await anna.locator('.notice', { hasText: 'nickname' }).textContent();
  assert.equal(notice, '\u2068שרה\u2069 has changed their nickname to \u2068ليلى 2\u2069');
});

test('on a phone, typing in the chat leaves the page where it is', async (t) => {
  const viewport = { width: 360, height: 740 };
  const anna = await player(t, (await startServer(t)).url, 'Anna', { viewport });
  // Playwright's own clicks scroll the page.
  await anna.locator('#toggle-chat').dispatchEvent('click');
  await anna.locator('#message').focus();
  await anna.keyboard.type('Still here\n');
  await see(anna, '.line', 'Still here');
  assert.equal(await anna.evaluate(() => scrollY), 0);
});

test('the wire panel shows envelopes both ways, but not the token', async (t) => {
  const anna = await player(t, (await startServer(t)).url, 'Anna');
  await button(anna, 'Wire').click();
  await see(anna, '#wire .sent', '{"cmd":"login","data":{"name":"Anna"},"cmdType":1}');
  await see(anna, '#wire .received', '"token":"(hidden)"');
  assert.doesNotMatch(await anna.locator('#wire').textContent(), /[0-9a-f]{32}/);
});

test('the wire panel keeps repeated spaces, shortens long envelopes, and the scores add nothing to it', async (t) => {
  const anna = await player(t, (await startServer(t)).url, 'Anna');
  await button(anna, 'Wire').click();
  await say(anna, `a   b${'c'.repeat(995)}`);
  await see(anna, '.line', 'ccc');
  const sent = anna.locator('#wire .sent').last();
  assert.match(await sent.innerText(), /a {3}b/);
  await sent.getByRole('button', { name: /^Show all/ }).click();
  assert.match(await sent.innerText(), /c{995}/);

  await button(anna, 'Clear').click();
  await anna.getByRole('link', { name: 'High scores' }).click();
  await anna.getByText('No game has finished yet').waitFor();
  assert.equal(await anna.locator('#wire-log p').count(), 0);
});
