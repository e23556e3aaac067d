"""Find pretrained models, and load them without pickles, remote code or telemetry."""

import errno
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from faintpraise.errors import InputError, RunError

FAST = "intfloat/e5-small-v2"
PAPER = "google-bert/bert-base-uncased"
NAME_FINDER = "dslim/bert-base-NER"
ENCODERS = {"fast": FAST, "paper": PAPER}
REVISIONS = {
    FAST: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    PAPER: "86b5e0934494bd15c9632b12f734a8a67f723594",
    NAME_FINDER: "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
}
_FILES = ["*.json", "model*.safetensors", "*.txt", "*.model"]
_SHARD_INDEX = "model.safetensors.index.json"
_JSON_FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    _SHARD_INDEX,
)
_SECONDS_TO_ANSWER = 15


def locate(name: str) -> Path:
    """The folder of a whole, trainable model. The network is used only when the model is not cached whole."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    folder = Path(name)
    if not folder.is_dir():
        folder = _from_hub(name)
    elif fault := _fault(folder):
        raise InputError(f"The model cannot be used: {fault}. Copy or save it again, or choose another --model.")
    _require_encoder(name, folder)
    return folder


def revision(folder: Path) -> str | None:
    """The hub commit of a cached model; None for a user's own folder."""
    return folder.name if folder.parent.name == "snapshots" else None


def load(folder: Path, kind: str = "AutoModel") -> tuple[Any, Any]:
    """The tokenizer and the model saved in a folder, tried on one sentence. `kind` names a transformers auto class."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safe = {"trust_remote_code": False, "local_files_only": True}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safe)
        model, info = getattr(transformers, kind).from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **safe
        )
        model.float()(input_ids=tokenizer("They did well.", return_tensors="pt")["input_ids"])
    except MemoryError:
        raise
    except Exception as error:  # tokenizers and safetensors raise no narrower kind that they share.
        raise InputError(
            f"The model could not be loaded and tried ({type(error).__name__}): it is damaged, takes more than text, "
            f"or needs its own code, which is never run. Replace '{folder}', or choose another --model."
        ) from error
    if any("pooler" not in key for key in info["missing_keys"]):
        raise InputError("The model's saved weights do not fit its config.json. Choose another --model.")
    return tokenizer, model


def _require_encoder(name: str, folder: Path) -> None:
    """Ratings are read from the first position, which sees the whole comment only in an encoder of BERT's kind."""
    if name in REVISIONS:
        return
    from transformers.models.auto import modeling_auto

    encoders = set(modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES)
    encoders -= set(modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES)
    config = _json_object(folder / "config.json")
    if config is None:  # Damage is found and named elsewhere.
        return
    kind = str(config.get("model_type"))
    if kind not in encoders or config.get("is_decoder") or config.get("causal"):
        raise InputError(
            f"The model (of type {kind}) is not an encoder of BERT's kind, so it cannot be trained here. Give --model "
            "an encoder such as BERT, RoBERTa or DeBERTa, or use fast, paper or ngram."
        )


def _fault(folder: Path) -> str | None:
    """The first thing that is missing or damaged in a model's folder."""
    if not (folder / "config.json").is_file():
        return "config.json is missing"
    for name in _JSON_FILES:
        if (folder / name).is_file() and _json_object(folder / name) is None:
            return f"{name} is damaged"
    return _weights_fault(folder) or _tokenizer_fault(folder)


def _weights_fault(folder: Path) -> str | None:
    from safetensors import SafetensorError, safe_open

    names = ["model.safetensors"]
    index = _json_object(folder / _SHARD_INDEX)
    if index and not (folder / "model.safetensors").is_file():
        names = sorted(set(index.get("weight_map", {}).values()))
    elif not (folder / "model.safetensors").is_file():
        return "model.safetensors is missing. Pickled weights (.bin) can run code, so they are never loaded"
    for name in names:
        if not (folder / name).is_file():
            return f"{name} is missing"
        try:
            safe_open(folder / name, "numpy")  # This checks the file's length against its header.
        except SafetensorError:
            return f"{name} is damaged"
    return None


