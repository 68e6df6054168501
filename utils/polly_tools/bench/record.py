"""The results as JSON; polly/docs/testing.md describes the fields."""

import json
import platform
import re
from dataclasses import asdict
from pathlib import Path

from .compilers import Compiler, environment_for
from .measure import Result

FORMAT_VERSION = 1


def processor_name() -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text()
    model = re.search(r"^model name\s*: (.*)$", cpuinfo, re.M)
    return model[1] if model else platform.machine()


def to_json(
    results: list[Result], compilers: list[Compiler], size: int | None
) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "processor": processor_name(),
        "size": size,
        "compilers": {
            each.name: {
                "version": each.version,
                "flags": each.flags,
                "environment": environment_for(each.name),
            }
            for each in compilers
        },
        "benchmarks": {each.program.name: _entry(each) for each in results},
    }
    return json.dumps(document, indent=1) + "\n"


def _entry(result: Result) -> dict[str, object]:
    entry: dict[str, object] = {
        name: {
            "seconds": measurement.seconds,
            "speedup": result.speedup(name),
            "identical": result.identical.get(name),
            "peak_kib": measurement.peak_kib,
            **asdict(measurement.build),
        }
        for name, measurement in result.measurements.items()
    }
    for name, failure in result.failures.items():
        entry[name] = {"failure": failure}
    return entry
