"""Read the table that nccl-tests, rccl-tests and railup's own program print."""

import re
from dataclasses import dataclass
from typing import Any

_NUMBER = r"\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
_HALF = rf"\s+({_NUMBER})\s+({_NUMBER})\s+({_NUMBER})\s+({_NUMBER}|N/A)"
_ROW = re.compile(rf"^ *(\d+) +\d+ +\w+ +\w+ +-?\d+{_HALF}{_HALF} *$".replace(r"\s", " "), re.M)
_RANK = re.compile(r"^# +Rank +(\d+) (?:Group +\d+ )?Pid +\d+ on +(\S+) device", re.M)
_OUT_OF_BOUNDS = re.compile(r"^# Out of bounds values *: (\d+) ", re.M)
_AVERAGE = re.compile(rf"^# Avg bus bandwidth *: ({_NUMBER})", re.M)


@dataclass(frozen=True)
class Row:
    """The figures are those of the out-of-place half; `wrong` counts both halves, and is None if unchecked."""

    bytes: int
    time_us: float
    algbw: float
    busbw: float
    wrong: int | None
    in_place_busbw: float

    def as_json(self) -> dict[str, Any]:
        return vars(self).copy()


@dataclass(frozen=True)
class Table:
    ranks: list[tuple[int, str]]  # each rank and its host's name
    rows: list[Row]
    out_of_bounds: int | None  # None without the footer
    avg_busbw: float | None

    @property
    def peak_busbw(self) -> float | None:
        return max((max(row.busbw, row.in_place_busbw) for row in self.rows), default=None)


def parse_table(text: str) -> Table:
    bounds, average = _OUT_OF_BOUNDS.findall(text), _AVERAGE.search(text)
    return Table(
        ranks=[(int(rank), host) for rank, host in _RANK.findall(text)],
        rows=[_row(*cells) for cells in _ROW.findall(text)],
        out_of_bounds=sum(map(int, bounds)) if bounds else None,
        avg_busbw=float(average[1]) if average else None,
    )


def _row(size: str, *cells: str) -> Row:
    time, algbw, busbw, wrong, _, _, in_place_busbw, in_place_wrong = cells
    checked = [int(float(count)) for count in (wrong, in_place_wrong) if count != "N/A"]
    return Row(
        int(size), float(time), float(algbw), float(busbw), sum(checked) if checked else None, float(in_place_busbw)
    )
