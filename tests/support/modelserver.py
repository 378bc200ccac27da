"""An OpenAI-compatible server on a loopback port, which answers or fails as a test tells it to."""

import json
import select
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from storyproof.drafting.providers import Provider

PAGE = "<!doctype html><html><body>Welcome to the router</body></html>"


class Received(NamedTuple):
    path: str
    # The names are in lower case.
    headers: dict[str, str]
    body: Any


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def usage(sent, received):
    return {"choices": [], "usage": {"prompt_tokens": sent, "completion_tokens": received}}


def error(message, code=None):
    return {"error": {"message": message, "code": code}}


def _status(status, body):
    return lambda reply: reply.whole(status, body)


def _stream(*events, ended=True):
    return lambda reply: reply.stream(events, ended)


# For each failure that can be staged: the cause that a client should name, and how it is staged.
FAILURES = {
    "bad_key": ("bad_key", lambda reply: reply.whole(401, error(f"Incorrect API key: {reply.key}"))),
    "rate_limit": ("rate_limit", _status(429, error("Rate limit reached", "rate_limit_exceeded"))),
    "no_credit": ("no_credit", _status(429, error("You exceeded your quota", "insufficient_quota"))),
    "timeout": ("timeout", _status(504, PAGE)),
    "refusal": ("refusal", _stream(chunk(refusal="I cannot "), chunk(refusal="help."), chunk("stop"))),
    "filtered": ("refusal", _stream(chunk(content='{"a'), chunk("content_filter"))),
    "cut_off": ("cut_off", _stream(chunk(content='{"a'), chunk("length"))),
    "only_thinking": ("cut_off", _stream(chunk(reasoning_content="Let me see"), chunk("length"))),
    "prompt_too_long": (
        "prompt_too_long",
        _status(400, error("This model's maximum context length is 8192 tokens", "context_length_exceeded")),
    ),
    "not_a_model_server": ("not_a_model_server", _status(200, PAGE)),
    "missing_page": ("not_a_model_server", _status(404, "404 page not found")),
    "plain_words": ("not_a_model_server", _status(200, "Ollama is running")),
    "other_json": ("not_a_model_server", _status(200, {"status": "ok"})),
    "broken_stream": ("broken_stream", _stream(chunk(content='{"a'), ended=False)),
    "no_finish": ("broken_stream", _stream(chunk(content='{"a": 1}'))),
    "garbled_stream": ("broken_stream", _stream(chunk(content='{"a'), '{"choi')),
    "hung_up": ("broken_stream", lambda reply: None),
    "unknown_model": ("unknown_model", _status(404, error('model "small" not found, try pulling it first'))),
    "server_error": ("server_error", lambda reply: reply.whole(500, error(f"Failed for {reply.key}"))),
    "bad_gateway": ("server_error", _status(502, PAGE)),
    "error_as_success": ("server_error", _status(200, {"choices": None, **error("Out of memory")})),
    "error_in_stream": ("server_error", _stream(chunk(content='{"a'), error("Out of memory"))),
    "empty": ("empty", _stream(chunk(content=""), chunk("stop"), usage(9, 0))),
    "too_big": ("too_big", _stream(*[chunk(content="la" * 50_000)] * 6, chunk("stop"))),
}


class ModelServer:
    """Each `will_…` queues the reply to one request. The list of models needs none queued."""

    def __init__(self):
        self.requests: list[Received] = []
        self.models = ["small", "large"]
        # Set when a reply has begun to hang, and when the client has hung up on it.
        self.hanging = threading.Event()
        self.dropped = threading.Event()
        self.closing = threading.Event()
        self.queue = deque()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Reply)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.provider = Provider(self.url, "small")
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def will_answer(self, answer):
        """Text, a JSON value, or a function from the request's body to either."""

        def stream(reply):
            value = answer(reply.body) if callable(answer) else answer
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            pieces = [chunk(content=text[at : at + 8]) for at in range(0, len(text), 8)]
            sent = sum(len(message["content"]) for message in reply.body["messages"]) // 4 + 1
            reply.stream([chunk(role="assistant"), *pieces, chunk("stop"), usage(sent, len(pieces))])

        self.queue.append(stream)

    def will_fail(self, name):
        self.queue.append(FAILURES[name][1])

    def will_hang(self, after=None):
        """Before the headers, or `after` some text, which may be empty."""

        def hang(reply):
            if after is not None:
                reply.stream([chunk(content=after)], ended=False)
            self.hanging.set()
            while not self.closing.is_set():
                if select.select([reply.connection], [], [], 0.02)[0]:
                    self.dropped.set()
                    return

        self.hanging.clear()
        self.dropped.clear()
        self.queue.append(hang)

    def will_send(self, status, body, **headers):
        self.queue.append(lambda reply: reply.whole(status, body, **headers))

    def will_stream(self, *events):
        self.queue.append(_stream(*events))

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class _Reply(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        owner = self.server.owner
        self.body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.close_connection = True
        headers = {name.lower(): value for name, value in self.headers.items()}
        owner.requests.append(Received(self.path, headers, self.body))
        with suppress(ConnectionError):
            if owner.queue:
                owner.queue.popleft()(self)
            elif self.path.endswith("/models"):
                self.whole(200, {"data": [{"id": name} for name in owner.models]})
            else:
                self.whole(500, error("The test queued no reply."))

    do_GET = do_POST

    def whole(self, status, body, **headers):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        kind = "text/html" if isinstance(body, str) else "application/json"
        self._begin(status, {"Content-Type": kind, "Content-Length": str(len(data)), **headers})
        self.wfile.write(data)

    def stream(self, events, ended=True):
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in (*events, "[DONE]") if ended else events:
            text = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
            data = f"data: {text}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        if ended:
            self.wfile.write(b"0\r\n\r\n")

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in {**headers, "Connection": "close"}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
