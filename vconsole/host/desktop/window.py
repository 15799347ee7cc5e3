"""Play a session in a window. Each tick of the loop handles events, steps the game, draws and sleeps."""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pygame

from vconsole.hardware import Console
from vconsole.hardware.ppu import kernels
from vconsole.host.desktop import lcd, messages, win32
from vconsole.host.desktop.capture.pictures import save_recent_gif, save_screenshot
from vconsole.host.desktop.display import Display, draw_picture
from vconsole.host.desktop.input.bindings import DEFAULT_BINDINGS, Bindings
from vconsole.host.desktop.input.controls import Controls
from vconsole.host.desktop.input.mouse import Mouse
from vconsole.host.desktop.input.text_entry import TextEntry
from vconsole.host.desktop.overlay import Dialog, Overlay
from vconsole.host.session.listener import Action, Listener
from vconsole.host.session.pacing import Pacer
from vconsole.host.session.session import Session
from vconsole.host.session.state import State

_TICK_S = 1 / 60  # This is the length of a tick when the console's steps do not set the pace.
_NOTICE_S = 2.5
_RERUN_SLICE_S = 0.05
_FASTER_DISPLAY_RATIO = 1.15  # A monitor this much faster than the console gets interpolated frames.
_SLOW_BACKEND = 'Drawing is slow, because the C extension is not in use. See "vconsole info".'


class _Contents(NamedTuple):
    """Everything that decides what the window shows. It is drawn again only when one of these changes."""

    console: Console
    state: State
    position: int
    between: float
    rerun_progress: float | None
    notice: str
    fault_hint: str
    lcd_grid: bool
    lcd_colors: bool


