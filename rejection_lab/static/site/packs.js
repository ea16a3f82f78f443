/** Downloads packs of files, and keeps them for the next visit. */

import { inflate, unpack } from "./unpack.js";

/** A download that brings nothing for this long has been cut. */
const SILENCE_MS = 45_000;
/** The header that marks a pack that is kept inflated. */
const INFLATED = "X-Inflated";
/** This file is four folders below the site's own. */
const ROOT = new URL("../../../../", import.meta.url);

/** The server no longer has the file, so a newer build has replaced this one. */
export class Outdated extends Error {}

/** `offline.js` has the same store. Browsers give one only over https and on localhost. */
async function openStore() {
  try {
    return await caches.open(`rejection-lab ${ROOT.pathname}`);
  } catch {
    return undefined;
  }
}

/**
 * A pack that this browser has kept, if it has.
 * @param {string} address
 */
export async function keptPack(address) {
  const kept = await (await openStore())?.match(new URL(address, ROOT));
  const reading = kept?.headers.has(INFLATED) ? kept.arrayBuffer() : kept && inflate(kept);
  return reading?.then(unpack).catch(() => undefined);
}

/**
 * Inflate a pack, and keep it so: that saves a third of a second on each later visit.
 * @param {string} address
 * @param {Response} response
 * @param {(count: number) => void} [onBytes]
 */
export async function keepPack(address, response, onBytes) {
  const content = await inflate(response, onBytes);
  const plain = new Response(content, { headers: { [INFLATED]: "yes" } });
  // A full disk only means that the next visit fetches it again.
  const kept = openStore().then((store) =>
    store?.put(new URL(address, ROOT), plain).catch(() => {}),
  );
  return { files: unpack(content), kept };
}

/**
 * @param {string} address
 * @param {(count: number) => void} [onBytes] It is told the size of each part that is downloaded.
 */
export async function fetchPack(address, onBytes = () => {}) {
  const kept = await keptPack(address);
  if (kept) return kept;
  const stop = new AbortController();
  let timer = 0;
  const wait = (count = 0) => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(), SILENCE_MS);
    onBytes(count);
  };
  wait();
  try {
    const response = await fetch(new URL(address, ROOT), { signal: stop.signal });
    if (!response.ok) throw response.status === 404 ? new Outdated(address) : new Error(address);
    return (await keepPack(address, response, wait)).files;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * An address at which a script can be run.
 * @param {Uint8Array<ArrayBuffer> | undefined} code
 */
export function scriptAddress(code) {
  return URL.createObjectURL(new Blob([code ?? ""], { type: "text/javascript" }));
}
