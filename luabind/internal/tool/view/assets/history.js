// The recent frames, by agent. Each agent's start with a whole one, from which the others follow.

/** @typedef {import("./messages.js").Frame} Frame @typedef {import("./messages.js").Entry} Entry */

// The server keeps as much.
export const MAX_FRAMES = 3600;
export const MAX_SIZE = 8 << 20;

/** Gives tables the items that were left out as unchanged. @param {Entry[]} entries @param {Entry[]} before */
function completeItems(entries, before) {
  for (const entry of entries) {
    if (entry.table) entry.items ??= before.find(({ name }) => name === entry.name)?.items;
  }
}

export class History {
  /** @type {{ frame: Frame, size: number }[]} */
  #all = [];
  #size = 0;
  /** @type {Map<number, Frame[]>} */
  #byAgent = new Map();

  /** @returns {Frame | undefined} */
  get latest() {
    return this.#all.at(-1)?.frame;
  }

  /** @param {number | undefined} agent */
  of(agent) {
    return this.#byAgent.get(agent ?? 0) ?? [];
  }

  /** Takes the next frame. After some were missed, it waits for a whole one. @param {Frame} frame @param {number} size */
  add(frame, size) {
    const before = this.latest;
    if (before?.seq === frame.seq - 1) {
      frame.why ??= before.why;
      completeItems(frame.board, before.board);
      completeItems(frame.common?.board ?? [], before.common?.board ?? []);
    } else if (frame.whole) {
      frame.gap = true;
    } else {
      return;
    }
    if (!this.#byAgent.has(frame.agent)) this.#byAgent.set(frame.agent, []);
    this.of(frame.agent).push(frame);
    this.#all.push({ frame, size });
    this.#size += size;
    if (this.#all.length > MAX_FRAMES || this.#size > MAX_SIZE) this.#dropOldest();
  }

  /** Drops the frames before the second whole one. */
  #dropOldest() {
    const count = this.#all.findIndex(({ frame }, i) => i > 0 && frame.whole);
    for (const { frame, size } of this.#all.splice(0, count)) {
      this.#size -= size;
      this.of(frame.agent).shift();
      if (!this.of(frame.agent).length) this.#byAgent.delete(frame.agent);
    }
  }
}
