"""Time and peak memory of `psycholing score` with GPT-2, on ten times the input. Linux only; run it on an idle machine.

Each job is a process of its own, so its time includes loading the model; the first job shows that cost.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import workloads


def measure(name: str, texts: list[str]) -> None:
    with TemporaryDirectory() as folder:
        file = Path(folder, "texts.txt")
        file.write_text("\n".join(texts), "utf-8")
        command = [sys.executable, "-m", "psycholing", "score", file, "--model", "openai-community/gpt2", "--no-cache"]
        started = time.perf_counter()
        process = subprocess.Popen([*command, "--device", "cpu"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{name} failed.")
    print(f"{name}: {time.perf_counter() - started:.1f} s, {usage.ru_maxrss * 1024 / 1e9:.2f} GB", flush=True)


if __name__ == "__main__":
    words = " ".join(workloads.syntaxgym()).split()
    measure("one word", words[:1])
    for size in (2_000, 20_000):
        measure(f"one text of {size:,} words", [" ".join(words[:size])])
    # Distinct sentences that differ only in their last word: the most rows to hold for the least arithmetic.
    stems = sorted({" ".join(words[start : start + 9]) for start in range(0, len(words), 13)})
    endings = [word for word in dict.fromkeys(words) if word.isalpha() and word.islower() and len(word) <= 5][:200]
    for size in (10_000, 100_000):
        measure(f"{size:,} sentences", [f"{stem} {ending}" for stem in stems for ending in endings][:size])
