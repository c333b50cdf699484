"""Draws a run's ratios as SVG: a panel of bars for each group and target, on a logarithmic scale around 1."""
import math
from xml.sax.saxutils import escape

PANEL_WIDTH, LABEL_WIDTH, ROW_HEIGHT, TOP = 440, 110, 22, 64
LOWEST, HIGHEST = 0.25, 256.0

Panels = dict[str, dict[str, float]]  # for each title, each benchmark's ratio


def position(ratio: float) -> float:
    share = math.log(min(max(ratio, LOWEST), HIGHEST) / LOWEST) / math.log(HIGHEST / LOWEST)
    return LABEL_WIDTH + share * (PANEL_WIDTH - LABEL_WIDTH - 50)


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def panel(group: str, title: str, ratios: dict[str, float]) -> list[str]:
    one = position(1)
    parts = [text(10, 20, title, 'font-weight="bold"'),
             text(10, 37, f"{group}: lowest {min(ratios.values()):.2f}x"),
             text(one, TOP - 8, "1x", 'text-anchor="middle" fill="#555"')]
    for row, (name, ratio) in enumerate(ratios.items()):
        y = TOP + row * ROW_HEIGHT
        left, right = sorted([one, position(ratio)])
        parts += [text(LABEL_WIDTH - 8, y + 12, name, 'text-anchor="end"'),
                  f'<rect x="{left:.1f}" y="{y}" width="{right - left:.1f}" height="{ROW_HEIGHT - 6}" '
                  f'fill="{"#2a7ab0" if ratio >= 1 else "#d9822b"}"/>',
                  text(right + 5, y + 12, f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.0f}x")]
    return parts + [f'<path d="M{one:.1f} {TOP - 4} v{len(ratios) * ROW_HEIGHT + 2}" stroke="#555"/>']


def draw(groups: dict[str, Panels]) -> str:
    """Each group is a row of panels."""
    body, height = [], 0
    for group, panels in groups.items():
        for number, (title, ratios) in enumerate(panels.items()):
            body += [f'<g transform="translate({number * PANEL_WIDTH} {height})">', *panel(group, title, ratios),
                     "</g>"]
        height += TOP + ROW_HEIGHT * max(map(len, panels.values())) + 10
    width = PANEL_WIDTH * max(map(len, groups.values()), default=0)
    head = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
            'font-size="13">', f'<rect width="{width}" height="{height}" fill="white"/>']
    return "\n".join([*head, *body, "</svg>", ""])
