// The recent frames, and the moment after any of them.

import { Moment } from "./moment.js";

// The server keeps as much.
const MAX_FRAMES = 3600;
const MAX_SIZE = 8 << 20;

export class History {
  /** @type {import("./messages.js").Frame[]} */
  frames = [];
  /** @type {number[]} */
  #sizes = [];
  #size = 0;
  /** What the frames that were dropped left behind. */
  #start;
  /** @type {Moment | undefined} */
  #visited;

  /** @param {import("./tree.js").Tree} tree */
  constructor(tree) {
    this.#start = new Moment(tree);
    this.latest = new Moment(tree);
  }

  /** @param {import("./messages.js").Frame} frame @param {number} size */
  add(frame, size) {
    this.latest.advance(frame);
    this.frames.push(frame);
    this.#sizes.push(size);
    this.#size += size;
    while (this.frames.length > MAX_FRAMES || (this.#size > MAX_SIZE && this.frames.length > 1)) {
      this.#start.advance(this.frames.splice(0, 1)[0]);
      this.#size -= this.#sizes.splice(0, 1)[0];
    }
  }

  /** The place of the first frame from a sequence number on, or else of the last. @param {number} seq */
  indexOf(seq) {
    const index = seq === Infinity ? -1 : this.frames.findIndex((frame) => frame.seq >= seq);
    return index < 0 ? this.frames.length - 1 : index;
  }

  /** @param {number} index */
  momentAt(index) {
    if (index >= this.frames.length - 1) return this.latest;
    if (this.#visited?.frame !== this.frames[index]) {
      this.#visited = this.#start.copy();
      for (const frame of this.frames.slice(0, index + 1)) this.#visited.advance(frame);
    }
    return this.#visited;
  }
}
