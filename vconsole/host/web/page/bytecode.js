// Python's bytecode, kept between visits. Compiling takes most of a first start, and the export cannot do it
// because its Python is another version. Where the browser refuses the cache, every start is a first one.

import { makeBundle, readBundle } from "./bundle.js";

export const BYTECODE_FOLDER = "/bytecode";
const CACHE = "vconsole-bytecode";
// Many games can share one site, as on itch.io, and each new upload leaves an entry behind.
const MAX_ENTRIES = 4;

/** @param {string} hash The hash of the Python files that were compiled. */
export async function loadBytecode(hash) {
  try {
    const kept = await (await caches.open(CACHE)).match(`/${hash}`);
    return kept ? readBundle(await kept.arrayBuffer()) : [];
  } catch {
    return [];
  }
}

/**
 * @param {string} hash
 * @param {Files} files
 */
export async function keepBytecode(hash, files) {
  try {
    const cache = await caches.open(CACHE);
    // The hash does not cover the game's own modules, so nothing outside /lib is kept.
    await cache.put(`/${hash}`, new Response(makeBundle(compiledUnder(`${BYTECODE_FOLDER}/lib`, files))));
    for (const old of (await cache.keys()).slice(0, -MAX_ENTRIES)) await cache.delete(old);
  } catch (error) {
    console.info("The next start will be no quicker:", error);
  }
}

/**
 * @param {string} folder
 * @param {Files} files
 * @returns {import("./bundle.js").BundledFile[]}
 */
function compiledUnder(folder, files) {
  const names = files.readdir(folder).filter((name) => !name.startsWith("."));
  return names.flatMap((name) => {
    const path = `${folder}/${name}`;
    return name.endsWith(".pyc") ? [[path.slice(1), files.readFile(path)]] : compiledUnder(path, files);
  });
}
