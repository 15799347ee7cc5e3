"""A plain SNES renderer that draws a scene line by line, and random scenes for it. It shares no code."""

import numpy as np

COLUMNS = np.arange(256)
BITS = {0: (2, 2, 2, 2), 1: (4, 4, 2), 3: (8, 4), 7: (8,)}
ORDERS = {
    0: "S3 1H 2H S2 1L 2L S1 3H 4H S0 3L 4L",
    1: "S3 1H 2H S2 1L 2L S1 3H S0 3L",
    3: "S3 1H S2 2H S1 1L S0 2L",
    7: "S3 S2 S1 1L S0",
}
SIZES = ((8, 16), (8, 32), (8, 64), (16, 32), (16, 64), (32, 64))
WRITTEN_TWICE = (*range(0x210D, 0x2115), *range(0x211B, 0x2121))
DATA_PORTS = (0x2104, 0x2118, 0x2119, 0x2122)
SPRITES, BACKDROP = 4, 5


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


class PlainSnes:
    def __init__(self, scene):
        self.vram = np.frombuffer(bytes.fromhex(scene["vram"]), "<u2").astype(int)
        self.cgram = np.frombuffer(bytes.fromhex(scene["cgram"]), "<u2").astype(int)
        self.oam = bytes.fromhex(scene["oam"])
        self.ports = dict.fromkeys(range(0x2100, 0x2134), 0)
        self.fixed = np.zeros(3, int)
        self.low_byte = None
        for port, values in scene["registers"].items():
            for value in values:
                self.write(int(port, 16), value)

    def write(self, port, value):
        if port == 0x2132:
            self.fixed = np.where(value >> np.arange(5, 8) & 1, value & 31, self.fixed)
        elif port not in WRITTEN_TWICE and port != 0x2122:
            self.ports[port] = value
        elif self.low_byte is None:
            self.low_byte = value
        else:
            if port == 0x2122:
                self.cgram[self.ports[0x2121]] = value << 8 | self.low_byte
                self.ports[0x2121] = (self.ports[0x2121] + 1) % 256
            else:
                self.ports[port] = value << 8 | self.low_byte
            self.low_byte = None

    def pixel(self, address, bits, x, y):
        index = 0
        for pair in range(bits // 2):
            word = self.vram[(address + pair * 8 + y) % 0x8000]
            index = index | (word >> 7 - x & 1) << 2 * pair | (word >> 15 - x & 1) << 2 * pair + 1
        return index

    def mode_7(self, x, line):
        a, b, c, d = (signed(self.ports[port], 16) for port in range(0x211B, 0x211F))
        centre_x, centre_y, h, v = (signed(self.ports[port], 13) for port in (0x211F, 0x2120, 0x210D, 0x210E))
        dx, dy = (one | ~1023 if one & 0x2000 else one & 1023 for one in (h - centre_x, v - centre_y))
        select = self.ports[0x211A]
        x = 255 - x if select & 1 else x
        y = 254 - line if select & 2 else line + 1
        u = (a * dx & ~63) + (b * dy & ~63) + (b * y & ~63) + 256 * centre_x + a * x >> 8
        v = (c * dx & ~63) + (d * dy & ~63) + (d * y & ~63) + 256 * centre_y + c * x >> 8
        outside = (u | v) & ~1023 != 0
        tile = self.vram[v % 1024 // 8 * 128 + u % 1024 // 8] & 255
        tile[outside & (select >> 6 == 3)] = 0
        return np.where(outside & (select >> 6 == 2), 0, self.vram[tile * 64 + v % 8 * 8 + u % 8] >> 8)

    def layer(self, number, mode, line):
        """Each pixel's colour number, which is 0 in a hole, and its priority."""
        ports = self.ports
        size = (ports[0x2106] >> 4) + 1 if ports[0x2106] >> number & 1 else 1
        x = COLUMNS - COLUMNS % size
        line -= line % size
        if mode == 7:
            return self.mode_7(x, line), 0
        side = 16 if ports[0x2105] >> 4 + number & 1 else 8
        screens = ports[0x2107 + number]
        column, x = divmod(x + ports[0x210D + 2 * number] % 1024, side)
        row, y = divmod(line + 1 + ports[0x210E + 2 * number] % 1024, side)
        screen = column // 32 % 2 * (screens & 1) + row // 32 % 2 * (screens >> 1 & 1) * (1 + (screens & 1))
        entry = self.vram[(((screens >> 2) + screen) * 1024 + row % 32 * 32 + column % 32) % 0x8000]
        x = np.where(entry & 0x4000, side - 1 - x, x)
        y = np.where(entry & 0x8000, side - 1 - y, y)
        tile = (entry + x // 8 + y // 8 * 16) % 1024
        bits = BITS[mode][number]
        base = (ports[0x210B + number // 2] >> number % 2 * 4 & 15) * 4096
        index = self.pixel(base + tile * 4 * bits, bits, x % 8, y % 8)
        # At 8 bits the palette lies above the colour number, where only direct colour reads it.
        first = ((entry >> 10 & 7) << bits) + 32 * number * (mode == 0)
        return np.where(index, first + index, 0), entry >> 13 & 1

    def sprites(self, line):
        ports = self.ports
        select = ports[0x2101]
        first = ports[0x2102] >> 1 if ports[0x2103] & 128 else 0
        found = []
        for number in [*range(first, 128), *range(first)]:
            left, top, tile, flags = self.oam[4 * number : 4 * number + 4]
            extra = self.oam[512 + number // 4] >> number % 4 * 2
            size = SIZES[select >> 5][extra >> 1 & 1]
            left -= 256 * (extra & 1)
            if (line - top) % 256 < size and (left + size > 0 or left == -256):
                found.append((left, (line - top) % 256, size, tile, flags))
        drawn = np.zeros((2, 256 + 256 + 64), int)
        strips_left = 34
        for left, y, size, tile, flags in reversed(found[:32]):
            strips = [at for at in range(0, size, 8) if -8 < left + at < 256 or left == -256][:strips_left]
            strips_left -= len(strips)
            places = (np.array(strips, int)[:, None] + np.arange(8)).ravel()
            x = size - 1 - places if flags & 64 else places
            y = size - 1 - y if flags & 128 else y
            base = (select & 7) * 8192 + (flags & 1) * ((select >> 3 & 3) + 1) * 4096
            in_grid = (tile // 16 + y // 8) % 16 * 16 + (tile + x // 8) % 16
            index = self.pixel(base + in_grid * 16, 4, x % 8, y % 8)
            opaque = 256 + left + places[index > 0]
            drawn[0, opaque] = 128 + (flags >> 1 & 7) * 16 + index[index > 0]
            drawn[1, opaque] = flags >> 4 & 3
        return drawn[:, 256:512]

    def window(self, number):
        ports = self.ports
        choice = ports[0x2123 + number // 2] >> number % 2 * 4
        areas = [
            ((ports[left] <= COLUMNS) & (ports[left + 1] >= COLUMNS)) != bool(choice >> shift & 1)
            for left, shift in ((0x2126, 0), (0x2128, 2))
            if choice >> shift & 2
        ]
        if len(areas) < 2:
            return areas[0] if areas else np.zeros(256, bool)
        one, two = areas
        return [one | two, one & two, one ^ two, one == two][
            ports[0x212A + number // 4] >> number % 4 * 2 & 3
        ]

    def screen(self, order, layers, enabled, windowed):
        color = np.zeros(256, int)
        source = np.full(256, BACKDROP)
        for name in reversed(order):
            number = SPRITES if name[0] == "S" else int(name[0]) - 1
            if enabled >> number & 1:
                colors, priorities = layers[number]
                priority = int(name[1]) if number == SPRITES else "LH".index(name[1])
                shown = (colors > 0) & (priorities == priority)
                if windowed >> number & 1:
                    shown &= ~self.window(number)
                color[shown] = colors[shown]
                source[shown] = number
        return color, source

    def channels(self, mode, color, source):
        channels = self.cgram[color & 255][:, None] >> [0, 5, 10] & 31
        direct = (color[:, None] >> [0, 3, 6] & [7, 7, 3]) << [2, 2, 3]
        direct |= (color[:, None] >> [8, 9, 10] & 1) << [1, 1, 2]
        is_direct = (source == 0) & bool(self.ports[0x2130] & 1 and BITS[mode][0] == 8)
        return np.where(is_direct[:, None], direct, channels)

    def line(self, line):
        ports = self.ports
        if ports[0x2100] & 128:
            return np.zeros((256, 3), int)
        mode = ports[0x2105] & 7
        order = ORDERS[mode].split()
        if ports[0x2105] & 15 == 9:
            order.sort(key=lambda name: name != "3H")
        layers = {number: self.layer(number, mode, line) for number in range(len(BITS[mode]))}
        layers[SPRITES] = self.sprites(line)
        color, source = self.screen(order, layers, ports[0x212C], ports[0x212E])
        sub_color, sub_source = self.screen(order, layers, ports[0x212D], ports[0x212F])

        select = ports[0x2130]
        math = ports[0x2131]
        inside = self.window(BACKDROP)
        regions = [np.zeros(256, bool), ~inside, inside, np.ones(256, bool)]
        is_black = regions[select >> 6]
        main = self.channels(mode, color, source) * ~is_black[:, None]
        takes_math = (
            (math >> source & 1 == 1) & ((source != SPRITES) | (color >= 192)) & ~regions[select >> 4 & 3]
        )
        uses_sub = (sub_source != BACKDROP) & bool(select & 2)
        other = np.where(uses_sub[:, None], self.channels(mode, sub_color, sub_source), self.fixed)
        halves = bool(math & 64) & ~is_black & (uses_sub | (not select & 2))
        mixed = ((main - other if math & 128 else main + other) >> halves[:, None]).clip(0, 31)
        channels = np.where(takes_math[:, None], mixed, main)
        return (channels << 3) + (channels >> 2)


def render(scene):
    ppu = PlainSnes(scene)
    lines = []
    for line in range(224):
        for at, port, value in scene["writes"]:
            if at == line:
                ppu.write(port, value)
        lines.append(ppu.line(line))
    return np.array(lines)


def random_values(rng, port):
    byte = rng.randrange(256)
    if 0x211B <= port <= 0x211E:
        return list(
            rng.choice([rng.randrange(-600, 600), rng.randrange(-32768, 32768)]).to_bytes(
                2, "little", signed=True
            )
        )
    if port in WRITTEN_TWICE:
        return [byte, rng.choice([0, rng.randrange(256)])]
    if port == 0x2132:
        return [32 | byte & 31, 64 | rng.randrange(32), 128 | rng.randrange(128)]
    choices = {
        0x2100: [15] * 6 + [0x8F],
        0x2101: [rng.randrange(192)],
        0x2105: [byte & 0xF8 | mode for mode in BITS],
        0x2106: [0, byte],
        0x212C: [byte, 0x1F],
        0x2130: [byte, byte & 3, byte & 3],
        0x2133: [0],
    }
    return [rng.choice(choices.get(port, [byte]))]


def random_scene(rng):
    ports = [port for port in range(0x2100, 0x2134) if port not in DATA_PORTS]
    oam = bytearray(rng.randbytes(544))
    for number in rng.sample(range(128), 50):
        oam[4 * number + 1] = rng.randrange(90, 100)
        if rng.random() < 0.2:
            oam[4 * number] = 0
    writes = []
    for line in sorted(rng.choices(range(224), k=rng.choice([0, 20, 80]))):
        port = rng.choice([*ports, *[0x2105] * 4])
        writes += [[line, port, value] for value in random_values(rng, port)]
        if port == 0x2121:
            writes += [[line, 0x2122, value] for value in rng.randbytes(4)]
    # The AND of random bits leaves more pixels clear, so that the lower layers show.
    vram = bytearray(rng.randbytes(0x10000))
    for start in range(0, 0x10000, 0x100):
        if rng.random() < 0.5:
            vram[start : start + 0x100] = (rng.getrandbits(0x800) & rng.getrandbits(0x800)).to_bytes(
                0x100, "big"
            )
    return {
        "vram": vram.hex(),
        "cgram": rng.randbytes(512).hex(),
        "oam": oam.hex(),
        "registers": {f"{port:04X}": random_values(rng, port) for port in ports},
        "writes": writes,
    }
