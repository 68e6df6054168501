"""Runs a job, and reads the hash and the time of each of its parts."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .build import BuildFailure, step
from .projects import Project

# As jobs/job.h prints them.
_PART = re.compile(r"^(\S+) (\w+) ([\d.]+) s$", re.M)


@dataclass(frozen=True)
class Part:
    digest: str
    seconds: float


Parts = dict[str, Part]


def run_job(project: Project, program: Path, environment: Mapping[str, str]) -> Parts:
    """A run that names no parts is one."""
    parts: Parts = {}
    for name, arguments in project.runs().items():
        finished = step(project.generated, program, *arguments, **environment)
        essence = project.essence(finished.stdout)
        if not essence:
            raise BuildFailure(f"{finished.command}\nprinted no result")
        own = {
            part: Part(digest, float(seconds))
            for part, digest, seconds in _PART.findall(essence)
        }
        digest = hashlib.sha256(essence.encode()).hexdigest()
        parts |= own or {name or "all": Part(digest, finished.cpu_seconds)}
    return parts


def fastest(rounds: list[Parts]) -> Parts:
    """A hash that varies from round to round equals no other."""
    return {
        name: Part(
            " ".join(sorted({each[name].digest for each in rounds})),
            min(each[name].seconds for each in rounds),
        )
        for name in rounds[0]
    }
