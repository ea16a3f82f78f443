/** Reads a pack of files. See `hosts/site/packing.py`. */

/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files */

const NEW_LINE = 10;

/**
 * Gzip's own checksum refuses a pack that is cut short or damaged.
 * @param {Response} response
 * @param {(count: number) => void} onBytes
 */
export async function inflate(response, onBytes = () => {}) {
  const counter = new TransformStream({
    transform(chunk, onward) {
      onBytes(chunk.length);
      onward.enqueue(chunk);
    },
  });
  const plain = response.body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(plain).arrayBuffer();
}

/** @param {ArrayBuffer} content @returns {Files} */
export function unpack(content) {
  const bytes = new Uint8Array(content);
  let end = bytes.indexOf(NEW_LINE) + 1;
  const files = new Map();
  for (const [name, size] of Object.entries(JSON.parse(textOf(bytes.subarray(0, end))))) {
    files.set(name, bytes.subarray(end, end + size));
    end += size;
  }
  return files;
}

/** @param {Uint8Array | undefined} bytes */
export function textOf(bytes) {
  return new TextDecoder().decode(bytes);
}
