"""The six rooms as text. Places are (column, row).

A guard is (points, properties): one point is a sentry, two are a beat, and more are a round.
A talk is (column, row, columns, rows, lines), and starts when Wick first steps into that box.
"""

KEY = {
    "#": "wall", "H": "hedge", "W": "window", "N": "banner", "P": "pillar", "c": "crate", "b": "barrel",
    "B": "shelf", "t": "table", "~": "water", "L": "lamp", "G": "gate", ".": "grass", "*": "flowers",
    ",": "flags", "-": "boards", "=": "carpet", "v": "tall grass", "s": "straw", ":": "gravel", "x": "creaky",
}  # fmt: skip

GARDEN = {
    "title": "The Garden", "night": "#8088d0", "start": (3, 9),
    "plan": """
        ###W####W###NGN##W##
        H..*..H....,,,,,,.vH
        H.L...H.vv.,....,.vH
        H.....H.vv.,HHH.,..H
        H..,,,,,,,,,HHH.,.LH
        H..,..HH...,HHH.,..H
        H*.,.*HH*..,,,,,,.*H
        H..,..HH.vv...vv...H
        H..,..HHHHHH..HHHHHH
        H..,.*H~~~*.....vv.H
        H*....H~~~.L.......H
        H...*.H~~~*..vv..*.H
        HHHHHHHHHHHHHHHHHHHH
    """,
    "guards": [([(11, 1), (16, 1), (16, 6), (11, 6)], {}), ([(18, 10), (13, 10)], {"wait": 2.5})],
    "talks": [
        (3, 9, 1, 1, "moth: Baron Snuff has put out every light in the valley, Wick. All but yours.\n"
                     "wick: Then I'll carry it up to the beacon.\n"
                     "moth: Hold it to each cold lamp, and the gate will lift."),
        (6, 4, 1, 1, "moth: Snuffers! Keep out of their beams. B shuts your lantern.\n"
                     "moth: With it shut, tall grass hides you."),
    ],
}  # fmt: skip
COURT = {
    "title": "The Gravel Court", "night": "#5860b0", "start": (2, 12),
    "plan": """
        ##W###W###W###W##NGN##
        #L,,,ss#,,,,,,,,,,,,b#
        #,,,,,,#,::,cc,::,,,b#
        #::c,,,,,::,cc,::,,,,#
        #::c,,,,,,,,,,,,,,ss,#
        #,,,,,,vv.HH::HH.vv..#
        ###,,#N#..~~~~~~...L.#
        #b,,,,,:..~~~~~~.....#
        #b,ss,,:vv.HH::H.vv.*#
        #,,,,,,:,,,,,,,,,,,,,#
        #:::,c,,,,,,,,,,,,,,,#
        #,::,cc,ss,b:::b,ss,c#
        #,,,,,,,,,,b:L:b,,,,c#
        ######################
    """,
    "guards": [
        ([(8, 1), (17, 1), (17, 4), (8, 4)], {}),
        ([(19, 9), (9, 9)], {"wait": 2.0}),
        ([(4, 7), (4, 2)], {"wait": 2.0}),
    ],
    "talks": [
        (2, 12, 1, 1, "moth: Gravel crunches, and they come to look. Watch where you tread.\n"
                      "moth: They hear a lamp catch, too. Light it, then hide. Straw will do."),
    ],
}  # fmt: skip
CISTERN = {
    "title": "The Cistern", "night": "#384488", "start": (2, 2),
    "plan": """
        ###################G##
        #b,,,,,#L,,ss#b,,,,,,#
        #,,,,,,#,,,,,#,,,,,,b#
        #,,,,,,#::,,,#,ss,P,,#
        #,ss,,,###,###,,,,,,,#
        #,,,,,,,,,,,,,,,~~-~~#
        #~~-~~~P,ss,,,P~~~-~~#
        #~~-~~~~~~-~~~~~~,,,s#
        #,,,,,b~~~-~~~~~~,,,s#
        #s,,,,,,,,,,,,,,,,,,,#
        #s,P,,ss,::P,ss,P,::,#
        #,,,,,,,,::,,,,,,,:L,#
        #L,,,bb,,,,,,,bb,,,,b#
        ######################
    """,
    "guards": [
        ([(10, 4)], {"heading": 90}),
        ([(5, 9), (15, 9)], {}),
        ([(19, 1)], {"heading": 90}),
        ([(2, 11), (7, 11)], {"wait": 2.0}),
    ],
    "talks": [
        (2, 2, 1, 1, "wick: It's black as a boot down here.\n"
                     "moth: And sentries never leave their posts. Not unless they hear something...\n"
                     "moth: Press A to throw a pebble."),
    ],
}  # fmt: skip
LIBRARY = {
    "title": "The Library", "night": "#6868c0", "start": (10, 13),
    "plan": """
        ##W##W###NGN###W##W##
        #L--x-BB-===-BB-x--L#
        #---x----===----x---#
        #s-BBBB--===--BBBB-s#
        #s-------===-------s#
        #--BBxBB-===-BBxBB--#
        #x------s===s------x#
        #--BBBB-s=L=s-BBBB--#
        #--------===--------#
        #ss-tt-x-===-x-tt-ss#
        #------x-===-x------#
        #BBB-BBBB===BBBB-BBB#
        #cs------===------sc#
        #cc--xx--===--xx--bb#
        #####################
    """,
    "guards": [
        ([(2, 2), (7, 2), (7, 4), (2, 4)], {}),
        ([(18, 4), (13, 4), (13, 2), (18, 2)], {}),
        ([(2, 8), (18, 8)], {"speed": 36}),
        ([(10, 2), (10, 5)], {"wait": 2.0}),
    ],
    "talks": [
        (10, 13, 1, 1, "moth: So many books, and no light to read by. Mind the broken boards.\n"
                       "wick: And you mind the pages. No nibbling."),
    ],
}  # fmt: skip
HALL = {
    "title": "The Great Hall", "night": "#6050a8", "start": (1, 7),
    "plan": """
        ###W##N##W##N##W##N##G##
        #bs,,#L,,,,,,,,,ss#,,,,#
        #,,,,#,,,ss,,,,,,,#,,,L#
        #,,,,,,P,,,P,,,P,,#s,,,#
        #c,,,#,,,,,,,,,,,,#s,,,#
        ###,##,=ttt==ttt=,###,##
        #,,,s#,==========,,,,,,#
        #,,,,,,==========,,,::,#
        #,,,s#,=ttt==ttt=,,,::s#
        ###,##,,,,,,,,,,,,##,###
        #,,,,#,P,,,P,,,P,,#s,,,#
        #s::,,,,,ss,,,,,,,,,,,,#
        #L:,b#,,,,,,,,,,ss#b,,L#
        ########################
    """,
    "guards": [
        ([(6, 4), (17, 4), (17, 9), (6, 9)], {"speed": 34}),
        ([(17, 9), (6, 9), (6, 4), (17, 4)], {"speed": 34}),
        ([(21, 5)], {"heading": 90}),
        ([(12, 11), (21, 11)], {"wait": 2.0}),
        ([(15, 1), (8, 1)], {"wait": 2.0}),
    ],
    "talks": [
        (1, 7, 1, 1, "moth: They can see over tables, but not through pillars.\n"
                     "moth: And a lit lamp shows you up, just as your lantern does."),
    ],
}  # fmt: skip
ROOF = {
    "title": "The Baron's Roof", "night": "#5060b0", "start": (10, 14),
    "plan": """
        ###W###W#NGN#W###W###
        #L,,s#,,,===,,,#s,,L#
        #,,,,,,P,===,P,,,,,,#
        #::,,#,,,===,,,#,,::#
        ##,###s,,,,,,,s###,##
        #,,,,,,,HH.HH,,,,,,,#
        #s,c,,,,v~~~v,,,,c,s#
        #s,c,P,,v~~~v,,P,c,s#
        #,,,,,,,HH.HH,,,,,,,#
        ##,###s,,,,,,,s###,##
        #,,,,#,::,,,::,#,,,,#
        #,s,,,,,P,,,P,,,,,s,#
        #L,,b#ss,,,,,ss#b,,L#
        #########,,,#########
        #########,,,#########
        #####################
    """,
    "guards": [
        ([(7, 4), (13, 4), (13, 9), (7, 9)], {"look": "baron", "speed": 38, "sight": 68, "wait": 0.6}),
        ([(2, 2), (2, 10)], {}),
        ([(18, 10), (18, 2)], {}),
        ([(10, 1)], {"heading": 90}),
    ],
    "talks": [
        (10, 14, 1, 1, "baron: I smell a candle. Who dares bring a light to MY roof?\n"
                       "moth: He sees further than his men. Four more lamps, Wick. Softly, now."),
    ],
}  # fmt: skip

ROOMS = {"garden": GARDEN, "court": COURT, "cistern": CISTERN, "library": LIBRARY, "hall": HALL, "roof": ROOF}
