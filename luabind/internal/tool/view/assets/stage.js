// The tree on the screen: what is collapsed, and where the camera looks.

import { CARD_SCALE, Camera, READABLE } from "./camera.js";
import { Cards } from "./cards.js";
import { byId, canvasById } from "./dom.js";
import { CARD, layOut } from "./layout.js";
import { paintMap, paintStage } from "./paint.js";
import { contains, lineage } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode @typedef {import("./layout.js").Layout} Layout */

/** Follow collapses what has not run for so long, if the whole tree is too large to read. */
const RECENT_MS = 3000;
/** A tree that fits only at a smaller scale starts with Follow on. */
const LEGIBLE = 0.8;
/** Of an active path that does not fit, Follow tries to show so many nodes from its end. */
const PATH_IN_VIEW = 5;

export class Stage {
  camera = new Camera(byId("stage"), () => (this.app.tree ? this.layout : CARD));
  /** @type {Set<number>} */
  folded = new Set();
  /** @type {Layout | undefined} */
  #layout;
  #turned = false;
  #following = false;
  /** Whether the camera keeps the whole tree in view, as it does until the user moves it. */
  #fitting = true;
  /** The active nodes that Follow keeps in view. @type {TreeNode[]} */
  #followed = [];
  /** When each node was last drawn running. @type {Map<number, number>} */
  #lastRan = new Map();
  /** Whether the whole tree is too large to read. It is found when the tree is first drawn. @type {boolean | undefined} */
  #isLarge;
  #wasLarge = false;

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    this.cards = new Cards(byId("cards"), app, this);
    this.camera.obey(() => this.#takeOver());
    new ResizeObserver(() => app.redraw()).observe(byId("stage"));
    byId("backdrop").onclick = (/** @type {MouseEvent} */ event) => this.#clickBackdrop(event);
    byId("minimap").onpointerdown = byId("minimap").onpointermove = (/** @type {PointerEvent} */ event) => this.#dragMap(event);
    const tools = {
      "zoom-in": () => this.zoom(1.25), "zoom-out": () => this.zoom(0.8), fit: () => this.fit(), turn: () => this.turn(),
      follow: () => this.toggleFollowing(), fold: () => this.foldInactive(), unfold: () => this.unfoldAll(),
    };
    for (const [id, onclick] of Object.entries(tools)) byId(id).onclick = onclick;
  }

  get layout() {
    this.#layout ??= layOut(this.app.nodes[0], this.folded, this.#turned);
    return this.#layout;
  }

  /** Takes on the app's new tree, in which the same nodes stay collapsed. @param {Map<number | undefined, TreeNode>} same */
  adopt(same) {
    this.folded = new Set([...this.folded].flatMap((id) => same.get(id) ?? []).filter((n) => n.children.length).map((n) => n.id));
    this.#layout = undefined;
    this.#followed = [];
    this.#lastRan.clear();
    this.#wasLarge = this.#isLarge ?? this.#wasLarge;
    this.#isLarge = undefined;
  }

  /** Turns Follow on for a tree that is too large to read, unless the one before it was too. */
  #measure() {
    const whole = layOut(this.app.nodes[0], new Set(), this.#turned);
    this.#isLarge = new Camera(this.camera.stage, () => whole).fittingScale < LEGIBLE;
    if (!this.#isLarge || this.#wasLarge) return;
    this.#following = true;
    this.foldInactive();
  }

  #takeOver() {
    this.#fitting = this.#following = false;
    this.app.redraw();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.camera.zoom(factor);
    this.#takeOver();
  }

  fit() {
    this.#fitting = true;
    this.#following = false;
    this.app.redraw();
  }

  turn() {
    this.#turned = !this.#turned;
    this.#rearrange();
  }

  toggleFollowing() {
    this.#following = !this.#following;
    this.#followed = [];
    this.app.redraw();
  }

  foldInactive() {
    const { nodes, moment } = this.app;
    this.#lastRan.clear();
    this.folded = new Set(nodes.filter((n) => n.up && n.children.length && !moment?.running.has(n.id)).map((n) => n.id));
    this.#rearrange();
  }

  unfoldAll() {
    this.folded.clear();
    this.#following = false;
    this.#rearrange();
  }

