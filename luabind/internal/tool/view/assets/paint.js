// What the canvases show of the tree: its edges, and its nodes as blocks when they are too small to read.

import { CARD_SCALE } from "./camera.js";
import { freshCanvas, style } from "./dom.js";
import { CARD } from "./layout.js";

/**
 * @typedef {import("./layout.js").Layout} Layout
 * @typedef {import("./layout.js").Box} Box
 * @typedef {import("./moment.js").Moment} Moment
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {{ layout: Layout, moment: Moment, matches: Set<import("./tree.js").TreeNode> }} Scene
 * @typedef {{ x: number, y: number, across: number, down: number }} Projection an offset and two scales
 */

const LABEL_HEIGHT = 15;
/** The least block that can hold its own name. */
const ROOMY = { width: 48, height: 9 };

const segmenter = new Intl.Segmenter();
/** Splits text where a cut leaves no emoji or accent in pieces. @param {string} text */
const lettersOf = (text) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** @param {Scene} scene @param {Box} box */
function colourOf({ moment }, { node }) {
  if (moment.running.has(node.id)) return "running";
  const { status, faded } = moment.cardOf(node);
  if (status === "error" && !faded) return "failure";
  return moment.isCut(node) ? "interrupted" : "edge";
}

/** @param {Scene} scene @param {Box} box */
const blockColour = (scene, box) => (scene.matches.has(box.node) ? "match" : colourOf(scene, box));

/**
 * Groups shapes by colour, so that each is one stroke or fill, and the plain ones lie below.
 * @param {Scene} scene @param {(box: Box) => string} colour @param {(path: Path2D, box: Box) => void} trace
 */
