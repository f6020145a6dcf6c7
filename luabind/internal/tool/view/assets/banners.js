// The lines over the tree: a lost connection, a refused command, why the game waits, and what has just happened.

import { byId, element, setText } from "./dom.js";
import { showPhrase, spell } from "./phrase.js";

/** @typedef {import("./messages.js").Phrase} Phrase @typedef {import("./app.js").App} App */

/** @param {string | false | undefined} text @returns {Phrase} */
const plain = (text) => (text ? [{ text }] : []);

/** @param {App} app @returns {[string, Phrase]} a tone and a phrase */
function headline({ frame, state, isPast, trouble }) {
  if (!frame) return ["plain", plain(!trouble && !state.seeking && "Waiting for the game's next frame")];
  if (!state.agents && !isPast) return ["plain", plain(!state.hold && "The program has no agents")];
  if (!state.reached || isPast) return ["interrupted", frame.headline ?? []];
  return [state.hit?.on === "interrupt" ? "interrupted" : "running", [{ text: "Breakpoint: " }, ...state.reached]];
}

/** Closes those that can be closed, and says whether any was open. */
export function closeBanners() {
  const buttons = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#banners > :not([hidden]) .close"));
  for (const button of buttons) button.click();
  return buttons.length > 0;
}

/**
 * Returns what shows a phrase in a banner. One that was closed stays so until it has something else to say.
 * @param {App} app @param {string} id @param {() => void} closed
 */
function closable(app, id, closed = () => app.redraw()) {
  const words = element("span");
  let isClosed = false;
  const onclick = () => {
    isClosed = true;
    closed();
  };
  byId(id).append(words, element("button.close", { onclick, title: "Close (Esc)", ariaLabel: "Close" }));
  return (/** @type {Phrase} */ phrase) => {
    isClosed &&= spell(phrase) === words.textContent;
    showPhrase(app, words, phrase);
    byId(id).hidden = isClosed || !phrase.length;
  };
}

/** @param {App} app */
export function banners(app) {
  const showNotice = closable(app, "notice", () => app.warn(""));
  const [showLost, showHold, showHeadline] = ["lost", "hold", "headline"].map((id) => closable(app, id));

  return () => {
    const { trouble, notice, isPast, state } = app;
    const [tone, phrase] = headline(app);
    byId("headline").dataset.tone = tone;
    showHeadline(phrase);
    showNotice(plain(notice && `Not done: ${notice}`));
    showLost(plain(state.lost && `The edited tree has no match for these nodes, so their breakpoints are gone: ${state.lost.join(", ")}`));
    showHold(plain(!trouble && !isPast && state.hold));
    setText(byId("offline"), trouble);
    byId("offline").hidden = !trouble;
  };
}
