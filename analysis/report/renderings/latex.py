"""A LaTeX document that compiles as it is, whose booktabs tables can be pasted into a paper."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from analysis.report.renderings.cells import Cells, cells, excerpt, left_out
from analysis.report.structure import Marked, Report, Table

PAGE_ROWS = 40  # lines; a longer table breaks across pages
WRAP_AT = 45  # characters, beyond which a column becomes paragraphs

PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{adjustbox,array,booktabs,iftex,longtable}
\iftutex\usepackage{fontspec}\else\usepackage[T1]{fontenc}\usepackage{lmodern}\fi
"""
CHINESE = r"""% \cjk sets Chinese; a paper that takes these tables needs these lines too.
\newcommand\cjk[1]{#1}
\iftutex
  \IfFontExistsTF{Noto Serif CJK SC}{\newfontfamily\cjkfont{Noto Serif CJK SC}}{\let\cjkfont\relax}
  \renewcommand\cjk[1]{{\cjkfont #1}}
\else
  \IfFileExists{c70gbsn.fd}{\usepackage{CJKutf8}}{}
  \ifdefined\CJK\renewcommand\cjk[1]{\begin{CJK}{UTF8}{gbsn}#1\end{CJK}}\fi
\fi
"""
OTHER_SCRIPTS = r"""% pdfLaTeX prints ? for a character that it has no font for; XeLaTeX and LuaLaTeX set many more.
\iftutex\IfFontExistsTF{DejaVu Sans}{\setmainfont{DejaVu Sans}}{}
\else\makeatletter\def\UTFviii@undefined@err#1{?}\makeatother\fi
"""
HAN = re.compile("[\u3001-\u30ff\u4e00-\u9fa5\uff01-\uff5e]+")
BEYOND_LATIN = re.compile("[^\x00-\xa5\xc0-\xff–—‘’“”…]")
GREEK = ["alpha", "beta", "varepsilon", "kappa", "rho", "tau", "chi"]
ESCAPES = str.maketrans(
    {
        **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " "),
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after \\ or a rule, they would be read as its options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar\allowbreak{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        **{letter: f"$\\{name}$" for letter, name in zip("αβεκρτχ", GREEK, strict=True)},
        "²": r"$^2$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "−": "$-$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
    }
)
LIGATURES = re.compile(r"([-,'])(?=\1)")


def escape(text: str) -> str:
    escaped = LIGATURES.sub(r"\1{}", unicodedata.normalize("NFC", text).translate(ESCAPES))
    return HAN.sub(r"\\cjk{\g<0>}", escaped)


def render(report: Report) -> str:
    alone = len(report.tables) == 1
    # A table that is pasted on its own must take the report's notes with it.
    blocks = [] if alone else [rf"\section*{{{escape(report.title)}}}", *map(escape, report.notes)]
    for part, tables in report.parts():
        # Tables float, so those of one part must be set before the heading of the next.
        if part:
            blocks.append(rf"\clearpage\subsection*{{{escape(part)}}}")
        blocks += [table_latex(table, report, report.notes if alone else []) for table in tables]
    blocks.append(rf"{{\footnotesize\raggedright Signature: {escape(report.signature)}\par}}")
    body = "\n\n".join(blocks)
    fonts = (CHINESE if HAN.search(body) else "") + (
        OTHER_SCRIPTS if not body.isascii() and BEYOND_LATIN.search(body) else ""
    )
    return f"{PREAMBLE}{fonts}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def table_latex(table: Table, report: Report, notes: list[str]) -> str:
    grid = cells(table, report.labels, excerpt(report, table, 200))
    said = [table.headline, "" if table.prose else table.meaning, table.missing, table.prose, table.note, *notes]
    text = escape(" ".join(filter(None, [*said, left_out(table, grid)])))
    if grid is None:
        return rf"\paragraph{{{escape(table.title)}.}} {text}"
    caption = rf"\caption[{{{escape(table.title)}}}]{{{escape(table.title)}. {text}}}\label{{tab:{table.key}}}"
    head = [r"\toprule", row(map(escape, grid.headings)), r"\midrule"]
    body, kinds = [*body_rows(grid), r"\bottomrule"], column_kinds(grid)
    if sum(1 + max(map(len, texts)) // (2 * WRAP_AT) for texts in grid.rows) > PAGE_ROWS:
        head = [f"{caption}\\\\", *head, r"\endfirsthead", *head, r"\endhead"]
        lines = [r"{\scriptsize", rf"\begin{{longtable}}{{{kinds}}}", *head, *body, r"\end{longtable}}"]
    else:
        start = [r"\begin{table}[!htbp]", r"\centering", caption, r"\smallskip"]
        start += [r"\begin{adjustbox}{max width=\linewidth}", rf"\begin{{tabular}}{{{kinds}}}"]
        lines = [*start, *head, *body, r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"]
    return "\n".join(lines)


def row(escaped: Iterable[str]) -> str:
    return " & ".join(escaped) + r" \\"


def body_rows(grid: Cells) -> Iterator[str]:
    for number, texts in enumerate(grid.rows):
        if number and number in grid.breaks:
            yield r"\midrule"
        figures = [
            re.sub(r"(?<![^ \[])-(?=\d)", "−", text) if numeric else text
            for numeric, text in zip(grid.numeric, texts, strict=True)
        ]
        yield row(with_mark(escape(text), grid.marked.get((number, at))) for at, text in enumerate(figures))


def with_mark(escaped: str, marked: Marked | None) -> str:
    """The mark takes no width, so that the digits of a column stay in line."""
    if marked and marked.best:
        escaped = rf"\textbf{{{escaped}}}"
    return rf"{escaped}\rlap{{\textsuperscript{{{escape(marked.mark)}}}}}" if marked and marked.mark else escaped


def column_kinds(grid: Cells) -> str:
    long = [max(map(len, column)) > WRAP_AT for column in zip(*grid.rows, strict=True)]
    paragraphs = rf">{{\raggedright\arraybackslash}}p{{{0.6 / max(1, sum(long)):.2f}\linewidth}}"
    return "".join(
        "r" if right else paragraphs if wraps else "l" for right, wraps in zip(grid.numeric, long, strict=True)
    )
