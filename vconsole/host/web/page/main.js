// Load the game, and then run it once for each frame of the display.

import { element } from "./element.js";
import { pollGamepads } from "./gamepads.js";
import { Keyboard, showKeys } from "./keyboard.js";
import { followPointer } from "./pointer.js";
import { loadInfo, startPython } from "./runtime.js";
import { draw } from "./screen.js";
import { SoundCard } from "./sound.js";
import { followTouches, showTouchControls } from "./touch.js";

/** @typedef {"loading" | "paused" | "playing" | "stopped"} State */

const NOTICE_MS = 8000;
const DOWNLOAD_SHARE = 0.8; // The rest of the progress bar is for starting Python.

const soundCard = new SoundCard();
/** @type {State} */
let state = "loading";
let noticeTimer = 0;

/** A notice's time runs only during play, so that one given while the game loads is not missed. */
function clearNoticeLater() {
  clearTimeout(noticeTimer);
  if (state === "playing") noticeTimer = setTimeout(() => element("notice").replaceChildren(), NOTICE_MS);
}

/**
 * @param {State} next
 * @param {string} [status]
 * @param {string} [action] The label of the cover's button.
 */
function enter(next, status = "", action = "") {
  document.body.dataset.state = state = next;
  element("status").textContent = status;
  element("play").textContent = action;
  clearNoticeLater();
  if (action) element("play").focus({ preventScroll: true });
}

/**
 * @param {string} status
 * @param {unknown} fault
 */
function stop(status, fault) {
  element("fault").textContent = String(fault);
  enter("stopped", status, "Start again");
}

/**
 * @template Items
 * @param {PythonBuffer<Items>} buffer
 * @param {(items: Items) => void} use
 */
function borrow(buffer, use) {
  const view = buffer.getBuffer();
  try {
    use(view.data);
  } finally {
    view.release();
  }
}

/** The `Page` of player.py. */
const page = {
  /** @type {(rgb: PythonBuffer<Uint8Array>, width: number, height: number) => void} */
  draw: (rgb, width, height) => borrow(rgb, (bytes) => draw(bytes, width, height)),
  /** @param {string} text */
  notify(text) {
    element("notice").textContent = text;
    clearNoticeLater();
  },
  /** @param {string} fault */
  stop: (fault) => stop(fault ? "The game has stopped because of a fault." : "The game has ended.", fault),
  soundQueued: () => soundCard.queued(),
  /** @param {PythonBuffer<Int16Array>} samples */
  queueSound: (samples) => borrow(samples, (items) => soundCard.queue(items)),
  /** @param {string} key */
  stored: (key) => localStorage.getItem(key) ?? "",
  /** @type {(key: string, text: string) => void} */
  store: (key, text) => localStorage.setItem(key, text),
};

/** @param {number} fraction */
function showProgress(fraction) {
  const bar = /** @type {HTMLProgressElement} */ (element("progress"));
  if (fraction > bar.value + 0.01) bar.value = fraction;
}

/**
 * Python holds the page up while it works, so this lets the browser paint first.
 * @param {number} fraction
 */
function paintProgress(fraction) {
  showProgress(fraction);
  return new Promise((resume) => (document.hidden ? resume(0) : requestAnimationFrame(() => setTimeout(resume))));
}

async function load() {
  const info = await loadInfo();
  const { pyodide, keepBytecode } = await startPython(info, (done) => showProgress(done * DOWNLOAD_SHARE));
  await paintProgress(0.87);
  const player = pyodide.pyimport("vconsole.host.web.player").WebPlayer(page, info.name, info.main);
  performance.mark("first frame");
  if (state === "loading") {
    await paintProgress(0.95);
    player.preload(info.preload);
    await keepBytecode();
    run(player, info);
  }
  return { pyodide, player };
}

/**
 * @param {Player} player
 * @param {PageInfo} info
 */
function run(player, info) {
  const buttons = player.buttons().toJs();
  const keyboard = new Keyboard(player, info.keys);
  let gamepads = [0, 0];

  function play() {
    if (state !== "paused") return;
    soundCard.start();
    player.resume(performance.now() / 1000);
    enter("playing");
  }

  function pause() {
    if (state !== "playing") return;
    keyboard.setTyping(false);
    player.release_all();
    player.suspend();
    enter("paused", "Paused", "Resume");
  }

  /** @param {number} now */
  function frame(now) {
    const polled = pollGamepads(info.gamepad);
    polled.forEach((held, pad) => {
      if (held === gamepads[pad]) return;
      if (state === "playing") player.hold(`gamepad ${pad}`, pad, held);
      else if (held & ~gamepads[pad] & (buttons.A | buttons.START)) play();
    });
    gamepads = polled;
    try {
      if (state === "playing") keyboard.setTyping(player.tick(now / 1000));
    } catch (error) {
      stop("The console has stopped.", error);
    }
    if (state !== "stopped") requestAnimationFrame(frame);
  }

  addEventListener("keydown", (event) => {
    // AltGr reports Ctrl and Alt, and it types characters.
    if (event.ctrlKey || event.metaKey || event.altKey || state === "stopped") return;
    const isShortcut = !event.repeat && !event.isComposing;
    if (isShortcut && (event.code === "Escape" || (event.code === "KeyP" && !keyboard.typing))) {
      if (state === "playing") pause();
      else play();
    } else if (isShortcut && event.code === "Digit0" && !keyboard.typing) {
      element("mute").click();
    } else if (state === "playing") {
      soundCard.start(); // A gamepad can start play, but not the sound.
      keyboard.press(event);
    } else if (isShortcut && event.code in info.keys && !element("tools").contains(document.activeElement)) {
      event.preventDefault();
      play();
    }
  });
  addEventListener("pointerup", () => state === "playing" && soundCard.start());
  addEventListener("blur", () => state === "playing" && player.release_all());
  addEventListener("pagehide", pause);
  document.addEventListener("visibilitychange", () => document.hidden && pause());
  element("cover").addEventListener("click", play);
  element("pause").addEventListener("click", pause);
  followTouches(player, buttons);
  if (player.uses("pointer")) followPointer(player.session.devices);
  showKeys(info.keys, buttons);
  enter("paused", "", "Play");
  requestAnimationFrame(frame);
}

if (matchMedia("(pointer: coarse)").matches) showTouchControls();
addEventListener("pointerup", (event) => event.pointerType === "touch" && showTouchControls());
element("play").addEventListener("click", () => state === "stopped" && location.reload());
element("mute").addEventListener("click", () => (element("mute").ariaPressed = String(soundCard.toggleMute())));
element("fullscreen").hidden = !document.fullscreenEnabled;
element("fullscreen").addEventListener("click", () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
);
// A tool must not keep the focus, or Space and Enter would press it again.
element("tools").addEventListener("mousedown", (event) => event.preventDefault());

/** The browser's console can reach Python through this: `(await (await import("./player/main.js")).game)`. */
export const game = load().catch((error) => stop("The game could not be loaded.", error));
