// Which part of the tree the stage shows, and the gestures that change it.

import { CARD } from "./layout.js";

const MIN_SCALE = 0.00001;
const MAX_SCALE = 2;
/** Below this scale there are no cards, and paint.js draws blocks. */
export const CARD_SCALE = 0.45;
/** The least scale at which cards are easy to read. */
export const READABLE = 0.9;
// Room for the banner and the tools.
const MARGIN = { side: 22, top: 56, bottom: 50 };
// The corner that the minimap covers; see stage.css.
const MAP = { right: 140, height: 186 };
const DRAG_THRESHOLD = 4;

/** @typedef {{ x: number, y: number, width: number, height: number }} Area in the layout's units */

export class Camera {
  /** Where the layout's origin is on the stage. */
  x = 0;
  y = 0;
  scale = 1;

  /** @param {HTMLElement} stage @param {() => { width: number, height: number }} extent the layout's size */
  constructor(stage, extent) {
    this.stage = stage;
    this.extent = extent;
  }

  /** The scales at which the layout fills the stage's width, and its height. */
  get #filling() {
    const { width, height } = this.extent();
    return [(this.stage.clientWidth - 2 * MARGIN.side) / width, (this.stage.clientHeight - MARGIN.top - MARGIN.bottom) / height];
  }

  /** The scale on each axis. Blocks stop shrinking along one that fits, or a tree would end as a thin line. */
  get scales() {
    const [across, down] = this.#filling.map((filling) => Math.max(this.scale, Math.min(filling, CARD_SCALE)));
    return { across, down };
  }

  /** @returns {Area} */
  get view() {
    const { x, y, stage, scales: { across, down } } = this;
    return { x: -x / across, y: -y / down, width: stage.clientWidth / across, height: stage.clientHeight / down };
  }

  /** The scale at which the whole layout is in view. */
  get fittingScale() {
    return Math.max(MIN_SCALE, Math.min(...this.#filling, 1.2));
  }

  /** Whether the whole layout is in view, so that there is no minimap. */
  get showsAll() {
    const [{ x, y, width, height }, all] = [this.view, this.extent()];
    return x <= 0 && y <= 0 && x + width >= all.width && y + height >= all.height;
  }

  fit() {
    const { width, height } = this.extent();
    this.scale = this.fittingScale;
    this.centre(width / 2, height / 2);
  }

  /** @param {number} x @param {number} y */
  centre(x, y) {
    this.x = this.stage.clientWidth / 2 - x * this.scales.across;
    this.y = (this.stage.clientHeight + MARGIN.top - MARGIN.bottom) / 2 - y * this.scales.down;
  }

  /** Moves as little as it takes to show a card, and says whether it had to. @param {{ x: number, y: number }} box */
  include(box) {
    const { x, y } = this;
    const { clientWidth, clientHeight } = this.stage;
    const [left, top] = [box.x * this.scale, box.y * this.scale];
    this.x = Math.max(MARGIN.side - left, Math.min(this.x, clientWidth - MARGIN.side - left - CARD.width * this.scale));
    this.y = Math.max(MARGIN.top - top, Math.min(this.y, clientHeight - MARGIN.bottom - top - CARD.height * this.scale));
    const underMap = { across: MAP.right - this.x - left, down: this.y + top + CARD.height * this.scale - clientHeight + MAP.height };
    if (!this.showsAll && underMap.across > 0 && underMap.down > 0) {
      if (underMap.across < underMap.down) this.x += underMap.across;
      else this.y -= underMap.down;
    }
    return Math.hypot(this.x - x, this.y - y) > 0.5;
  }

  /** Zooms around a point of the stage. @param {number} factor */
  zoom(factor, x = this.stage.clientWidth / 2, y = this.stage.clientHeight / 2) {
    const before = this.scales;
    const least = Math.max(MIN_SCALE, Math.min(...this.#filling, CARD_SCALE, this.scale));
    this.scale = Math.max(least, Math.min(MAX_SCALE, this.scale * factor));
    this.x = x - ((x - this.x) * this.scales.across) / before.across;
    this.y = y - ((y - this.y) * this.scales.down) / before.down;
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
      if (!buttons) grip = undefined;
      if (!grip) return;
      const [x, y] = [clientX - grip.x, clientY - grip.y];
      if (!stage.hasPointerCapture(pointerId) && Math.hypot(x - this.x, y - this.y) < DRAG_THRESHOLD) return;
      stage.setPointerCapture(pointerId); // so that letting go is no click on a card
      Object.assign(this, { x, y });
      moved();
    });
  }
}
