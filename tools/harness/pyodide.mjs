// Run a Python module on Pyodide, in a folder that tools/check_pyodide.py has laid out.
// node pyodide.mjs FOLDER MODULE [ARGUMENT...]

const [folder, module, ...rest] = process.argv.slice(2);
const { loadPyodide } = await import(`${folder}/package/pyodide.mjs`);
const pyodide = await loadPyodide({
  env: { PYTHONHASHSEED: "0", CI: "true" },
  fsInit: async (files) => {
    files.mkdir("/work");
    files.mount(files.filesystems.NODEFS, { root: folder }, "/work");
  },
});
pyodide.globals.set("argv", pyodide.toPy([module, ...rest]));
const status = pyodide.runPython(`
import importlib, os, sys
os.chdir("/work/checkout")
sys.path += ["/work/checkout", "/work/site-packages"]
sys.dont_write_bytecode = False
sys.argv = argv
int(importlib.import_module(argv[0]).main(argv[1:]))
`);
process.exit(status);
