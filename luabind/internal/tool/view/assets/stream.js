// A shared worker that follows the game's event stream for all tabs. A browser allows only six
// connections to one server, so a stream for each tab would leave none for commands.

import { MAX_FRAMES, MAX_SIZE } from "./history.js";

/** @typedef {import("./messages.js").News} News */

const RETRY_MS = 1000;
// The server says something every five seconds.
const SILENCE_MS = 20000;
const LOST = "The connection to the game is lost. Reconnecting… If the game was started again, open its new address.";

/** @type {Set<MessagePort>} */
const tabs = new Set();
/** What a new tab needs: the latest of each event, and the frames since the tree. @type {Map<string, News>} */
const latest = new Map();
/** @type {News[]} */
let frames = [];
let size = 0;
let isListening = false;

/** @param {News} news */
function remember(news) {
  if (news.event === "tree") {
    latest.clear();
    frames = [];
    size = 0;
  }
  if (news.event !== "frame") {
    latest.set(news.event, news);
    return;
  }
  frames.push(news);
  size += news.data.length;
  while (frames.length > MAX_FRAMES || (size > MAX_SIZE && frames.length > 1)) size -= frames.splice(0, 1)[0].data.length;
}

/** @param {News[]} batch */
function tell(batch) {
  batch.forEach(remember);
  for (const tab of tabs) tab.postMessage(batch);
}

/** @param {string} data */
const report = (data) => tell([{ event: "trouble", data }]);

/** Follows the stream until the game refuses this address. */
async function listen() {
  isListening = true;
  while (isListening) {
    let trouble = LOST;
    const ending = new AbortController();
    try {
      const response = await fetch("events", { signal: ending.signal });
      if (response.ok && response.body) {
        report("");
        await readEvents(response.body, ending);
      } else if (response.status === 403) {
        isListening = false;
        return report("The game no longer takes this address. Open the new one that it gave when it started.");
      } else {
        trouble = `The game refuses: ${(await response.text()).trim()}. Reconnecting…`;
      }
    } catch (error) {
      if (!ending.signal.aborted && !(error instanceof TypeError)) reportError(error);
    }
    ending.abort();
    report(trouble);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} body @param {AbortController} ending */
async function readEvents(body, ending) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const watchdog = setTimeout(() => ending.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop() ?? "";
    tell(blocks.flatMap((block) => {
      const [, event, data] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
      return event ? [{ event, data }] : [];
    }));
  }
}

addEventListener("connect", (event) => {
  const [tab] = /** @type {MessageEvent} */ (event).ports;
  tabs.add(tab);
  tab.onmessage = () => tabs.delete(tab); // a tab says only that it is leaving
  tab.postMessage([...latest.values(), ...frames]);
  if (!isListening) listen();
});
