"""Find pretrained models, and load them without pickles, remote code or telemetry."""

import errno
import json
import os
import re
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from faintpraise.errors import InputError, RunError

FAST = "intfloat/e5-small-v2"
PAPER = "google-bert/bert-base-uncased"
NAME_FINDER = "dslim/bert-base-NER"
MEANING = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODERS = {"fast": FAST, "paper": PAPER}
REVISIONS = {
    FAST: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    PAPER: "86b5e0934494bd15c9632b12f734a8a67f723594",
    NAME_FINDER: "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    MEANING: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_FILES = ["*.json", "model*.safetensors", "*.txt", "*.model"]
_SECONDS_TO_ANSWER = 15


def locate(name: str) -> Path:
    """Find a whole, trainable model. The network is used only when it is not cached whole.

    Args:
        name: A folder, or a name on the Hugging Face hub.

    Returns:
        The model's folder.

    Raises:
        InputError: It lacks a file or is no encoder, or the user's own cannot be downloaded.
        RunError: One of the pinned models cannot be downloaded.
    """
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    folder = Path(name) if Path(name).is_dir() else _from_hub(name)
    fault = _fault(folder)
    if fault:
        raise InputError(f"The model cannot be used: {fault}. {_how_to_replace(folder)}")
    _require_encoder(name, folder)
    return folder


def revision(folder: Path) -> str | None:
    """Say which version of a model this is.

    Args:
        folder: What `locate` gave.

    Returns:
        The hub's commit, or None for a user's own folder.
    """
    return folder.name if folder.parent.name == "snapshots" else None


def load(folder: Path, kind: str = "AutoModel") -> tuple[Any, Any]:
    """Load a model, and try it on one sentence.

    Args:
        folder: What `locate` gave.
        kind: The name of one of transformers' auto classes.

    Returns:
        The tokenizer and the model.

    Raises:
        InputError: The model is damaged, or cannot read plain text with transformers' own code.
    """
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safe = {"trust_remote_code": False, "local_files_only": True}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safe)
        model, info = getattr(transformers, kind).from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **safe
        )
        model.float()
        model(input_ids=tokenizer("They did well.", return_tensors="pt").input_ids)
    except MemoryError:
        raise
    except Exception as error:  # tokenizers and safetensors raise no narrower kind that they share.
        raise InputError(
            f"The model could not be loaded and tried ({type(error).__name__}): it is damaged, "
            "takes more than text, or needs its own code, which is never run. "
            f"{_how_to_replace(folder)}"
        ) from error

    if any("pooler" not in key for key in info["missing_keys"]):
        raise InputError(
            "The model's saved weights do not fit its config.json. Choose another --model."
        )
    return tokenizer, model


def _how_to_replace(folder: Path) -> str:
    if revision(folder):
        return (
            f"Delete '{folder.parents[1]}' to have it downloaded again, or choose another --model."
        )
    return f"Copy or save '{folder}' again, or choose another --model."


def _config(folder: Path) -> dict:
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, TypeError, ValueError):
        raise InputError(
            f"The model's config.json is missing or damaged. {_how_to_replace(folder)}"
        ) from None


def _require_encoder(name: str, folder: Path) -> None:
    """Ratings are read from the first position, which sees the whole comment only in an encoder."""
    if name in REVISIONS:
        return
    from transformers.models.auto.modeling_auto import (
        MODEL_FOR_MASKED_LM_MAPPING_NAMES as FILL_BLANKS,
    )
    from transformers.models.auto.modeling_auto import (
        MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES as WRITE_TEXT,
    )

    config = _config(folder)
    kind = str(config.get("model_type"))
    looks_only_back = config.get("is_decoder") or config.get("causal")
    if kind not in FILL_BLANKS or kind in WRITE_TEXT or looks_only_back:
        raise InputError(
            f"The model (of type {kind}) is not an encoder of BERT's kind, so it cannot be trained "
            "here. Give --model an encoder such as BERT, RoBERTa or DeBERTa, or use fast, paper or "
            "ngram."
        )


