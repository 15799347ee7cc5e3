"""Play a cartridge's source, and report the modules and files that it uses. This runs as a subprocess."""

import contextlib
import json
import os
import sys
from importlib import import_module
from pathlib import Path

# Every player has these, and importing them here would count their optional parts as needed.
_ALWAYS_BUNDLED = ("bios", "numpy", "vconsole")


def _import_all(names: list[str]) -> tuple[list[str], list[str]]:
    """The modules that importing these brings in, and the ones that are not installed."""
    before = set(sys.modules)
    missing = []
    for name in names:
        if name.partition(".")[0] not in _ALWAYS_BUNDLED:
            with contextlib.suppress(Exception, SystemExit):  # It may not be a module, or suit this system.
                import_module(name)
            if name.partition(".")[0] not in {*sys.modules, *sys.stdlib_module_names}:
                missing.append(name.partition(".")[0])
    loaded = {name for name, module in sys.modules.copy().items() if getattr(module, "__spec__", None)}
    return sorted(loaded - before | loaded & set(names)), sorted(set(missing))


def _probe_source(job_file: Path) -> int:
    job = json.loads(job_file.read_bytes())
    modules, missing = _import_all(job["imports"])

    import argparse

    from vconsole.cartridge.locate import Cartridge
    from vconsole.cli import run
    from vconsole.hardware import running_console
    from vconsole.host.session.listener import Listener, SessionView

    opened: set[str] = set()
    report: dict[str, object] = {"missing": missing}

    def note_file(event: str, details: tuple[object, ...]) -> None:
        if event == "open" and isinstance(details[0], str | Path) and running_console() is not None:
            opened.add(os.path.abspath(details[0]))

    class HeaderReader(Listener):
        def started(self, session: SessionView) -> None:
            report.update(title=session.header.title, profile=session.header.profile.name.lower())

    sys.addaudithook(note_file)
    parser = argparse.ArgumentParser()
    run.configure(parser)
    status = run.play(
        Cartridge(job["name"], Path(job["main"])), parser.parse_args(job["flags"]), [HeaderReader()]
    )
    library_folders = [*sys.path, sys.prefix, sys.base_prefix, os.environ["VCONSOLE_DATA"]]
    library_folders = [folder for folder in library_folders if folder != job["checkout"]]
    library_folders += [str(Path(job["checkout"], package)) for package in ("bios", "vconsole")]
    report["modules"] = modules
    report["opened"] = sorted(
        path
        for path in opened
        if os.path.isfile(path) and not any(map(Path(path).is_relative_to, library_folders))
    )
    Path(job["report"]).write_text(json.dumps(report), "ascii")
    return status


if __name__ == "__main__":
    sys.exit(_probe_source(Path(sys.argv[1])))
