"""Draws a run's ratios as SVG: a panel of bars for each target, on a logarithmic scale around 1."""
import math
from xml.sax.saxutils import escape

PANEL_WIDTH, LABEL_WIDTH, ROW_HEIGHT, TOP = 440, 110, 22, 46
LOWEST, HIGHEST = 0.5, 256.0


def position(ratio: float) -> float:
    share = math.log(min(max(ratio, LOWEST), HIGHEST) / LOWEST) / math.log(HIGHEST / LOWEST)
    return LABEL_WIDTH + share * (PANEL_WIDTH - LABEL_WIDTH - 50)


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def panel(title: str, ratios: dict[str, float]) -> list[str]:
    one = position(1)
    parts = [text(10, 20, title, 'font-weight="bold"'), text(one, TOP - 8, "1x", 'text-anchor="middle" fill="#555"')]
    for row, (name, ratio) in enumerate(ratios.items()):
        y = TOP + row * ROW_HEIGHT
        left, right = sorted([one, position(ratio)])
        parts += [text(LABEL_WIDTH - 8, y + 12, name, 'text-anchor="end"'),
                  f'<rect x="{left:.1f}" y="{y}" width="{right - left:.1f}" height="{ROW_HEIGHT - 6}" '
                  f'fill="{"#2a7ab0" if ratio >= 1 else "#d9822b"}"/>',
                  text(right + 5, y + 12, f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.0f}x")]
    return parts + [f'<path d="M{one:.1f} {TOP - 4} v{len(ratios) * ROW_HEIGHT + 2}" stroke="#555"/>']


def draw(panels: dict[str, dict[str, float]]) -> str:
    width = PANEL_WIDTH * len(panels)
    height = TOP + ROW_HEIGHT * max(map(len, panels.values()), default=0) + 10
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
             'font-size="13">', f'<rect width="{width}" height="{height}" fill="white"/>']
    for number, (title, ratios) in enumerate(panels.items()):
        lines += [f'<g transform="translate({number * PANEL_WIDTH})">', *panel(title, ratios), "</g>"]
    return "\n".join([*lines, "</svg>", ""])
