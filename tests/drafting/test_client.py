import json
import logging
import socket
import subprocess
import sys
import threading
import traceback
from dataclasses import replace

import httpx2
import jsonschema
import pytest

from storyproof.drafting import streams
from storyproof.drafting.client import Client
from storyproof.drafting.messages import Message, ModelError, Request, Tokens
from storyproof.drafting.providers import PRESETS, Provider
from storyproof.workers.client import Stopped
from tests.support.modelserver import FAILURES, ModelServer, chunk, error, usage

KEY = "sk-test/0123456789abcdef"


def record(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


SCHEMA = record(line={"type": "string", "minLength": 1, "maxLength": 40})
REQUEST = Request((Message("system", "You write."), Message("user", "Greet the guest.")), SCHEMA, 200)
WHOLE = {"choices": [{"message": {"content": "{}"}, "finish_reason": "stop"}]}


def never():
    return False


def ask(provider, key=KEY, request=REQUEST, hear=lambda piece: None, should_stop=never, transport=None):
    return Client(provider, key, transport).answer(request, hear, should_stop)


def failure(*arguments, **options):
    with pytest.raises(ModelError) as caught:
        ask(*arguments, **options)
    return caught.value


def schema_of(received):
    return received.body["response_format"]["json_schema"]["schema"]


def test_an_answer_streams_in_with_its_counts(model_server):
    model_server.will_answer({"line": "Grüß dich, \u2028 旅人"})
    heard = []
    answer = ask(model_server.provider, hear=heard.append)
    assert json.loads(answer.text) == {"line": "Grüß dich, \u2028 旅人"}
    assert "".join(heard) == answer.text
    assert answer.tokens == Tokens(7, len(heard))
    (sent,) = model_server.requests
    assert sent.path == "/v1/chat/completions"
    assert sent.headers["authorization"] == f"Bearer {KEY}"
    assert sent.body == {
        "model": "small",
        "messages": [
            {"role": "system", "content": "You write."},
            {"role": "user", "content": "Greet the guest."},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "draft", "strict": True, "schema": SCHEMA},
        },
        "stream": True,
        "stream_options": {"include_usage": True},
        "max_tokens": 200,
    }


def test_a_server_need_not_stream(model_server):
    model_server.will_send(200, WHOLE)
    heard = []
    assert ask(model_server.provider, hear=heard.append) == ("{}", Tokens(0, 0))
    assert heard == ["{}"]


def test_a_stream_may_be_split_anywhere_and_have_comments(model_server):
    events = (json.dumps(each, ensure_ascii=False) for each in (chunk(content='"é"'), chunk("stop")))
    sent = (": waiting\r\n\r\n" + "\r\n\r\n".join(f"data:{each}" for each in events)).encode()

    async def bytewise():
        for byte in sent:
            yield bytes([byte])

    transport = httpx2.MockTransport(lambda request: httpx2.Response(200, content=bytewise()))
    assert ask(model_server.provider, transport=transport).text == '"é"'


def test_thinking_is_the_answer_only_where_there_is_no_other(model_server):
    model_server.will_stream(chunk(reasoning_content="{Hm"), chunk(content="{}"), chunk("stop"))
    model_server.will_stream(chunk(reasoning_content='{"a"'), chunk(reasoning_content=": 1}"), chunk("stop"))
    model_server.will_stream(chunk(reasoning_content="Hm."), chunk("stop"))
    assert ask(model_server.provider).text == "{}"
    assert ask(model_server.provider).text == '{"a": 1}'
    assert failure(model_server.provider).cause == "empty"


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_is_named_sent_once_and_shows_no_key(model_server, name, caplog):
    caplog.set_level(logging.DEBUG)
    model_server.will_fail(name)
    problem = failure(model_server.provider)
    assert problem.cause == FAILURES[name][0]
    assert len(model_server.requests) == 1
    assert not set("<{") & set(str(problem))
    assert KEY not in "".join(traceback.format_exception(problem)) + caplog.text


def test_each_cause_has_its_own_message(model_server):
    causes = {cause for cause, _ in FAILURES.values()}
    for cause in causes:
        model_server.will_fail(cause)
    assert len({str(failure(model_server.provider)) for _ in causes}) == len(causes)


def test_a_server_that_is_not_running():
    # Bound but not listening, so that the port is nobody else's.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        problem = failure(Provider(f"http://127.0.0.1:{closed.getsockname()[1]}/v1", "small", "ollama"))
    assert problem.cause == "unreachable"
    assert "Check that Ollama is running" in str(problem)


