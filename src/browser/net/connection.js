// The page's way to the server: NetMgr, with a type for each message.

import { NetEvent, NetMgr } from '../netmgr.js';

/** @import { Commands, Messages } from './protocol.js' */

export const net = NetMgr.getInstance();

/** This page's address without its query. It has a path behind a reverse proxy. */
export const PAGE_URL = new URL('.', location.href);

/**
 * Whether this address is useless on another computer, as localhost is.
 * @param {URL} url
 */
export function worksOnlyHere({ hostname }) {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

/**
 * Connects to the server that served this page.
 * @param {{resume?: boolean}} [options] a page without a player does not resume
 */
export function connect(options) {
  net.startSocket(PAGE_URL.hostname, PAGE_URL.port, { path: PAGE_URL.pathname, ...options });
}

/**
 * Sends a command if there is a connection, and says whether there was.
 * @template {keyof Commands} Cmd
 * @param {Cmd} cmd
 * @param {Commands[Cmd]} data
 */
export function emit(cmd, data) {
  return net.emit(cmd, data);
}

/**
 * Calls `handler` with the data of every `cmd` that arrives.
 * @template {keyof Messages} Cmd
 * @param {Cmd} cmd
 * @param {(data: Messages[Cmd]) => void} handler
 */
export function on(cmd, handler) {
  net.addEventListener(NetEvent.Net, (event) => {
    if (event.cmd === cmd) handler(event.data.data);
  });
}

/** @param {(status: string) => void} handler */
export function onStatus(handler) {
  net.addEventListener(NetEvent.Status, (event) => handler(event.cmd));
}
