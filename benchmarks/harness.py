"""Time whole processes side by side, and print the ratios as a Markdown table."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
ENVIRONMENT = {"DO_NOT_TRACK": "1", "GX_ANALYTICS_ENABLED": "false", "DBT_USE_COLORS": "false"}
# An installed program has its bytecode, so the checkout may keep its own.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """Peak resident memory."""
    output: str


def run(command, cwd=None, codes=(0, 1), environment=None):
    """GNU time reads the peak memory, which a direct child would inherit from this process."""
    with tempfile.NamedTemporaryFile("r") as memory:
        timed = ["/usr/bin/time", "--quiet", "-f", "%M", "-o", memory.name, *map(str, command)]
        variables = os.environ | ENVIRONMENT | (environment or {})
        start = time.perf_counter()
        done = subprocess.run(timed, cwd=cwd, env=variables, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode not in codes:
            raise SystemExit(
                f"{command} exited {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
            )
        return Timing(seconds, int(memory.read()) / 1024, done.stdout)


def side_by_side(contenders, repeats=3):
    """Call each function in turn, `repeats` times over, and keep each one's median Timing."""
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(repeats)]
    return {name: statistics.median_low(timings[name] for timings in rounds) for name in contenders}


def row(*cells):
    print(f"| {' | '.join(f'{c:.2f}' if isinstance(c, float) else str(c) for c in cells)} |", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
