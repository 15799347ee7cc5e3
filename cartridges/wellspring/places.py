"""The maps. A place is a grid of rooms, and each room fills the screen below the status bar."""

import numpy as np

import bios
from bios import Vec2

TILE = 16
ROOM_WIDTH, ROOM_HEIGHT = 160, 128

# T tree, B bush, R rock, W well or crystal, h and k chests, d D and x doors, L locked gate, c counter.
# E, K, s, b and Q are where the elder, the keeper, slimes, bats and the toad start.
PLANS = {
    "outside": """
        TTTTT###############
        Th.TT#########D#####
        T..B.*.~.TT...:..TkT
        TBB....~....s.:..BBT
        T..s.::=:::::::...*T
        T*..s..~...*..:.s..T
        TT....*~.TTR..:...RT
        TTTTTTT~TTTTT.:.TTTT
        TTTTTTT~TTTTT.:.TTTT
        T[-].*~~~TT*..:..BBT
        T(d)..~~~TT.s.:.s.BT
        T.:..E.*......:....T
        T.:::::::::::::.s.*T
        T*...W.....B....R..T
        TT.*..**.TTBB.s...*T
        TTTTTTTTTTTTTTTTTTTT
    """,
    "shop": """
        ##########
        #SSSSSSSS#
        #o..K...o#
        #cccccccc#
        #........#
        #..:::..o#
        #o.:::..o#
        ####x#####
    """,
    "cave": """
        ##########
        ##f~~~~f##
        #..~~~~..#
        #...Q....#
        #........#
        #R......R#
        ##......##
        ####.#####
        ###fLf####
        #W......R#
        #..b..b..#
        #.R....R.#
        #......b.#
        #~~....~~#
        #~~....~~#
        ####x#####
    """,
}
# A door, by its place and its letter, leads to a cell of another place.
DOORS = {
    ("outside", "d"): ("shop", (4, 6)),
    ("outside", "D"): ("cave", (4, 14)),
    ("shop", "x"): ("outside", (2, 11)),
    ("cave", "x"): ("outside", (14, 2)),
}
WALKABLE = ".*:=dDxsbQ"
# A sheet has two rows of single tiles, and then a row for each terrain, with each set of open sides.
SINGLES = ".,*TBR=[-](d)DxWhkCLfSco"
TERRAINS = {"#": 32, ":": 48, "~": 64}
FLOWING_WATER = 80
JOINS = {"#": "#DLfS", ":": ":=dDx", "~": "~=#"}
SIDES = {1: (0, -1), 2: (1, 0), 4: (0, 1), 8: (-1, 0)}


def center_of(cell):
    return Vec2(*cell) * TILE + (TILE / 2, TILE / 2)


def cell_at(point):
    return int(point[0] // TILE), int(point[1] // TILE)


def room_at(point):
    """The top-left corner of the room that a point is in."""
    return Vec2(point[0] // ROOM_WIDTH * ROOM_WIDTH, point[1] // ROOM_HEIGHT * ROOM_HEIGHT)


class Place:
    def __init__(self, video, name, water_flows=False):
        self.name = name
        self.water_flows = water_flows
        self.plan = np.array([list(row) for row in PLANS[name].split()])
        self.walls = bios.Walls(~np.isin(self.plan, list(WALKABLE)), TILE)
        self.frames = np.zeros(self.plan.shape, int)
        self.layer = video.load(f"art/{name}.png", frame_size=(TILE, TILE)).tilemap(self.frames)
        self.choose_frames()

    def kind_at(self, cell):
        """Past its edges, a map goes on as it ends."""
        rows, columns = self.plan.shape
        return str(self.plan[min(max(cell[1], 0), rows - 1), min(max(cell[0], 0), columns - 1)])

    def cells_of(self, kind):
        return [(column, row) for row, column in np.argwhere(self.plan == kind).tolist()]

    def change(self, cell, kind):
        column, row = cell
        self.plan[row, column] = kind
        self.walls.solid[row, column] = kind not in WALKABLE
        self.frames[row, column] = self.frame_at(column, row)

    def choose_frames(self):
        for row, column in np.ndindex(self.plan.shape):
            self.frames[row, column] = self.frame_at(column, row)

    def frame_at(self, column, row):
        kind = self.kind_at((column, row))
        if kind in TERRAINS:
            first = FLOWING_WATER if kind == "~" and self.water_flows else TERRAINS[kind]
            neighbours = {side: self.kind_at((column + dx, row + dy)) for side, (dx, dy) in SIDES.items()}
            return first + sum(side for side, other in neighbours.items() if other not in JOINS[kind])
        if kind == "." or kind not in SINGLES:
            kind = "," if (3 * column + 5 * row) % 7 < 3 else "."
        return SINGLES.index(kind)
