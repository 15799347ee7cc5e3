from tools.art.bramble import creatures, lettering
from tools.art.bramble.courses import COURSES
from tools.art.bramble.paint import FOLDER, write
from tools.art.bramble.scenery import ITEMS, LANDS, door, pictures
from tools.art.bramble.skies import SKIES
from tools.art.pixels import blank, stamp


def verge(land):
    """The repeating ground under the menus."""
    parts, picture = pictures(land), blank(256, 64)
    for x in range(0, 256, 16):
        stamp(picture, parts["earth100"], x, 32)
        stamp(picture, parts["earth000"], x, 48)
    for name, x in (("hill", 16), ("flowers", 96), ("reeds", 176), ("bush", 192), ("flowers", 240)):
        stamp(picture, parts[name], x, 32 - len(parts[name]))
    return picture


(FOLDER / "levels").mkdir(parents=True, exist_ok=True)
creatures.make()
ridge = LANDS["ridge"]._replace(earth=LANDS["meadow"].earth)
lettering.make(ridge.earth)
write("verge.png", verge(ridge), ridge.earth, ridge.plants, ITEMS)
write("home.png", door(), ITEMS)
for name, land in LANDS.items():
    write(f"levels/{name}_sky.png", SKIES[name](), land.sky)
for course in COURSES:
    course().write()
