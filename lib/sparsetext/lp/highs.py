"""Running HiGHS, the solver of linear programs: silent, bounded, and open to Ctrl-C."""

from collections import deque
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait

import highspy
import numpy as np

from sparsetext._types import Floats

# With fewer entries HiGHS returns in a moment, and need not listen for Ctrl-C.
_ENTRIES_OF_A_LONG_RUN = 20_000
_SECONDS_BETWEEN_CHECKS = 0.2
# Far more than a solve needs, unless rounding errors send it round in circles.
_MOST_PIVOTS_PER_VARIABLE = 50
# Making and destroying a solver takes much of the time of a small program.
_spare: deque[highspy.Highs] = deque(maxlen=1)


class SolverError(RuntimeError):
    """The solver did not reach an optimum that its dual certifies (Chapter 5)."""


def new_program(options: Mapping[str, bool | int | float | str]) -> highspy.Highs:
    """An empty program, with these options (Chapter 5)."""
    try:
        highs = _spare.pop()
    except IndexError:
        highs = highspy.Highs()
    for option, value in {"output_flag": False, **options}.items():
        highs.setOptionValue(option, value)
    return highs


def release(highs: highspy.Highs) -> None:
    """Offer a solver that is no longer used to `new_program`, unless it holds much memory."""
    if highs.getNumNz() < _ENTRIES_OF_A_LONG_RUN:
        highs.clear()
        _spare.append(highs)


def optimum(highs: highspy.Highs) -> tuple[Floats, Floats]:
    """The variables, and the rows' multipliers, at the minimum (Chapter 5)."""
    size = highs.getNumRow() + highs.getNumCol()
    highs.setOptionValue("simplex_iteration_limit", _MOST_PIVOTS_PER_VARIABLE * size)
    if highs.getNumNz() < _ENTRIES_OF_A_LONG_RUN:
        highs.run()
    else:
        _run_interruptibly(highs)
    found, status = highs.getSolution(), highs.getModelStatus().name
    # "Unknown" is a last basis that misses one of HiGHS's tolerances. The certificate judges it.
    if status not in ("kOptimal", "kUnknown") or not found.dual_valid:
        raise SolverError(f"HiGHS stopped with the status {status}.")
    return np.array(found.col_value), np.array(found.row_dual)


def _run_interruptibly(highs: highspy.Highs) -> None:
    """Run HiGHS in a second thread, so that this one can notice Ctrl-C and stop it."""
    highs.HandleUserInterrupt = True
    with ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(highs.run)
            # Windows cannot interrupt a wait that has no time limit.
            while not wait([running], _SECONDS_BETWEEN_CHECKS).done:
                pass
        except BaseException:
            highs.cancelSolve()
            raise
        finally:
            # As highspy's own threads do: HiGHS's workers must end before their thread does.
            thread.submit(highs.resetGlobalScheduler, False)
    running.result()
