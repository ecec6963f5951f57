"""The benchmark's results, for the terminal and for docs/performance.md."""

import collections
import math
import pathlib
import re

DOCS = pathlib.Path(__file__).parents[2] / "docs"


class Row(collections.namedtuple("Row", "name description ours peer theirs target")):
    @property
    def ratio(self):
        return self.theirs / self.ours


def duration(seconds):
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-5 else f"{seconds * 1e6:.3g} µs"


def times(ratio):
    return f"{ratio:.0f}x" if ratio >= 100 else f"{ratio:.1f}x" if ratio >= 10 else f"{ratio:.2f}x"


def print_row(row):
    peer, verdict = f"{row.peer} {duration(row.theirs)}", "  missed" * (row.ratio < row.target)
    figures = f"{duration(row.ours):>10}  {peer:<24}{times(row.ratio):>8}  target {row.target:g}x"
    print(f"{row.name:<22}{figures}{verdict}", flush=True)


def markdown(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def replace_table(header, rows):
    """Rewrites the table of docs/performance.md that has the same first header cell."""
    path = DOCS / "performance.md"
    pattern = rf"^\| {re.escape(header[0])} \|.*(\n\|.*)*"
    page, count = re.subn(pattern, lambda _: markdown(header, rows), path.read_text(), flags=re.M)
    if count != 1:
        raise SystemExit(f'{path} needs one table whose first header cell is "{header[0]}"')
    path.write_text(page)


def chart(rows):
    """A bar from 1x for each speed-up, on a logarithmic scale."""

    def x_of(ratio):
        return round(250 + 210 * math.log10(ratio), 1)

    height, shapes = 18 * len(rows) + 50, []
    for ratio in (0.5, 1, 2, 5, 10, 20, 50):
        shapes.append(f'<path d="M{x_of(ratio)} 24V{height - 24}" stroke="#ccc"/>')
        shapes.append(f'<text x="{x_of(ratio)}" y="{height - 8}" text-anchor="middle">{ratio}x</text>')
    for k, row in enumerate(sorted(rows, key=lambda row: -row.ratio)):
        y, colour = 36 + 18 * k, "#3b75af" if row.ratio >= 1 else "#d1495b"
        bar = f'd="M{x_of(1)} {y}H{x_of(row.ratio)}" stroke="{colour}" stroke-width="12"'
        label_x = x_of(max(row.ratio, 1)) + 6
        shapes.append(f'<text x="165" y="{y + 4}" text-anchor="end">{row.name}</text><path {bar}/>')
        shapes.append(f'<text x="{label_x}" y="{y + 4}">{times(row.ratio)}</text>')
    title = "Speed-up over the fastest peer"
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{height}" '
    head += 'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>'
    return "\n".join([head, f'<text x="165" y="14">{title}</text>', *shapes, "</svg>\n"])


def record(rows, checks):
    lines = []
    for row in rows:
        title, peer = f"`{row.name}`: {row.description}", f"{row.peer} {duration(row.theirs)}"
        lines.append([title, duration(row.ours), peer, times(row.ratio)])
    replace_table(["Workload", "lutensor", "Fastest peer", "Speed-up"], lines)
    replace_table(["Whole process", "Measured"], [(what, measured) for what, measured, _ in checks])
    (DOCS / "performance.svg").write_text(chart(rows))
