"""Find pretrained models, and load them without pickles, remote code or telemetry."""

import errno
import json
import os
import re
import sys
from contextlib import suppress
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
_SECONDS_TO_ANSWER = 15


def locate(name: str) -> Path:
    """The folder of a whole, trainable model. The network is used only when the model is not cached whole."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    folder = Path(name) if Path(name).is_dir() else _from_hub(name)
    if fault := _fault(folder):
        raise InputError(f"The model cannot be used: {fault}. {_replace(folder)}")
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
            f"or needs its own code, which is never run. {_replace(folder)}"
        ) from error
    if any("pooler" not in key for key in info["missing_keys"]):
        raise InputError(
            "The model's saved weights do not fit its config.json. Choose another --model."
        )
    return tokenizer, model


def _replace(folder: Path) -> str:
    if revision(folder):
        return (
            f"Delete '{folder.parents[1]}' to have it downloaded again, or choose another --model."
        )
    return f"Copy or save '{folder}' again, or choose another --model."


def _config(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, TypeError, ValueError):
        raise InputError(
            f"The model's config.json is missing or damaged. {_replace(folder)}"
        ) from None


def _require_encoder(name: str, folder: Path) -> None:
    """Ratings are read from the first position, which sees the whole comment only in an encoder of BERT's kind."""
    if name in REVISIONS:
        return
    from transformers.models.auto import modeling_auto

    encoders = set(modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES)
    encoders -= set(modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES)
    config = _config(folder)
    kind = str(config.get("model_type"))
    if kind not in encoders or config.get("is_decoder") or config.get("causal"):
        raise InputError(
            f"The model (of type {kind}) is not an encoder of BERT's kind, so it cannot be trained here. Give --model "
            "an encoder such as BERT, RoBERTa or DeBERTa, or use fast, paper or ngram."
        )


def _fault(folder: Path) -> str | None:
    """What a model's folder lacks. `load` finds other damage, but would silently misread with half a tokenizer."""
    if not any(folder.glob("model*.safetensors")):
        return "model.safetensors is missing. Pickled weights (.bin) can run code, so they are never loaded"
    vocabularies = [
        path for kind in ("tokenizer.json", "vocab.*", "*.model") for path in folder.glob(kind)
    ]
    if not any(path.is_file() and path.stat().st_size for path in vocabularies):
        return "its vocabulary (tokenizer.json or vocab.txt) is missing"
    tokens = (folder / "vocab.txt").read_bytes() if (folder / "vocab.txt").is_file() else b""
    uncased = tokens and not re.search(rb"\n[A-Z]", tokens)
    if not uncased and not (folder / "tokenizer_config.json").is_file():
        return "tokenizer_config.json, which says whether to keep capitals, is missing"
    may_be_cut = tokens and not tokens.endswith(b"\n") and not (folder / "tokenizer.json").is_file()
    if may_be_cut and len(tokens.splitlines()) < _config(folder).get("vocab_size", 0):
        return "vocab.txt is damaged"
    return None


def _from_hub(name: str) -> Path:
    """A hub model's folder in the cache. Whatever it lacks is fetched."""
    from huggingface_hub import constants, errors, get_session

    try:
        with suppress(errors.LocalEntryNotFoundError):
            cached = _snapshot(name, _FILES, local_files_only=True)
            if not _fault(cached):
                return cached
        print(
            f"Downloading {name} from {constants.ENDPOINT} to {constants.HF_HUB_CACHE}.",
            file=sys.stderr,
        )
        get_session().event_hooks["request"].append(_limit_wait)
        _require_encoder(
            name, _snapshot(name, ["config.json"])
        )  # Before gigabytes of useless weights.
        return _snapshot(name, _FILES)
    except errors.HFValidationError:
        raise InputError(
            "--model must be fast, paper, ngram, a hub name or a folder that exists."
        ) from None
    except InputError:
        raise
    except (
        Exception
    ) as error:  # The hub client raises its HTTP library's errors as well as its own.
        kind = RunError if name in REVISIONS else InputError
        raise kind(f"The model {name} could not be downloaded. {_remedy(name, error)}") from error


def _snapshot(name: str, files: list[str], **options: Any) -> Path:
    from huggingface_hub import snapshot_download

    if name in REVISIONS:  # The hub refuses even a public model to a token that has expired.
        options |= {"revision": REVISIONS[name], "token": False}
    return Path(snapshot_download(name, allow_patterns=files, ignore_patterns=["*/*"], **options))


def _limit_wait(request: Any) -> None:
    """The hub client times out on files, but waits for ever for a listing."""
    limits = request.extensions["timeout"]
    request.extensions["timeout"] = {
        stage: seconds or _SECONDS_TO_ANSWER for stage, seconds in limits.items()
    }


def _remedy(name: str, cause: BaseException) -> str:
    while cause.__cause__:
        cause = cause.__cause__
    response = getattr(cause, "response", None)
    if response is not None and response.status_code in (401, 403, 404) and name not in REVISIONS:
        return "It is no folder, and the hub refuses it. Check the name and HF_TOKEN: an expired one is refused."
    if "CERTIFICATE_VERIFY_FAILED" in str(cause):
        return "Its certificate is not trusted. If your network inspects TLS, set SSL_CERT_FILE to your IT's CA bundle."
    if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"The cache cannot be written: {cause.strerror}. Mend that, or set HF_HOME to another folder."
    return (
        f"Check the network ({type(cause).__name__}) and run the same command again. `faintpraise download` fetches "
        "the models ahead of time, for a machine that is offline."
    )
