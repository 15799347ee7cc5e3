// Download Python and the game, and start Pyodide on them.

import { readBundle } from "./bundle.js";
import { BYTECODE_FOLDER, keepBytecode, loadBytecode } from "./bytecode.js";

/** @param {string} name */
const beside = (name) => new URL(name, import.meta.url).href;

/**
 * @param {string} name
 * @param {RequestInit} [options]
 */
async function get(name, options) {
  const response = await fetch(beside(name), options);
  if (!response.ok) throw new Error(`${response.url} could not be downloaded (status ${response.status}).`);
  return response;
}

/** @returns {Promise<PageInfo>} */
export async function loadInfo() {
  return (await get("vconsole-page.json", { cache: "no-cache" })).json();
}

/**
 * @param {PageInfo} info
 * @param {(fraction: number) => void} report Is told how much has been downloaded.
 */
export async function startPython(info, report) {
  const total = Object.values(info.downloads).reduce((sum, { size }) => sum + size, 0);
  let received = 0;

  /** @param {string} name */
  async function download(name) {
    const response = await get(`${name}?${info.downloads[name].hash}`);
    const count = (/** @type {Uint8Array} */ chunk) => report((received += chunk.length) / total);
    await response.clone().body?.pipeTo(new WritableStream({ write: count }));
    return response;
  }

  /** @param {string} name */
  async function downloadBundle(name) {
    const unpacked = (await download(name)).body?.pipeThrough(new DecompressionStream("gzip"));
    return readBundle(await new Response(unpacked).arrayBuffer());
  }

  const pythonHash = info.downloads["python.data"].hash;
  const [wasm, python, game, bytecode, loader, emscripten] = await Promise.all([
    download("pyodide.asm.wasm"),
    downloadBundle("python.data"),
    downloadBundle("game.data"),
    loadBytecode(pythonHash),
    import(beside("pyodide.js")),
    import(beside("pyodide.asm.js")),
  ]);
  /** @type {Pyodide} */
  const pyodide = await withWasm(wasm, () =>
    loader.loadPyodide({
      createPyodideModule: emscripten.default,
      indexURL: beside("."),
      // The standard library is among the files, where Python can keep its bytecode, and not in a ZIP file.
      stdLibURL: "data:,",
      lockFileContents: { info: info.pyodide, packages: {} },
      env: { PYTHONHASHSEED: "0", PYTHONPATH: info.stdlib, PYTHONPYCACHEPREFIX: BYTECODE_FOLDER },
      fsInit: async (/** @type {Files} */ files) => {
        files.mkdirTree(BYTECODE_FOLDER);
        writeAll(files, [...python, ...bytecode]);
        writeAll(files, game).forEach((folder) => ignoreCase(files.lookupPath(folder).node));
      },
    }),
  );
  return { pyodide, keepBytecode: async () => bytecode.length || keepBytecode(pythonHash, pyodide.FS) };
}

/**
 * Pyodide fetches its WebAssembly itself, shows no progress, and waits for ever if the server gives the wrong
 * type or the browser cannot compile it. So while it starts, its request is answered with what has been
 * downloaded, and a failure to compile is passed on.
 * @template Result
 * @param {Response} wasm
 * @param {() => Promise<Result>} start
 */
async function withWasm(wasm, start) {
  const headers = { "Content-Type": "application/wasm" };
  // A browser keeps the compiled code only of a response that is its own.
  const typed = wasm.headers.get("Content-Type") === headers["Content-Type"] ? wasm : new Response(wasm.body, { headers });
  const realFetch = globalThis.fetch;
  globalThis.fetch = async (url, options) => (String(url).endsWith(".wasm") ? typed : realFetch(url, options));
  const instantiate = WebAssembly.instantiateStreaming;
  /** @type {Promise<never>} */
  const failure = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      const instance = instantiate(source, imports);
      instance.catch((error) => reject(new Error(`This browser cannot run the game. Try a newer one.\n${error}`)));
      return instance;
    };
  });
  try {
    return await Promise.race([start(), failure]);
  } finally {
    WebAssembly.instantiateStreaming = instantiate;
    globalThis.fetch = realFetch;
  }
}

/**
 * @param {Files} files
 * @param {import("./bundle.js").BundledFile[]} contents
 * @returns {Set<string>} The folders that hold them.
 */
function writeAll(files, contents) {
  const folders = new Set();
  for (const [name, data] of contents) {
    for (let folder = name; (folder = folder.replace(/\/?[^/]*$/, "")) && !folders.has(`/${folder}`); ) {
      files.mkdirTree(`/${folder}`);
      folders.add(`/${folder}`);
    }
    files.writeFile(`/${name}`, data, { canOwn: true });
    files.utime(`/${name}`, 0, 0); // Bytecode is used only if its source has the same date as before.
  }
  return folders;
}

/**
 * A game made on Windows or macOS may spell a file's name in another case, so a folder allows that here too.
 * @param {FileNode} folder
 */
function ignoreCase(folder) {
  const usual = folder.node_ops;
  const fold = (/** @type {string} */ name) => name.normalize().toLowerCase();
  folder.node_ops = {
    ...usual,
    lookup(parent, name) {
      const match = Object.keys(parent.contents).find((other) => fold(other) === fold(name));
      return match ? parent.contents[match] : usual.lookup(parent, name);
    },
  };
}
