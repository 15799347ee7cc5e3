"""The scene in which a room is played. It turns the room's events into sound, map edits and other scenes."""

import screens
import sounds
from lighting import darkness_layer
from panels import BAR_TOP, BOX_TOP, HEARTS, PANEL, hint, status_bar
from room import LANTERN_RADIUS, Room
from sprites import RoomSprites

import bios
from vconsole import Button

ROOMS = ["garden", "court", "cistern", "library", "hall", "roof"]
SPEAKERS = ["wick", "moth", "baron"]
SHUT_LANTERN_RADIUS = 14


class Play(bios.Scene):
    def prepare(self):
        self.save = screens.open_save(self.console)
        self.sound = bios.Sound(self.console)
        self.level = self.video.load_map(f"rooms/{ROOMS[self.save['room']]}.tmx")
        self.room = Room(self.level)
        self.sprites = RoomSprites(self.video)
        self.icons = self.video.load("icons.png", frame_size=(8, 8))
        self.faces = self.video.load("faces.png", frame_size=(24, 24))
        self.talk = bios.Dialogue(self.console, **PANEL)
        self.shows_hints = self.save["room"] == 0
        self.talk_triggers = self.level.find(kind="talk")
        self.hearts = HEARTS
        self.ticks = 0
        self.alarms = 0
        self.camera = bios.Camera(self.console, self.level.size, smoothing=0.8, size=(160, BAR_TOP))
        self.start_over()

    def start_over(self):
        self.room.start_over()
        self.camera.look_at(self.room.wick.position)
        self.lantern_radius = LANTERN_RADIUS
        self.caught = False
        self.sound.play_music(sounds.SNEAK)

    def resume(self):
        if self.caught:
            self.start_over()

    def finish(self):
        self.save.update(frames=self.save["frames"] + self.ticks, alarms=self.save["alarms"] + self.alarms)

    def update(self):
        if Button.START in self.console.pad.pressed:
            self.stack.push(screens.Pause(self.level.properties["title"]))
        else:
            self.update_room()
        self.follow_wick()

    def during_cut_scene(self):
        if self.talk.typing and self.console.steps % 4 == 0:
            self.sound.play(sounds.VOICES[self.talk.portrait.frame])
        self.follow_wick()

    def follow_wick(self):
        wanted_radius = LANTERN_RADIUS if self.room.wick.lantern_open else SHUT_LANTERN_RADIUS
        self.lantern_radius += (wanted_radius - self.lantern_radius) / 4
        # The dialogue box covers the bottom of the screen, so the view shrinks to keep Wick above it.
        self.camera.size = (160, BOX_TOP if self.in_cut_scene else BAR_TOP)
        self.camera.follow(self.room.wick.position)

    def update_room(self):
        self.room.update(self.console.pad)
        self.ticks += 1
        for event in self.room.events:
            self.sound.play(sounds.EFFECTS[event])
            self.handle(event)
        self.update_alarm()
        self.start_any_talk()

    def update_alarm(self):
        """The chase music starts when any guard gives chase, and lasts until they are all calm."""
        guards = self.room.guards
        if self.sound.music is sounds.CHASE:
            if not any(guard.is_alert for guard in guards):
                self.sound.play_music(sounds.SNEAK)
        elif not self.caught and any(guard.state == "chase" for guard in guards):
            self.alarms += 1
            self.sound.play_music(sounds.CHASE)

    def start_any_talk(self):
        for trigger in self.talk_triggers:
            if self.room.wick.body.overlaps(bios.Body(trigger.x, trigger.y, trigger.width, trigger.height)):
                self.talk_triggers.remove(trigger)
                self.start_cut_scene(self.converse(trigger.properties["lines"]))
                break

    def converse(self, lines):
        """Each line is `speaker: words`."""
        for line in lines.splitlines():
            speaker, words = line.split(": ", 1)
            self.talk.portrait = self.faces.sprite("face", SPEAKERS.index(speaker))
            yield from self.talk.tell(words)

    def handle(self, event):
        if event in ("flare", "gate"):
            self.set_tile_at(self.room.lit_lamps[-1], "flame")
        if event == "gate":
            self.set_tile_at(self.room.gate, "stairs")
            self.camera.shake(pixels=2, frames=30)
        elif event == "caught":
            self.hearts -= 1
            self.caught = True
            self.sound.stop_music()
            self.stack.push(screens.Caught(self.hearts))
        elif event == "leave" and self.save["room"] + 1 < len(ROOMS):
            self.save["room"] += 1
            self.stack.replace(Play(), fade=14)
        elif event == "leave":
            self.stack.replace(screens.Dawn(), fade=40)

    def set_tile_at(self, position, kind):
        column, row = self.level.cell_at(*position)
        self.level.set_tile(column, row, kind)

    def render(self):
        is_playing = self.stack.scenes[-1] is self and not self.in_cut_scene
        return [
            self.level.view(*self.camera.scroll),
            self.sprites.layers(self.room, self.camera),
            darkness_layer(self.room, self.camera, round(self.lantern_radius)),
            None if self.in_cut_scene else status_bar(self.icons, self.room, self.hearts),
            hint(self.room) if self.shows_hints and is_playing else None,
        ]
