"""The cartridge that version1.vrec was recorded from."""


def main(console):
    console.reg.DISPLAY = 1
    while True:
        pads = int(console.pad.held) + int(console.pads[1].held)
        console.reg.BACKDROP = console.sram[0] + pads + console.rng.getrandbits(14)
        yield
