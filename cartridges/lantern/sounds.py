"""The music and sound effects. Effects use only pulse 2 and noise, so the tune and the bass play on."""

from bios import Music, SoundEffect

INSTRUMENTS = """
@flute = duty=50 fade=7 vibrato=0.15
@tiptoe = duty=25 fade=2
@harp = duty=12.5 fade=3
@up = duty=25 fade=2 slide=30
@down = duty=50 fade=3 slide=-24
"""


def music(parts):
    return Music(INSTRUMENTS + parts)


def effect(notes, priority=0):
    return SoundEffect(f"{INSTRUMENTS}t150 {notes}", priority=priority)


# The theme is a waltz in D minor. It comes back in D major at dawn.
THEME = music("""
pulse1: t104 @flute v11 l8 o5
    d4 f4 a4  g4. f e4  f4 d4 <a4>  c+2.  d4 f4 a4  b-4. a g4  f4 e4 c+4  d2.
    b-4 a4 g4  a4. f d4  g4 f4 e4  f2 a4  b-4 >d4< b-4  a4. g f4  e4 g4 c+4  d2.
pulse2: @harp v6 l8 o4
    d f a f a f  c e g e g e  d f a f a f  c+ e a e a e
    d f a f a f  d g b- g b- g  c+ e a e a e  d f a f a f
    d g b- g b- g  d f a f a f  c e g e g e  c f a f a f
    d g b- g b- g  d f a f a f  c+ e a e a e  d f a f a f
wave: @saw v6 q7 l2. o3  d c d <a> d <g a> d  <g> d c <f g> d <a> d
""")
DAWN = music("""
pulse1: t126 @flute v12 l8 o5
    d4 f+4 a4  b4. a g4  f+4 a4 >d4<  a2.  b4 >d4< b4  a4. g f+4  e4 a4 c+4  d2.
pulse2: @harp v8 l8 o4
    d f+ a f+ a f+  d g b g b g  d f+ a f+ a f+  c+ e a e a e
    d g b g b g  d f+ a f+ a f+  c+ e a e a e  d f+ a >d< a f+
wave: @saw v8 q7 l2. o3  d <g> d <a g> d <a> d
noise: v5 l4 q2 [ @kick c @hat c c ]8
""")
LAMENT = music("""
pulse1: t84 @flute v11 l4 o5  a g f  e f c+  d2.
pulse2: @harp v7 l4 o5  f e d  <b- a g  f2.
wave: @saw v6 l2. o3  d <a d
""")
SNEAK = music("""
pulse1: t108 @tiptoe v9 l8 o5
    r1 r1
    [ d r f r a g+ a r  r2 f e d r  d r f r b- a b- r | r2 a g e r ]2  r4 a g f e d r
    @flute v8  g4. b- a4 g4  f4. a d2  e4. g b-4 a g  a2 r2
    g4. b- >d4< b-4  a4. f d2  e4 f e c+4 <a4>  d2 r2
pulse2: @harp v4 l4 o4
    [ r f r f ]2  [ [ r f r f ]2  r g r g  r e r e ]2
    [ r b- r b-  r a r a  r g r g | r e r e ]2  r f r f
wave: @saw v8 q3 l4 o3
    [ d <a> d <a> ]2  [ d <a> d <a>  d <a> c c+  <g> d <g> d  <a> e <a> c+ ]2
    [ <g> d <g> d  d <a> d <a>  <a> e <a> c+ | <a b> c c+ ]2  d <a> d r
noise: v3 l8 q1 @hat [ r4 c4 r4 c c ]18
""")
CHASE = music("""
pulse1: t168 @lead v10 l8 o5
    [ d d a d g+ d g f | d d a d b- a g e ]2  b- a g f e f e c+
pulse2: @harp v6 l16 o4  [ [ d a ]8 [ e b- ]8 ]2
wave: @saw v12 q5 l8 o2  [ [ d >d< ]4 [ g >g< ]2 [ a >a< ]2 ]2
noise: v8 l8 q3 [ @kick c @hat c @snare c @hat c ]8
""")

EFFECTS = {
    "open": effect("@tiptoe v9 l32 o5 a >d16"),
    "shut": effect("@tiptoe v9 l32 o5 d <a16"),
    "throw": effect("@up v7 o5 c16"),
    "clack": effect("noise: @snare v10 l32 c r v6 c r v3 c"),
    "crunch": effect("noise: @snare v7 l32 c r64 v5 c"),
    "kindle": effect("@harp v7 l16 o5 d e f g a b", 1),
    "flare": effect("@harp v12 l16 o6 d f+ a >d4 noise: @crash v7 c4", 2),
    "gate": effect("@harp v12 l16 o6 d f+ a >d< a >d f+4 noise: @snare v8 l16 [ c ]8 @kick c4", 2),
    "huh": effect("@up v11 o4 e32 r32 a8", 2),
    "alarm": effect("@1 v12 l32 o6 [ d g+ ]5", 3),
    "caught": effect("@down v13 l8 o5 a f d4 noise: @crash c4", 4),
    "leave": effect("@tiptoe v10 l16 o5 d f a >d f a", 3),
}
# These are the voices of Wick, the moth and the Baron.
VOICES = [effect(f"@tiptoe v4 o{octave} a64") for octave in (4, 5, 2)]
