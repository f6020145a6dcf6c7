// Builds elements. Text always goes in as text, so no name or value can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
export const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name | `${Name}.${string}`} tag an element's name, and its classes after dots
 * @param {Partial<HTMLElementTagNameMap[Name]> & { tone?: string }} [properties] `tone` sets data-tone
 * @param {Child[]} children
 */
export function element(tag, { tone, ...properties } = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(/** @type {Name} */ (name));
  Object.assign(made, properties);
  made.classList.add(...classes);
  if (tone) made.dataset.tone = tone;
  made.append(...present(children));
  return made;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @type {WeakMap<Element, string>} */
const filledWith = new WeakMap();

/**
 * Rebuilds a container only when what it shows has changed, so that clicks and selections survive.
 * @param {Element} container
 * @param {unknown} shown anything that JSON can spell
 * @param {() => Child[]} build
 */
export function fill(container, shown, build) {
  const key = JSON.stringify(shown);
  if (filledWith.get(container) === key) return;
  filledWith.set(container, key);
  container.replaceChildren(...present(build()));
}

/** @param {HTMLElement} target @param {string} text @param {string} [tone] */
export function setText(target, text, tone) {
  if (target.textContent !== text) target.textContent = text;
  if (tone && target.dataset.tone !== tone) target.dataset.tone = tone;
}

/** @type {Map<string, string>} */
const styles = new Map();

/** Returns one of page.css's variables. @param {string} name */
export function style(name) {
  if (!styles.has(name)) styles.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));
  return styles.get(name) ?? "";
}

/**
 * Clears a canvas, and scales it so that it is sharp and measured in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshCanvas(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}
