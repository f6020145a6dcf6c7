// Puts a moment into words: each node's status, and why it is so.

import { hasFailed } from "./moment.js";
import { factOf, namesake, readerOf } from "./tree.js";

/**
 * @typedef {import("./moment.js").Moment} Moment
 * @typedef {import("./tree.js").TreeNode} TreeNode
 * @typedef {(string | TreeNode)[]} Phrase words, and nodes that a panel can make into links
 * @typedef {{ word: string, tone: string }} Pill
 */

/** @type {Record<string, string>} */
const TONES = { error: "failure", refused: "plain", unread: "plain" };
/** @type {Record<string, string>} */
const CLOSED_GATES = { on: " has not fired", cooldown: " is cooling down", limit: " is used up" };

/** @param {Phrase} phrase */
export const spell = (phrase) => phrase.map((part) => (typeof part === "string" ? part : part.title)).join("");

/** @param {string} result @returns {Pill} */
export const pillFor = (result) => ({ word: result, tone: TONES[result] ?? result });

/**
 * An observer's or a gate's fact's reading, where the moment shows it.
 * @param {Moment} moment @param {TreeNode} node @returns {boolean | undefined}
 */
export function readingOf(moment, node) {
  const observer = readerOf(node);
  if (moment.barrierOf(observer)) return undefined;
  if (moment.isWatched(observer) || moment.holdsOn(observer)) return moment.readings.has(observer.id);
  const mark = moment.marks.get((factOf(node) ?? node).id);
  if (!mark) return moment.running.has(observer.id) || undefined;
  return mark.node.fact ? mark.result === "success" : mark.result !== "refused";
}

/**
 * Whether a node's status still holds. The parts of a fact are only traced when the cursor reads them.
 * @param {Moment} moment @param {TreeNode} node
 */
export function isCurrent(moment, node) {
  const mark = moment.marks.get(node.id);
  if (node.up?.fact) return mark !== undefined && mark.frame === moment.frame;
  const reader = readerOf(node);
  if (moment.barrierOf(reader)) return false;
  return moment.isWatched(reader) || moment.running.has(reader.id) || (mark !== undefined && !moment.isOld(mark));
}

/** @param {Moment} moment @param {TreeNode} node @returns {Pill} */
export function statusOf(moment, node) {
  if (moment.running.has(node.id)) return pillFor("running");
  const result = moment.marks.get(node.id)?.result;
  if (moment.barrierOf(readerOf(node)) && (node.fact || !result || result === "refused")) return pillFor("unread");
  if (node.fact && result !== "error") {
    if (moment.faultOf(node)?.error) return pillFor("error");
    const reading = readingOf(moment, node);
    if (reading !== undefined) return { word: String(reading), tone: reading ? "success" : "plain" };
  }
  if (result && result !== "running") return pillFor(result);
  return node.observer && readingOf(moment, node) === false ? pillFor("refused") : { word: "idle", tone: "plain" };
}

/**
 * What caused an interruption.
 * @param {{ reason: string, cause?: TreeNode, frame: import("./messages.js").Frame }} abort @returns {Phrase}
 */
export function causeOf({ reason, cause, frame }) {
  if (reason === "reload") return ["the tree was reloaded"];
  if (!cause) return ["the game halted the agent"];
  switch (reason) {
    case "lower_priority":
      if (cause.fact) return [cause, " became true"];
      return [cause, cause.kind === "on" ? " fired" : " could run"];
    case "self":
      if (frame.steps.some(({ type, node = -1 }) => type === "error" && cause.id <= node && node < cause.end)) return [cause, " raised an error"];
      return [cause, cause.fact ? " became false" : " did not succeed"];
    case "time_limit":
      return [cause, " ran out"];
    case "restart":
      return [cause, " fired again"];
    case "parallel":
      return [cause, " decided the parallel"];
  }
  return [cause, " halted it"];
}

