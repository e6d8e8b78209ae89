"""A real OpenAI-compatible server on loopback, with scripted replies and a history of its calls."""

import json
import re
import select
import threading
import time
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

KEY = "sk-scripted-key"
MOST_TEXTS = 32  # in one request, as text-embeddings-inference has it


@dataclass
class Reply:
    """`pieces` holds text to stream, seconds or an Event to wait for, or bytes to send as they are."""

    pieces: list = field(default_factory=list)
    status: int = 200
    error: str | dict = "Scripted failure"  # a message, or the whole body
    finish: str | None = "stop"  # "length" cuts the answer off; None hangs up; "" ends the body with no more events
    usage: tuple | None = (100, 20)
    delay: float = 0.0  # before each piece of text


@dataclass
class Call:
    path: str
    body: dict
    sent: list = field(default_factory=list)  # (time, text)
    hung_up: threading.Event = field(default_factory=threading.Event)

    @property
    def prompt(self):
        if "messages" in self.body:
            return "\n\n".join(message["content"] for message in self.body["messages"])
        return f"{self.body['instructions']}\n\n{self.body['input']}"

    @property
    def sources(self):
        return {int(n): block for n, block in re.findall(r"^\[(\d+)\] (.*\n.*)", self.prompt, re.M)}

    @property
    def sentence(self):
        """What a judge is asked about. Empty in a call for an answer."""
        return "".join(re.findall(r"^Sentence: (.*)", self.prompt, re.M))

    def citing(self, words):
        """The marker of the first source that holds these words."""
        return next(f"[{number}]" for number, block in self.sources.items() if words in block)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        if self.headers["Authorization"] != f"Bearer {KEY}":
            return self._json(401, {"error": {"message": f"Incorrect API key: {self.headers['Authorization']}"}})
        return self._json(
            200, {"object": "list", "data": [{"id": "scripted", "object": "model", **self.server.listed}]}
        )

    def do_POST(self):
        server = self.server
        call = Call(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if self.path.endswith("/embeddings"):
            server.embedding_calls.append(call)
            return self._embed(call.body["input"])
        calls, script = (server.judged, server.verdict) if call.sentence else (server.calls, server.reply)
        calls.append(call)
        reply = script(call) if callable(script) else script
        reply = Reply(re.findall(r"\s*\S+", reply)) if isinstance(reply, str) else reply
        if reply.status != 200:
            return self._json(
                reply.status, reply.error if isinstance(reply.error, dict) else {"error": {"message": reply.error}}
            )
        try:
            self._stream(call, reply)
        except OSError:
            call.hung_up.set()
            self.close_connection = True
        return None

    def _json(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def _embed(self, texts):
        time.sleep(self.server.embedding_delay)
        self.server.embedder_free.wait()
        if self.server.embedder_down:
            return self._json(503, {"error": {"message": "Scripted outage"}})
        if len(texts) > MOST_TEXTS or any(map(self.server.rejects, texts)):
            return self._json(413, {"error": {"message": "Scripted objection"}})
        data = [{"index": index, "embedding": self.server.vector(text)} for index, text in enumerate(texts)]
        return self._json(200, {"data": data, "usage": {"prompt_tokens": sum(len(text.split()) for text in texts)}})

    def _write(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def _event(self, event):
        self._write(f"data: {json.dumps(event)}\n\n".encode())

    def _wait(self, seconds):
        """Like a real server, notice at once that the client has gone."""
        watch = select.poll()
        watch.register(self.connection, select.POLLIN)
        if watch.poll(seconds * 1000):
            raise ConnectionResetError

    def _stream(self, call, reply):
        chat = self.path.endswith("/chat/completions")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in reply.pieces:
            if isinstance(piece, bytes):
                self._write(piece)
            elif isinstance(piece, str):
                self._wait(reply.delay)
                delta = {"choices": [{"index": 0, "delta": {"content": piece}, "finish_reason": None}]}
                self._event(delta if chat else {"type": "response.output_text.delta", "delta": piece})
                call.sent.append((time.monotonic(), piece))
            elif isinstance(piece, threading.Event):
                while not piece.is_set():
                    self._wait(0.05)
            else:
                self._wait(piece)
        if reply.finish is None:
            self.close_connection = True
            return
        if not reply.finish:
            self._write(b"")
            return
        names = ("prompt_tokens", "completion_tokens") if chat else ("input_tokens", "output_tokens")
        usage = reply.usage and dict(zip(names, reply.usage, strict=True))
        if chat:
            self._event({"choices": [{"index": 0, "delta": {}, "finish_reason": reply.finish}]})
            self._event({"choices": [], "usage": usage})
            self._write(b"data: [DONE]\n\n")
        else:
            status = "completed" if reply.finish == "stop" else "incomplete"
            self._event({"type": f"response.{status}", "response": {"status": status, "usage": usage}})
        self._write(b"")


class ScriptedServer(ThreadingHTTPServer):
    """Set `reply` to a text, a Reply, or a function from the Call to either. `verdict` is the same for the judge."""

    request_queue_size = 512
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply, self.verdict = "UNKNOWN", "Yes."
        self.calls, self.judged, self.embedding_calls = [], [], []
        self.dimensions, self.embedding_seed = 256, 0
        self.embedder_down, self.embedding_delay = False, 0.0
        self.rejects = lambda text: False
        self.listed = {}  # more fields for the model's entry in the list
        self.embedder_free = threading.Event()  # clear it to hang the embedder
        self.embedder_free.set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""

    def vector(self, text):
        """A hashed bag of words, so that texts which share words lie close."""
        vector = np.full(self.dimensions, 0.01)
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(f"{self.embedding_seed}{word}".encode()) % self.dimensions] += 1
        return vector.tolist()

    @property
    def environment(self):
        """Settings for a process that should use this server as its chat model."""
        prices = {"CHAT_PRICE_INPUT": "1", "CHAT_PRICE_OUTPUT": "2"}
        return {"CHAT_MODEL": "scripted", "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY, **prices}

    def close(self):
        self.embedder_free.set()
        self.shutdown()
        self.server_close()
