// The header's title, connection light, pause, step and speed.

import { byId, element, fieldById, fill, setText } from "./dom.js";

const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16];

/** @param {import("./app.js").App} app @param {number} direction 1 for faster, -1 for slower */
export function shiftSpeed(app, direction) {
  const { speed } = app.state;
  const next = direction > 0 ? SPEEDS.find((s) => s > speed) : SPEEDS.findLast((s) => s < speed);
  if (next) app.command({ do: "speed", speed: next });
}

/** @param {import("./app.js").App} app */
export function controls(app) {
  byId("pause").onclick = () => (app.state.paused ? app.proceed("resume") : app.steer({ do: "pause" }));
  byId("step").onclick = () => app.proceed("step");
  byId("speed").onchange = () => app.command({ do: "speed", speed: Number(fieldById("speed").value) });

  return () => {
    const { tree, state, trouble } = app;
    if (tree) {
      setText(byId("file"), tree.file);
      setText(/** @type {HTMLElement} */ (document.querySelector("title")), `${tree.file} · btlua live`);
    }
    if (trouble) setText(byId("link"), "disconnected", "failure");
    else if (!tree) setText(byId("link"), "connecting", "plain");
    else if (state.seeking) setText(byId("link"), "seeking", "running");
    else if (state.paused) setText(byId("link"), "paused", "interrupted");
    else setText(byId("link"), "live", "success");
    setText(byId("pause"), state.paused ? "Resume" : "Pause");
    for (const id of ["pause", "step", "speed", "agent", "browse"]) byId(id).toggleAttribute("disabled", Boolean(trouble));
    const speeds = [...new Set([...SPEEDS, state.speed])].sort((a, b) => a - b);
    fill(byId("speed"), state.speed, () => speeds.map((value) => element("option", { value: String(value), selected: value === state.speed }, `${value}×`)));
  };
}
