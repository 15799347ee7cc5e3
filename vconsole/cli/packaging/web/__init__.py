"""Export a cartridge as a web page, which runs it on Pyodide."""
