"""Third-party data: pinned to a commit, checked against its hash, and cached. None of it is in the project."""

import hashlib
import os
import warnings
from functools import cache, partial
from pathlib import Path
from shutil import copyfile
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

import requests

from psycholing.cache import cache_folder
from psycholing.errors import InputError, MissingDataError

with warnings.catch_warnings():  # In a notebook, pooch's progress bar asks for widgets that we never show.
    warnings.filterwarnings("ignore", "IProgress not found")
    import pooch

HOST = "https://raw.githubusercontent.com"
REPOSITORIES = {
    "syntaxgym": "cpllab/syntactic-generalization/43f1f86b746254406dafc89bd17b9d4976607ef6",
    "events": "carina-kauf/lm-event-knowledge/ac6fca04224b47498895cc7ee4dc4d8d771666af",
    "pretens": "shammur/SemEval2022Task3/617804173c03e46ffdced4a9fed1f71de6e7bf9f",
    "blimp": "alexwarstadt/blimp/3e56b06fcabca9b30822fc66435fca6b1aa40bb1",
    "natural_stories": "languageMIT/naturalstories/4700daad696e942f5aba23c957a7423d0de66612",
    "trip": "Mayer123/CGLI/9c910debf7751980728ce80e9d8a5732d79fb96b",
    "trip_train": "Mayer123/CGLI/9c910debf7751980728ce80e9d8a5732d79fb96b",
    "trip_predictions": "allenai/situation_modeling/c8a7c52b825a235caf41907b1d2feb135226cb4b",
    "gita": "GiuliaAPensa/GITAdataset/0f8df908dd1c35a3222f4ae92b053ec99737878b",
    "reference_surprisals": "tpimentelms/probability-of-a-word-experiments/0ab86f34fd8b011e686edaecedb6e366b9545dfd",
}
# No stored run or test needs these, so a mirror may lack them. `data fetch` gets them only by name.
ON_REQUEST = ["trip_train"]


def files_of(name: str) -> dict[str, str]:
    """The hash of each file of a data set, by its path in the repository."""
    if name not in REPOSITORIES:
        raise InputError(f"There is no data set {name!r}. Choose from: {', '.join(REPOSITORIES)}.")
    return _checksums()[name]


def fetch(name: str, path: str) -> Path:
    """The file's place in the cache, after downloading it if need be."""
    checksum, full_path = files_of(name)[path], f"{REPOSITORIES[name]}/{path}"
    folder = _mirror_folder()
    source = f"{folder or os.environ.get('PSYCHOLING_DATA_MIRROR') or HOST}".rstrip("/") + f"/{full_path}"
    target = cache_folder() / "data" / full_path
    pooch.get_logger().setLevel("WARNING")
    try:
        if not _intact(target, checksum):
            target.unlink(missing_ok=True)
            pooch.retrieve(source, None, target.name, target.parent, downloader=partial(_download, checksum))
    except (OSError, requests.RequestException, ValueError) as error:
        cause = error if isinstance(error, InputError) else type(error).__name__
        raise MissingDataError(
            f"Can't get the {name} data from {source} ({cause}). Run `psycholing data fetch {name}` with a "
            "connection, or set PSYCHOLING_DATA_MIRROR to a folder or URL with a copy. An experiment runs without "
            'it on the built-in set: stimuli = "builtin".'
        ) from error
    return target


def at_hand(name: str, path: str) -> Path | None:
    """The file, if an intact copy is in the cache or a mirror folder. Never uses the network."""
    full_path = f"{REPOSITORIES[name]}/{path}"
    places = [folder / full_path for folder in (cache_folder() / "data", _mirror_folder()) if folder]
    return next((place for place in places if _intact(place, files_of(name)[path])), None)


@cache
def _checksums() -> dict[str, dict[str, str]]:
    lines = [line.split() for line in Path(__file__).with_name("checksums.txt").read_text("utf-8").splitlines()]
    return {name: {path: checksum for owner, path, checksum in lines if owner == name} for name in REPOSITORIES}


def _mirror_folder() -> Path | None:
    mirror = os.environ.get("PSYCHOLING_DATA_MIRROR", "")
    if not mirror or mirror.startswith(("http://", "https://")):
        return None
    return Path(url2pathname(urlparse(mirror).path) if mirror.startswith("file:") else mirror).expanduser()


def _download(checksum: str, source: str, target: str, owner: Any) -> None:
    """Into pooch's temporary file, which takes its place in the cache only if this returns."""
    if _mirror_folder():
        copyfile(source, target)
    else:
        pooch.HTTPDownloader()(source, target, owner)
    if not _intact(Path(target), checksum):
        raise InputError("it doesn't match its pinned checksum")


def _intact(path: Path, checksum: str) -> bool:
    """`checksum` is a SHA-256 or, after `git:`, the file's blob id in its repository."""
    if not path.is_file():
        return False
    content = path.read_bytes()
    if checksum.startswith("git:"):
        return checksum == f"git:{hashlib.sha1(b'blob %d%c%s' % (len(content), 0, content)).hexdigest()}"
    return checksum == hashlib.sha256(content).hexdigest()
