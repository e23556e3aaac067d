"""Find pretrained models, and load them without pickles, remote code or telemetry."""

import os
from pathlib import Path
from typing import Any

from faintpraise.errors import InputError, RunError

FAST = "intfloat/e5-small-v2"
PAPER = "google-bert/bert-base-uncased"
NAME_FINDER = "dslim/bert-base-NER"
ENCODERS = {"fast": FAST, "paper": PAPER}
_FILES = ["*.json", "model*.safetensors", "*.txt", "*.model"]


def locate(name: str) -> Path:
    """The folder of a model. The network is used only when the model is not cached whole."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    folder = Path(name)
    if not folder.is_dir():
        folder = _cached(name) or _download(name)
    if not _complete(folder):
        raise InputError(
            "The model needs config.json, a vocabulary and weights in safetensors format. Pickled weights (.bin) can "
            "run code, so they are never loaded. Choose another --model, or save this one with save_pretrained()."
        )
    return folder


def revision(folder: Path) -> str | None:
    """The hub commit of a cached model; None for a user's own folder."""
    return folder.name if folder.parent.name == "snapshots" else None


def load(folder: Path, kind: str = "AutoModel") -> tuple[Any, Any]:
    """The tokenizer and the model saved in a folder. `kind` names a transformers auto class."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safe = {"trust_remote_code": False, "local_files_only": True}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safe)
        model, info = getattr(transformers, kind).from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **safe
        )
    except (OSError, ValueError) as error:
        raise InputError(
            "The model could not be loaded: it is damaged, or needs its own code, which is never run. "
            "Choose a standard encoder with --model."
        ) from error
    if any("pooler" not in key for key in info["missing_keys"]):
        raise InputError("The model's saved weights do not fit its config.json. Choose another --model.")
    return tokenizer, model.float()


def _complete(folder: Path) -> bool:
    needs = [["config.json"], ["*.safetensors"], ["vocab.*", "tokenizer.json", "*.model"]]
    return all(any(any(folder.glob(pattern)) for pattern in need) for need in needs)


def _cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:
        raise InputError("--model must be fast, paper, ngram, a hub name or a folder that exists.") from None
    return Path(config).parent if isinstance(config, str) and _complete(Path(config).parent) else None


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    except Exception as error:  # The hub client raises its HTTP library's errors as well as its own.
        if name not in (FAST, PAPER, NAME_FINDER):
            raise InputError(
                f"The model '{name}' is not a folder and could not be downloaded. Check the name and the network, "
                "or use --model fast, paper or ngram."
            ) from error
        raise RunError(
            f"The model {name} could not be downloaded ({type(error).__name__}). Check the network and run the same "
            "command again. `faintpraise download` fetches the models ahead of time, for a machine that is offline."
        ) from error
    return folder
