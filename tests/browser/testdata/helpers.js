// What the conditions of the browser tests can use.
// biome-ignore-all lint/correctness/noUnusedVariables: the Go tests append the code that uses them

const $ = (/** @type {string} */ css) => document.querySelector(css);
const all = (/** @type {string} */ css) => [...document.querySelectorAll(css)];
const text = (/** @type {string} */ css) => $(css)?.textContent ?? "";
const cards = () => all(".card");
const card = (/** @type {string} */ title) => cards().find((c) => c.querySelector(".title")?.textContent === title);
const pill = (/** @type {string} */ title) => card(title)?.querySelector(".pill")?.textContent;
const note = (/** @type {string} */ title) => card(title)?.querySelector(".note")?.textContent;
const hasBreakpoint = (/** @type {string} */ title) => Boolean(card(title)?.querySelector(".break:not([hidden])"));
const row = (/** @type {string} */ key) => all(".key").find((each) => each.getAttribute("data-key") === key);
const value = (/** @type {string} */ key) => row(key)?.querySelector("input")?.value;
const update = () => Number(/update (\d+)/.exec(text("#clock"))?.[1]);
/** The log's lines, the latest first, of all updates or of one. @param {number} [only] */
function log(only) {
  const lines = all("#log .line").map(({ children }) => [...children].map((cell) => cell.textContent));
  return lines.filter(([at]) => !only || Number(at) === only).map((cells) => cells.slice(1).join(" "));
}

/** @returns {Promise<boolean>} */
const drawn = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(true))));

/** Says whether a condition comes true in time. @param {number} milliseconds @param {() => unknown} condition */
async function within(milliseconds, condition) {
  const deadline = performance.now() + milliseconds;
  while (!condition()) {
    if (performance.now() > deadline) return false;
    await new Promise(requestAnimationFrame);
  }
  return true;
}

/** @param {Element} target */
function middle(target) {
  if (target.closest("aside, [popover]")) target.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = target.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Whether a card lies wholly on the stage, with nothing over its corners. @param {Element | undefined} target */
function isInView(target) {
  const { left = 0, top = 0, right = 0, bottom = 0 } = target?.getBoundingClientRect() ?? {};
  return [left + 12, right - 12].every((x) => [top + 8, bottom - 8].every((y) => target?.contains(document.elementFromPoint(x, y))));
}

/** The ratio that WCAG defines, for an element with a background of its own. @param {Element} target */
function contrast(target) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  const { color, backgroundColor } = getComputedStyle(target);
  const [first, second] = [color, backgroundColor].map((colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  });
  return Math.max(first / second, second / first);
}

/** Collects the texts that a canvas draws from now on in `window.written`. @param {HTMLCanvasElement} canvas */
function recordWriting(canvas) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const written = new Set();
  pen.fillText = (words, x, y) => {
    written.add(words);
    CanvasRenderingContext2D.prototype.fillText.call(pen, words, x, y);
  };
  return Reflect.set(window, "written", written);
}
