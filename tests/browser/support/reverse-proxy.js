import { once } from 'node:events';
import net from 'node:net';

/** Serves `server` under `prefix`, and nothing anywhere else. Returns the page's address. */
export async function startReverseProxy(test, server, prefix) {
  // The server answers one request on each connection, so only the first line needs changing.
  const listener = net.createServer((near) => {
    test.after(() => near.destroy());
    near.on('error', () => near.destroy());
    near.once('data', (bytes) => {
      const request = bytes.toString('latin1');
      if (!request.split(' ')[1].startsWith(`${prefix}/`)) return near.end('HTTP/1.1 404 Not Found\r\n\r\n');
      const far = net.connect(server.port, '127.0.0.1').on('error', () => near.destroy());
      far.write(request.replace(prefix, ''), 'latin1');
      near.pipe(far).pipe(near);
    });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  test.after(() => listener.close());
  return `http://127.0.0.1:${listener.address().port}${prefix}/`;
}