def _fault(folder: Path) -> str | None:
    """What a model's folder lacks. `load` finds other damage, but not that of a tokenizer.

    A folder that was copied by hand to an offline machine can have such damage. It then loads
    without complaint and misreads words: half of the default model's vocab.txt changes the tokens
    of 78% of the demo's comments.
    """

    def content(pattern: str) -> bytes:
        return b"".join(path.read_bytes() for path in folder.glob(pattern) if path.is_file())

    if not any(folder.glob("model*.safetensors")):
        return (
            "model.safetensors is missing. Pickled weights (.bin) can run code, so they are never "
            "loaded"
        )
    if not any(map(content, ["tokenizer.json", "vocab.*", "*.model"])):
        return "its vocabulary (tokenizer.json or vocab.txt) is missing"

    tokens = content("vocab.txt")
    uncased = tokens and not re.search(rb"\n[A-Z]", tokens)
    if not uncased and not content("tokenizer_config.json"):
        return "tokenizer_config.json, which says whether to keep capitals, is missing"
    may_be_cut = tokens and not tokens.endswith(b"\n") and not content("tokenizer.json")
    if may_be_cut and len(tokens.splitlines()) < _config(folder).get("vocab_size", 0):
        return "vocab.txt is damaged"
    return None


def _from_hub(name: str) -> Path:
    """A hub model's folder in the cache. Whatever it lacks is fetched."""
    from huggingface_hub import constants, errors, get_session, snapshot_download

    snapshot = partial(snapshot_download, name, allow_patterns=_FILES, ignore_patterns="*/*")
    if name in REVISIONS:
        # The hub refuses even a public model to a token that has expired.
        snapshot = partial(snapshot, revision=REVISIONS[name], token=False)

    try:
        with suppress(errors.LocalEntryNotFoundError):
            cached = Path(snapshot(local_files_only=True))
            if not _fault(cached):
                return cached

        print(
            f"Downloading {name} from {constants.ENDPOINT} to {constants.HF_HUB_CACHE}.",
            file=sys.stderr,
        )
        get_session().event_hooks["request"].append(_limit_wait)
        # Before gigabytes of useless weights.
        _require_encoder(name, Path(snapshot(allow_patterns="config.json")))
        return Path(snapshot())
    except errors.HFValidationError:
        raise InputError(
            "--model must be fast, paper, ngram, a hub name or a folder that exists."
        ) from None
    except InputError:
        raise
    except Exception as error:  # The client raises its HTTP library's errors as well as its own.
        kind = RunError if name in REVISIONS else InputError
        raise kind(f"The model {name} could not be downloaded. {_remedy(name, error)}") from error


def _limit_wait(request: Any) -> None:
    """Behind a firewall that never answers, stop after 15 seconds instead of never.

    The hub's client times out on files, but not on a listing, and has no setting for that.
    """
    limits = request.extensions["timeout"]
    for stage in limits:
        limits[stage] = limits[stage] or _SECONDS_TO_ANSWER


def _remedy(name: str, cause: BaseException) -> str:
    while cause.__cause__:
        cause = cause.__cause__

    response = getattr(cause, "response", None)
    if getattr(response, "status_code", None) in (401, 403, 404) and name not in REVISIONS:
        return (
            "It is no folder, and the hub refuses it. Check the name and HF_TOKEN: an expired one "
            "is refused."
        )
    if "CERTIFICATE_VERIFY_FAILED" in str(cause):
        return (
            "Its certificate is not trusted. If your network inspects TLS, set SSL_CERT_FILE to "
            "your IT's CA bundle."
        )
    if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return (
            f"The cache cannot be written: {cause.strerror}. Mend that, or set HF_HOME to another "
            "folder."
        )
    return (
        f"Check the network ({type(cause).__name__}) and run the same command again. `faintpraise "
        "download` fetches the models ahead of time, for a machine that is offline."
    )
