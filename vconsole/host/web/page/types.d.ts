// What the page's script shares with Python and with the export.

/** vconsole-page.json, which vconsole/cli/packaging/web/site.py writes. */
interface PageInfo {
  name: string;
  main: string;
  stdlib: string;
  /** The versions in Pyodide's lock file. */
  pyodide: object;
  downloads: Record<string, { size: number; hash: string }>;
  keys: Record<string, { pad: number; buttons: number }>;
  gamepad: Record<string, number>;
  preload: string[];
}

/** A Python memoryview. */
interface PythonBuffer<Items> {
  getBuffer(): { data: Items; release(): void };
}

/** The `DeviceLatch` of vconsole/host/session. */
interface Devices {
  point(x: number, y: number, buttons: number): void;
  leave(): void;
  turn_wheel(notches: number): void;
}

/** The `WebPlayer` of vconsole/host/web/player.py. */
interface Player {
  session: { devices: Devices };
  preload(modules: string[]): void;
  buttons(): { toJs(): Record<string, number> };
  uses(device: "pointer" | "keyboard"): boolean;
  hold(source: string, pad: number, buttons: number): void;
  release_all(): void;
  type_text(text: string): void;
  press_editing_key(name: string): void;
  /** Returns whether the game takes typing. */
  tick(now: number): boolean;
  suspend(): void;
  resume(now: number): void;
}

interface FileNode {
  node_ops: { lookup(parent: FileNode, name: string): FileNode };
  contents: Record<string, FileNode>;
}

/** The part of Emscripten's file system that is used. */
interface Files {
  mkdirTree(path: string): void;
  writeFile(path: string, data: Uint8Array, options?: { canOwn: boolean }): void;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  readdir(path: string): string[];
  utime(path: string, accessed: number, modified: number): void;
  lookupPath(path: string): { node: FileNode };
}

/** The part of Pyodide that is used. */
interface Pyodide {
  FS: Files;
  pyimport(name: "vconsole.host.web.player"): { WebPlayer(page: object, name: string, main: string): Player };
}
