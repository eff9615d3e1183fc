"""A chart as a file for a paper, or as SVG inside a page."""

import io
import threading
import warnings
from functools import cache
from textwrap import wrap
from typing import Any

import matplotlib
from lxml import etree
from matplotlib import font_manager
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from analysis.report.charts import INK, LINE, MUTED, WIDTH
from analysis.report.structure import Chart
from extraction.common.wording import plain

STYLE: dict[Any, Any] = {
    "font.size": 11,
    "text.color": INK,
    "text.parse_math": False,  # a dollar sign in a name is text
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "axes.titley": 1.0,  # saves measuring every label once more
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": LINE,
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "ytick.left": False,
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    "lines.markersize": 5,
    "pdf.fonttype": 42,  # TrueType: publishers reject the default, Type 3
    "svg.fonttype": "none",  # text stays text, in the reader's own fonts
    "svg.hashsalt": "keyjury",
}
FALLBACK_FONTS = ["Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS"]
# Matplotlib's settings are global, and a server has several threads.
drawing = threading.Lock()


@cache
def fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *[name for name in FALLBACK_FONTS if name in installed][:1], "sans-serif"]


def figure(chart: Chart, format: str, stamp: str = "") -> bytes:
    """As svg, pdf or png. The stamp, which holds the report's notes, stands below the chart."""
    out, lines = io.BytesIO(), wrap(plain(stamp), 70)
    with drawing, matplotlib.rc_context({**STYLE, "font.family": fonts()}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        sheet = Figure((WIDTH, chart.height + 0.17 * len(lines)), layout="constrained")
        chart.draw(sheet.add_subplot())
        if stamp:
            sheet.supxlabel("\n".join(lines), x=0.99, ha="right", size=8, style="italic")
        if format == "svg":  # savefig would draw it twice, the first time only to lay it out
            FigureCanvasSVG(sheet).print_svg(out)
        else:
            sheet.savefig(out, format=format, dpi=200 if format == "png" else 72)
    return out.getvalue()


def inline_svg(chart: Chart, name: str) -> str:
    """Without styles, which the content security policy forbids, and so that the page's CSS can set the colours."""
    root = etree.fromstring(figure(chart, "svg"), etree.XMLParser(remove_comments=True, remove_blank_text=True))
    etree.strip_elements(root, "{*}metadata", "{*}style")
    for element in root.iter():
        if element.tag.endswith("}g"):
            element.attrib.pop("id", None)
        for key, value in element.attrib.items():
            # Two charts on a page must not share the ids of their markers and clipping paths.
            if key == "id":
                element.set(key, f"{name}-{value}")
            elif key == "clip-path" or key.endswith("}href"):
                element.set(key, value.replace("#", f"#{name}-"))
        for declaration in filter(None, element.attrib.pop("style", "").split(";")):
            key, _, value = declaration.partition(":")
            if key.strip() != "font-family":
                element.set(key.strip(), value.strip())
    del root.attrib["width"], root.attrib["height"]
    root.attrib.update({"class": "chart", "role": "img", "aria-label": plain(chart.description)})
    etree.cleanup_namespaces(root)
    return etree.tostring(root, encoding="unicode")
