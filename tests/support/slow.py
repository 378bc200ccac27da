"""Cases that run only with `--all`, of tests whose other cases always run."""

import pytest


def slow_case(*values, **options):
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def seed_cases(seeds):
    """The first quarter always runs."""
    quick = max(len(seeds) // 4, 1)
    return [*seeds[:quick], *map(slow_case, seeds[quick:])]


def slow_where(is_slow, cases):
    return [slow_case(case) if is_slow(case) else case for case in cases]
