"""The scene in which a room is played."""

import screens
import sounds
from cast import Cast
from night import night
from panels import BAR_TOP, BOX_TOP, HEARTS, Panels
from room import LANTERN_GLOW, Room

import bios
from vconsole import Button

ROOMS = ["garden", "court", "cistern", "library", "hall", "roof"]
SHUT_RADIUS = 14


class Play(bios.Scene):
    def prepare(self):
        self.save, self.sound = screens.open_save(self.console), bios.Sound(self.console)
        self.level = self.video.load_map(f"rooms/{ROOMS[self.save['room']]}.tmx")
        self.room, self.cast = Room(self.level), Cast(self.video)
        self.panels = Panels(self.console, self.video)
        self.talks = self.level.find(kind="talk")
        self.hearts, self.frames, self.alarms = HEARTS, 0, 0
        self.camera = bios.Camera(self.console, self.level.size, smoothing=0.8, size=(160, BAR_TOP))
        self.resume_from_start()

    def resume_from_start(self):
        self.room.start_over()
        self.camera.look_at(self.room.wick.position)
        self.lantern_radius, self.caught = LANTERN_GLOW, False
        self.sound.play_music(sounds.SNEAK)

    def resume(self):
        if self.caught:
            self.resume_from_start()

    def finish(self):
        self.save.update(frames=self.save["frames"] + self.frames, alarms=self.save["alarms"] + self.alarms)

    def update(self):
        wick = self.room.wick
        if self.panels.talking:
            self.panels.update()
            if self.panels.dialogue.typing and self.console.steps % 4 == 0:
                self.sound.play(sounds.VOICES[self.panels.speaker])
        elif Button.START in self.console.pad.pressed:
            self.stack.push(screens.Pause(self.level.properties["title"]))
        else:
            self.play()
        self.lantern_radius += (
            (LANTERN_GLOW if wick.lantern_open else SHUT_RADIUS) - self.lantern_radius
        ) / 4
        # The dialogue box covers the foot of the screen, so the view shrinks to keep Wick above it.
        self.camera.size = (160, BOX_TOP if self.panels.talking else BAR_TOP)
        self.camera.follow(wick.position)

    def play(self):
        room = self.room
        room.update(self.console.pad)
        self.frames += 1
        for event in room.events:
            self.sound.play(sounds.EFFECTS[event])
            self.answer(event)
        alarmed = any(guard.doing == "chase" for guard in room.guards)
        if not self.caught and alarmed and self.sound.music is not sounds.CHASE:
            self.alarms += 1
            self.sound.play_music(sounds.CHASE)
        elif self.sound.music is sounds.CHASE and not any(guard.wary for guard in room.guards):
            self.sound.play_music(sounds.SNEAK)
        for talk in self.talks:
            if room.wick.body.overlaps(bios.Body(talk.x, talk.y, talk.width, talk.height)):
                self.talks.remove(talk)
                self.panels.say(talk.properties["lines"])
                break

    def answer(self, event):
        if event in ("flare", "gate"):
            self.level.set_tile(*self.level.cell_at(*self.room.lit[-1]), "flame")
        if event == "gate":
            self.level.set_tile(*self.level.cell_at(*self.room.gate), "stairs")
            self.camera.shake(2, 30)
        elif event == "caught":
            self.hearts, self.caught = self.hearts - 1, True
            self.sound.stop_music()
            self.stack.push(screens.Caught(self.hearts))
        elif event == "leave" and self.save["room"] + 1 < len(ROOMS):
            self.save["room"] += 1
            self.stack.replace(Play(), fade=14)
        elif event == "leave":
            self.stack.replace(screens.Dawn(), fade=40)

    def render(self):
        return [
            self.level.view(*self.camera.scroll),
            self.cast.layers(self.room, self.camera),
            night(self.room, self.camera, round(self.lantern_radius)),
            self.panels.layers(self.room, self.hearts),
        ]
