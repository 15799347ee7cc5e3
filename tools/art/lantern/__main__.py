"""Draw the lantern cartridge's pictures and write its maps: python -m tools.art.lantern"""

from tools.art.lantern import cast, maps, panels, scenery, vistas
from tools.folders import CARTRIDGES

for part in (cast, panels, scenery, vistas, maps):
    part.write(CARTRIDGES / "lantern")
