"""The calibration: error rates, power and widths over the whole grid, as a table."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

from scipy import stats

from harness.calibration.cells import Cell, Rates, simulate
from harness.calibration.scenes import chosen
from harness.errors import InputError

FEWEST_SAMPLES = 20
FALSE_ALARMS = 0.05  # of a whole table in which every cell sits exactly on its limit


@dataclass(frozen=True)
class Calibration:
    samples: int
    cells: Sequence[Cell]

    @property
    def broken(self) -> list[Cell]:
        """The cells over their limit by more than simulation error explains."""
        return [
            cell
            for cell in self.cells
            if stats.binom.sf(
                round(cell.methods["default"].wrong * self.samples) - 1, self.samples, cell.limit
            )
            < FALSE_ALARMS / len(self.cells)
        ]

    @property
    def holds(self) -> bool:
        return not self.broken

    def as_json(self) -> str:
        whole = {"format": 1, "holds": self.holds, **asdict(self)}
        return json.dumps(whole, indent=1, allow_nan=False) + "\n"

    def markdown(self) -> str:
        rows = [list(cells) for _, cells in groupby(self.cells, lambda cell: cell.scene)]
        single = [row for row in rows if row[0].single]
        tables = [
            _table(single, _INTERVAL_COLUMNS),
            _table([row for row in rows if row not in single], _CLAIM_COLUMNS),
        ]
        return "\n\n".join([*filter(None, tables), self._summary()])

    def _summary(self) -> str:
        over = ", ".join(f"{cell.scene} at {cell.units} units" for cell in self.broken)
        return (
            f"{self.samples:,} samples in each of {len(self.cells)} cells. Bold is over the limit. "
            f"Over the limit by more than simulation error explains: {over or 'none'}."
        )


def calibrate(
    *, samples: int, only: Sequence[str] = (), workers: int = 1, progress: bool = False
) -> Calibration:
    """Each cell has its own seed, so `only` and `workers` change none of its figures."""
    if samples < FEWEST_SAMPLES:
        raise InputError(f"--samples takes {FEWEST_SAMPLES} or more, not {samples}.")
    if workers < 1:
        raise InputError(f"--workers takes 1 or more, not {workers}.")
    grid = [(scene, units, samples) for scene in chosen(only) for units in scene.units]
    run: Callable[..., Iterable[Cell]] = map
    if workers > 1:
        from loky import get_reusable_executor

        run = get_reusable_executor(workers, env={"OMP_NUM_THREADS": "1"}).map
    cells = []
    for cell in run(simulate, *zip(*grid, strict=True)):
        cells.append(cell)
        if progress:
            print(f"{len(cells)} of {len(grid)}: {cell.scene}, {cell.units} units", file=sys.stderr)
    return Calibration(samples, cells)


def _wrong(cell: Cell) -> str:
    wrong = cell.methods["default"].wrong
    shown = f"{100 * wrong:.1f}"
    return f"**{shown}**" if wrong > cell.limit else shown


def _column(method: str, show: Callable[[Rates], str]) -> Callable[[Cell], str]:
    return lambda cell: show(cell.methods[method]) if method in cell.methods else ""


def _percent(rates: Rates) -> str:
    return f"{100 * rates.power:.0f}"


def _width(rates: Rates) -> str:
    return "open" if rates.width is None else f"{rates.width:.{1 if rates.width < 10 else 0}f}"


def _baseline_wrong(rates: Rates) -> str:
    return f"{100 * rates.wrong:.1f}"


Columns = Sequence[tuple[str, Callable[[Cell], str]]]
_UNITS = ("Units", lambda cell: str(cell.units))
_INTERVAL_COLUMNS: Columns = [
    _UNITS,
    ("Wrong, %", _wrong),
    ("t", _column("t", _baseline_wrong)),
    ("BCa", _column("bca", _baseline_wrong)),
    ("Power, %", _column("default", _percent)),
    ("t", _column("t", _percent)),
    ("BCa", _column("bca", _percent)),
    ("Width", _column("default", _width)),
    ("t", _column("t", _width)),
    ("BCa", _column("bca", _width)),
]
_CLAIM_COLUMNS: Columns = [
    _UNITS,
    ("Wrong, %", _wrong),
    ("Power, %", _column("default", _percent)),
    ("Units used", lambda cell: f"{cell.units_used:.0f}" if cell.units_used else ""),
]


def _table(rows: Sequence[Sequence[Cell]], columns: Columns) -> str:
    lines = [["Scene", *(title for title, _ in columns)], ["---"] * (1 + len(columns))]
    lines += [
        [row[0].scene, *(" / ".join(filter(None, map(show, row))) for _, show in columns)]
        for row in rows
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""
