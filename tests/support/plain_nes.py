"""A plain NES renderer that draws a scene line by line, and random scenes for it. It shares no code."""

import numpy as np

from vconsole import NES

COLUMNS = np.arange(256)
PAGES = {
    "four": (0, 1, 2, 3),
    "horizontal": (0, 0, 1, 1),
    "vertical": (0, 1, 0, 1),
    "first": (0, 0, 0, 0),
    "second": (1, 1, 1, 1),
}


class PlainNes:
    def __init__(self, scene):
        self.memory = np.zeros(0x4000, int)
        self.pages = np.array(PAGES[scene["mirroring"]])
        self.oam = np.array(list(bytes.fromhex(scene["oam"])))
        self.oam_address = self.control = self.mask = self.v = self.t = self.fine_x = 0
        self.toggle = False
        self.first_hit = None
        """The line and column of the sprite 0 hit."""
        for start, name in (0, "chr"), (0x2000, "nametables"), (0x3F00, "palette"):
            for address, value in enumerate(bytes.fromhex(scene[name]), start):
                self.memory[self.place(address)] = value
        for port in "2006", "2000", "2005", "2001":
            for value in scene["registers"][port]:
                self.write(int(port, 16), value)

    def place(self, address):
        if address >= 0x3F00:
            return 0x3F00 + (address & 15 if address & 0x13 == 0x10 else address & 31)
        return address if address < 0x2000 else self.in_name_tables(address)

    def in_name_tables(self, address):
        return 0x2000 + self.pages[address >> 10 & 3] * 1024 + address % 1024

    def write(self, port, value):
        if port < 0x2000:
            self.memory[port] = value
        elif port == 0x2000:
            self.control = value
            self.t = self.t & 0x73FF | (value & 3) << 10
        elif port == 0x2001:
            self.mask = value
        elif port == 0x2002:
            self.toggle = False
        elif port == 0x2003:
            self.oam_address = value
        elif port == 0x2004:
            self.oam[self.oam_address] = value
            self.oam_address = (self.oam_address + 1) % 256
        elif port == 0x2007:
            self.memory[self.place(self.v & 0x3FFF)] = value
            self.v = (self.v + (32 if self.control & 4 else 1)) % 0x8000
        else:
            if port == 0x2005 and not self.toggle:
                self.t = self.t & 0x7FE0 | value >> 3
                self.fine_x = value & 7
            elif port == 0x2005:
                self.t = self.t & 0x0C1F | (value & 7) << 12 | (value >> 3) << 5
            elif not self.toggle:
                self.t = self.t & 0xFF | (value & 0x3F) << 8
            else:
                self.v = self.t = self.t & 0x7F00 | value
            self.toggle = not self.toggle

    def step(self, line):
        if not self.mask & 0x18:
            return
        if line == 0:
            self.v = self.t
            return
        lower = self.v >> 11 & 1
        y = (self.v >> 5 & 31) * 8 + (self.v >> 12) + 1
        if y == 240:
            y = 0
            lower ^= 1
        self.v = y % 8 << 12 | lower << 11 | y // 8 % 32 << 5 | self.t & 0x041F

    def pattern(self, tile, x, y):
        at = tile * 16 + y
        return self.memory[at] >> 7 - x & 1 | (self.memory[at + 8] >> 7 - x & 1) << 1

    def background(self):
        x = (self.v & 31) * 8 + self.fine_x + COLUMNS
        table = (self.v >> 10 & 3 ^ x // 256 % 2) * 1024
        column = x // 8 % 32
        row = self.v >> 5 & 31
        tile = self.memory[self.in_name_tables(table + row * 32 + column)] + 256 * (self.control >> 4 & 1)
        attribute = self.memory[self.in_name_tables(table + 960 + row // 4 * 8 + column // 4)]
        palette = attribute >> (row // 2 % 2 * 4 + column // 2 % 2 * 2) & 3
        index = self.pattern(tile, x % 8, self.v >> 12)
        shown = (index > 0) & bool(self.mask & 8) & ((COLUMNS >= 8) | bool(self.mask & 2))
        return np.where(shown, palette * 4 + index, 0)

    def line(self, line):
        behind = self.background()
        colors = behind.copy()
        free = bool(self.mask & 16) & ((COLUMNS >= 8) | bool(self.mask & 4))
        height = 16 if self.control & 32 else 8
        sprites = self.oam.reshape(64, 4)
        for number in np.flatnonzero((sprites[:, 0] < line) & (line <= sprites[:, 0] + height))[:8]:
            top, tile, flags, left = sprites[number]
            y = top + height - line if flags & 128 else line - top - 1
            tile = tile % 2 * 256 + (tile & 254) + y // 8 if height == 16 else tile + 32 * (self.control & 8)
            x = COLUMNS - left
            index = self.pattern(tile, 7 - x % 8 if flags & 64 else x % 8, y % 8)
            wins = free & (x >= 0) & (x < 8) & (index > 0)
            free &= ~wins
            colors = np.where(wins & ((behind == 0) | (not flags & 32)), 16 + (flags & 3) * 4 + index, colors)
            hits = np.flatnonzero((wins & (behind > 0))[:255])
            if number == 0 and len(hits) and not self.first_hit:
                self.first_hit = (line, int(hits[0]))
        rgb = np.array(NES.color.table)[self.memory[0x3F00 + colors] & (0x30 if self.mask & 1 else 0x3F)]
        is_dimmed = [bool(self.mask & 0xE0 & ~(32 << channel)) for channel in range(3)]
        return np.where(is_dimmed, rgb * 3 // 4, rgb)

    def frame(self, writes):
        lines = []
        for line in range(240):
            own = [(port, value, dot) for at, port, value, dot in writes if at == line]
            for port, value, dot in own:
                if dot <= 256:
                    self.write(port, value)
            self.step(line)
            for port, value, dot in own:
                if dot > 256:
                    self.write(port, value)
            lines.append(self.line(line))
        return np.array(lines)


def render(scene):
    return PlainNes(scene).frame(scene["writes"])


def random_mask(rng):
    return rng.randrange(256) | rng.choice([0, 0x18, 0x18, 0x1E])


def random_writes(rng):
    """A few writes that belong together."""
    byte = rng.randrange(256)
    return rng.choice(
        [
            [(0x2000, byte)],
            [(0x2001, random_mask(rng))],
            [(0x2002, 0)],
            [(0x2003, byte), (0x2004, rng.randrange(256))],
            [(0x2005, byte)],
            [(0x2005, rng.randrange(256)), (0x2005, rng.choice([byte, 238, 240, 254]))],
            [(0x2006, byte)],
            [(0x2002, 0), (0x2006, 0x3F), (0x2006, rng.choice([byte, 0, 0x10])), (0x2007, byte)],
            [(0x2007, byte)],
            [(rng.randrange(0x2000), byte)],
        ]
    )


def random_scene(rng):
    oam = bytearray(rng.randbytes(256))
    oam[4:128:4] = [rng.randrange(60, 80) for _ in range(31)]
    writes = []
    for line in sorted(rng.sample(range(240), rng.choice([0, 8, 60]))):
        group = random_writes(rng) + random_writes(rng)
        dots = sorted(rng.choice([2, 256, 257, 342, rng.randrange(2, 343)]) for _ in group)
        writes += [[line, port, value, dot] for (port, value), dot in zip(group, dots, strict=True)]
    return {
        "mirroring": rng.choice(list(PAGES)),
        "chr": rng.randbytes(0x2000).hex(),
        "nametables": rng.randbytes(0x1000).hex(),
        "palette": rng.randbytes(32).hex(),
        "oam": oam.hex(),
        "registers": {
            "2006": list(rng.randbytes(2)),
            "2000": [rng.randrange(256)],
            "2005": [rng.randrange(256), rng.choice([rng.randrange(256), 243])],
            "2001": [random_mask(rng)],
        },
        "writes": writes,
    }
