// A pad on the screen, with the buttons that the game's profile has. A finger can slide between them.

import { element } from "./element.js";

const DIRECTIONS = ["UP", "DOWN", "LEFT", "RIGHT"];
// The round buttons, row by row, as a Genesis, a SNES and a two-button pad have them.
const FACES = [
  { columns: 3, names: ["X", "Y", "Z", "A", "B", "C"] },
  { columns: 2, names: ["Y", "X", "B", "A"] },
  { columns: 2, names: ["B", "A"] },
];
const PLACES = { L: "left", R: "right", SELECT: "system", MODE: "system", START: "system" };
const DEAD_ZONE = 0.1; // This is a share of the cross's width.
const DIAGONAL = 0.5; // A direction counts if it is at least this share of the stronger one.

export function showTouchControls() {
  document.body.classList.add("handheld");
}

/** @param {Record<string, number>} buttons */
function addButtons(buttons) {
  /** @type {(name: string, place: string) => HTMLElement} */
  const add = (name, place) => {
    const button = element(place).appendChild(document.createElement("div"));
    button.textContent = name;
    button.dataset.buttons = String(buttons[name]);
    return button;
  };
  const round = Object.keys(buttons).filter((name) => !(name in PLACES) && !DIRECTIONS.includes(name));
  const face = FACES.findLast(({ names }) => round.every((name) => names.includes(name))) ?? FACES[0];
  element("face").style.setProperty("--columns", String(face.columns));
  element("face").classList.toggle("wide", face.columns > 2);
  face.names.forEach((name, index) => {
    const drop = ((face.columns - 1) / 2 - (index % face.columns)) * 36;
    if (name in buttons) add(name, "face").style.setProperty("--drop", `${drop}%`);
  });
  for (const [name, place] of Object.entries(PLACES)) if (name in buttons) add(name, place);
}

/**
 * @param {Player} player
 * @param {Record<string, number>} buttons
 */
export function followTouches(player, buttons) {
  addButtons(buttons);
  const cross = element("cross");
  /** @type {Map<number, {onCross: boolean, held: number}>} */
  const fingers = new Map();

  /** @param {PointerEvent} event */
  function directionsAt(event) {
    const box = cross.getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width - 0.5;
    const y = (event.clientY - box.top) / box.height - 0.5;
    const least = Math.max(DEAD_ZONE, DIAGONAL * Math.abs(x), DIAGONAL * Math.abs(y));
    const across = Math.abs(x) < least ? 0 : buttons[x < 0 ? "LEFT" : "RIGHT"];
    return across | (Math.abs(y) < least ? 0 : buttons[y < 0 ? "UP" : "DOWN"]);
  }

  /** @param {PointerEvent} event */
  function buttonAt(event) {
    return Number(document.elementFromPoint(event.clientX, event.clientY)?.getAttribute("data-buttons"));
  }

  function showHeld() {
    const held = [...fingers.values()].reduce((all, finger) => all | finger.held, 0);
    for (const button of document.querySelectorAll("[data-buttons]")) {
      button.classList.toggle("held", Boolean(held & Number(button.getAttribute("data-buttons"))));
    }
    for (const name of DIRECTIONS) {
      cross.style.setProperty(`--${name.toLowerCase()}`, held & buttons[name] ? "var(--pressed)" : null);
    }
  }

  /** @param {PointerEvent} event */
  function update(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.type === "pointerdown" && target.closest(".touch")) {
      // A thumb that begins on the cross, or beside it, keeps steering wherever it goes.
      fingers.set(event.pointerId, { onCross: target === cross || target.id === "left", held: 0 });
    }
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    const lifted = event.type === "pointerup" || event.type === "pointercancel";
    finger.held = lifted ? 0 : finger.onCross ? directionsAt(event) : buttonAt(event);
    player.hold(`finger ${event.pointerId}`, 0, finger.held);
    if (lifted) fingers.delete(event.pointerId);
    showHeld();
  }

  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    addEventListener(type, update);
  }
  for (const area of document.querySelectorAll(".touch")) {
    area.addEventListener("contextmenu", (event) => event.preventDefault());
  }
}
