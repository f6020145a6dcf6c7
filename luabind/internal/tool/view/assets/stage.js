// The tree on the screen: what is collapsed, and where the camera looks.

import { CARD_SCALE, Camera, READABLE } from "./camera.js";
import { Cards } from "./cards.js";
import { byId } from "./dom.js";
import { CARD, layOut } from "./layout.js";
import { paintMap, paintStage } from "./paint.js";
import { lineage, pathOf } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode @typedef {import("./layout.js").Layout} Layout */

/** A tree with more nodes starts with only its active path open. */
const LARGE_TREE = 60;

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
  /** The active nodes that the camera last went to. */
  #followed = "";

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
    return (this.#layout ??= layOut(this.app.nodes[0], this.folded, this.#turned));
  }

  /** Takes on the app's new tree. After a reload, the same paths stay collapsed. @param {TreeNode[]} old */
  adopt(old) {
    const { nodes } = this.app;
    const paths = new Set([...this.folded].map((id) => pathOf(old[id])));
    this.folded = new Set(paths.size ? nodes.filter((n) => n.children.length && paths.has(pathOf(n))).map((n) => n.id) : []);
    this.#layout = undefined;
    this.#followed = "";
    if (nodes.length > LARGE_TREE && old.length <= LARGE_TREE) {
      this.#following = true;
      this.foldInactive();
    }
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
    this.#followed = "";
    this.app.redraw();
  }

  foldInactive() {
    const { nodes, moment } = this.app;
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
    this.#followed = "";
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
    const { x, y } = this.camera;
    this.camera.include(box);
    if (wasShown && x === this.camera.x && y === this.camera.y) return;
    this.camera.scale = Math.max(this.camera.scale, READABLE);
    this.camera.centre(box.x + CARD.width / 2, box.y + CARD.height / 2);
    this.#takeOver();
  }

  /** Opens the active path, closes the rest of a large tree, and shows as much of the path as fits. @param {TreeNode[]} tips */
  #follow(tips) {
    const { camera, app } = this;
    if (app.nodes.length > LARGE_TREE) this.foldInactive();
    for (const node of tips.flatMap(lineage)) this.folded.delete(node.id);
    this.#layout = undefined;
    camera.fit();
    this.#fitting = camera.scale >= READABLE;
    if (this.#fitting) return;
    camera.scale = READABLE;
    camera.centre(this.layout.width / 2, this.layout.height / 2);
    const deepest = tips.reduce((a, b) => (b.depth > a.depth ? b : a));
    for (const node of lineage(deepest).reverse()) camera.include(this.layout.boxes.get(node.id) ?? { x: 0, y: 0 });
  }

  /** A click on a block zooms in on it; one on nothing ends the selection. @param {MouseEvent} event */
  #clickBackdrop({ offsetX, offsetY }) {
    const { x, y, scale, scales: { across, down } } = this.camera;
    if (scale >= CARD_SCALE || !this.app.moment) return this.app.select(undefined);
    const distance = (/** @type {import("./layout.js").Box} */ box) =>
      Math.hypot(x + (box.x + CARD.width / 2) * across - offsetX, y + (box.y + CARD.height / 2) * down - offsetY);
    const nearest = [...this.layout.boxes.values()].reduce((a, b) => (distance(b) < distance(a) ? b : a));
    this.app.select(distance(nearest) < 60 ? nearest.node : undefined);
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
    byId("follow").ariaPressed = this.#following;
    if (!moment) return;
    const tips = moment.tips();
    const active = tips.map((node) => node.id).join();
    if (this.#following && active && active !== this.#followed) {
      this.#follow(tips);
      this.#followed = active;
    }
    const { layout, camera } = this;
    if (this.#fitting) camera.fit();
    const scene = { layout, moment, matches };
    paintStage(byId("backdrop"), scene, camera);
    this.cards.render(layout, moment);
    const { x, y, width, height } = camera.view;
    byId("minimap").hidden = x <= 0 && y <= 0 && x + width >= layout.width && y + height >= layout.height;
    if (!byId("minimap").hidden) paintMap(byId("minimap"), scene, camera);
  }
}