class Window:
    """`make_overlay` is called at the first press of the debug key. Add shortcuts to `actions`."""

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
        self._mouse = Mouse(session.devices)
        self._text_entry = TextEntry(session.devices)
        self._screen_size = self._console_size()
        self.display = Display("vconsole", self._screen_size, scale)
        self.display.set_title(session.header.title)
        self.refresh_hz = self.display.refresh_hz
        self.smooth = True
        self.lcd_grid = self.lcd_colors = False
        self.caption: str | None = None
        """If set, it is shown in place of the cartridge's title."""
        self.running = True
        self.dialog: Dialog | None = None
        self.overlay: Overlay | None = None
        """This is None while the overlay is closed."""
        self.fault_hint = "Esc quits."
        self.leave: Action = self.quit
        """What quitting the game does. A launcher makes it go back to its menu."""
        self.has_play_to_lose: Callable[[], bool] = lambda: not (session.fault or session.console.halted)
        """While this is true, Esc asks before it leaves."""
        self.actions: dict[str, Action] = {
            "quit": self._escape,
            "pause": self._toggle_pause,
            "debug": self.toggle_overlay,
            "restart": self._restart,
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
        self._background_tasks: deque[Iterator[None]] = deque()
        self._pacer = Pacer(time.perf_counter())
        self._steps_left = float("inf")
        self._last_drawn: _Contents | None = None
        self._pump = win32.EventPump(while_blocked=lambda: self._play_and_draw(time.perf_counter()))
        if kernels.BACKEND != "native":
            session.notify(_SLOW_BACKEND)

    def add(self, listener: Listener) -> None:
        """Add a listener that needs the window or the session, and so could not be made before them."""
        self.session.listeners.append(listener)
        self.actions.update(listener.actions())

    def show_dialog(self, dialog: Dialog | None) -> None:
        self.dialog = dialog
        self._mouse.withdraw()
        self._last_drawn = None
        if self.controls.gamepads:
            self.controls.gamepads.divert = dialog.press_gamepad if dialog else None

    def run(self, steps: int | None = None) -> None:
        """Play until the user quits, or for so many steps. A fault stays on screen if anyone can see it."""
        unattended = steps is not None or self.display.offscreen
        self._steps_left = float("inf") if steps is None else steps
        try:
            self.tick()
            self.controls.find_gamepads()
            self.display.set_icon(self.session.cartridge.root)
            # A long garbage collection drops a frame. So exempt all that was imported, and collect often.
            gc.freeze()
            gc.set_threshold(2000)
            while self.running and self._steps_left > 0 and not (unattended and self.session.fault):
                self.tick()
        finally:
            self.close()

    def close(self) -> None:
        self._pump.close()
        self.display.close()
        for task in self._background_tasks:
            for _ in task:  # Finish it, so that quitting does not lose a GIF.
                pass

    def tick(self) -> None:
        for event in self._pump.events():
            self._handle(event)
        started_at = time.perf_counter()
        self._text_entry.repeat_held_key(started_at)
        self._play_and_draw(started_at)
        for listener in self.session.listeners:
            listener.between_ticks()
        self._follow_typing()
        self._continue_background_task()
        if self._interpolating():
            win32.wait_for_refresh()
        time.sleep(max(self._next_tick_at(started_at) - time.perf_counter(), 0))

    def _play_and_draw(self, started_at: float) -> None:
        session = self.session
        if session.playing and not self.dialog:
            try:
                self._play(started_at)
            except SystemExit as exit_request:
                if exit_request.code:
                    raise
                self.leave()  # A cartridge quits by calling sys.exit().
        else:
            session.continue_rerun(_RERUN_SLICE_S)
            self._pacer.rest(time.perf_counter())
            self.controls.latch.forget_taps()
            session.devices.forget_events()
            for listener in session.listeners:
                listener.idle(session)
        self._draw()

    def _follow_typing(self) -> None:
        typing = self.session.typing and self.session.playing and not self.dialog
        self._text_entry.set_typing(typing, other_fields=self.overlay is not None)

    def _continue_background_task(self) -> None:
        if self._background_tasks:
            try:
                next(self._background_tasks[0])
            except StopIteration:
                self._background_tasks.popleft()

    def _play(self, started_at: float) -> None:
        session = self.session
        now = started_at
        while (
            session.playing and self._steps_left > 0 and now - started_at < _TICK_S and self._pacer.due(now)
        ):
            console = session.console
            frame = session.console.frame
            replay_left = session.replay_left
            session.advance(self.controls.latch.sample())
            self._steps_left -= 1
            frames = max(console.frame - frame, 1)
            self._pacer.spend(frames * float(console.profile.frame_period) / session.speed)
            if replay_left == 1:
                session.notify("The replay is over: the controls are yours")
            now = time.perf_counter()

    def _next_tick_at(self, started_at: float) -> float:
        session = self.session
        if session.rerun:
            return started_at
        if not session.playing or self.dialog or session.speed > 1:
            return started_at + _TICK_S
        if self._interpolating():
            return (int(started_at * self.refresh_hz) + 1) / self.refresh_hz
        return min(self._pacer.due_at, started_at + 2 * _TICK_S)

    def _handle(self, event: pygame.event.Event) -> None:
        self.controls.handle_release(event)
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED):
            self._last_drawn = None
            if event.type == pygame.WINDOWDISPLAYCHANGED:
                self.display.monitor = event.display_index
            self.refresh_hz = self.display.refresh_hz or self.refresh_hz
        notice = self.controls.gamepads.handle(event) if self.controls.gamepads else None
        if self.dialog:
            consumed = True
            self.dialog.handle(event)
            if not self.dialog.is_open:
                self.show_dialog(None)
        elif self._text_entry.handle(event, time.perf_counter()):
            consumed = True
        elif self.overlay:
            consumed = self.overlay.handle(event)
        else:
            consumed = False
            self._mouse.handle(event, self._screen_size, self.display.size)
        if not consumed and event.type == pygame.KEYDOWN:
            action = self.actions.get(self.controls.press(event) or "")
            notice = action() if action else None
        if notice:
            self.session.notify(notice)

    def _console_size(self) -> tuple[int, int]:
        return self.session.console.profile.width, self.session.console.profile.height

    def _display_is_faster(self) -> bool:
        return self.refresh_hz * float(self.session.console.profile.frame_period) > _FASTER_DISPLAY_RATIO

    def _interpolating(self) -> bool:
        session = self.session
        at_play = session.playing and session.speed == 1 and not (session.console.halted or self.dialog)
        return self.smooth and at_play and self.overlay is None and self._display_is_faster()

    def _draw(self) -> None:
        session = self.session
        now = time.perf_counter()
        if self._screen_size != self._console_size():
            self._screen_size = self._console_size()
            self._size_without_overlay = self.display.size_for(self._screen_size)
            self._resize_window()
        notice = session.notice.text if now - session.notice.given_at < _NOTICE_S else ""
        between = self._pacer.phase(now) if self._interpolating() else 1.0
        progress = session.rerun.progress if session.rerun else None
        contents = _Contents(
            session.console,
            session.state,
            session.position,
            between,
            progress,
            notice,
            self.fault_hint,
            self.lcd_grid,
            self.lcd_colors,
        )
        if self.overlay is None and self.dialog is None and contents == self._last_drawn:
            return
        self._last_drawn = contents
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

    def _resize_window(self) -> None:
        if self.overlay:
            suited = self.overlay.size_within(self.display.room)
            width, height = map(
                max, suited, self._size_without_overlay
            )  # Opening it never shrinks the window.
            self.display.resize((width, height), self.overlay.size)
        else:
            self.display.resize(self._size_without_overlay, self._screen_size)
        self._last_drawn = None

    def quit(self) -> None:
        self.running = False

    def _escape(self) -> None:
        if self.overlay:
            self.toggle_overlay()
        elif self.has_play_to_lose():
            from vconsole.host.desktop.pause_menu import PauseMenu

            settings = {"Settings": self.actions["settings"]} if "settings" in self.actions else {}
            self.show_dialog(PauseMenu({**settings, "Quit": self.leave}))
        else:
            self.leave()

    def toggle_overlay(self) -> None:
        self._mouse.withdraw()
        if self.overlay:
            self.overlay.close()
            self._closed_overlay = self.overlay
            self.overlay = None
        elif self._make_overlay:
            self.overlay = self._closed_overlay or self._make_overlay()
            self.overlay.open()
            if not self.display.fullscreen:
                self._size_without_overlay = self.display.size
        self._resize_window()

    def _restart(self) -> str | None:
        if self.session.recording:
            return "Restarting would erase the recording. Quit, and start another."
        self.session.restart()
        return None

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
        self._background_tasks.append(save_recent_gif(self.session))
        return "Saving a GIF..."
