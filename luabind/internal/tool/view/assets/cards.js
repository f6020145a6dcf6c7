// The nodes as elements. Only those in view have one, so a tree's size costs next to nothing.

import { CARD_SCALE } from "./camera.js";
import { element, setText } from "./dom.js";
import { CARD } from "./layout.js";
import { spell, toneOf } from "./phrase.js";

/** @typedef {import("./app.js").App} App @typedef {import("./tree.js").TreeNode} TreeNode */

/** @type {Record<string, string>} */
const GLYPHS = {
  sequence: "→", selector: "?", priority: "!", random_selector: "~", random_sequence: "~", parallel: "⇉",
  conditional: "◇", when: "◇", on: "↯", wait_for: "↯", invert: "¬", loop: "↻", retry: "↻", force_success: "✓", succeed: "✓",
  force_failure: "✗", fail: "✗", limit: "#", time_limit: "◔", cooldown: "◔", wait: "◔", request: "↗", set: "=", chance: "%",
  switch: "⋔", utility: "≡", option: "≥", states: "◎", state: "○", go: "↪", during: "∥", claim: "⚑", kinds: "∷",
};

export class Cards {
  /** @type {Map<TreeNode, HTMLElement>} */
  #cards = new Map();

  /** @param {HTMLElement} container @param {App} app @param {import("./stage.js").Stage} stage */
  constructor(container, app, stage) {
    this.container = container;
    this.app = app;
    this.stage = stage;
  }

  /** @param {import("./layout.js").Layout} layout @param {import("./moment.js").Moment} moment */
  render(layout, moment) {
    const { x, y, scale, view } = this.stage.camera;
    this.container.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
    const unused = new Map(this.#cards);
    for (const box of scale < CARD_SCALE ? [] : layout.boxes.values()) {
      const across = box.x + 2 * CARD.width > view.x && box.x < view.x + view.width;
      if (!across || box.y + 2 * CARD.height < view.y || box.y > view.y + view.height) continue;
      const card = this.#cards.get(box.node) ?? this.#make(box.node);
      unused.delete(box.node);
      card.style.translate = `${box.x}px ${box.y}px`;
      this.#update(card, box.node, moment);
    }
    for (const [node, card] of unused) {
      card.remove();
      this.#cards.delete(node);
    }
  }

  /** @param {TreeNode} node */
  #make(node) {
    const fold = (/** @type {Event} */ event) => {
      event.stopPropagation();
      this.stage.toggle(node);
    };
    const card = element("div.card", { role: "treeitem", ariaLevel: String(node.depth + 1), onclick: () => this.app.select(node), ondblclick: fold },
      element("span.glyph", {}, GLYPHS[node.kind] ?? (node.fact ? "◆" : "▸")),
      element("span.title"),
      element("span.pill"),
      element("span.note"),
      element("span.eye", { hidden: !node.observer, title: "An observer and its last reading; ◉ while it can interrupt" }),
      element("span.break", { title: "breakpoint" }),
      element("button.fold", { hidden: !node.children.length, tabIndex: -1, onclick: fold, ondblclick: (/** @type {Event} */ e) => e.stopPropagation() }),
      element("span.score"),
      node.mod !== "base" && node.mod && element("span.mod", {}, node.mod));
    card.dataset.node = String(node.id);
    this.container.append(card);
    this.#cards.set(node, card);
    return card;
  }

  /** @param {HTMLElement} card @param {TreeNode} node @param {import("./moment.js").Moment} moment */
  #update(card, node, moment) {
    const [, title, pill, note, eye, breakpoint, fold, bar] = /** @type {HTMLElement[]} */ ([...card.children]);
    const { status, why, tone, faded, reading, watched, blamed, score = "", share = 0 } = moment.cardOf(node);
    const namesake = this.app.nodes[node.namesake];
    const folded = this.stage.folded.has(node.id);
    const lit = status === "running";
    setText(pill, status, toneOf(status));
    setText(title, (folded ? namesake : node).title);
    const [wait] = moment.waitsOf(node);
    if (tone) setText(note, spell(why), toneOf(tone));
    else if (wait) setText(note, `waits at ${wait.file.split("/").at(-1)}:${wait.line}`, "plain");
    else setText(note, folded && namesake !== node ? node.title : node.detail, "plain");
    setText(fold, folded ? `+${node.end - node.id - 1}` : "−");
    if (node.kind === "option") {
      setText(bar, score);
      bar.style.setProperty("--share", String(share));
    }
    if (node.observer) {
      setText(eye, (watched ? "◉" : "○") + (node.fact ? "" : ` ${reading ?? "unread"}`), toneOf(reading));
      eye.classList.toggle("resting", !watched);
    }
    const classes = {
      card: true,
      fact: node.fact,
      lit,
      tip: lit && (folded || !node.children.length),
      cut: moment.isCut(node),
      cause: blamed,
      old: faded,
      match: this.app.matches.has(node),
    };
    const attributes = {
      className: Object.entries(classes).flatMap(([name, on]) => (on ? [name] : [])).join(" "),
      ariaSelected: String(this.app.selected === node),
      ariaExpanded: node.children.length ? String(!folded) : null,
      title: [node.title, node.detail, node.mod && `from the mod ${node.mod}`, spell(why)].filter(Boolean).join("\n"),
    };
    for (const [name, value] of Object.entries(attributes)) {
      if (Reflect.get(card, name) !== value) Reflect.set(card, name, value);
    }
    breakpoint.toggleAttribute("hidden", !this.app.breakpointsOf(node).length);
  }
}
