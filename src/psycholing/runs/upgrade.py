"""The one step from a `run.json` of any release to today's. It works in memory: nothing stored is rewritten."""

from typing import Any

from psycholing.report.models import KNOWN

# By study, what a run did if it was made before one of these parameters existed.
_EARLIER: dict[str, dict[str, Any]] = {
    "blimp": {"baselines": False},
    "center_embedding": {"words": "", "sample": None, "short_context": False, "bos": True},
    "grammar_frames": {"recipe": "ours", "doses": False, "test": "agreement", "sample": None},
    "pretens": {"design": "sentences"},
    "reading_times": {
        "text_column": "",
        "participant_column": "",
        "position_column": "",
        "word_column": "word",
        "time_column": "reading_time",
        "baselines": False,
    },
    "selectional_restrictions": {"sentence_baselines": False},
    "syntaxgym": {"sample": None, "all_conventions": True, "baselines": False, "stray_spaces": False},
    "trip": {"design": "fine-tuned", "seeds": 1, "sample": None, "locate": True, "short_context": False},
}
# Where a run on a user's own file did otherwise.
_EARLIER_ON_OWN_FILE: dict[str, dict[str, Any]] = {"center_embedding": {"bos": False}}

_NATURAL_STORIES = "da4d4352347df4522d8066f9272a119d44420c35b000cae32a558f5a6a91586d"
# Under pandas 2, the three published tables of reading times came out with other last bits, and so other hashes.
_UNDER_PANDAS_2 = {
    "8dd681ce3b4a08d6cb64f450cb71a6edfd7d796c365e06eaa3f723ecbdd86b4d": _NATURAL_STORIES,
    "88cb6af3b5d3d32b627a859772d507463545840e0070837cfdd98bd5f0632eba": (
        "4008419b119ef5cf6935ffe7ecb1203beb8dfc13db3807432d8758916c424f77"
    ),
    "f1dbb1f998b2393f0be6ed5baf3005a4f85dd4348e8a2d2f25d834e70dcd9edd": (
        "450c3cb873db6285733fec593108fcd1e3ce9e77026f0a7d7c3c496a93d3b959"
    ),
}


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    if record["experiment"] == "reading_times":
        record = _before_story_controls(_reading_times(record))
    own_file = record["variant"].startswith("custom-")  # Those were once scored exactly as they stood.
    parameters = {"encoding": "", "verbatim": own_file} | _EARLIER.get(record["experiment"], {})
    if own_file:
        parameters |= _EARLIER_ON_OWN_FILE.get(record["experiment"], {})
    settings = {"edition": 1}
    if known := KNOWN.get(record["model"]):
        settings["parameter_count"] = known.millions * 1_000_000
    later = {"parameters": parameters | record["parameters"], "settings": settings | record["settings"]}
    return {"tables_sha256": {}, "notes": []} | record | later


def _reading_times(record: dict[str, Any]) -> dict[str, Any]:
    """The first release looked for no usual headings, and took NumPy's logarithms, which depend on the processor."""
    stimuli = _UNDER_PANDAS_2.get(record["stimuli_sha256"], record["stimuli_sha256"])
    earlier = {} if stimuli == _NATURAL_STORIES else {"text_column": "(first release)"}
    return record | {"stimuli_sha256": stimuli, "parameters": earlier | record["parameters"]}


def _before_story_controls(record: dict[str, Any]) -> dict[str, Any]:
    """Then, `shift` came on top of the repair of Natural Stories. De Varda et al.'s sentences use neither parameter."""
    given = record["parameters"]
    if "story_controls" in given:
        return record
    shift = given["shift"] + int(given["stimuli"] == "published") if given.get("shift") else "auto"
    return record | {"parameters": given | {"shift": shift, "story_controls": given["stimuli"] == "devarda"}}
