"""Shrinks a failing program for as long as it fails in the same way."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import Any, TypeVar

from . import tree as t

Item = TypeVar("Item")
Nest = t.Nest | t.Hazard

# The plainest value of each field that only changes a spelling.
_PLAIN_SPELLING: dict[type, dict[str, object]] = {
    t.Nest: {
        "call": t.Call.DIRECT,
        "sizes": t.Sizes.ARGUMENTS,
        "restrict": False,
        "shifted": False,
    },
    t.Loop: {
        "running_pointers": False,
        "in_helper": False,
        "step": 1,
        "variable_step": False,
        "form": t.Form.LESS,
    },
    t.Trial: {
        "overlap": False,
        "out_of_memory": False,
        "traps": False,
        "pitch": "EXACT",
        "origin": "AT_ZERO",
    },
}


def reduce(
    program: t.Program, still_fails: Callable[[t.Program], bool], attempts: int
) -> t.Program:
    """A variant that does not compile, or that the probe vetoes, just passes."""
    rejected: set[t.Program] = set()
    for step in (_fewer_nests, _fewer_trials, _simpler_nests, _fewer_flags):
        # After a success, resume where it was rather than retry all before.
        position, improved = 0, False
        while attempts > 0:
            variants = list(step(program))
            if position >= len(variants):
                if not improved:
                    break
                position, improved = 0, False
            elif (variant := variants[position]) in rejected:
                position += 1
            else:
                attempts -= 1
                if still_fails(variant):
                    program, improved = variant, True
                else:
                    rejected.add(variant)
    return program


def _spliced(items: tuple[Item, ...], at: int, *new: Item) -> tuple[Item, ...]:
    return (*items[:at], *new, *items[at + 1 :])


def _subsets(items: tuple[Item, ...]) -> Iterator[tuple[Item, ...]]:
    """Each item alone, then all but each."""
    if len(items) > 1:
        yield from ((item,) for item in items)
        yield from (_spliced(items, at) for at in range(len(items)))


def _with_each_nest(
    program: t.Program, variants: Callable[[Nest], Iterator[Nest]]
) -> Iterator[t.Program]:
    for at, nest in enumerate(program.nests):
        for variant in variants(nest):
            yield replace(program, nests=_spliced(program.nests, at, variant))


def _fewer_nests(program: t.Program) -> Iterator[t.Program]:
    return (replace(program, nests=nests) for nests in _subsets(program.nests))


def _fewer_trials(program: t.Program) -> Iterator[t.Program]:
    def variants(nest: Nest) -> Iterator[Nest]:
        return (replace(nest, trials=trials) for trials in _subsets(nest.trials))

    return _with_each_nest(program, variants)


def _fewer_flags(program: t.Program) -> Iterator[t.Program]:
    # The first flag is the optimization level.
    for at in range(1, len(program.flags)):
        yield replace(program, flags=_spliced(program.flags, at))
    for at in reversed(range(len(program.optimizer_flags))):
        yield replace(program, optimizer_flags=_spliced(program.optimizer_flags, at))


def _simpler_nests(program: t.Program) -> Iterator[t.Program]:
    yield from _with_each_nest(program, _simpler)
    yield from _with_each_nest(program, _simpler_trial)


def _simpler_trial(nest: Nest) -> Iterator[Nest]:
    if len(nest.trials) != 1:
        return
    (trial,) = nest.trials
    variants = list(_respelled(trial))
    for at, size in enumerate(trial.sizes):
        variants += [
            replace(trial, sizes=_spliced(trial.sizes, at, smaller))
            for smaller in (1, size // 2, size - 1)
            if 0 < smaller < size
        ]
    yield from (replace(nest, trials=(variant,)) for variant in variants)


def _respelled(node: Any) -> Iterator[Any]:
    for name, plain in _PLAIN_SPELLING.get(type(node), {}).items():
        if getattr(node, name) != plain:
            yield replace(node, **{name: plain})


def _simpler(node: Any) -> Iterator[Any]:
    """The node with one simplification made, at any depth."""
    if isinstance(node, (t.Operation, t.Select)):
        yield from node.operands
    for field in fields(node):
        member = getattr(node, field.name)
        if field.name in ("body", "otherwise"):
            variants = _simpler_block(member)
        elif isinstance(member, tuple):
            variants = _simpler_members(member)
        else:
            variants = _simpler(member) if isinstance(member, t.Node) else iter(())
        yield from (replace(node, **{field.name: each}) for each in variants)
    yield from _respelled(node)


def _simpler_members(members: tuple[Any, ...]) -> Iterator[Any]:
    for at, member in enumerate(members):
        if isinstance(member, t.Node):
            yield from (_spliced(members, at, each) for each in _simpler(member))


def _simpler_block(block: tuple[t.Statement, ...]) -> Iterator[Any]:
    for at, statement in enumerate(block):
        yield _spliced(block, at)
        if isinstance(statement, (t.If, t.Loop)):
            yield _spliced(block, at, *statement.body)
    yield from _simpler_members(block)
