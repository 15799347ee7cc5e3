// Gamepads, which a browser only lets a page poll. The first two are the two pads.

// SDL's names for the controls of the standard layout, which the bindings use.
const BUTTONS = `A B X Y LEFTSHOULDER RIGHTSHOULDER TRIGGERLEFT+ TRIGGERRIGHT+ BACK START LEFTSTICK RIGHTSTICK
  DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT`.split(/\s+/);
const AXES = ["LEFTX", "LEFTY", "RIGHTX", "RIGHTY"];
// These are fractions of a stick's travel. The gap keeps a stick near the threshold from flickering.
const PRESS_THRESHOLD = 0.5;
const RELEASE_THRESHOLD = 0.35;

/** @type {Set<string>[]} */
let heldBefore = [];

function connected() {
  try {
    return navigator.getGamepads().filter((gamepad) => gamepad !== null);
  } catch {
    return []; // The page is in a frame that forbids them, or was not served securely.
  }
}

/**
 * @param {Gamepad} gamepad
 * @param {Set<string> | undefined} before
 */
function heldControls(gamepad, before) {
  const held = new Set(BUTTONS.filter((_, index) => gamepad.buttons[index]?.pressed));
  AXES.forEach((axis, index) => {
    const travel = gamepad.axes[index] ?? 0;
    const name = axis + (travel < 0 ? "-" : "+");
    if (Math.abs(travel) > (before?.has(name) ? RELEASE_THRESHOLD : PRESS_THRESHOLD)) held.add(name);
  });
  return held;
}

/**
 * @param {PageInfo["gamepad"]} bindings
 * @returns {number[]} The buttons that each of the two pads holds.
 */
export function pollGamepads(bindings) {
  heldBefore = connected().map((gamepad, pad) => heldControls(gamepad, heldBefore[pad]));
  return [0, 1].map((pad) => [...(heldBefore[pad] ?? [])].reduce((held, name) => held | bindings[name], 0));
}
