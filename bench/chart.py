"""The README's chart: each tool's time beside ours, for the Python package."""

from html import escape

from bench.report import Row

SHOWN = (
    "click-ref",
    "fill-small",
    "eval",
    "snapshot-small",
    "snapshot-python",
    "screenshot",
    "task",
    "load",
    "cold-start",
)
COLOURS = {"Python": "#0b6bcb", "Playwright": "#8a939e", "agent-browser": "#c4cad1"}
FONT = 'font-family="sans-serif" font-size="12"'
WIDTH, LEFT, LONGEST_BAR, BAR, GAP = 780, 270, 360, 13, 14


def svg(measured: list[Row]) -> str:
    shown = [row for name in SHOWN for row in measured if row.scenario == name and row.metric.unit == "ms"]
    parts = [
        '<text x="12" y="22" font-weight="bold">Median time from Python. Each group has its own scale.</text>'
    ]
    top = 40
    for row in shown:
        medians = {driver: median for driver in COLOURS if (median := row.median(driver))}
        parts.append(f'<text x="12" y="{top + 2 * BAR - 2}">{escape(row.metric.label)}</text>')
        for driver, median in medians.items():
            length = LONGEST_BAR * median / max(medians.values())
            figure = f"{median:,.0f}" if median >= 10 else f"{median:.2g}"
            label = f"{figure} ms {'agent-dock' if driver == 'Python' else driver}"
            parts += [
                f'<path d="M{LEFT} {top}h{length:.1f}v{BAR - 2}H{LEFT}z" fill="{COLOURS[driver]}"/>',
                f'<text x="{LEFT + length + 6:.1f}" y="{top + BAR - 3}" font-size="11">{label}</text>',
            ]
            top += BAR
        top += GAP
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" {FONT}>'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
