// Which part of the tree the stage shows, and the gestures that change it.

import { CARD } from "./layout.js";

const MIN_SCALE = 0.005;
const MAX_SCALE = 2;
/** The least scale at which cards are easy to read. */
export const READABLE = 0.72;
// Room for the banner and the tools.
const MARGIN = { side: 22, top: 56, bottom: 50 };
const DRAG_THRESHOLD = 4;

/** @typedef {{ x: number, y: number, width: number, height: number }} Area in the layout's units */

export class Camera {
  /** Where the layout's origin is on the stage. */
  x = 0;
  y = 0;
  scale = 1;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @returns {Area} */
  get view() {
    const { x, y, scale, stage } = this;
    return { x: -x / scale, y: -y / scale, width: stage.clientWidth / scale, height: stage.clientHeight / scale };
  }

  /** The scale at which an area fills the stage. @param {{ width: number, height: number }} area */
  scaleFor({ width, height }) {
    const across = (this.stage.clientWidth - 2 * MARGIN.side) / width;
    const down = (this.stage.clientHeight - MARGIN.top - MARGIN.bottom) / height;
    return Math.max(MIN_SCALE, Math.min(across, down, 1.1));
  }

  /** @param {{ width: number, height: number }} layout */
  fit(layout) {
    this.scale = this.scaleFor(layout);
    this.centre(layout.width / 2, layout.height / 2);
  }

  /** @param {number} x @param {number} y */
  centre(x, y) {
    this.x = this.stage.clientWidth / 2 - x * this.scale;
    this.y = (this.stage.clientHeight + MARGIN.top - MARGIN.bottom) / 2 - y * this.scale;
  }

  /** Moves as little as it takes to show a card. @param {{ x: number, y: number }} box */
  include(box) {
    const { clientWidth, clientHeight } = this.stage;
    const [left, top] = [box.x * this.scale, box.y * this.scale];
    this.x = Math.max(MARGIN.side - left, Math.min(this.x, clientWidth - MARGIN.side - left - CARD.width * this.scale));
    this.y = Math.max(MARGIN.top - top, Math.min(this.y, clientHeight - MARGIN.bottom - top - CARD.height * this.scale));
  }

  /** Zooms around a point of the stage. @param {number} factor */
  zoom(factor, x = this.stage.clientWidth / 2, y = this.stage.clientHeight / 2) {
    const scale = Math.max(MIN_SCALE, Math.min(MAX_SCALE, this.scale * factor));
    this.x = x - ((x - this.x) * scale) / this.scale;
    this.y = y - ((y - this.y) * scale) / this.scale;
    this.scale = scale;
  }

  /** Lets the user drag and zoom. @param {() => void} moved */
  obey(moved) {
    const { stage } = this;
    stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = stage.getBoundingClientRect();
      const rate = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.0016;
      this.zoom(Math.exp(-event.deltaY * rate), event.clientX - left, event.clientY - top);
      moved();
    }, { passive: false });

    /** @type {{ x: number, y: number } | undefined} */
    let grip;
    stage.addEventListener("pointerdown", ({ target, clientX, clientY }) => {
      const isControl = /** @type {Element} */ (target).closest("button, #minimap, #banners");
      grip = isControl ? undefined : { x: clientX - this.x, y: clientY - this.y };
    });
    stage.addEventListener("pointermove", ({ buttons, pointerId, clientX, clientY }) => {
      if (!grip || !buttons) return void (grip = undefined);
      const [x, y] = [clientX - grip.x, clientY - grip.y];
      if (!stage.hasPointerCapture(pointerId) && Math.hypot(x - this.x, y - this.y) < DRAG_THRESHOLD) return;
      stage.setPointerCapture(pointerId); // so that letting go is no click on a card
      Object.assign(this, { x, y });
      moved();
    });
  }
}
