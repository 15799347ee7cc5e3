"""The cartridge of version2.vrec. Its colour tells all that the pointer and the keyboard have done."""

import zlib

DEVICES = ["pointer", "keyboard"]


def main(console):
    pointer, keyboard = console.pointer, console.keyboard
    console.reg.DISPLAY = 1
    keyboard.start()
    total = 0
    while True:
        numbers = [pointer.x, pointer.y, pointer.inside, pointer.wheel, console.pad.held]
        numbers += [pointer.held, pointer.right.held, pointer.middle.held]
        seen = f"{[int(number) for number in numbers]} {keyboard.text} {[key.name for key in keyboard.keys]}"
        total = zlib.crc32(seen.encode(), total)
        console.reg.BACKDROP = total & 0x7FFF
        yield
