// The mouse, a pen or the first finger on the picture, for a game that asks for the pointer.

import { element } from "./element.js";
import { canvas } from "./screen.js";

// How far one notch scrolls, in each of WheelEvent's units: pixels, lines and pages.
const NOTCH = [100, 3, 1];

/** @param {Devices} devices */
export function followPointer(devices) {
  const stage = element("stage");
  /** @type {number | undefined} */
  let finger;

  /** @param {PointerEvent} event */
  function report(event) {
    if (event.pointerType === "touch") {
      // Another finger may be on the touch controls, so this one need not be the primary pointer.
      finger ??= event.type === "pointerdown" ? event.pointerId : undefined;
      if (event.pointerId !== finger) return;
    }
    if (event.type === "pointerdown") stage.setPointerCapture(event.pointerId);
    if (event.type === "pointerleave") {
      finger = undefined;
      return devices.leave();
    }
    const box = canvas.getBoundingClientRect();
    const x = ((event.clientX - box.left) * canvas.width) / box.width;
    const y = ((event.clientY - box.top) * canvas.height) / box.height;
    devices.point(x, y, event.buttons & 7);
  }

  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointerleave"])) {
    stage.addEventListener(type, report);
  }
  stage.addEventListener("contextmenu", (event) => event.preventDefault());
  stage.addEventListener("wheel", (event) => {
    devices.turn_wheel(-event.deltaY / NOTCH[event.deltaMode]);
    event.preventDefault();
  });
}
