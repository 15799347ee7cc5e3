"""Print the speed and memory figures: `python tools/bench.py [TOPIC ...]`."""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def topics() -> list[str]:
    """The modules under `tools/benchmarks` that have figures to give."""
    folder = ROOT / "tools" / "benchmarks"
    names = (module.name for module in pkgutil.iter_modules([str(folder)]) if not module.ispkg)
    return [name for name in names if "\ndef run(" in (folder / f"{name}.py").read_text(encoding="utf-8")]


def main() -> None:
    """Run the chosen topics and print one Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(topics())}")
    chosen = parser.parse_args().topics or topics()
    if unknown := set(chosen) - set(topics()):
        parser.error(f"no topic {', '.join(sorted(unknown))}; choose from {', '.join(topics())}")
    sys.path.insert(0, str(ROOT))
    from vconsole.cli import prepare_process

    prepare_process()
    print("| Measure | Result | Target | Detail |\n|-|-|-|-|")
    for topic in chosen:
        for row in importlib.import_module(f"tools.benchmarks.{topic}").run():
            target = "" if row.target is None else f"{'≤' if row.at_most else '≥'} {row.target:g}"
            missed = "" if row.met else " (missed)"
            print(f"| {row.name} | {row.value:.3g} | {target}{missed} | {row.detail} |", flush=True)


if __name__ == "__main__":
    main()
