// Keyboard shortcuts, and the list of them.

import { shiftSpeed } from "./controls.js";
import { byId, element } from "./dom.js";

/** @typedef {import("./app.js").App} App */

/** Moves the selection as in an outline. @param {App} app @param {string} key */
function walk(app, key) {
  const node = app.selected;
  if (!node) return app.select(app.moment?.tips()[0] ?? app.nodes[0]);
  const [out, inward, before] = app.stage.layout.turned ? ["ArrowUp", "ArrowDown", "ArrowLeft"] : ["ArrowLeft", "ArrowRight", "ArrowUp"];
  const level = [...app.stage.layout.boxes.values()].map((box) => box.node).filter((other) => other.depth === node.depth);
  const beside = level[level.indexOf(node) + (key === before ? -1 : 1)];
  app.select((key === out ? node.up : key === inward ? node.children[0] : beside) ?? node);
}

/** @param {App} app @returns {[string[], string, (key: string) => unknown][]} keys, their help and their action */
function shortcuts(app) {
  const click = (/** @type {string} */ id) => byId(id).click();
  const withSelected = (/** @type {(node: import("./tree.js").TreeNode) => void} */ act) => () => app.selected && act(app.selected);
  return [
    [[" "], "Pause or resume", () => click("pause")],
    [["n"], "Run one update", () => click("step")],
    [["[", "]"], "Slower, faster", (key) => shiftSpeed(app, key === "]" ? 1 : -1)],
    [[",", "."], "One frame back or on", (key) => click(key === "," ? "back" : "forward")],
    [["<", ">"], "Previous or next interruption or error", (key) => click(key === "<" ? "previous-mark" : "next-mark")],
    [["End"], "Show the latest update", () => app.showLatest()],
    [["/"], "Find a node; Enter goes to the next", () => byId("search").select()],
    [["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"], "Select a neighbour", (key) => walk(app, key)],
    [["c"], "Collapse or expand the selected node", withSelected((node) => app.stage.toggle(node))],
    [["b"], "Break when it starts, or clear its breakpoints", withSelected((node) => app.setBreakpoints(node, app.breakpointsOf(node).length ? [] : ["start"]))],
    [["a", "e"], "Collapse all but the active path; expand all", (key) => click(key === "a" ? "fold" : "unfold")],
    [["f"], "Follow the active path", () => click("follow")],
    [["-", "+", "0"], "Zoom out, zoom in, fit", (key) => click({ "-": "zoom-out", "+": "zoom-in" }[key] ?? "fit")],
    [["t"], "Turn the tree", () => click("turn")],
    [["g"], "List the agents", () => click("browse")],
    [["?"], "This list", () => click("show-help")],
  ];
}

/** @param {App} app */
export function bindKeys(app) {
  const table = shortcuts(app);
  /** @type {Record<string, string>} */
  const caps = { " ": "Space", ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", ArrowRight: "→" };
  byId("shortcuts").append(...table.flatMap(([keys, help]) => [
    element("dt", {}, ...keys.flatMap((key) => [element("kbd", {}, caps[key] ?? key), " "])),
    element("dd", {}, help),
  ]));

  // A button that was clicked gives the keyboard back, or Space would press it again.
  document.addEventListener("click", ({ detail, target }) => detail && /** @type {HTMLElement} */ (target).closest("button")?.blur());
  document.addEventListener("keydown", (event) => {
    const focus = /** @type {HTMLElement} */ (event.target);
    const isTyping = focus.matches("select, input:not([type=range], [type=checkbox])");
    if (event.key === "Escape") return isTyping ? focus.blur() : app.select(undefined);
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (focus.matches(event.key === " " ? "button, [type=checkbox]" : event.key.startsWith("Arrow") ? "[type=range]" : ":not(*)")) return;
    const key = event.key === "=" ? "+" : event.key;
    const action = table.find(([keys]) => keys.includes(key))?.[2];
    if (!action) return;
    event.preventDefault();
    if (key === "/") byId("search").focus();
    action(key);
  });
}
