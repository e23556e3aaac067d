"""Keys for reuse: a stored result stands only while its inputs, settings and code are the same."""

import hashlib
import json
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
LIBRARIES = (
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "torch",
    "transformers",
    "spacy",
    "en_core_web_md",
    "faker",
    "simplemma",
    "textblob",
)
_LITTER_NAMES = (".ds_store", "thumbs.db", "desktop.ini")
_LITTER_STARTS = (
    "._",
    "~$",
    ".~lock.",
)  # macOS's file attributes, and the lock files of Office and LibreOffice.


def is_litter(name: str) -> bool:
    """Whether a file of this name is one that a file manager or an office program leaves in any folder it opens."""
    return name.lower() in _LITTER_NAMES or name.startswith(_LITTER_STARTS)


def key(*parts: Any) -> str:
    text = json.dumps(parts, sort_keys=True, default=lambda value: value.tolist())
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def folder_hashes(folder: Path) -> list[str]:
    """The hash of each file that lies directly in a folder, in order of name."""
    return [file_hash(path) for path in sorted(folder.glob("*")) if _is_content(path)]


def _is_content(path: Path) -> bool:
    return path.is_file() and not is_litter(path.name)


@cache
def versions() -> dict[str, str]:
    """The installed versions of the libraries that results depend on."""
    return {
        name: metadata.version(name) for name in LIBRARIES if any(metadata.distributions(name=name))
    }


@cache
def code_version(*patterns: str) -> str:
    """A key for the package's files that match, and for the libraries' versions."""
    files = sorted({path for pattern in patterns for path in PACKAGE.glob(pattern)})
    sources = [
        file_hash(path)
        for path in files
        if _is_content(path) and path.suffix not in (".pyc", ".ipynb")
    ]
    return key(sources, versions())
