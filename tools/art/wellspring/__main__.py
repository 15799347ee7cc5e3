"""Draw the wellspring cartridge's pictures: python -m tools.art.wellspring"""

from tools.art.wellspring import cast, scenery
from tools.folders import CARTRIDGES

for part in (cast, scenery):
    part.write(CARTRIDGES / "wellspring" / "art")
