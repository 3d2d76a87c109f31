// The page's way to the server: NetMgr, with a type for each message.

import { NetEvent, NetMgr } from './netmgr.js';
import { toast } from './toast.js';

/** @import { Messages } from './protocol.js' */

export const net = NetMgr.getInstance();

/** Connects to the server that served this page. */
export function connect() {
  net.startSocket(location.hostname, location.port);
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

/**
 * Sends what the player asked for, or tells them that it was not sent.
 * @param {string} cmd
 * @param {object} [data]
 */
export function send(cmd, data) {
  const wasSent = net.emit(cmd, data);
  if (!wasSent) toast('Not sent: there is no connection to the server.');
  return wasSent;
}
