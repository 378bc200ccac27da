"""Formats a number or a date as its cell showed it, as closely as the file allows."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from openpyxl.styles.numbers import FORMAT_DATE_XLSX14, FORMAT_DATE_XLSX22

_DECORATION = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"([#0,]*[#0])(?:\.([0#]+))?")
_DATE_PART = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|am/pm|y+|m+|d+|h+|s+', re.IGNORECASE)
_DATE_CODES = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
# These show in the order of the reader's region, which the file does not record.
_REGIONAL_DATES = {FORMAT_DATE_XLSX14: "yyyy-mm-dd", FORMAT_DATE_XLSX22: "yyyy-mm-dd hh:mm"}


def displayed_text(value: object, number_format: str) -> str:
    pattern = number_format.split(";")[0]
    if isinstance(value, float):
        return _number(value, pattern)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in pattern else "")
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    if isinstance(value, datetime) and pattern != "General":
        return _moment(value, _REGIONAL_DATES.get(pattern, pattern))
    return str(value)


def _undecorated(pattern: str) -> str:
    return _DECORATION.sub(lambda match: "".join(match.groups("")), pattern)


def _number(value: float, pattern: str) -> str:
    plain, pattern = f"{value:.15G}", _undecorated(pattern)
    sign = "-" if value < 0 else ""
    if "?/" in pattern:
        whole, rest = divmod(
            Fraction(abs(value)).limit_denominator(10 ** pattern.count("?", pattern.index("/")) - 1 or 100), 1
        )
        return sign + (" ".join(str(part) for part in (whole, rest) if part) or "0")
    digits = _DIGITS.search(pattern)
    if digits is None:
        return plain
    decimals = digits[2] or ""
    if "E+" in pattern:
        return f"{value:.{len(decimals)}E}"
    exact = abs(Decimal(plain)) * (100 if "%" in pattern else 1)
    rounded = exact.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=400))
    integer, _, fraction = f"{rounded:{',' if ',' in digits[1] else ''}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    number = integer.zfill(digits[1].count("0")) + (fraction and f".{fraction}")
    return (sign + pattern[: digits.start()] + number + pattern[digits.end() :]).strip()


def _moment(value: datetime, pattern: str) -> str:
    def spell(match: re.Match[str]) -> str:
        code = match[0].lower()
        if code in _DATE_CODES:
            return value.strftime(_DATE_CODES[code])
        before, after = pattern[: match.start()].lower(), pattern[match.end() :].lower()
        is_minute = re.search(r"h\W*$", before) or re.match(r"\W*s", after)
        numbers = {
            "y": value.year,
            "m": value.minute if is_minute else value.month,
            "d": value.day,
            "h": (value.hour % 12 or 12) if "am/pm" in after else value.hour,
            "s": value.second,
        }
        return (
            str(numbers[code[0]]).zfill(min(len(code), 2)) if code[0] in numbers else _undecorated(match[0])
        )

    return _DATE_PART.sub(spell, pattern)
