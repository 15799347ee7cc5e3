"""The scene in which a room is played. It turns the room's events into sound, map edits and other scenes."""

import screens
import sounds
from lighting import darkness_layer
from panels import BAR_TOP, BOX_TOP, HEARTS, Panels
from room import LANTERN_RADIUS, Room
from sprites import RoomSprites

import bios
from vconsole import Button

ROOMS = ["garden", "court", "cistern", "library", "hall", "roof"]
SHUT_LANTERN_RADIUS = 14


class Play(bios.Scene):
    def prepare(self):
        self.save = screens.open_save(self.console)
        self.sound = bios.Sound(self.console)
        self.level = self.video.load_map(f"rooms/{ROOMS[self.save['room']]}.tmx")
        self.room = Room(self.level)
        self.sprites = RoomSprites(self.video)
        self.panels = Panels(self.console, self.video)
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
        if self.panels.talking:
            self.panels.update()
            if self.panels.dialogue.typing and self.console.steps % 4 == 0:
                self.sound.play(sounds.VOICES[self.panels.speaker])
        elif Button.START in self.console.pad.pressed:
            self.stack.push(screens.Pause(self.level.properties["title"]))
        else:
            self.update_room()
        wanted_radius = LANTERN_RADIUS if self.room.wick.lantern_open else SHUT_LANTERN_RADIUS
        self.lantern_radius += (wanted_radius - self.lantern_radius) / 4
        # The dialogue box covers the bottom of the screen, so the view shrinks to keep Wick above it.
        self.camera.size = (160, BOX_TOP if self.panels.talking else BAR_TOP)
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
                self.panels.say(trigger.properties["lines"])
                break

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
        return [
            self.level.view(*self.camera.scroll),
            self.sprites.layers(self.room, self.camera),
            darkness_layer(self.room, self.camera, round(self.lantern_radius)),
            self.panels.layers(self.room, self.hearts),
        ]
