"""The panels, one to a file."""

from vconsole.debugger.panels.atlas import AtlasPanel
from vconsole.debugger.panels.base import Panel
from vconsole.debugger.panels.breaks import BreaksPanel
from vconsole.debugger.panels.events import EventsPanel
from vconsole.debugger.panels.maps import MapsPanel
from vconsole.debugger.panels.memory import MemoryPanel
from vconsole.debugger.panels.oam import OamPanel
from vconsole.debugger.panels.palettes import PalettesPanel
from vconsole.debugger.panels.paths import PathsPanel
from vconsole.debugger.panels.pixel import PixelPanel
from vconsole.debugger.panels.registers import RegistersPanel
from vconsole.debugger.panels.sound import SoundPanel
from vconsole.debugger.panels.state import StatePanel
from vconsole.debugger.panels.time import TimePanel
from vconsole.debugger.panels.vram import VramPanel
from vconsole.debugger.workbench import Workbench


def make_panels(bench: Workbench) -> dict[str, Panel]:
    return {
        "vram": VramPanel(bench),
        "maps": MapsPanel(bench),
        "oam": OamPanel(bench),
        "palettes": PalettesPanel(bench),
        "atlas": AtlasPanel(bench),
        "registers": RegistersPanel(bench),
        "events": EventsPanel(bench),
        "paths": PathsPanel(bench),
        "pixel": PixelPanel(bench),
        "state": StatePanel(bench),
        "memory": MemoryPanel(bench),
        "sound": SoundPanel(bench),
        "time": TimePanel(bench),
        "breaks": BreaksPanel(bench),
    }
