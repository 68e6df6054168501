"""Runs Netlib's test programs, as Debian builds them, on one of our libraries."""

import re
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..process import run

PACKAGES = ("libblas-test", "liblapack-test", "libblas3", "liblapack3")
LIBRARIES = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH")
_FAILURE = re.compile(r"^.*(?:FAIL|FATAL|SUSPECT|failed|\*\*\* ).*", re.M)


@dataclass(frozen=True)
class Suite:
    program: Path
    data: str
    # What the summary says once for each routine or path that is right.
    success: str

    def run(self, library: Path) -> str:
        """Returns the summary. Other routines come from Debian's reference build."""
        environment = {
            "LD_PRELOAD": library.name,
            "LD_LIBRARY_PATH": f".:{LIBRARIES}/blas:{LIBRARIES}/lapack",
        }
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            # The loader's variables cannot hold every path.
            (folder / library.name).symlink_to(library)
            (folder / "data").write_text(self.data)
            command = ["sh", "-c", 'exec "$0" <data', str(self.program)]
            finished = run(command, 3600, environment, folder)
            if not finished.ok or "LD_PRELOAD" in finished.stderr:
                return f"FAILED: {finished.explain()}"
            summaries = [path.read_text() for path in folder.glob("*.out")]
            return finished.stdout + "".join(summaries)

    def judge(self, summary: str) -> tuple[int, list[str]]:
        """The number of successes, and the lines that report a failure."""
        failures = _FAILURE.findall(summary)
        successes = summary.count(self.success)
        return successes, failures or ([] if successes else ["nothing was tested"])


def _with_large_sizes(data: str) -> str:
    """The given sizes end at 9, and the programs allow 65."""
    return re.sub(r"(?m)^0 1 2 3 5 9( +VALUES OF N)", r"0 1 2 9 34 65\1", data)


def list_suites(precisions: str) -> list[Suite]:
    suites = [
        Suite(
            LIBRARIES / f"blas/xblat{level}{precision}",
            _with_large_sizes(
                (LIBRARIES / f"blas/{precision}blat{level}.in").read_text()
            ),
            "PASSED THE COMPUTATIONAL TESTS",
        )
        for precision in precisions
        for level in (2, 3)
    ]
    if "d" in precisions:
        data = (LIBRARIES / "lapack/dtest.in").read_text()
        suites.append(
            Suite(LIBRARIES / "lapack/xlintstd", data, "passed the threshold")
        )
    return suites
