// The latest lines up to the frame on show, as the terminal words them. A click on one goes to its frame.

import { byId, element, fill } from "./dom.js";
import { toneOf } from "./phrase.js";

const LINES = 40;
const CUT = { event: "note", text: "this update had too many steps to keep them all" };

/** @param {import("./app.js").App} app */
export function log(app) {
  return () => {
    const { frames } = app;
    /** @type {{ frame: import("./messages.js").Frame, event: string, text: string }[]} */
    const lines = [];
    for (let i = app.index; i >= 0 && lines.length < LINES; i--) {
      const frame = frames[i];
      const told = [...(frame.log ?? []), ...(frame.cut ? [CUT] : [])];
      lines.push(...told.reverse().map((line) => ({ frame, ...line })));
    }
    fill(byId("log"), lines.map(({ frame, text }) => [frame.seq, text]), () => lines.map(({ frame, event, text }) =>
      element("button.line", { tone: toneOf(event), onclick: () => app.travel(frame) },
        element("span", {}, String(frame.update)), element("span", {}, event), element("span", {}, text))));
  };
}
