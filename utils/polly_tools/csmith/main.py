"""Compares Csmith's random C programs with and without the optimizer."""

import tempfile
from pathlib import Path
from random import Random

from ..cli import UsageError, find_command, in_parallel
from ..debian import install_packages
from ..fuzz.campaign import Campaign, draw_flags
from ..fuzz.judge import Case, Fault, Verdict
from ..fuzz.statistics import Statistics
from ..polly import SECONDS_PER_NEST
from ..process import run

_HEADERS = Path("/usr/include/csmith")

# Cumulative percentages: more loops, and fewer ways out of them.
_STATEMENTS = {
    "ifelse": 10,
    "for": 40,
    "return": 41,
    "continue": 43,
    "break": 44,
    "goto": 45,
    "arrayop": 70,
    "assign": 100,
    "block": 0,
}
_TAME = "--max-funcs 2 --max-block-depth 4 --max-expr-complexity 3 --no-volatiles"
_PLAIN_DATA = "--no-pointers --no-structs --no-unions"
# Csmith's own style tests the refusals, and the others the transformations.
_STYLES = [
    "--max-funcs 3",
    f"{_TAME} --probability-configuration statements",
    f"{_TAME} --probability-configuration statements {_PLAIN_DATA}",
    f"{_TAME} --probability-configuration statements {_PLAIN_DATA} --no-divs "
    "--max-block-size 2 --max-array-len-per-dim 16",
]


def _generate(csmith: str, random: Random) -> str:
    with tempfile.TemporaryDirectory(prefix="polly-csmith-") as folder:
        shares = (f"statement_{kind}_prob={top}" for kind, top in _STATEMENTS.items())
        Path(folder, "statements").write_text(f"[statement_prob,{','.join(shares)}]\n")
        options = ["--seed", str(random.getrandbits(31)), "--concise", "--no-argc"]
        generated = run([csmith, *options, *random.choice(_STYLES).split()], cwd=folder)
    if not generated.ok:
        raise UsageError(generated.explain())
    return generated.stdout


def main() -> int:
    campaign = Campaign("csmith", __doc__)
    install_packages("csmith", "libcsmith-dev")
    csmith = find_command("csmith", "install it")

    def attempt(seed: int) -> tuple[Case, Verdict]:
        """Draws programs until one of them ends."""
        random = Random(seed)
        flags, optimizer_flags = draw_flags(random, campaign.target)
        # Trip counts are small constants, so unrolling would leave few nests.
        flags += ("-fno-unroll-loops",) * (random.random() < 0.75)
        flags += (f"-I{_HEADERS}",)
        # This nest is the same in every program.
        optimizer_flags += ("-polly-ignore-func=crc32_gentab",)
        while True:
            text = _generate(csmith, random)
            allowed = SECONDS_PER_NEST * (1 + text.count("for (") // 2)
            case = Case(text, ".c", flags, optimizer_flags, allowed, run_seconds=1)
            verdict = campaign.judge(case)
            if verdict.fault != Fault.ENDLESS_PROGRAM:
                return case, verdict

    statistics = Statistics()
    seeds = campaign.seeds
    for seed, (case, verdict) in zip(seeds, in_parallel(attempt, seeds)):
        statistics.add(seed, verdict)
        if verdict.fault:
            print(f"FAIL: seed {seed}: {verdict.fault.value}", flush=True)
            campaign.save_failure(seed, case, verdict)
        campaign.show_progress(seed)
    print(statistics.text())
    return 1 if statistics.faults else 0
