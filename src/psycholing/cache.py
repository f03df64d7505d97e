"""Where scores, downloads and checkpoints are kept between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("PSYCHOLING_CACHE") or platformdirs.user_cache_dir("psycholing")).expanduser()
