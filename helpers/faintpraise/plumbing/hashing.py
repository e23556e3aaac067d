"""Keys for reuse: a stored result stands only while its inputs, settings and code are the same."""

import hashlib
import json
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
_LIBRARIES = """
    numpy pandas scipy scikit-learn torch transformers spacy en_core_web_md faker simplemma textblob
    ftfy
"""
_LITTER = r"""(?xi)
      (\.ds_store | thumbs\.db | desktop\.ini) $
    | \._                # macOS's file attributes
    | ~\$ | \.~lock\.    # The lock files of Office and LibreOffice
"""


def is_litter(name: str) -> bool:
    """Tell the files that a file manager or an office program leaves in any folder that it opens.

    Args:
        name: A file's name, without its folder.

    Returns:
        Whether it is such a file.
    """
    return bool(re.match(_LITTER, name))


def key(*parts: Any) -> str:
    """Make a short name that changes whenever any of its parts does.

    Args:
        *parts: Values that JSON can hold, and numpy's numbers and arrays.

    Returns:
        Twenty hexadecimal digits.
    """
    text = json.dumps(parts, sort_keys=True, default=lambda value: value.tolist())
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def file_hash(path: Path) -> str:
    """Hash a file's content, without holding it all in memory.

    Args:
        path: The file.

    Returns:
        Its SHA-256, in hexadecimal.
    """
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def folder_hashes(folder: Path) -> list[str]:
    """Hash the files that lie directly in a folder, other than litter.

    Args:
        folder: The folder, which need not exist.

    Returns:
        A hash for each file, in order of name.
    """
    return _hashes(folder.glob("*"))


def _hashes(paths: Iterable[Path]) -> list[str]:
    return [
        file_hash(path) for path in sorted(paths) if path.is_file() and not is_litter(path.name)
    ]


@cache
def versions() -> dict[str, str]:
    """The installed versions of the libraries that results depend on."""
    return {
        name: metadata.version(name)
        for name in _LIBRARIES.split()
        if any(metadata.distributions(name=name))
    }


@cache
def code_version(*patterns: str) -> str:
    """Make a key that changes with the code that made a result.

    Args:
        *patterns: Which of the package's files count, as in "masking/*".

    Returns:
        A key for those files, and for the libraries' versions.
    """
    paths = {path for pattern in patterns for path in PACKAGE.glob(pattern)}
    sources = [path for path in paths if path.suffix not in (".pyc", ".ipynb")]
    return key(_hashes(sources), versions())
