"""Integers of any size. `decimal` reads and computes them exactly, in nearly linear time."""

from __future__ import annotations

import decimal
import functools
import re

from runtime import INFINITY, require, token

EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)
BIG_INTEGER = re.compile(r"0|-?[1-9][0-9]*")


def finite(value: int) -> int:
    require(abs(value) < INFINITY, "a bound overflows")
    return value


@functools.lru_cache(maxsize=64)
def big_apply(
    sign: str, left: int | str | decimal.Decimal, right: int | str | decimal.Decimal
) -> decimal.Decimal:
    a, b = decimal.Decimal(left), decimal.Decimal(right)
    if sign != "^":
        return {"+": EXACT.add, "-": EXACT.subtract, "*": EXACT.multiply}[sign](a, b)
    require(b >= 0, "a bound has a negative exponent")
    require(a.copy_abs() <= 1 or b * max(a.adjusted(), 1) <= 10**7, "a bound is too large")
    return EXACT.power(a, b) if b else decimal.Decimal(1)


def big(least: int | str | decimal.Decimal, greatest: int | str | decimal.Decimal) -> str:
    text = token()
    require(BIG_INTEGER.fullmatch(text), "a number is malformed")
    value = decimal.Decimal(text)
    require(
        decimal.Decimal(least) <= value <= decimal.Decimal(greatest), "a number is out of range"
    )
    return text
