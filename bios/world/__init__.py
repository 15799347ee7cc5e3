"""Scenes, a camera, collision and generated terrain."""

from bios.collision.walls import Walls
from bios.geometry.body import Body
from bios.world.camera import Camera
from bios.world.minimap import Minimap
from bios.world.noise import simplex_noise
from bios.world.particles import Particles
from bios.world.scene import Scene, SceneStack
from bios.world.terrain import Terrain
from bios.world.transitions import Transitions

__all__ = [
    "Body",
    "Camera",
    "Minimap",
    "Particles",
    "Scene",
    "SceneStack",
    "Terrain",
    "Transitions",
    "Walls",
    "simplex_noise",
]
