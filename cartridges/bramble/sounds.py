"""Effects and jingles. The longer tunes are in music/."""

from bios import Music, SoundEffect

JUMP = SoundEffect("@up = duty=25 fade=1 slide=70\nt200 @up v9 o4 g8")
SPRING = SoundEffect("@up = duty=50 fade=2 slide=60 vibrato=1.5 vibrato_hz=18\nt160 @up o3 g4", priority=1)
BERRY = SoundEffect("t220 @pluck v10 o6 e32 a32 >c+16")
STOMP = SoundEffect("pulse2: t220 @1 v11 o4 l32 a e >c+ a\nnoise: @snare c16", priority=1)
HURT = SoundEffect("pulse2: t220 @0 v13 o5 l32 f c e- <b- >c+ <g+ b f+\nnoise: @crash v9 c8", priority=2)
FLAG = SoundEffect("t200 @bell o5 l16 g >d g8", priority=1)
ACORN = SoundEffect("t220 @1 v11 o5 l32 [ d f+ a >d< ]2 >f+16 a8", priority=2)
LIFE = SoundEffect("t190 @bell o6 l16 d <a >d f+ e a8.", priority=3)
CHOOSE = SoundEffect("t200 @pluck o5 a16 >e8")

FALL = Music("""
pulse1: t150 @lead o5 l8 a g+ g r16 e16 c+ <a >d4
wave:   @saw o3 l8 f e e- r16 a16 a4 d4
""")
CLEAR = Music("""
pulse1: t160 @lead o5 l8 d g16 a16 b g >c e16 d16 <a f+ g2
pulse2: @1 v7 o4 l8 b >d16 f+16 g d e g16 f+16 d c <b2
wave:   @saw q6 o3 l4 g e c d g2
noise:  l8 [ @kick c @hat c ]4 @crash c2
""")
