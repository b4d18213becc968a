/** A static file server, for `npm start` and the browser tests. */
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import sirv from "sirv";

/**
 * Serves each folder of `mounts` under its URL prefix; the first prefix that matches wins.
 * @param {Record<string, string>} mounts for example `{ "/app/": "dist" }`
 * @param {{ host?: string, port?: number, tls?: https.ServerOptions, headers?: Record<string, string> }} [options]
 */
export async function serveFolders(mounts, { host = "127.0.0.1", port = 0, tls, headers = {} } = {}) {
  const routes = Object.entries(mounts).map(([prefix, folder]) => ({
    prefix,
    send: sirv(folder, { dev: true, etag: true }),
  }));
  /** @type {http.RequestListener} */
  const respond = (request, response) => {
    const route = routes.find(({ prefix }) => request.url?.startsWith(prefix));
    if (!route) return void response.writeHead(404).end();
    request.url = request.url?.slice(route.prefix.length - 1);
    response.setHeaders(new Map(Object.entries(headers)));
    route.send(request, response);
  };
  const server = tls ? https.createServer(tls, respond) : http.createServer(respond);
  await once(server.listen(port, host), "listening");
  return {
    port: /** @type {import("node:net").AddressInfo} */ (server.address()).port,
    close() {
      server.close().closeAllConnections();
    },
  };
}