@pytest.mark.parametrize("after", [None, '{"li'])
def test_a_silent_server_times_out(model_server, after):
    model_server.will_hang(after)
    problem = failure(replace(model_server.provider, timeout=0.5))
    assert problem.cause == "timeout"
    assert model_server.dropped.wait(30)


@pytest.mark.parametrize("after", [None, "", '{"li'])
def test_stop_closes_the_connection(model_server, after):
    model_server.will_hang(after)
    with pytest.raises(Stopped):
        ask(replace(model_server.provider, timeout=3600), should_stop=model_server.hanging.is_set)
    assert model_server.dropped.wait(30)


def test_stop_does_not_wait_for_a_name_to_be_looked_up(monkeypatch):
    looking, released = threading.Event(), threading.Event()

    def stall(*_, **__):
        looking.set()
        released.wait()
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", stall)
    try:
        with pytest.raises(Stopped):
            ask(Provider("http://localhost:1/v1", "small"), should_stop=looking.is_set)
    finally:
        released.set()


def test_nothing_is_sent_after_stop_or_without_a_model_or_with_a_garbled_key(model_server):
    with pytest.raises(Stopped):
        ask(model_server.provider, should_stop=lambda: True)
    assert failure(replace(model_server.provider, model="")).cause == "unknown_model"
    assert failure(model_server.provider, "sk-one\ntwo…").cause == "bad_key"
    assert model_server.requests == []


def test_a_stream_of_nothing_has_an_end(model_server, monkeypatch):
    monkeypatch.setattr(streams, "MOST_BYTES", 1000)
    model_server.will_stream(*[chunk()] * 100)
    assert failure(model_server.provider).cause == "too_big"


def test_limits_that_a_server_turns_down_are_left_out_from_then_on(model_server):
    request = replace(REQUEST, schema=record(maxLength={"anyOf": [{"type": "string", "maxLength": 5}]}))
    model_server.will_send(400, error("Invalid schema: 'maxLength' is not permitted."))
    client = Client(model_server.provider, None)
    for _ in range(2):
        model_server.will_answer({})
        client.answer(request, lambda piece: None, never)
    plain = record(maxLength={"anyOf": [{"type": "string"}]})
    assert [schema_of(each) for each in model_server.requests] == [request.schema, plain, plain]


def test_a_request_is_reworded_only_once(model_server):
    for _ in range(3):
        model_server.will_send(400, error("'minLength' is not permitted."))
    assert "minLength" in str(failure(model_server.provider))
    assert len(model_server.requests) == 2


def test_a_reasoning_model_behind_another_address_gets_the_limit_it_asks_for(model_server):
    model_server.will_send(400, error("'max_tokens' is not supported. Use 'max_completion_tokens' instead."))
    model_server.will_answer({})
    ask(model_server.provider)
    assert {"max_tokens", "max_completion_tokens"} & set(model_server.requests[1].body) == {
        "max_completion_tokens"
    }


AWKWARD = record(
    name={"type": "string", "pattern": r"^\w+$", "maxLength": 9}, line={"type": "string", "maxLength": 2000}
)


def test_what_llama_cpp_has_no_grammar_for_is_left_out(model_server):
    model_server.will_answer({})
    ask(model_server.provider, request=replace(REQUEST, schema=AWKWARD))
    assert schema_of(model_server.requests[0]) == record(
        name={"type": "string", "maxLength": 9}, line={"type": "string"}
    )


@pytest.mark.parametrize(
    ("preset", "read", "is_cut"),
    [
        ("ollama", 2050, True),
        ("ollama", 4096, True),
        ("ollama", 4500, False),
        ("ollama", 0, False),
        ("lmstudio", 2050, False),
    ],
)
def test_ollama_cutting_a_prompt_is_noticed(model_server, preset, read, is_cut):
    provider = replace(model_server.provider, preset=preset)
    request = replace(REQUEST, messages=(Message("user", "snow " * 4000),))
    model_server.will_stream(chunk(content="{}"), chunk("stop"), usage(read, 1))
    if is_cut:
        assert failure(provider, request=request).cause == "prompt_too_long"
    else:
        assert ask(provider, request=request).text == "{}"


@pytest.fixture
def openai_variables(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"private-{name}")
    custom = ("X-Team", "Authorization", "User-Agent", "Accept")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "\n".join(f"{name}: private" for name in custom))


