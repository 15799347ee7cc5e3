"""The overlay in a real window, with real keys and a real mouse."""

import pygame

from tools.harness.debugger import User, write_faults
from vconsole.debugger.ui import font, theme


def shows(app, place, text, color):
    """Whether the text is at that place: its fully inked pixels are there, and its blank ones are not."""
    ink = pygame.surfarray.array_alpha(font.lettering(text, color)).T
    found = (app.grab()[place.top : place.bottom, place.left : place.left + ink.shape[1]] == color).all(
        axis=2
    )
    return found.shape == ink.shape and found[ink == 255].all() and not found[ink == 0].any()


def test_the_manuals_walk_through_in_a_real_window(desktop, tmp_path):
    cartridge = write_faults(tmp_path)
    model = User(cartridge, 2)  # It takes the same clicks, and so says where things are.
    app = desktop.launch("run", cartridge, "--scale", 2)
    app.key("F1")
    app.wait_for(lambda: app.geometry()[2:] == model.overlay.size)
    app.wait_for(lambda: app.grab().shape[1::-1] == model.overlay.size)  # None of it is off the desktop.

    def expect(text, color):
        model.look()
        place = next(rect for rect, shown in reversed(model.canvas.texts) if shown == text)
        app.wait_for(lambda: shows(app, place, text, color))

    def click(place):
        model.click_at(place)
        app.click(*place)

    expect("Pause  ", theme.TEXT)
    expect("Owners", theme.TEXT)
    click(model.place_of_pixel(14, 44))
    expect("'coin 0'", theme.BLUE)
    click(model.place_of("OAM 12"))
    expect("11/10", theme.RED)

    click(model.control("y").center)
    app.key("2", "0", "Return")
    x, y = model.place_of_pixel(14, 24)
    app.wait_for(lambda: app.grab()[y, x].tolist() == [255, 206, 66])
    app.key("Delete")
    app.wait_for(lambda: app.grab()[y, x].tolist() != [255, 206, 66])
    model.key("ESCAPE")

    app.click(*model.place_of("coin 5"), button=5)
    model.send(pygame.MOUSEMOTION, pos=model.place_of("coin 5"))
    model.send(pygame.MOUSEWHEEL, y=-1)
    expect("coin 5", theme.TEXT)

    app.key("F6", "F6", "7")
    model.key("7")
    expect("Previous overrun", theme.TEXT)
    bar = model.control("rewind")
    app.move(*bar.center)
    app.xdotool("mousedown", 1, "mousemove", "--window", app.window, bar.x - 30, bar.y, "mouseup", 1)
    model.key("HOME")
    expect(" gbc, frame 1 ", theme.QUIET)
    click(model.place_of("Play on"))
    model.session.continue_rerun()
    expect("Pause  ", theme.TEXT)

    app.key("F1")
    app.wait_for(lambda: app.geometry()[2:] == (320, 288))
    app.key("F1")
    app.wait_for(lambda: app.geometry()[2:] != (320, 288))
    app.key("Escape")
    app.wait_for(lambda: app.geometry()[2:] == (320, 288))
    assert app.finish() == 0 and "Traceback" not in app.output
