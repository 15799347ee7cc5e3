"""The places in the checkout that the tools and the tests read and write."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CARTRIDGES = ROOT / "cartridges"
DOCS = ROOT / "docs"
IMAGES = DOCS / "images"
DOC_ASSETS = ROOT / "tests" / "doc_assets"
RECORDINGS = ROOT / "tests" / "games" / "recordings"
