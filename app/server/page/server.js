// The page's side of the API.

// The server sends something every few seconds, so a longer silence is a connection that has died.
const SILENCE = 20000;

export class Lost extends Error {
  constructor() {
    super("The connection to the server was lost.");
  }
}

export const listeners = { needsToken() {} };

export async function call(path, { method = "GET", body, signal, keepalive } = {}) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const sent = body instanceof Blob ? body : body && JSON.stringify(body);
  const response = await fetch(path, { method, headers, body: sent, signal, keepalive }).catch(() => {
    throw new Lost();
  });
  if (response.ok) return response;
  if (response.status === 401) listeners.needsToken(Boolean(token));
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? `The server answered HTTP ${response.status}.`), { status: response.status });
}

export async function json(path, options) {
  return (await call(path, options)).json();
}

// The events of a request, up to the one of the type `last`.
export async function* events(path, body, last, signal) {
  const response = await call(path, { method: "POST", body, signal });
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
      if (event.type === last) return;
    }
  }
}
