"""The benchmark's results, for the terminal and for docs/performance.md."""

import collections
import math
import pathlib
import re
import statistics

SETTINGS = {
    "Speed-up": [],
    "1 thread": ["--threads", "1"],
    "`float64`": ["--dtype", "float64"],
    "Odd size": ["--scale", "0.73"],
}


class Row(collections.namedtuple("Row", "name description ours peer theirs target")):
    @property
    def ratio(self):
        return self.theirs / self.ours


def duration(seconds):
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-5 else f"{seconds * 1e6:.3g} µs"


def times(ratio):
    return f"{ratio:.0f}x" if ratio >= 100 else f"{ratio:.1f}x" if ratio >= 10 else f"{ratio:.2f}x"


def mean(rows):
    return times(statistics.geometric_mean(row.ratio for row in rows))


def print_row(row):
    peer, verdict = f"{row.peer} {duration(row.theirs)}", "  missed" * (row.ratio < row.target)
    figures = f"{duration(row.ours):>10}  {peer:<24}{times(row.ratio):>8}  target {row.target:g}x"
    print(f"{row.name:<22}{figures}{verdict}", flush=True)


def print_mean(rows):
    if rows:
        print(f"{'geometric mean':<58}{mean(rows):>8}")


def markdown(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def replace_table(header, rows):
    """Rewrites the table of docs/performance.md that has the same first header cell."""
    path = pathlib.Path(__file__).parents[2] / "docs" / "performance.md"
    pattern = rf"^\| {re.escape(header[0])} \|.*(\n\|.*)*"
    page, count = re.subn(pattern, lambda _: markdown(header, rows), path.read_text(), flags=re.M)
    if count != 1:
        raise SystemExit(f'{path} needs one table whose first header cell is "{header[0]}"')
    path.write_text(page)


def speed_table(settings):
    lines = []
    for first, *others in zip(*(setting["rows"] for setting in settings)):
        target = f"{first.target:g}x" + ", **missed**" * (first.ratio < first.target)
        cells = [f"`{first.name}`: {first.description}", duration(first.ours)]
        cells += [f"{first.peer} {duration(first.theirs)}", target]
        lines.append(cells + [times(row.ratio) for row in (first, *others)])
    lines.append(["Geometric mean", "", "", ""] + [mean(setting["rows"]) for setting in settings])
    return markdown(["Workload", "lutensor", "Fastest peer", "Target", *SETTINGS], lines)


def chart(rows):
    """A bar from 1x for each speed-up, on a logarithmic scale, and a tick at its target."""
    def x_of(ratio):
        return round(220 + 130 * math.log10(ratio), 1)

    height, shapes = 18 * len(rows) + 50, []
    for ratio in (0.5, 1, 10, 100, 1000):
        shapes.append(f'<path d="M{x_of(ratio)} 24V{height - 24}" stroke="#ccc"/>')
        shapes.append(f'<text x="{x_of(ratio)}" y="{height - 8}" text-anchor="middle">{ratio}x</text>')
    for k, row in enumerate(sorted(rows, key=lambda row: -row.ratio)):
        y, colour = 36 + 18 * k, "#3b75af" if row.ratio >= row.target else "#d1495b"
        bar = f'd="M{x_of(1)} {y}H{x_of(row.ratio)}" stroke="{colour}" stroke-width="12"'
        label_x = x_of(max(row.ratio, row.target, 1)) + 6
        shapes.append(f'<text x="165" y="{y + 4}" text-anchor="end">{row.name}</text><path {bar}/>')
        shapes.append(f'<path d="M{x_of(row.target)} {y - 8}v16" stroke="black" stroke-width="2"/>')
        shapes.append(f'<text x="{label_x}" y="{y + 4}">{times(row.ratio)}</text>')
    title = "Speed-up over the fastest peer. A tick marks the target, and red misses it."
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{height}" '
    head += 'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>'
    return "\n".join([head, f'<text x="165" y="14">{title}</text>', *shapes, "</svg>\n"])


def record(docs, settings, checks):
    page = (docs / "performance.md").read_text()
    for table in speed_table(settings), markdown(["Whole process", "Measured", "Target"], checks):
        first_cell = re.escape(table[: table.index(" |")])
        page = re.sub(rf"^{first_cell} .*?$(?=\n\n)", lambda _: table, page, flags=re.M | re.S)
    (docs / "performance.md").write_text(page)
    (docs / "performance.svg").write_text(chart(settings[0]["rows"]))
