"""The host for a browser. `page/` is the page and its script, and the modules here run in it, on Pyodide."""