  #rearrange() {
    this.#layout = undefined;
    this.#fitting = true;
    this.#followed = [];
    this.app.redraw();
  }

  /** Collapses or expands a node, which stays where it is on the screen. @param {TreeNode} node */
  toggle(node) {
    const before = this.layout.boxes.get(node.id);
    if (!before || !node.children.length) return;
    if (!this.folded.delete(node.id)) this.folded.add(node.id);
    this.#layout = undefined;
    const after = this.layout.boxes.get(node.id) ?? before;
    this.camera.x += (before.x - after.x) * this.camera.scales.across;
    this.camera.y += (before.y - after.y) * this.camera.scales.down;
    this.#takeOver();
  }

  /** Opens what hides a node, and brings it into view at a readable size. @param {TreeNode} node */
  reveal(node) {
    const wasShown = this.layout.boxes.has(node.id) && this.camera.scale >= CARD_SCALE;
    for (const above of lineage(node.up)) if (this.folded.delete(above.id)) this.#layout = undefined;
    const box = /** @type {import("./layout.js").Box} */ (this.layout.boxes.get(node.id));
    if (wasShown) {
      if (this.camera.include(box)) this.#takeOver();
      return;
    }
    this.camera.scale = Math.max(this.camera.scale, READABLE);
    this.camera.centre(box.x + CARD.width / 2, box.y + CARD.height / 2);
    this.#takeOver();
  }

  /**
   * Keeps the active nodes open and in view, and changes as little as it can. Between two passes of a
   * loop, the path ends above the nodes that it had, and they stay the ones to show.
   * @param {import("./moment.js").Moment} moment
   */
  #follow(moment) {
    const { camera } = this;
    const now = performance.now();
    for (const id of moment.running) this.#lastRan.set(id, now);
    const isFirst = !this.#followed.length;
    const tips = moment.tips();
    if (!tips.every((tip) => this.#followed.some((node) => contains(tip, node)))) this.#followed = tips;
    const path = this.#followed.flatMap(lineage);
    const isHidden = path.some((node) => this.folded.has(node.id));
    if (isHidden || (isFirst && tips.length)) {
      const isIdle = (/** @type {TreeNode} */ n) => n.up && n.children.length && now - (this.#lastRan.get(n.id) ?? -Infinity) > RECENT_MS;
      if (this.#isLarge) this.folded = new Set(this.app.nodes.filter(isIdle).map((n) => n.id));
      for (const node of path) this.folded.delete(node.id);
      this.#layout = undefined;
      this.#fitting = true;
    }
    if (this.#fitting && camera.fittingScale >= LEGIBLE) return;
    const deepest = this.#followed.reduce((a, b) => (b.depth > a.depth ? b : a), this.app.nodes[0]);
    const wanted = this.#fitting ? lineage(deepest).slice(0, PATH_IN_VIEW).reverse() : [deepest];
    if (this.#fitting) {
      this.#fitting = false;
      camera.scale = READABLE;
      const { x = 0, y = 0 } = this.layout.boxes.get(deepest.id) ?? {};
      camera.centre(x + CARD.width / 2, y + CARD.height / 2);
    }
    for (const box of wanted.flatMap((node) => this.layout.boxes.get(node.id) ?? [])) camera.include(box);
  }

  /** A click on a block zooms in on it; one on nothing ends the selection. @param {MouseEvent} event */
  #clickBackdrop({ offsetX, offsetY }) {
    const { x, y, scale, scales: { across, down } } = this.camera;
    if (scale >= CARD_SCALE || !this.app.moment) return this.app.select(undefined);
    const distance = (/** @type {import("./layout.js").Box} */ box) =>
      Math.hypot(x + (box.x + CARD.width / 2) * across - offsetX, y + (box.y + CARD.height / 2) * down - offsetY);
    const nearest = [...this.layout.boxes.values()].reduce((a, b) => (distance(b) < distance(a) ? b : a));
    this.app.visit(distance(nearest) < 60 ? nearest.node : undefined);
  }

  /** @param {PointerEvent} event */
  #dragMap({ buttons, offsetX, offsetY }) {
    if (!buttons) return;
    const { clientWidth, clientHeight } = byId("minimap");
    this.camera.centre((offsetX / clientWidth) * this.layout.width, (offsetY / clientHeight) * this.layout.height);
    this.#takeOver();
  }

  render() {
    const { moment, matches, isPast, trouble } = this.app;
    const { classList } = byId("stage");
    classList.toggle("past", isPast);
    classList.toggle("offline", Boolean(trouble));
    classList.toggle("turned", this.#turned);
    byId("follow").ariaPressed = String(this.#following);
    if (!moment) return;
    if (this.#isLarge === undefined) this.#measure();
    if (this.#following) this.#follow(moment);
    const { layout, camera } = this;
    if (this.#fitting) camera.fit();
    const scene = { layout, moment, matches };
    paintStage(canvasById("backdrop"), scene, camera);
    this.cards.render(layout, moment);
    byId("minimap").hidden = camera.showsAll;
    if (!byId("minimap").hidden) paintMap(canvasById("minimap"), scene, camera);
  }
}
