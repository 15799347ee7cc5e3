"""Make the pictures of the lantern cartridge from its winning recording."""

from tools.pictures.publishing import publish, publish_film, screens_of_the_win
from vconsole import GBC

STILL, FILM = 6690, range(6495, 6744, 3)


def main():
    screens = screens_of_the_win("lantern", [STILL, *FILM])
    publish("games/lantern.png", screens[STILL])
    publish_film("games/lantern.gif", screens, FILM, float(GBC.frame_period))


if __name__ == "__main__":
    main()
