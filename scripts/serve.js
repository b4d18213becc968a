/** Serves `dist/` on localhost, or with `--lan` over HTTPS, which a phone's camera needs. */

import { X509Certificate } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { generate } from "selfsigned";
import { renderANSI } from "uqr";
import { serveFolders } from "./static-server.js";
import { CACHE, DIST } from "./tools.js";

/** X.509's code for an alternative name that is an IP address. */
const IP_ADDRESS = 7;

function lanAddresses() {
  const interfaces = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return interfaces
    .filter(({ family, internal }) => family === "IPv4" && !internal)
    .map(({ address }) => address);
}

/**
 * A self-signed certificate, kept while it fits so that a phone has to accept it only once.
 * @param {string[]} addresses
 * @returns {Promise<{ key: string, cert: string }>}
 */
async function certificateFor(addresses) {
  const path = join(CACHE, "certificate.json");
  if (existsSync(path)) {
    const kept = JSON.parse(readFileSync(path, "utf8"));
    const certificate = new X509Certificate(kept.cert);
    const fits = addresses.every((address) => certificate.checkIP(address));
    if (fits && new Date(certificate.validTo) > new Date()) return kept;
  }
  const { private: key, cert } = await generate([{ name: "commonName", value: "shaderlens" }], {
    algorithm: "sha256",
    extensions: [
      { name: "extKeyUsage", serverAuth: true },
      { name: "subjectAltName", altNames: addresses.map((ip) => ({ type: IP_ADDRESS, ip })) },
    ],
  });
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(path, JSON.stringify({ key, cert }), { mode: 0o600 });
  return { key, cert };
}

/** @param {number} wantedPort */
async function serveOnLan(wantedPort) {
  const addresses = lanAddresses();
  if (addresses.length === 0) throw new Error("This computer is on no network that a phone could join.");
  const tls = await certificateFor(addresses);
  const { port } = await serveFolders({ "/": DIST }, { host: "0.0.0.0", port: wantedPort, tls });
  for (const address of addresses) {
    const url = `https://${address}:${port}/`;
    console.log(`\n${renderANSI(url, { border: 2 })}\n${url}`);
  }
  console.log("\nScan it with a phone on the same network, and accept the self-signed certificate.");
}

const { values } = parseArgs({
  options: { lan: { type: "boolean" }, port: { type: "string", default: "8080" } },
});
if (values.lan) {
  await serveOnLan(Number(values.port));
} else {
  const { port } = await serveFolders({ "/": DIST }, { port: Number(values.port) });
  console.log(`\nhttp://localhost:${port}/`);
}
