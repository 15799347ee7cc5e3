"""Make the picture of the wellspring cartridge from its winning recording."""

from tools.pictures.publishing import publish, screens_of_the_win, side_by_side

STILLS = [235, 2081, 3333, 3453]


def main():
    screens = screens_of_the_win("wellspring", STILLS)
    publish("games/wellspring.png", side_by_side(*(screens[step] for step in STILLS), gap=4, grey=128))


if __name__ == "__main__":
    main()
