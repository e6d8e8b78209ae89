// The two requests that the chat makes.

import { place } from "./place.js";

// The server sends a heartbeat every few seconds, so a longer silence is a lost connection.
const SILENCE_MS = 45_000;

export class Refusal extends Error {}

function post(path, body, signal) {
  return fetch(place.server + path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal });
}

export async function sendVote(vote) {
  const response = await post("/api/feedback", vote).catch(() => null);
  return Boolean(response?.ok);
}

// Asks, and resolves once the server has taken the question. A Refusal's message is its reason, in the reader's language.
export async function begin(request) {
  const connection = new AbortController();
  const timer = setTimeout(() => connection.abort(), SILENCE_MS);
  const response = await post("/api/chat", request, connection.signal).finally(() => clearTimeout(timer));
  if (response.ok) return { conversation: response.headers.get("X-Conversation"), response, connection };
  const { code, detail, links } = await response.json();
  throw ["rate-limited", "busy", "conversation-full"].includes(code) ? Object.assign(new Refusal(detail), { code, links }) : new Error(code);
}

// Yields each event of the answer.
export async function* eventsOf({ response, connection }) {
  const watch = () => setTimeout(() => connection.abort(), SILENCE_MS);
  let timer = watch();
  try {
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
