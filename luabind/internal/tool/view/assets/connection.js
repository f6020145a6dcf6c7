// Talks to the game: the event stream, which it keeps open, and requests.

const RETRY_MS = 1000;
// The server says something every five seconds.
const SILENCE_MS = 20000;

/**
 * Follows the event stream until the game refuses this address.
 * @param {(event: string, data: any, size: number) => void} receive
 * @param {(trouble: string) => void} report gets "" when the stream is open
 */
export async function listen(receive, report) {
  for (;;) {
    let trouble = "The connection to the game is lost. Reconnecting… If the game was started again, open its new address.";
    const ending = new AbortController();
    try {
      const response = await fetch("events", { signal: ending.signal });
      if (response.ok && response.body) {
        report("");
        await readEvents(response.body, receive, ending);
      } else if (response.status === 403) {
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

/**
 * @param {ReadableStream} body
 * @param {(event: string, data: any, size: number) => void} receive
 * @param {AbortController} ending
 */
async function readEvents(body, receive, ending) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const watchdog = setTimeout(() => ending.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const [, event, data] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
      if (event) receive(event, JSON.parse(data), data.length);
    }
  }
}

/** @param {string} route @param {RequestInit} [options] */
async function request(route, options) {
  const response = await fetch(route, options).catch(() => {
    throw new Error("the game cannot be reached");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/** @type {Promise<unknown>} */
let lastCommand = Promise.resolve();

/** Sends a command after those before it, and rejects with the game's reason. @param {object} command */
export function post(command) {
  const send = () => request("command", { method: "POST", body: JSON.stringify(command) });
  return (lastCommand = lastCommand.then(send, send));
}

/** @param {string} route @param {Record<string, any>} query */
export async function get(route, query) {
  return (await request(`${route}?${new URLSearchParams(query)}`)).json();
}
