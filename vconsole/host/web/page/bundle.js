// Many files as one: the length of an index, the index as JSON, and then each file's bytes.

/** @typedef {[path: string, data: Uint8Array<ArrayBuffer>]} BundledFile */

/**
 * @param {ArrayBuffer} buffer
 * @returns {BundledFile[]}
 */
export function readBundle(buffer) {
  const indexSize = new DataView(buffer).getUint32(0, true);
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, indexSize)));
  let end = 4 + indexSize;
  return index.map(([path, size]) => {
    end += size;
    return [path, new Uint8Array(buffer, end - size, size)];
  });
}

/** @param {BundledFile[]} files */
export function makeBundle(files) {
  const index = new TextEncoder().encode(JSON.stringify(files.map(([path, data]) => [path, data.length])));
  return new Blob([Uint32Array.of(index.length), index, ...files.map(([, data]) => data)]);
}
