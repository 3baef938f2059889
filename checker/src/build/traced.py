"""Goes before a script that instrument.py has rewritten, and writes its trace: see trace.rs."""

import atexit as _hw_atexit
import operator as _hw_operator  # noqa: F401
import os as _hw_os
import struct as _hw_struct

# instrument.py fills this in. The script counts its blocks in the second list.
_hw_sites: "list[int]" = []
_hw_counts = [0] * len(_hw_sites)
_hw_compared = [[0, 0, 0] for _hw_site in _hw_sites]


# The script may give any name another meaning, so the built-in ones are bound here.
def _hw_compare(place, holds, left, right, type=type, int=int, abs=abs):  # type: ignore
    if type(left) is int and type(right) is int:
        _hw_counts[place] += 1
        known = _hw_compared[place]
        if left == right:
            known[0] += 1
        elif known[1] == known[2] or abs(left - right) < abs(known[1] - known[2]):
            known[1:] = left, right
    return holds(left, right)


@_hw_atexit.register
def _hw_report() -> None:
    from builtins import abs, len, min, zip  # noqa: UP029

    records: list[bytes] = []
    for site, count, (equal, left, right) in zip(_hw_sites, _hw_counts, _hw_compared):  # noqa: B905
        if abs(left) >> 63 or abs(right) >> 63:
            left = right = 0
        if count and len(records) < 4095:
            counts = min(count, 2**32 - 1), min(equal, 2**32 - 1)
            records.append(_hw_struct.pack("<3I4x2q", site, *counts, left, right))
    _hw_os.write(2, b"".join(records) + _hw_struct.pack("<4xI16x", len(records)) + b"hw-trace")
