// Keyboard shortcuts, and the list of them.

import { closeBanners } from "./banners.js";
import { shiftSpeed } from "./controls.js";
import { byId, element, fieldById } from "./dom.js";
import { clearSearch } from "./search.js";

/** @typedef {import("./app.js").App} App */

/** Moves the selection as in an outline. @param {App} app @param {string} key */
function walk(app, key) {
  const node = app.selected;
  if (!node) return app.visit(app.moment?.tips()[0] ?? app.nodes[0]);
  const [out, inward, before] = app.stage.layout.turned ? ["ArrowUp", "ArrowDown", "ArrowLeft"] : ["ArrowLeft", "ArrowRight", "ArrowUp"];
  const level = [...app.stage.layout.boxes.values()].map((box) => box.node).filter((other) => other.depth === node.depth);
  const beside = level[level.indexOf(node) + (key === before ? -1 : 1)];
  app.visit((key === out ? node.up : key === inward ? node.children[0] : beside) ?? node);
}

/** @param {App} app */
function dismiss(app) {
  if (![clearSearch(app), closeBanners()].includes(true)) app.select(undefined);
}

/** The controls that have a use of their own for a key, once Tab has led to them. @param {string} key */
function usersOf(key) {
  if (key === " ") return "button, select, summary, [type=checkbox]";
  return key.startsWith("Arrow") ? "select, [type=range]" : ":not(*)";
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
    [["/"], "Find a node; Enter goes to the next", () => fieldById("search").select()],
    [["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"], "Select a neighbour", (key) => walk(app, key)],
    [["c"], "Collapse or expand the selected node", withSelected((node) => app.stage.toggle(node))],
    [["b"], "Break when it starts, or clear its breakpoints", withSelected((node) => app.setBreakpoints(node, app.breakpointsOf(node).length ? [] : ["start"]))],
    [["a", "e"], "Collapse all but the active path; expand all", (key) => click(key === "a" ? "fold" : "unfold")],
    [["f"], "Follow the active path", () => click("follow")],
    [["-", "+", "0"], "Zoom out, zoom in, fit", (key) => click({ "-": "zoom-out", "+": "zoom-in" }[key] ?? "fit")],
    [["t"], "Turn the tree", () => click("turn")],
    [["g"], "List the agents", () => click("browse")],
    [["Escape"], "Clear the search and close the banners, or else end the selection", () => dismiss(app)],
    [["?"], "This list", () => click("show-help")],
  ];
}

/** @param {App} app */
export function bindKeys(app) {
  const table = shortcuts(app);
  /** @type {Record<string, string>} */
  const caps = { " ": "Space", Escape: "Esc", ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", ArrowRight: "→" };
  byId("shortcuts").append(...table.flatMap(([keys, help]) => [
    element("dt", {}, ...keys.flatMap((key) => [element("kbd", {}, caps[key] ?? key), " "])),
    element("dd", {}, help),
  ]));

  // A control that was clicked leaves Space to the page, or it would be pressed again.
  let wasClicked = false;
  document.addEventListener("pointerdown", () => {
    wasClicked = true;
  });
  document.addEventListener("keydown", (event) => {
    const focus = /** @type {HTMLElement} */ (event.target);
    if (event.key === "Tab") wasClicked = false;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.key === "Escape" && document.querySelector(":popover-open")) return;
    if (focus.matches("input:not([type=range], [type=checkbox])")) {
      if (event.key !== "Escape") return;
      if (focus.id === "search") clearSearch(app);
      return focus.blur();
    }
    if (wasClicked && event.key === " ") focus.blur();
    else if (focus.matches(usersOf(event.key))) return;
    const key = event.key === "=" ? "+" : event.key;
    const action = table.find(([keys]) => keys.includes(key))?.[2];
    if (!action) return;
    event.preventDefault();
    if (key === "/") byId("search").focus();
    action(key);
  });
}
