// What the agent shares with its group: the board, and who holds each claim.

import { filtered } from "./board.js";
import { byId, element, fill, setText } from "./dom.js";
import { Rows } from "./rows.js";

/** @param {import("./app.js").App} app */
export function group(app) {
  const rows = new Rows(byId("shared"), () => app.redraw());

  /** @param {import("./messages.js").Claim} claim */
  function claimRow({ value, holders, count }) {
    const links = holders.flatMap((id, i) => [i > 0 && ", ", element("button.ref", { onclick: () => app.pick(id) }, String(id))]);
    const more = count > holders.length && ` and ${count - holders.length} more`;
    return element("p", {}, element("span.code", {}, value), element("span.quiet", {}, ` is held by ${count > 1 ? "agents" : "agent"} `), ...links, more);
  }

  return () => {
    const { frame, frames, index } = app;
    const { board = [], claims = [], unshown } = frame?.common ?? {};
    const before = new Map((frames[index - 1] ?? frame)?.common?.board?.map(({ name, value }) => [name, value]));
    byId("group").hidden = !frame?.common;
    setText(byId("group-note"), [frame?.group, unshown && `${unshown} more not shown`].filter(Boolean).join(", "));
    rows.show(filtered(board), ({ name, value }) => ({ changed: value !== before.get(name) }));
    fill(byId("claims"), claims, () => claims.map(claimRow));
  };
}
