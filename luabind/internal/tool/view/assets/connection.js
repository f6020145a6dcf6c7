// Talks to the game: the events that stream.js passes on, and requests.

/** @typedef {import("./messages.js").Replies} Replies */

/** @param {(news: import("./messages.js").News) => void} receive */
export function listen(receive) {
  // Where a browser has Trusted Types, the page's policy lets a script's address come only from these.
  const rules = { createScriptURL: (/** @type {string} */ _) => "stream.js" };
  const policy = /** @type {typeof rules} */ (Reflect.get(window, "trustedTypes")?.createPolicy("stream", rules) ?? rules);
  const { port } = new SharedWorker(policy.createScriptURL(""), { type: "module" });
  port.onmessage = ({ data }) => data.forEach(receive);
  addEventListener("pagehide", ({ persisted }) => persisted || port.postMessage("leaving"));
}

/** @param {string} route @param {RequestInit} [options] */
async function request(route, options) {
  const response = await fetch(route, options).catch(() => {
    throw new Error("the game cannot be reached");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

let lastCommand = Promise.resolve("");

/**
 * Sends a command after those before it.
 * @param {import("./messages.js").Command} command
 * @returns {Promise<string>} why the game refused it, or ""
 */
export function post(command) {
  const send = () => request("command", { method: "POST", body: JSON.stringify(command) });
  lastCommand = lastCommand.then(send).then(() => "", (error) => error.message);
  return lastCommand;
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {Record<string, string | number | undefined>} query
 * @returns {Promise<Replies[Route]>}
 */
export async function get(route, query) {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return (await request(`${route}?${new URLSearchParams(pairs)}`)).json();
}