/** @param {import("./moment.js").Abort} abort @returns {Phrase} */
export function tellAbort(abort) {
  return [namesake(abort.branch), ` was interrupted (${abort.reason.replace("_", " ")}): `, ...causeOf(abort)];
}

/** @param {import("./moment.js").Mark} mark @returns {Phrase} */
const tellError = ({ node, error, early }) => [node, error ? ` raised: ${error.text}` : ` cannot be read yet: ${early?.text}`];

/** @param {Moment} moment @param {TreeNode} node an observer or gate that does not let its branch start @returns {Phrase} */
function refusalBy(moment, node) {
  const fault = moment.faultOf(node);
  return fault ? tellError(fault) : [factOf(node) ?? node, CLOSED_GATES[node.kind] ?? " is false"];
}

/** @param {Moment} moment @param {import("./moment.js").Mark} mark @returns {Phrase} */
function blameFor(moment, mark) {
  while (mark.blame && (!mark.node.fact || mark.node.kind === "sequence")) mark = mark.blame;
  if (mark.error) return tellError(mark);
  if (mark.result === "refused" || mark.node.fact) return refusalBy(moment, mark.node);
  return [mark.node, mark.result === "blocked" ? " is blocked" : " failed"];
}

/** The watched observers that the cursor would meet first in a branch. @param {Moment} moment @param {TreeNode} node @returns {TreeNode[]} */
function entrance(moment, node) {
  const own = moment.isWatched(node) ? [node] : [];
  const below = node.fact ? [] : node.children.filter((child) => child !== factOf(node));
  if (node.kind !== "sequence") return below.length === 1 ? [...own, ...entrance(moment, below[0])] : own;
  const firstAction = below.findIndex((child) => !child.fact);
  return [...own, ...below.slice(0, firstAction + 1).flatMap((child) => entrance(moment, child))];
}

/**
 * Why a node is not running, or soon will not be, if more can be said than that the cursor is elsewhere.
 * @param {Moment} moment @param {TreeNode} node
 * @returns {{ phrase: Phrase, tone: string, isBehind?: boolean } | undefined}
 */
export function whyNot(moment, node) {
  const fault = moment.faultOf(node);
  if (moment.holdsOn(node) && !moment.readings.has(node.id)) {
    return { phrase: [`${fault ? "raised an error" : "false"}, but within its grace`], tone: "blocked" };
  }
  if (moment.running.has(node.id)) return undefined;
  const mark = moment.marks.get(node.id);
  const current = mark && !moment.isOld(mark) ? mark : undefined;
  const behind = (/** @type {TreeNode | undefined} */ barrier) => barrier && { phrase: ["behind ", barrier], tone: "plain", isBehind: true };
  if (node.fact && moment.barrierOf(readerOf(node))) return behind(moment.barrierOf(readerOf(node)));
  if (current?.error) return { phrase: [current.error.text ?? ""], tone: "failure" };
  if (node.fact) return fault && { phrase: tellError(fault), tone: fault.error ? "failure" : "plain" };
  if (current?.abort && moment.isLastCut(current)) return { phrase: causeOf(current.abort), tone: "interrupted" };
  const observers = entrance(moment, node);
  const closed = observers.find((observer) => !moment.readings.has(observer.id));
  if (closed) return behind(moment.barrierOf(closed)) ?? { phrase: refusalBy(moment, closed), tone: moment.faultOf(closed)?.error ? "failure" : "plain" };
  if (current?.abort && !observers.length) return { phrase: causeOf(current.abort), tone: "plain" };
  const failure = current && hasFailed(current) && (current.blame || current.result === "refused") ? blameFor(moment, current) : [];
  const spent = observers.findLast((observer) => observer.kind !== "on");
  if (spent) {
    const already = [factOf(spent) ?? spent, " was already true, so it cannot fire"];
    return { phrase: failure.length ? [...failure, "; ", ...already] : already, tone: "blocked" };
  }
  return failure.length ? { phrase: failure, tone: current?.blame?.error ? "failure" : "plain" } : undefined;
}
