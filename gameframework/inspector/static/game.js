// The connection to the game.

const RETRY_MS = 1000;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The game answered, and said no. */
export class ServerError extends Error {}

export async function ask(path, query = {}, options = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options);
  if (!response.ok) throw new ServerError(await response.text());
  return response.json();
}

/** The answer has a `notice`, or else a `problem` and perhaps the `field` that it is about. */
export async function command(name, query) {
  const address = `command/${name}?${new URLSearchParams(query)}`;
  const response = await fetch(address, { method: "POST" }).catch(() => null);
  if (!response) return { problem: "No answer came. The game may have ended." };
  if (response.ok) return response.json();
  const field = decodeURIComponent(response.headers.get("Refused-Field") ?? "");
  return { problem: await response.text(), field };
}

/** Stay connected for ever. `onLoss` gets "ended", "lost" or "replaced". */
export async function connect(onHandshake, onLoss) {
  let loss = "lost";
  for (;;) {
    const socket = new WebSocket(new URL("presence", location.href.replace(/^http/, "ws")));
    socket.onmessage = (message) => {
      loss = "lost";
      onHandshake(JSON.parse(message.data));
    };
    const { code } = await new Promise((resolve) => (socket.onclose = resolve));
    if (code === 1001) loss = "ended";
    onLoss(loss);
    // Browsers slow down a socket that keeps failing, so retry with plain requests.
    for (let response; !response?.ok; ) {
      await sleep(RETRY_MS);
      response = await fetch("icon.svg").catch(() => null);
      if (response?.status === 403) onLoss("replaced");
    }
  }
}

/** Asks one question again and again, never before the last answer, and not in a hidden tab. */
export class Poller {
  #stop = null;

  constructor(path, pauseMs, query, onAnswer, onError) {
    Object.assign(this, { path, pauseMs, query, onAnswer, onError });
  }

  stop() {
    this.#stop?.abort();
    this.#stop = null;
  }

  /** If it is running, drop the question that is under way and ask afresh. */
  refresh() {
    if (this.#stop) this.start();
  }

  async start() {
    this.stop();
    const { signal } = (this.#stop = new AbortController());
    while (!signal.aborted) {
      let answer = null;
      try {
        if (!document.hidden) answer = await ask(this.path, this.query(), { signal });
      } catch (error) {
        if (error instanceof ServerError) this.onError(error.message); // `connect` reports the rest
        await sleep(RETRY_MS);
      }
      if (answer && !signal.aborted) this.onAnswer(answer);
      await sleep(this.pauseMs);
    }
  }
}
