"""The colours, the music and the sound effects."""

from bios import Music, SoundEffect

INK, CREAM, GOLD, RED = "#202048", "#f8f0d8", "#f8c040", "#f85060"
PANEL = {"color": CREAM, "background": INK, "border": GOLD}

INSTRUMENTS = """
@pipe = duty=50 fade=7 vibrato=0.12
@lute = duty=25 fade=3
@drip = duty=12.5 fade=2
@fall = duty=25 fade=2 slide=-40
"""


def music(parts):
    return Music(INSTRUMENTS + parts)


def effect(notes, priority=0):
    return SoundEffect(f"{INSTRUMENTS}t150 {notes}", priority=priority)


VALLEY = music("""
pulse1: t128 @pipe v10 l8 o5
    g4 d g b4 a g   a4 f+ d e4 d4   e4 c e g4 f+ e   d4. e d2
    g4 d g b4 >c d<   >e4 d c< b4 a g   a b >c4< f+4 a4   g2. r4
    e4. f+ g4 e4   d4. g b2   >c4< b a b4 g4   a2. r4
    e4. f+ g4 >c4<   b4. >d< g2   a b >c< a f+4 d4   g2. r4
pulse2: @lute v5 l8 o4
    [ d g b g ]2  [ d f+ a f+ ]2  [ c e g e ]2  [ d f+ a f+ ]2
    [ d g b g ]2  [ c e g e ]2  [ d f+ a f+ ]2  [ d g b g ]2
    [ [ c e g e ]2  [ d g b g ]2 | c e a e d g b g  [ d f+ a f+ ]2 ]2  [ d f+ a f+ ]2  [ d g b g ]2
wave: v12 q6 l4 o3
    <g> d <g> d  d <a> d <a>  c <g> c <g>  d <a> d <f+>  <g> d <g b>  c <g> c e  d <a> d <f+>  <g> d <g> r
    c <g> c <g>  <g> d <g b>  <a> e <g> d  d <a> d <f+>  c <g> c e  <g> d <g b>  d <a> d <f+>  <g> d <g> r
noise: v3 l4 q1 [ @kick c @hat c @kick c @hat c8 c8 ]16
""")
SHOP = music("""
pulse1: t116 @lute v10 l8 o5
    c e g e a4 g4   f a f d g4 e4   d f d <b> e4 c4   d e f+ a g2
    c e g e a4 g4   f a >c< a g4 e4   d f e d <a4 b4>   c4 <g4> c4 r4
pulse2: @drip v5 l4 o4  r e r e  r f r e  r f r e  r f+ r g  r e r e  r f r e  r f r f  r e e r
wave: v12 q3 l4 o3
    c <g> c <g>  <f a> c <g>  <g b> c <g>  d <a g b>
    c <g> c <g>  <f a> c <g>  d <a f g>  c <g> c r
""")
CAVE = music("""
pulse1: t88 @pipe v8 l4 o5  e2 g f+  e2 <b2>  c2 e d  <b1>  e2 g a  b2 g2  a g f+ d+  e1
pulse2: @drip v5 l8 o5  [ e r b r r g r r ]2  c r g r r e r r  <b> r f+ r r d+ r r
    [ e r b r r g r r ]2  c r a r <b> r f+ r  e r b r r g r r
wave: v10 l1 o2  e e c <b> e g a2 b2 e
""")
BATTLE = music("""
pulse1: t164 @lead v10 l8 o5  [ e e g e b- a g e | e e g e d e d <b> ]2  >c< b a g f+ g f+ d+
pulse2: @lute v5 l8 o4  [ e b ]12  e a e a d+ a d+ f+
wave: @saw v12 q5 l8 o2  [ e >e< ]12  a >a< a >a< b >b< b >b<
noise: v7 l8 q3 [ @kick c @hat c @snare c @hat c ]8
""")
MUSIC = {"outside": VALLEY, "shop": SHOP, "cave": CAVE}

SWING = effect("noise: @hat v9 l32 o5 c g >c")
CUT = effect("noise: @snare v9 l32 c c16")
HURT = effect("@fall v12 o5 e8", 2)
SPIT = effect("@fall v9 o4 g16")
VOICE = effect("@drip v4 o5 e64")
FANFARE = effect("@pipe v12 l16 o5 g b >d g8 d g4", 3)
RUMBLE = effect("noise: @crash v12 o2 c2", 2)
