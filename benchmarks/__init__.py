"""Run each as `python -m benchmarks.<name>`. They share the tests' engines and environments."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