def _tokenizer_fault(folder: Path) -> str | None:
    vocabularies = [path for kind in ("tokenizer.json", "vocab.*", "*.model") for path in folder.glob(kind)]
    if not any(path.is_file() and path.stat().st_size for path in vocabularies):
        return "its vocabulary (tokenizer.json or vocab.txt) is missing"
    tokens = (folder / "vocab.txt").read_bytes() if (folder / "vocab.txt").is_file() else b""
    uncased = tokens and not re.search(rb"\n[A-Z]", tokens)
    if not uncased and not (folder / "tokenizer_config.json").is_file():
        return "tokenizer_config.json, which says whether to keep capitals, is missing"
    if tokens and not tokens.endswith(b"\n") and not (folder / "tokenizer.json").is_file():
        config = _json_object(folder / "config.json") or {}
        if len(tokens.splitlines()) < config.get("vocab_size", 0):
            return "vocab.txt is damaged"
    return None


def _json_object(path: Path) -> dict[str, Any] | None:
    try:
        found = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return found if isinstance(found, dict) else None


def _from_hub(name: str) -> Path:
    """A hub model's folder in the cache. One that is absent, partial or damaged is fetched."""
    from huggingface_hub import constants, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=REVISIONS.get(name))
    except ValueError:
        raise InputError("--model must be fast, paper, ngram, a hub name or a folder that exists.") from None
    fault = None
    if isinstance(config, str):
        folder = Path(config).parent
        _require_encoder(name, folder)
        fault = _cache_fault(name, folder)
        if not fault:
            return folder
    known = f" In the cached copy, {fault}." if fault else ""
    print(f"Downloading {name} from {constants.ENDPOINT} to {constants.HF_HUB_CACHE}.{known}", file=sys.stderr)

    kind = RunError if name in REVISIONS else InputError
    try:
        folder = _download(name)
    except InputError:
        raise
    except Exception as error:  # The hub client raises its HTTP library's errors as well as its own.
        raise kind(f"The model {name} could not be downloaded.{known} {_remedy(name, error)}") from error
    if fault := _cache_fault(name, folder):
        raise kind(
            f"The model {name} cannot be used: {fault}. Delete '{folder.parents[1]}' and try again with a network, "
            "or choose another --model."
        )
    return folder


def _cache_fault(name: str, folder: Path) -> str | None:
    """The hub's listing of the files, which is cached with them, shows damage that the files themselves do not."""
    from huggingface_hub import get_cached_repo_tree
    from huggingface_hub.errors import CachedRepoTreeNotFoundError

    try:
        listing = get_cached_repo_tree(name, revision=folder.name)
    except CachedRepoTreeNotFoundError:  # Another program filled the cache.
        listing = []
    for entry in listing:
        path = folder / entry.path
        if path.parent != folder or not any(map(path.match, _FILES)):
            continue
        if not path.is_file():
            return f"{entry.path} is missing"
        if path.stat().st_size != entry.size:
            return f"{entry.path} is damaged"
    return _fault(folder)


def _download(name: str) -> Path:
    """Ask without a token, since the hub refuses even a public model to one that has expired."""
    try:
        return _snapshot(name, token=False)
    except Exception as error:
        if name in REVISIONS or not _was_refused(error):
            raise
    return _snapshot(name, token=None)  # A private or gated model: the user's own token, if there is one.


def _snapshot(name: str, token: bool | None) -> Path:
    from huggingface_hub import get_session, snapshot_download

    def fetch(patterns: list[str]) -> Path:
        hooks = get_session().event_hooks["request"]
        if _limit_wait not in hooks:
            hooks.append(_limit_wait)
        # Unless it is forced, the client keeps any cached file, however damaged.
        options = {"revision": REVISIONS.get(name), "token": token, "force_download": True}
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns=["*/*"], **options))

    _require_encoder(name, fetch(["config.json"]))  # Before gigabytes of weights that could not be used.
    return fetch(_FILES)


def _limit_wait(request: Any) -> None:
    """The hub client times out on files, but waits for ever for a listing."""
    limits = request.extensions["timeout"]
    request.extensions["timeout"] = {stage: seconds or _SECONDS_TO_ANSWER for stage, seconds in limits.items()}


def _root_cause(error: BaseException) -> BaseException:
    return _root_cause(error.__cause__) if error.__cause__ else error


def _was_refused(error: Exception) -> bool:
    response = getattr(_root_cause(error), "response", None)
    return response is not None and response.status_code in (401, 403, 404)


def _remedy(name: str, error: Exception) -> str:
    cause = _root_cause(error)
    if _was_refused(error) and name not in REVISIONS:
        return "It is no folder, and the hub has none of that name for you. Check it; a private one needs HF_TOKEN."
    if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"The cache cannot be written: {cause.strerror}. Mend that, or set HF_HOME to another folder."
    return (
        f"Check the network ({type(cause).__name__}) and run the same command again. `faintpraise download` fetches "
        "the models ahead of time, for a machine that is offline."
    )
