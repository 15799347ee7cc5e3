"""Play a session in a window: events, steps, a picture, a sleep, and round again."""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterator

import pygame

from vconsole.host.desktop import lcd, messages
from vconsole.host.desktop.capture.pictures import save_recent_gif, save_screenshot
from vconsole.host.desktop.display import Display, draw_picture
from vconsole.host.desktop.input.bindings import DEFAULT_BINDINGS, Bindings
from vconsole.host.desktop.input.controls import Controls
from vconsole.host.desktop.overlay import Dialog, Overlay
from vconsole.host.session.listener import Action, Listener
from vconsole.host.session.pacing import Pacer
from vconsole.host.session.session import Session

_TURN_S = 1 / 60  # between looks at the events, when steps do not set the pace
_NOTICE_S = 2.5
_RERUN_SLICE_S = 0.05
_FASTER_DISPLAY = 1.15  # A monitor this much faster than the console gets pictures between its frames.


class Window:
    """`make_overlay` is called at the first press of the debug key. `actions` may be added to."""

    def __init__(
        self,
        session: Session,
        *,
        scale: int | None = None,
        bindings: Bindings = DEFAULT_BINDINGS,
        make_overlay: Callable[[], Overlay] | None = None,
    ) -> None:
        self.session = session
        self.controls = Controls(bindings)
        session.read_pads = self.controls.latch.sample
        self._screen_size = self._console_size()
        self.display = Display("vconsole", self._screen_size, scale)
        self.display.set_title(session.header.title)
        self.refresh_hz = self.display.refresh_hz
        self.smooth = True
        self.lcd_grid = self.lcd_colors = False
        self.caption: str | None = None  # in place of the cartridge's title
        self.running = True
        self.dialog: Dialog | None = None
        self.overlay: Overlay | None = None  # while it is open
        self.fault_hint = "Esc quits."
        self.actions: dict[str, Action] = {
            "quit": self.quit,
            "pause": self._toggle_pause,
            "debug": self.toggle_overlay,
            "smooth": self._toggle_smooth,
            "fullscreen": self.display.toggle_fullscreen,
            "screenshot": lambda: save_screenshot(session),
            "gif": self._start_gif,
        }
        for listener in session.listeners:
            self.actions.update(listener.actions())
        self._make_overlay = make_overlay
        self._closed_overlay: Overlay | None = None
        self._size_without_overlay = self.display.size
        self._chores: deque[Iterator[None]] = deque()
        self._pacer = Pacer(time.perf_counter())
        self._steps_left = float("inf")
        self._drawn: object = None

    def add(self, listener: Listener) -> None:
        """Take on a listener that could not be made before the window was."""
        self.session.listeners.append(listener)
        self.actions.update(listener.actions())

    def show_dialog(self, dialog: Dialog | None) -> None:
        self.dialog, self._drawn = dialog, None
        if self.controls.gamepads:
            self.controls.gamepads.divert = dialog.press_gamepad if dialog else None

    def run(self, steps: int | None = None) -> None:
        """Play until the user quits, or for so many steps. A fault stays on screen if anyone can see it."""
        unattended = steps is not None or self.display.unseen
        self._steps_left = float("inf") if steps is None else steps
        try:
            self.tick()
            self.controls.find_gamepads()
            self.display.set_icon(self.session.cartridge.root)
            # Short collections from here on, which pass over all that was imported: a long one drops a frame.
            gc.freeze()
            gc.set_threshold(2000)
            while self.running and self._steps_left > 0 and not (unattended and self.session.fault):
                self.tick()
        finally:
            self.display.close()
            for chore in self._chores:
                deque(chore, maxlen=0)

    def tick(self) -> None:
        began = time.perf_counter()
        for event in pygame.event.get():
            self._handle(event)
        session = self.session
        if session.playing and not self.dialog:
            try:
                self._play(began)
            except SystemExit as leaving:
                if leaving.code:
                    raise
                self.actions["quit"]()  # It is the cartridge's own way to leave.
        else:
            session.continue_rerun(_RERUN_SLICE_S)
            self._pacer.rest(time.perf_counter())
            self.controls.latch.forget_taps()
            for listener in session.listeners:
                listener.idle(session)
        self._draw()
        for listener in session.listeners:
            listener.between_ticks()
        if self._chores and next(self._chores[0], self) is self:
            self._chores.popleft()
        time.sleep(max(self._next_turn(began) - time.perf_counter(), 0))

    def _play(self, began: float) -> None:
        session, now = self.session, began
        while session.playing and self._steps_left > 0 and now - began < _TURN_S and self._pacer.due(now):
            console, frame, replayed = session.console, session.console.frame, session.replay_left
            session.advance(self.controls.latch.sample())
            self._steps_left -= 1
            self._pacer.spend(
                max(console.frame - frame, 1) * float(console.profile.frame_period) / session.speed
            )
            if replayed == 1:
                session.notify("The replay is over: the controls are yours")
            now = time.perf_counter()

    def _next_turn(self, began: float) -> float:
        session = self.session
        if session.rerun:
            return began
        if not session.playing or self.dialog or session.speed > 1:
            return began + _TURN_S
        if self._smoothing():
            return (int(began * self.refresh_hz) + 1) / self.refresh_hz
        return min(self._pacer.due_at, began + 2 * _TURN_S)

    def _handle(self, event: pygame.event.Event) -> None:
        self.controls.let_go(event)
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED):
            self._drawn = None
            self.refresh_hz = self.display.refresh_hz or self.refresh_hz
        news = self.controls.gamepads.handle(event) if self.controls.gamepads else None
        if self.dialog:
            kept = True
            self.dialog.handle(event)
            if not self.dialog.is_open:
                self.show_dialog(None)
        else:
            kept = self.overlay is not None and self.overlay.handle(event)
        if not kept and event.type == pygame.KEYDOWN:
            action = self.actions.get(self.controls.press(event) or "")
            news = action() if action else None
        if news:
            self.session.notify(news)

    def _console_size(self) -> tuple[int, int]:
        return self.session.console.profile.width, self.session.console.profile.height

    def _display_is_faster(self) -> bool:
        return self.refresh_hz * float(self.session.console.profile.frame_period) > _FASTER_DISPLAY

    def _smoothing(self) -> bool:
        session = self.session
        at_play = session.playing and session.speed == 1 and not (session.console.halted or self.dialog)
        return self.smooth and at_play and self.overlay is None and self._display_is_faster()

    def _draw(self) -> None:
        session, now = self.session, time.perf_counter()
        if self._screen_size != self._console_size():
            self._screen_size = self._console_size()
            self._size_without_overlay = self.display.size_for(self._screen_size)
            self._fit_window()
        text, since = session.notice
        notice = text if now - since < _NOTICE_S else ""
        between = self._pacer.phase(now) if self._smoothing() else 1.0
        progress = session.rerun.progress if session.rerun else None
        scene = (session.console, session.position, between, notice, progress, session.paused, session.fault)
        look = (self.lcd_grid, self.lcd_colors, self.fault_hint)
        if self.overlay is None and self.dialog is None and (scene, look) == self._drawn:
            return
        self._drawn = scene, look
        surface = self.display.surface
        if self.overlay:
            self.overlay.draw(surface)
        else:
            self._draw_game(surface, between)
        if self.dialog:
            self.dialog.draw(surface)
        if notice and self.overlay is None and progress is None:
            messages.draw_notice(surface, notice)
        self.display.set_title(self.caption or session.header.title)
        self.display.flip()

    def _draw_game(self, surface: pygame.Surface, between: float) -> None:
        session = self.session
        picture = session.picture(between)
        if picture is None:
            surface.fill("black")
        else:
            place = draw_picture(surface, lcd.lcd_colors(picture) if self.lcd_colors else picture)
            if self.lcd_grid:
                lcd.draw_grid(surface, place, place.width // picture.shape[1])
        if session.fault:
            messages.draw_fault(surface, session.fault, self.fault_hint)
        elif session.rerun:
            messages.draw_progress(surface, session.rerun.progress)
        elif session.paused:
            messages.draw_notice(surface, "Paused", top=True)

    def _fit_window(self) -> None:
        if self.overlay:
            self.display.resize(self.overlay.size, self.overlay.size)
        else:
            self.display.resize(self._size_without_overlay, self._screen_size)
        self._drawn = None

    def quit(self) -> None:
        self.running = False

    def toggle_overlay(self) -> None:
        if self.overlay:
            self.overlay.close()
            self._closed_overlay, self.overlay = self.overlay, None
        elif self._make_overlay:
            self.overlay = self._closed_overlay or self._make_overlay()
            if not self.display.fullscreen:
                self._size_without_overlay = self.display.size
        self._fit_window()

    def _toggle_pause(self) -> None:
        if self.session.paused:
            self.session.play_on()
        else:
            self.session.pause()

    def _toggle_smooth(self) -> str:
        self.smooth = not self.smooth
        if self.smooth and not self._display_is_faster():
            return "Smooth motion on, for displays faster than this one"
        return f"Smooth motion {'on' if self.smooth else 'off'}"

    def _start_gif(self) -> str:
        self._chores.append(save_recent_gif(self.session))
        return "Saving a GIF..."