@pytest.mark.parametrize("key", [None, KEY])
def test_nothing_of_openais_goes_to_another_address(model_server, openai_variables, monkeypatch, key):
    with ModelServer() as elsewhere:
        monkeypatch.setenv("OPENAI_BASE_URL", elsewhere.url)
        model_server.will_answer({})
        # The address decides, whatever the preset.
        provider = replace(model_server.provider, preset="openai")
        ask(provider, key)
        Client(provider, key).models(never)
    assert elsewhere.requests == []
    assert "private" not in str(model_server.requests)
    assert [each.headers.get("authorization") for each in model_server.requests] == [
        key and f"Bearer {key}"
    ] * 2


def test_openai_gets_its_own_headers_and_limit(openai_variables):
    seen = []
    transport = httpx2.MockTransport(lambda request: seen.append(request) or httpx2.Response(200, json=WHOLE))
    provider = Provider(PRESETS["openai"].base_url, "gpt", "openai")
    assert "needs a key" in str(failure(provider, None, transport=transport))
    ask(provider, transport=transport)
    (sent,) = seen
    assert sent.url == "https://api.openai.com/v1/chat/completions"
    assert sent.headers["authorization"] == f"Bearer {KEY}"
    assert sent.headers["openai-organization"] == "private-ORG_ID"
    body = json.loads(sent.content)
    assert body["max_completion_tokens"] > REQUEST.most_tokens
    assert not {"max_tokens", "temperature"} & set(body)


def test_a_redirect_is_not_followed(model_server):
    with ModelServer() as elsewhere:
        model_server.will_send(307, "", Location=f"{elsewhere.url}/chat/completions")
        assert failure(model_server.provider).cause == "not_a_model_server"
    assert elsewhere.requests == []


def test_a_local_server_is_not_reached_through_a_proxy(model_server, monkeypatch):
    with ModelServer() as proxy:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        model_server.will_answer({})
        ask(model_server.provider)
    assert proxy.requests == []


def test_a_key_that_is_echoed_is_hidden(model_server):
    heard = []
    model_server.will_answer(f"It is {KEY}, not sk")
    assert ask(model_server.provider, hear=heard.append).text == "".join(heard) == "It is [key], not sk"
    model_server.will_send(500, error("x" * 290 + KEY))
    assert "sk-" not in str(failure(model_server.provider))
    model_server.will_stream(chunk(refusal=KEY), chunk("stop"))
    assert "sk-" not in str(failure(model_server.provider))
    model_server.models = [KEY]
    assert Client(model_server.provider, KEY).models(never) == ["[key]"]


def test_a_stand_in_key_does_not_spoil_a_story(model_server):
    model_server.will_answer("There is none left.")
    assert ask(model_server.provider, "none").text == "There is none left."


def test_the_list_of_models(model_server):
    client = Client(model_server.provider, None)
    assert client.models(never) == ["large", "small"]
    model_server.will_send(200, {"object": "list", "data": None})
    assert client.models(never) == []
    for name in ("bad_key", "not_a_model_server", "other_json", "plain_words"):
        model_server.will_fail(name)
        with pytest.raises(ModelError) as caught:
            client.models(never)
        assert caught.value.cause == FAILURES[name][0]


def test_the_connection_test(model_server):
    assert "choose one" in Client(replace(model_server.provider, model=""), None).test(never)
    client = Client(model_server.provider, None)
    model_server.will_answer({"trial": "ready"})
    assert client.test(never) == "small answered, and is ready to draft."
    model_server.will_answer("I am ready!")
    with pytest.raises(ModelError, match="not in the form"):
        client.test(never)


def test_slow_packages_load_only_when_needed():
    script = "import sys, storyproof.drafting.client, storyproof.drafting.keys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"openai", "httpx2", "keyring"} & set(loaded)


def test_a_real_server(real_model):
    client = Client(real_model, None)
    assert client.models(never) == [real_model.model]
    assert "ready to draft" in client.test(never)
    heard = []
    answer = client.answer(REQUEST, heard.append, never)
    jsonschema.validate(json.loads(answer.text), SCHEMA)
    assert "".join(heard) == answer.text
    assert min(answer.tokens) > 0
    assert failure(real_model, request=replace(REQUEST, schema=AWKWARD, most_tokens=2)).cause == "cut_off"
    overlong = replace(REQUEST, messages=(Message("user", "snow " * 9000),))
    assert failure(real_model, request=overlong).cause == "prompt_too_long"
