"""Serve an exported page on this computer. A browser will not run one that is opened as a file."""

import contextlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from vconsole.cli.options import UsageError
from vconsole.cli.signals import sigterm_as_interrupt


class _Handler(SimpleHTTPRequestHandler):
    # On Windows the registry can give these the wrong types.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"}  # noqa: RUF012

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A reload must show the latest export.
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # The tab was closed during a download.
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def open_server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server that only this computer can reach. Port 0 takes any free one."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=folder))
    except OSError as error:
        raise UsageError(
            f"cannot serve on port {port}: {error.strerror}. Choose another, as in --port {port % 65535 + 1}."
        ) from error


def serve(folder: Path, port: int) -> None:
    with open_server(folder, port) as server, sigterm_as_interrupt(), contextlib.suppress(KeyboardInterrupt):
        print(f"Play it at http://localhost:{server.server_port}/ and stop with Ctrl+C.", flush=True)
        server.serve_forever()
