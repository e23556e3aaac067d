"""Finding models, against a mock hub on loopback and an empty cache."""

import hashlib
import json
import os
import re
import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import transformers
from huggingface_hub import close_session, constants

from conftest import call
from faintpraise import InputError
from faintpraise.errors import RunError
from faintpraise.plumbing import hub

NEWEST = "a" * 40
OWN = "someone/encoder"
WORDS = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    ".",
    "They",
    "they",
    "did",
    "well",
    "Grace",
    "grace",
]
SECOND_SHARD = "model-00002-of-00002.safetensors"


class MockHub(BaseHTTPRequestHandler):
    """Serves one folder under every name. The server's attributes say how it misbehaves."""

    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        token = self.headers.get("Authorization")
        server.requests.append((path, token))
        if server.silent_on and server.silent_on in path:
            server.closing.wait()
        elif token not in (None, "Bearer valid") or (
            server.private_on and server.private_on in path and not token
        ):
            self.answer(b"{}", status=401)
        elif "/tree/" in path:
            files = sorted(server.folder.iterdir())
            listing = [
                {"type": "file", "path": one.name, "size": one.stat().st_size, "oid": "0"}
                for one in files
            ]
            self.answer(json.dumps(listing).encode())
        elif path.startswith("/api/"):
            self.answer(json.dumps({"id": OWN, "sha": NEWEST}).encode())
        else:
            *_, commit, name = path.split("/")
            self.answer((server.folder / name).read_bytes(), commit=commit, cut=name == server.cuts)

    do_HEAD = do_GET

    def answer(self, body, status=200, commit=NEWEST, cut=False):
        self.send_response(status)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Linked-Size", str(len(body)))
        if cut:
            body = body[: len(body) // 2]
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A cased BERT in two shards."""
    folder = tmp_path_factory.mktemp("saved")
    sizes = {
        "hidden_size": 8,
        "intermediate_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
    }
    config = transformers.BertConfig(vocab_size=len(WORDS), max_position_embeddings=64, **sizes)
    transformers.BertModel(config).save_pretrained(folder, max_shard_size="3KB")
    (folder / "vocab.txt").write_text("\n".join(WORDS) + "\n")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    assert (folder / SECOND_SHARD).exists()
    return folder


@pytest.fixture
def model(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "model")


@pytest.fixture(autouse=True)
def server(model, tmp_path, monkeypatch):
    served = ThreadingHTTPServer(("127.0.0.1", 0), MockHub)
    served.folder, served.requests, served.closing = model, [], threading.Event()
    served.silent_on = served.private_on = served.cuts = None
    address = f"http://127.0.0.1:{served.server_port}"
    settings = {
        "ENDPOINT": address,
        "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "cache"),
        "HF_TOKEN_PATH": str(tmp_path / "no token"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }
    for name, value in settings.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.delenv("HF_TOKEN", raising=False)
    threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
    yield served
    close_session()
    served.closing.set()
    served.shutdown()
    served.server_close()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def halve(path):
    os.truncate(path, path.stat().st_size // 2)


def reconfigure(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))


MISSING = [SECOND_SHARD, "config.json", "tokenizer_config.json", "vocab.txt"]
DAMAGED = [*MISSING, "model.safetensors.index.json"]


@pytest.mark.parametrize("name", [hub.FAST, hub.PAPER, hub.NAME_FINDER])
def test_a_built_in_model_is_fetched_once_at_its_own_revision(server, model, capsys, name):
    folder = hub.locate(name)
    assert contents(folder) == contents(model)
    assert hub.revision(folder) == hub.REVISIONS[name] != NEWEST
    assert f"Downloading {name} from http://127.0.0.1" in capsys.readouterr().err

    server.requests.clear()
    assert hub.locate(name) == folder
    assert (server.requests, capsys.readouterr().err) == ([], "")


@pytest.mark.parametrize("name", [hub.FAST, OWN])
@pytest.mark.parametrize("file", MISSING)
def test_a_missing_file_is_fetched_again(model, name, file):
    (hub.locate(name) / file).unlink()
    folder = hub.locate(name)
    assert contents(folder) == contents(model)
    assert hub.load(folder)[0].tokenize("Grace did well") == ["Grace", "did", "well"]


@pytest.mark.parametrize("name", [hub.FAST, OWN])
@pytest.mark.parametrize("file", DAMAGED)
def test_a_damaged_download_is_refused_and_deleting_the_folder_named_mends_it(model, name, file):
    halve(hub.locate(name) / file)
    with pytest.raises(InputError, match="damaged") as refusal:
        hub.load(hub.locate(name))
    shutil.rmtree(re.search("Delete '(.+)' to", str(refusal.value))[1])
    assert contents(hub.locate(name)) == contents(model)


def test_a_cache_that_another_program_filled_is_used_offline_and_completed_online(server, model):
    folder = hub.locate(OWN)
    # The client remembers listings by path, so the copy gets another name.
    copy = shutil.copytree(
        folder.parents[1], folder.parents[2] / "models--other--encoder", symlinks=True
    )
    shutil.rmtree(copy / "trees")
    server.requests.clear()
    folder = hub.locate("other/encoder")
    assert server.requests == []
    (folder / "vocab.txt").unlink()
    assert contents(hub.locate("other/encoder")) == contents(model)


@pytest.mark.parametrize("file", MISSING)
def test_offline_a_missing_file_is_an_error(monkeypatch, file):
    folder = hub.locate(hub.FAST)
    (folder / file).resolve().unlink()
    (folder / file).unlink()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(RunError, match=r"could not be downloaded.*`faintpraise download`"):
        hub.locate(hub.FAST)


@pytest.mark.parametrize("spoil", [halve, Path.unlink])
@pytest.mark.parametrize("file", DAMAGED)
def test_a_users_folder_with_a_damaged_or_missing_file_is_refused(model, file, spoil):
    spoil(model / file)
    with pytest.raises(
        InputError, match=f"(damaged|missing).*Copy or save '{re.escape(str(model))}' again"
    ):
        hub.load(hub.locate(str(model)))


def test_a_name_that_is_neither_a_folder_nor_a_hub_name_is_refused(server):
    with pytest.raises(InputError, match="a folder that exists"):
        hub.locate("no/such/folder")
    assert server.requests == []


@pytest.mark.parametrize("name", [hub.FAST, OWN])
def test_a_network_that_inspects_tls_is_named(server, monkeypatch, tmp_path, name):
    if not shutil.which("openssl"):
        pytest.skip("no openssl on PATH, to make a certificate")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    words = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=inspector"]
    words += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(words, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    for setting in ("ENDPOINT", "HUGGINGFACE_CO_URL_TEMPLATE"):
        monkeypatch.setattr(
            constants, setting, getattr(constants, setting).replace("http:", "https:")
        )
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with pytest.raises((RunError, InputError), match="SSL_CERT_FILE"):
        hub.locate(name)

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    close_session()  # As in a new process.
    assert contents(hub.locate(name)) == contents(server.folder)


def test_only_an_uncased_model_does_without_its_tokenizers_settings(model):
    (model / "tokenizer_config.json").unlink()
    with pytest.raises(InputError, match="whether to keep capitals"):
        hub.locate(OWN)
    (model / "vocab.txt").write_text("".join(f"{word}\n" for word in WORDS if not word.istitle()))
    assert hub.load(hub.locate(str(model)))[0].tokenize("Grace") == ["grace"]


def test_a_failed_download_says_so_and_leaves_nothing_half_done(server, model, tmp_path):
    server.cuts = SECOND_SHARD
    status, out, err = call("download")
    assert (status, out) == (1, "")
    assert f"{hub.FAST} could not be downloaded" in err
    stored = [path.read_bytes() for path in (tmp_path / "cache").glob("*/blobs/*")]
    assert stored
    assert set(stored) < set(contents(model).values())

    server.cuts = None
    status, out, _ = call("download")
    assert status == 0
    assert contents(Path(out.splitlines()[0].partition(" is in ")[2])) == contents(model)


@pytest.mark.parametrize(
    ("name", "silent_on"), [(hub.FAST, "/"), (OWN, "/"), (OWN, "/tree/"), (OWN, "/resolve/")]
)
def test_a_server_that_never_answers_times_out(server, monkeypatch, capsys, name, silent_on):
    monkeypatch.setattr(hub, "_SECONDS_TO_ANSWER", 0.2)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.2)
    monkeypatch.setattr("huggingface_hub.file_download._ETAG_RETRY_TIMEOUT", 0.05, raising=False)
    # Newer clients wait between their tries.
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    server.silent_on = silent_on
    give_up = threading.Timer(20, server.closing.set)
    give_up.start()
    with pytest.raises((RunError, InputError), match=r"could not be downloaded.*Timeout"):
        hub.locate(name)
    give_up.cancel()
    assert f"Downloading {name}" in capsys.readouterr().err


def test_a_built_in_model_is_fetched_without_the_users_token(server, model, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "expired")
    assert contents(hub.locate(hub.FAST)) == contents(model)
    assert {token for _, token in server.requests} == {None}


@pytest.mark.parametrize("private_on", ["/", "/resolve/"])
def test_a_private_or_gated_model_takes_the_users_token(server, model, monkeypatch, private_on):
    server.private_on = private_on
    monkeypatch.setenv("HF_TOKEN", "expired")
    with pytest.raises(InputError, match="HF_TOKEN"):
        hub.locate(OWN)
    monkeypatch.setenv("HF_TOKEN", "valid")
    assert contents(hub.locate(OWN)) == contents(model)


@pytest.mark.parametrize(
    "config",
    [
        *(
            {"model_type": kind}
            for kind in ("gpt2", "t5", "xlnet", "bart", "llama", "vit", "unheard-of")
        ),
        {"is_decoder": True},
        {"model_type": "xlm", "causal": True},
    ],
)
def test_a_model_that_is_no_encoder_is_refused_before_its_weights_are_fetched(
    server, model, config
):
    reconfigure(model, **config)
    for name in (OWN, OWN, str(model)):
        with pytest.raises(InputError, match="not an encoder"):
            hub.locate(name)
    assert not any("safetensors" in path for path, _ in server.requests)


@pytest.mark.parametrize(
    "kind", ["roberta", "distilbert", "deberta-v2", "electra", "mpnet", "modernbert"]
)
def test_other_encoders_are_accepted(model, kind):
    reconfigure(model, model_type=kind)
    assert hub.locate(str(model)) == model


def test_a_model_that_cannot_read_a_sentence_is_refused_when_it_loads(model):
    (model / "vocab.txt").write_text("\n".join([*(f"spare{i}" for i in range(50)), *WORDS]))
    with pytest.raises(InputError, match=r"could not be loaded and tried \(IndexError\)"):
        hub.load(model)
