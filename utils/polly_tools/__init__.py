"""The code behind utils/bench, utils/fuzz and polly/test/run."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
