// Keys as pad buttons, by their position, and as text while the game takes typing.

import { element } from "./element.js";

/** @type {Record<string, string>} */
const EDITING_KEYS = {
  Backspace: "BACKSPACE",
  Tab: "TAB",
  Enter: "ENTER",
  Delete: "DELETE",
  Home: "HOME",
  End: "END",
  ArrowUp: "UP",
  ArrowDown: "DOWN",
  ArrowLeft: "LEFT",
  ArrowRight: "RIGHT",
};
// A phone's keyboard reports a backspace only if the field has something to delete.
const PLACEHOLDER = " ";
/** Input methods and on-screen keyboards work only on a real text field, so a hidden one gets the focus. */
const field = /** @type {HTMLInputElement} */ (element("typing"));

export class Keyboard {
  #player;
  #bindings;
  typing = false;

  /**
   * @param {Player} player
   * @param {PageInfo["keys"]} bindings
   */
  constructor(player, bindings) {
    this.#player = player;
    this.#bindings = bindings;
    addEventListener("keyup", ({ code }) => code in bindings && player.hold(code, bindings[code].pad, 0));
    field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || this.#takeText());
    field.addEventListener("compositionend", () => this.#takeText());
    // Most phones open their keyboard only during a tap.
    element("stage").addEventListener("click", () => this.typing && field.focus());
  }

  /** @param {boolean} typing */
  setTyping(typing) {
    if (typing === this.typing) return;
    this.typing = typing;
    field.value = PLACEHOLDER;
    if (typing) field.focus();
    else field.blur();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.isComposing) return;
    if (this.typing && event.key in EDITING_KEYS) {
      this.#player.press_editing_key(EDITING_KEYS[event.key]);
      event.preventDefault();
    }
    // The arrows make no text, so they stay pad buttons.
    if (this.typing && !event.code.startsWith("Arrow")) {
      field.focus();
    } else if (event.code in this.#bindings) {
      const { pad, buttons } = this.#bindings[event.code];
      if (!event.repeat) this.#player.hold(event.code, pad, buttons);
      event.preventDefault();
    }
  }

  #takeText() {
    if (field.value === "") this.#player.press_editing_key("BACKSPACE");
    else this.#player.type_text(field.value.replace(PLACEHOLDER, ""));
    field.value = PLACEHOLDER;
  }
}

/**
 * List the first key of each button, under the label that it has on this keyboard if the browser knows that.
 * @param {PageInfo["keys"]} bindings
 * @param {Record<string, number>} buttons
 */
export async function showKeys(bindings, buttons) {
  /** @type {Map<string, string> | undefined} */
  const layout = await /** @type {any} */ (navigator).keyboard?.getLayoutMap().catch(() => undefined);
  const labels = [["Arrows", "Move"]];
  for (const [name, bit] of Object.entries(buttons)) {
    const code = Object.keys(bindings).find((code) => bindings[code].pad === 0 && bindings[code].buttons & bit);
    if (!code || code.startsWith("Arrow")) continue;
    const label = layout?.get(code)?.toUpperCase() ?? code.replace("Key", "").replace("ShiftRight", "Right Shift");
    labels.push([label, name[0] + name.slice(1).toLowerCase()]);
  }
  for (const [label, meaning] of labels) {
    const entry = element("keys").appendChild(document.createElement("span"));
    entry.append(Object.assign(document.createElement("kbd"), { textContent: label }), meaning);
  }
}
