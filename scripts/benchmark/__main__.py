"""Time each feature next to its baseline, and print a Markdown table. Use an idle machine."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

PARTS = ("equity", "solver", "play", "commands", "coach", "review", "arena", "strategies", "api")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", choices=PARTS, help="all by default")

print("| Work | Measured | Baseline | Ratio | Target |\n|---|--:|--:|--:|--:|")
for part in parser.parse_args().parts or PARTS:
    with tempfile.TemporaryDirectory() as directory:
        for row in importlib.import_module(part).run_benchmark(Path(directory)):
            print("|", " | ".join(row), "|", flush=True)
