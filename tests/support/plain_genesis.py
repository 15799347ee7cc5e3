"""A plain Genesis renderer that draws a scene line by line, and random scenes for it. It shares no code."""

import numpy as np

DATA = 0xC00000
CONTROL = 0xC00004
LADDER = np.array([0, 29, 52, 70, 87, 101, 116, 130, 144, 158, 172, 187, 206, 228, 255])
SHADOW, NORMAL, HIGHLIGHT = range(3)
SIDES = {0: 32, 1: 64, 3: 128}


def words(text):
    return np.frombuffer(bytes.fromhex(text), ">u2").astype(int)


class PlainGenesis:
    def __init__(self, scene):
        self.vram = words(scene["vram"])
        self.cram = words(scene["cram"])
        self.vsram = words(scene["vsram"])
        self.reg = list(scene["registers"])
        self.code = self.address = 0
        self.is_half_sent = False

    def write(self, port, word):
        if port == DATA:
            memory = {1: self.vram, 3: self.cram, 5: self.vsram}[self.code]
            memory[self.address // 2] = word
            self.address = (self.address + self.reg[15]) % 0x10000
        elif self.is_half_sent:
            self.code |= (word >> 4 & 15) << 2
            self.address |= (word & 3) << 14
            self.is_half_sent = False
        elif word >> 14 == 2:
            self.reg[word >> 8 & 31] = word & 255
        else:
            self.code = word >> 14
            self.address = word & 0x3FFF
            self.is_half_sent = True

    def color(self, entry, tile, x, y):
        """The colour number of a pixel of a tile, or 0 where it is clear."""
        index = self.vram[tile % 2048 * 16 + y * 2 + x // 4] >> 12 - x % 4 * 4 & 15
        return np.where(index, (entry >> 13 & 3) * 16 + index, 0)

    def cells(self, base, columns, x, y):
        entry = self.vram[base // 2 + y // 8 * columns + x // 8]
        x = np.where(entry & 0x800, 7 - x % 8, x % 8)
        y = np.where(entry & 0x1000, 7 - y % 8, y % 8)
        return np.array([self.color(entry, entry & 0x7FF, x, y), entry >> 15])

    def plane(self, number, base, x, line):
        reg = self.reg
        row = {0: 0, 2: line & ~7, 3: line}[reg[11] & 3]
        across = self.vram[(reg[13] & 63) * 512 + 2 * row + number]
        down = self.vsram[number]
        if reg[11] & 4:
            column = (x - across % 16) // 16
            down = np.where(column < 0, 0, self.vsram[2 * column + number])
        columns = SIDES[reg[16] & 3]
        rows = SIDES[reg[16] >> 4 & 3]
        return self.cells(base, columns, (x - across) % (8 * columns), (line + down) % (8 * rows))

    def sprites_on(self, line, width):
        table = (self.reg[5] & (0x7E if width == 320 else 0x7F)) * 256
        link = 0
        for _ in range(80):
            y, size, entry, x = self.vram[table + 4 * link :][:4].tolist()
            row = line + 128 - y % 512
            if 0 <= row < (size >> 8 & 3) * 8 + 8:
                yield x % 512, row, (size >> 10 & 3) + 1, (size >> 8 & 3) + 1, entry
            if not (link := size & 127):
                return

    def sprites(self, line, width):
        drawn = np.zeros((2, 512 + 32), int)
        pixels_left = width
        can_mask = False
        for left, y, across, down, entry in list(self.sprites_on(line, width))[: width // 16]:
            if left == 0 and can_mask:
                break
            can_mask = can_mask or left != 0
            places = np.arange(min(8 * across, pixels_left))
            pixels_left -= len(places)
            x = 8 * across - 1 - places if entry & 0x800 else places
            y = 8 * down - 1 - y if entry & 0x1000 else y
            color = self.color(entry, (entry & 0x7FF) + x // 8 * down + y // 8, x % 8, y % 8)
            wins = (color > 0) & (drawn[0, left + places] == 0)
            drawn[0, left + places[wins]] = color[wins]
            drawn[1, left + places[wins]] = entry >> 15
        return drawn[:, 128 : 128 + width]

    def line(self, line):
        reg = self.reg
        width = 320 if reg[12] & 1 else 256
        x = np.arange(width)
        color = np.full(width, reg[7] & 63)
        light = np.full(width, NORMAL)
        if reg[1] & 64:
            window_map = (reg[3] & (0x3C if width == 320 else 0x3E)) << 10
            window = self.cells(window_map, 64 if width == 320 else 32, x, line)
            is_whole = (line < (reg[18] & 31) * 8) != bool(reg[18] & 128)
            in_window = is_whole | ((x < (reg[17] & 31) * 16) != bool(reg[17] & 128))
            a = np.where(in_window, window, self.plane(0, (reg[2] & 0x38) << 10, x, line))
            b = self.plane(1, (reg[4] & 7) << 13, x, line)
            covers_low_sprites = np.zeros(width, bool)
            for priority in 0, 1:
                for colors, priorities in b, a:
                    shown = (colors > 0) & (priorities == priority)
                    color = np.where(shown, colors, color)
                    covers_low_sprites |= shown & bool(priority)
            sprite, has_priority = self.sprites(line, width)
            in_front = (sprite > 0) & ((has_priority == 1) | ~covers_low_sprites)
            if reg[12] & 8:
                light = np.where(a[1] | b[1], NORMAL, SHADOW)
                light[in_front & (sprite == 62)] += 1
                light[in_front & (sprite == 63)] = SHADOW
                in_front &= sprite < 62
                light[in_front & ((has_priority == 1) | (sprite % 16 == 14))] = NORMAL
            color = np.where(in_front, sprite, color)
        channels = self.cram[color][:, None] >> [1, 5, 9] & 7
        rgb = LADDER[np.choose(light[:, None], [channels, 2 * channels, channels + 7])]
        return np.pad(rgb, (((320 - width) // 2,) * 2, (0, 0)))


def render(scene):
    vdp = PlainGenesis(scene)
    lines = []
    for line in range(224):
        for at, port, word in scene["writes"]:
            if at == line:
                vdp.write(port, word)
        lines.append(vdp.line(line))
    return np.array(lines)


def random_register(rng, number):
    byte = rng.randrange(256)
    return {
        0: 4,
        1: rng.choice([0x04, 0x44, 0x44, 0x44, 0x44]),
        5: rng.choice([0x78, 0x79, 0x7A]),
        11: rng.choice([0, 2, 3]) | byte & 4,
        12: rng.choice([0, 0x81]) | byte & 8,
        15: 2,
        16: rng.choice([0x00, 0x01, 0x03, 0x10, 0x11, 0x30]),
        17: rng.choice([0, byte, byte & 0x8F]),
        18: rng.choice([0, byte & 7, byte | 0x90]),
    }.get(number, byte)


def random_sprite_table(rng):
    """Eighty sprites in a shuffled chain, with a crowd, some masks and some off the sides."""
    table = np.zeros((80, 4), int)
    order = [0, *rng.sample(range(1, 80), 79)]
    for number, link in zip(order, [*order[1:], 0], strict=True):
        y = rng.choice([rng.randrange(100, 360), rng.randrange(180, 190)])
        x = rng.choices([0, rng.randrange(512), rng.randrange(100, 450)], [1, 6, 20])[0]
        table[number] = y | rng.randrange(128) << 9, rng.randrange(16) << 8 | link, rng.randrange(65536), x
    return table.astype(">u2").tobytes()


def random_writes(rng):
    if rng.random() < 0.6:
        number = rng.choice([1, 2, 3, 4, 5, 7, 11, 12, 13, 16, 17, 18])
        return [(CONTROL, 0x8000 | number << 8 | random_register(rng, number))]
    code, limit = rng.choice([(1, 0xF000), (3, 128), (5, 80)])
    address = rng.randrange(0, limit - 4, 2)
    command = [(code & 3) << 14 | address & 0x3FFF, code >> 2 << 4 | address >> 14]
    return [*((CONTROL, word) for word in command), *((DATA, rng.randrange(65536)) for _ in range(2))]


def random_scene(rng):
    # The AND of two random bytes leaves more pixels clear, so that the lower layers show.
    vram = bytearray(rng.randbytes(0x10000))
    vram[:0x8000] = (rng.getrandbits(0x40000) & rng.getrandbits(0x40000)).to_bytes(0x8000, "big")
    for start in 0xF000, 0xF400:
        vram[start : start + 640] = random_sprite_table(rng)
    lines = sorted(rng.sample(range(224), rng.choice([0, 12, 40])))
    return {
        "vram": vram.hex(),
        "cram": rng.randbytes(128).hex(),
        "vsram": rng.randbytes(80).hex(),
        "registers": [random_register(rng, number) for number in range(19)],
        "writes": [[line, port, word] for line in lines for port, word in random_writes(rng)],
    }