function pathsOf(scene, colour, trace) {
  const paths = new Map(["edge", "failure", "interrupted", "running", "match"].map((name) => [name, new Path2D()]));
  for (const box of scene.layout.boxes.values()) trace(/** @type {Path2D} */ (paths.get(colour(box))), box);
  return paths;
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Projection} p @param {number} weight */
function paintEdges(pen, scene, p, weight) {
  const { turned } = scene.layout;
  const { clientWidth, clientHeight } = pen.canvas;
  const paths = pathsOf(scene, (box) => colourOf(scene, box), (path, box) => {
    if (!box.parent) return;
    const fromX = p.x + (box.parent.x + CARD.width * (turned ? 0.5 : 1)) * p.across;
    const fromY = p.y + (box.parent.y + CARD.height * (turned ? 1 : 0.5)) * p.down;
    const toX = p.x + (box.x + (turned ? CARD.width / 2 : 0)) * p.across;
    const toY = p.y + (box.y + (turned ? 0 : CARD.height / 2)) * p.down;
    if (Math.max(fromX, toX) < 0 || Math.min(fromX, toX) > clientWidth) return;
    if (Math.max(fromY, toY) < 0 || Math.min(fromY, toY) > clientHeight) return;
    const [midX, midY] = [(fromX + toX) / 2, (fromY + toY) / 2];
    const radius = Math.min(9 * Math.min(p.across, p.down), Math.abs(toX - fromX) / 2, Math.abs(toY - fromY) / 2);
    path.moveTo(fromX, fromY);
    path.arcTo(turned ? fromX : midX, turned ? midY : fromY, midX, midY, radius);
    path.arcTo(turned ? toX : midX, turned ? midY : toY, toX, toY, radius);
    path.lineTo(toX, toY);
  });
  for (const [colour, path] of paths) {
    pen.strokeStyle = style(colour);
    pen.lineWidth = colour === "edge" ? weight : 2 * weight;
    pen.setLineDash(colour === "interrupted" ? [5, 4] : []);
    pen.stroke(path);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Projection} p */
function paintBlocks(pen, scene, p) {
  const colour = (/** @type {Box} */ box) => blockColour(scene, box);
  const paths = pathsOf(scene, colour, (path, box) => {
    const least = colour(box) === "edge" ? 0.5 : 3;
    path.rect(p.x + box.x * p.across, p.y + box.y * p.down, Math.max(CARD.width * p.across, least), Math.max(CARD.height * p.down, least));
  });
  for (const [name, path] of paths) {
    pen.fillStyle = style(name);
    pen.fill(path);
  }
}

/** Writes in each block as much of its name as fits. @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Projection} p */
function paintNames(pen, scene, p) {
  const [width, height] = [CARD.width * p.across, CARD.height * p.down];
  const { clientWidth, clientHeight } = pen.canvas;
  Object.assign(pen, { font: `${Math.min(11, height)}px ${style("sans")}`, textBaseline: "middle" });
  for (const box of scene.layout.boxes.values()) {
    const [x, y] = [p.x + box.x * p.across, p.y + box.y * p.down];
    if (x < -width || x > clientWidth || y < -height || y > clientHeight) continue;
    const letters = lettersOf(box.node.title).slice(0, 40);
    let text = letters.join("");
    while (pen.measureText(text).width > width - 6 && letters.pop()) text = `${letters.join("")}…`;
    pen.fillStyle = style(blockColour(scene, box) === "edge" ? "text" : "ground");
    pen.fillText(text, x + 3, y + height / 2 + 0.5);
  }
}

/**
 * Names the running nodes and those nearest to the root, as many as there is room for.
 * @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Projection} p
 */
function paintLabels(pen, scene, p) {
  const { clientWidth, clientHeight } = pen.canvas;
  /** @type {{ left: number, right: number, y: number }[]} */
  const taken = [];
  const named = [...scene.layout.boxes.values()].filter(({ node }) => node.name && (node.children.length || scene.moment.running.has(node.id)));
  const rank = (/** @type {Box} */ { node }) => (scene.moment.running.has(node.id) ? -1 : node.depth);
  Object.assign(pen, { font: `11px ${style("sans")}`, textBaseline: "middle" });
  for (const box of named.sort((a, b) => rank(a) - rank(b)).slice(0, 300)) {
    const text = lettersOf(box.node.title).slice(0, 28).join("");
    const half = Math.max(pen.measureText(text).width + 8, CARD.width * p.across) / 2;
    const middle = p.x + (box.x + CARD.width / 2) * p.across;
    const [left, right] = [middle - half, middle + half];
    const y = p.y + (box.y + CARD.height / 2) * p.down;
    if (right < 0 || left > clientWidth || y < 0 || y > clientHeight) continue;
    if (taken.some((other) => other.left < right && left < other.right && Math.abs(other.y - y) < LABEL_HEIGHT + 1)) continue;
    taken.push({ left, right, y });
    const colour = colourOf(scene, box);
    pen.fillStyle = style(colour === "edge" ? "line" : colour);
    pen.fillRect(left, y - LABEL_HEIGHT / 2, right - left, LABEL_HEIGHT);
    pen.fillStyle = style(colour === "edge" ? "text" : "ground");
    pen.fillText(text, left + 4, y + 0.5);
  }
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Camera} camera */
export function paintStage(canvas, scene, { x, y, scale, scales }) {
  const { pen } = freshCanvas(canvas);
  const projection = { x: Math.round(x), y: Math.round(y), ...scales };
  paintEdges(pen, scene, projection, scale < CARD_SCALE ? 0.8 : 1.25);
  if (scale >= CARD_SCALE) return;
  paintBlocks(pen, scene, projection);
  const isRoomy = CARD.width * scales.across >= ROOMY.width && CARD.height * scales.down >= ROOMY.height;
  (isRoomy ? paintNames : paintLabels)(pen, scene, projection);
}

/** Stretches the whole tree over the map, and frames what the stage shows. @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Camera} camera */
export function paintMap(canvas, scene, { view }) {
  const { pen, width, height } = freshCanvas(canvas);
  const p = { x: 0, y: 0, across: width / scene.layout.width, down: height / scene.layout.height };
  paintBlocks(pen, scene, p);
  Object.assign(pen, { strokeStyle: style("soft"), fillStyle: "#ffffff14", lineWidth: 1 });
  const frame = new Path2D();
  frame.rect(view.x * p.across, view.y * p.down, view.width * p.across, view.height * p.down);
  pen.fill(frame);
  pen.stroke(frame);
}
