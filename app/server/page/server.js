// The page's side of the API.

// The server sends something every few seconds, so a longer silence is a connection that has died.
const SILENCE = 20000;

export class Lost extends Error {
  constructor() {
    super("The connection to the server was lost.");
  }
}

export const listeners = { needsToken() {} };

export async function call(path, { method = "GET", body, signal } = {}) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const sent = body instanceof Blob ? body : body && JSON.stringify(body);
  const response = await fetch(path, { method, headers, body: sent, signal }).catch(() => {
    throw new Lost();
  });
  if (response.ok) return response;
  if (response.status === 401) listeners.needsToken();
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered HTTP ${response.status}.`);
}

export async function json(path, options) {
  return (await call(path, options)).json();
}

export async function* checkEvents(item, signal) {
  const response = await call("api/stream?keep=true", { method: "POST", body: item, signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const watchdog = setTimeout(() => reader.cancel(), SILENCE);
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    clearTimeout(watchdog);
    if (done) throw new Lost();
    const messages = (unread + value).split("\n\n");
    unread = messages.pop();
    for (const line of messages.flatMap((message) => message.split("\n"))) {
      if (!line.startsWith("data: ")) continue;
      const event = JSON.parse(line.slice(6));
      if (event.type === "error") throw new Error(event.detail);
      yield event;
      if (event.type === "kept") return;
    }
  }
}
