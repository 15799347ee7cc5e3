// The picture, enlarged by a whole number of the display's own pixels.

import { element } from "./element.js";

const stage = element("stage");
export const canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
let image = new ImageData(1, 1);

function fit() {
  const density = devicePixelRatio;
  const room = stage.getBoundingClientRect();
  const largest = density * Math.min(room.width / image.width, room.height / image.height);
  // The tolerance keeps a frame that fits exactly from losing a whole step to rounding.
  const scale = (largest < 1 ? largest : Math.floor(largest + 0.01)) / density;
  const centred = (/** @type {number} */ spare) => `${Math.floor((spare / 2) * density) / density}px`;
  canvas.style.width = `${image.width * scale}px`;
  canvas.style.height = `${image.height * scale}px`;
  canvas.style.left = centred(room.width - image.width * scale);
  canvas.style.top = centred(room.height - image.height * scale);
}

new ResizeObserver(fit).observe(stage);
addEventListener("resize", fit); // Zooming can change the density alone.

/**
 * @param {Uint8Array} rgb
 * @param {number} width
 * @param {number} height
 */
export function draw(rgb, width, height) {
  if (image.width !== width || image.height !== height) {
    canvas.width = width;
    canvas.height = height;
    image = new ImageData(width, height);
    fit();
  }
  const pixels = new Uint32Array(image.data.buffer);
  for (let pixel = 0, at = 0; pixel < pixels.length; pixel++, at += 3) {
    pixels[pixel] = rgb[at] | (rgb[at + 1] << 8) | (rgb[at + 2] << 16) | 0xff000000;
  }
  context.putImageData(image, 0, 0);
}
