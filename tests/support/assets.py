"""A console to load art into, and what its screen shows."""

import numpy as np

import bios
from vconsole import GBC, Console

BACKDROP = (0, 0, 0)


def new_video(profile=GBC, expanded=False):
    return bios.Video(Console(profile, expanded=expanded))


def show(video, layers, backdrop=BACKDROP):
    video.submit(bios.Frame(layers, backdrop))
    video.console.step()
    return video.console.screen


def panorama(video, level, backdrop=BACKDROP, **view):
    """The whole map, pieced together from screens that overlap and start off the tile grid."""
    profile, (left, top, width, height) = video.console.profile, level.bounds
    result = np.zeros((height, width, 3), np.uint8)
    for y in range(0, height, profile.height - 3):
        for x in range(0, width, profile.width - 5):
            screen = show(video, level.view(left + x, top + y, **{"time": 0, **view}), backdrop)
            result[y : y + profile.height, x : x + profile.width] = screen[: height - y, : width - x]
    return result


def as_shown(pixels, profile=None, backdrop=BACKDROP):
    """RGBA pixels over a backdrop, at a profile's colour depth."""
    pixels = np.asarray(pixels, np.uint8)
    alpha = pixels[..., 3:] / 255
    rgb = (pixels[..., :3] * alpha + np.array(backdrop) * (1 - alpha) + 0.5).astype(np.uint8)
    return profile.color.quantize(rgb) if profile else rgb


def distinct_colors(profile, count, seed=0):
    """Opaque colours that the profile shows exactly, none of them black."""
    rng = np.random.default_rng(seed)
    found = np.unique(profile.color.quantize(rng.integers(0, 256, (8 * count + 2000, 3), np.uint8)), axis=0)
    chosen = rng.permutation(found[found.any(axis=1)])[:count]
    assert len(chosen) == count
    return np.hstack([chosen, np.full((count, 1), 255, np.uint8)])


def speckled(colors, height=8, width=8, seed=0):
    """A random picture that uses every one of the colours."""
    picks = np.random.default_rng(seed).permutation(np.arange(height * width) % len(colors))
    return np.asarray(colors, np.uint8)[picks.reshape(height, width)]
