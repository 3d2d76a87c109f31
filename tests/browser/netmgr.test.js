// NetMgr without our page: imported, as a student would, into a page on another origin.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { test } from 'node:test';
import { OFFLINE, newPage } from './support/browser.js';
import { startRelay, startServer } from './support/server.js';

/** In the page, `net` is the NetMgr, `received` its envelopes and `statuses` its changes of status. */
async function studentPage(t, server, options) {
  const site = http.createServer((_, response) => {
    response.writeHead(200, { 'Content-Type': 'text/html' }).end('<!doctype html><title>Mine</title>');
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());

  const page = await newPage(t, options);
  await page.clock.install();
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  await page.evaluate(async (url) => {
    const exported = await import(`${url}netmgr.js`);
    const net = exported.NetMgr.getInstance();
    Object.assign(window, exported, { net, received: [], statuses: [] });
    net.addEventListener(exported.NetEvent.Net, ({ data }) => window.received.push(data));
    net.addEventListener(exported.NetEvent.Status, ({ cmd }) => window.statuses.push(cmd));
  }, server.url);
  return page;
}

const emit = (page, ...args) => page.evaluate(([cmd, data]) => window.net.emit(cmd, data), args);
const statuses = (page) => page.evaluate(() => window.statuses);

/** Waits for the `count`th envelope with this command. */
async function receive(page, cmd, count = 1) {
  const nth = ([wanted, index]) => window.received.filter((it) => it.cmd === wanted)[index];
  return (await page.waitForFunction(nth, [cmd, count - 1])).jsonValue();
}

async function connect(page, { port }) {
  await page.evaluate((to) => window.net.startSocket('127.0.0.1', to), port);
  await page.waitForFunction(() => window.net.getStatus());
}

async function logIn(page, server) {
  await connect(page, server);
  await emit(page, 'login', { name: 'Anna' });
  return (await receive(page, 'welcome')).data.token;
}

test('it is a singleton that connects once and passes envelopes both ways', async (t) => {
  const server = await startServer(t);
  const page = await studentPage(t, server);
  assert.deepEqual(await page.evaluate(() => window.CmdType), { RECHARGE: 0, NET: 1, OTHER: 2 });
  assert.ok(await page.evaluate(() => window.NetMgr.getInstance() === window.net));
  assert.equal(await page.evaluate(() => window.net.getStatus()), false);
  assert.equal(await emit(page, 'ping'), false);

  let sockets = 0;
  page.on('websocket', () => (sockets += 1));
  await page.evaluate((port) => {
    window.net.startSocket('127.0.0.1', port);
    window.net.startSocket('127.0.0.1', port);
  }, server.port);
  await logIn(page, server);
  assert.equal(await emit(page, 'rename', { name: 'Ben' }), true);
  assert.deepEqual(await receive(page, 'renamed'), { cmd: 'renamed', data: { name: 'Ben', note: null }, cmdType: 1 });
  assert.equal(sockets, 1);
  assert.deepEqual(await statuses(page), ['connecting', 'connected']);
});

test('a listener that throws does not stop the others, and a removed one hears nothing', async (t) => {
  const server = await startServer(t);
  const page = await studentPage(t, server, { expected: /a bug in my listener/ });
  await connect(page, server);
  const heard = await page.evaluate(() => new Promise((resolve) => {
    const { net, NetEvent } = window;
    const removed = () => resolve('the removed listener');
    net.addEventListener(NetEvent.Net, removed);
    net.removeEventListener(NetEvent.Net, removed);
    net.addEventListener(NetEvent.Net, () => {
      throw new Error('a bug in my listener');
    });
    net.addEventListener(NetEvent.Net, ({ cmd }) => resolve(cmd));
    net.emit('ping');
  }));
  assert.equal(heard, 'pong');
});

test('it pings, gives up on a socket that has gone silent, and resumes on a new one', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const page = await studentPage(t, server, OFFLINE);
  await logIn(page, relay);
  await page.clock.runFor(4000);
  await receive(page, 'pong');

  relay.goSilent();
  relay.restore();
  await page.clock.runFor(12_000);
  assert.equal((await receive(page, 'welcome', 2)).data.name, 'Anna');
  assert.deepEqual(await statuses(page), ['connecting', 'connected', 'reconnecting', 'connected']);
});

test('its waits between attempts double up to a limit, with jitter', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const page = await studentPage(t, server, OFFLINE);
  await logIn(page, relay);
  // Notes each of NetMgr's waits, and skips it.
  await page.evaluate(() => {
    window.waits = [];
    window.setTimeout = (retry, millis) => window.waits.push(millis) < 7 && queueMicrotask(retry);
  });
  relay.cut();
  await page.waitForFunction(() => window.waits.length === 7);

  const waits = await page.evaluate(() => window.waits);
  const shares = [500, 1000, 2000, 4000, 8000, 8000, 8000].map((most, index) => waits[index] / most);
  assert.ok(shares.every((share) => share >= 0.5 && share <= 1), `waits of ${waits} ms`);
  assert.ok(new Set(shares).size > 1);
});

test('it opens no socket to its own server until a plain request has got through', async (t) => {
  const relay = await startRelay(t, await startServer(t));
  const page = await studentPage(t, relay, OFFLINE);
  await logIn(page, relay);
  let sockets = 0;
  page.on('websocket', () => (sockets += 1));

  relay.cut();
  for (let attempt = 0; attempt < 2; attempt += 1) await page.waitForEvent('requestfailed');
  assert.equal(sockets, 0);
  relay.restore();
  await receive(page, 'welcome', 2);
  assert.equal(sockets, 1);
});

test('once it is stopped, it does not go on trying', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const page = await studentPage(t, server, OFFLINE);
  await logIn(page, relay);
  relay.cut();
  await page.waitForFunction(() => window.statuses.includes('reconnecting'));
  await page.evaluate(() => window.net.stopSocket());
  relay.restore();
  await page.clock.runFor(60_000);
  assert.deepEqual(await statuses(page), ['connecting', 'connected', 'reconnecting', 'stopped']);
});

test('it stops for good when its token is used elsewhere', async (t) => {
  const server = await startServer(t);
  const [first, second] = [await studentPage(t, server), await studentPage(t, server)];
  const token = await logIn(first, server);
  await connect(second, server);
  await emit(second, 'resume', { token });
  assert.equal((await receive(first, 'bye')).data.reason, 'replaced');

  await first.clock.runFor(60_000);
  assert.deepEqual(await statuses(first), ['connecting', 'connected', 'stopped']);
  assert.equal(await first.evaluate(() => window.net.canResume()), false);
});

test('it resumes where the browser forbids storage', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const page = await studentPage(t, server, OFFLINE);
  await page.evaluate(() => Object.defineProperty(window, 'sessionStorage', {
    get() {
      throw new DOMException('Access is denied', 'SecurityError');
    },
  }) && null);
  await logIn(page, relay);
  relay.cut();
  relay.restore();
  assert.equal((await receive(page, 'welcome', 2)).data.name, 'Anna');
});
