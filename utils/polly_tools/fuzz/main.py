"""Compares random loop nests, ten to a program, with and without the optimizer."""

from ..cli import in_parallel
from ..polly import SECONDS_PER_NEST
from ..programs import TESTS
from .campaign import Campaign
from .generate import NESTS_PER_PROGRAM, generate
from .judge import Case, Fault, Judge, Verdict
from .reduce import reduce
from .source import LINK_FLAGS, to_source
from .statistics import NestStatistics
from .tree import Program

# One fault tends to fail many programs, and reducing each would take hours.
REDUCTIONS_PER_FAULT = 2
REDUCTION_ATTEMPTS = 200


def to_case(program: Program) -> Case:
    source = to_source(program)
    return Case(
        source.text,
        program.suffix,
        # C++'s wrappers of the C headers take longer to parse than the nests.
        (*program.flags, *LINK_FLAGS, f"-I{TESTS}", "-nostdinc++"),
        program.optimizer_flags,
        SECONDS_PER_NEST * len(program.nests),
        same_flags_only=program.same_flags_only,
        spans=source.spans,
    )


def _reduced(judge: Judge, program: Program, fault: Fault) -> Program:
    def still_fails(variant: Program) -> bool:
        return judge(to_case(variant)).fault == fault

    # Each attempt at a slow compile is slow: settle for finding the nest.
    attempts = NESTS_PER_PROGRAM if fault == Fault.SLOW_COMPILE else REDUCTION_ATTEMPTS
    return reduce(program, still_fails, attempts)


def main() -> int:
    campaign = Campaign("fuzz", __doc__)
    judge, seeds = campaign.judge, campaign.seeds

    def attempt(seed: int) -> tuple[Program, Verdict]:
        program = generate(seed, campaign.target)
        return program, judge(to_case(program))

    statistics = NestStatistics()
    for seed, (program, verdict) in zip(seeds, in_parallel(attempt, seeds)):
        statistics.add_program(seed, program, verdict)
        if fault := verdict.fault:
            print(f"FAIL: seed {seed}: {fault.value}", flush=True)
            # Any variant that does not compile would pass for an invalid program.
            reducible = fault not in (Fault.INVALID_PROGRAM, Fault.ENDLESS_PROGRAM)
            if reducible and statistics.faults[fault] <= REDUCTIONS_PER_FAULT:
                program = _reduced(judge, program, fault)
                verdict = judge(to_case(program))
            campaign.save_failure(seed, to_case(program), verdict)
        campaign.show_progress(seed)
    print(statistics.text())
    return 1 if statistics.faults else 0
