// The two requests that the chat makes.

// The server sends a heartbeat every few seconds, so a longer silence is a lost connection.
const SILENCE_MS = 45_000;

export class Refusal extends Error {}

function post(path, body, signal) {
  return fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal });
}

export async function sendVote(vote) {
  const response = await post("/api/feedback", vote).catch(() => null);
  return Boolean(response?.ok);
}

// Yields each event of one answer. A Refusal's message is the server's reason, in the reader's language.
export async function* answer(request, controller, onAccepted) {
  const watch = () => setTimeout(() => controller.abort("silence"), SILENCE_MS);
  let timer = watch();
  try {
    const response = await post("/api/chat", request, controller.signal);
    if (!response.ok) {
      const { code, detail } = await response.json();
      throw ["rate-limited", "busy", "conversation-full"].includes(code) ? new Refusal(detail) : new Error(code);
    }
    onAccepted();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let piece; !(piece = await reader.read()).done; ) {
      clearTimeout(timer);
      timer = watch();
      const lines = (unfinished + piece.value).split("\n");
      unfinished = lines.pop();
      for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  } finally {
    clearTimeout(timer);
  }
}
