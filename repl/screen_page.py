"""The screen sheet as one HTML page, with no script and nothing to fetch. All text goes through `_tag`."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from kb.reply import Table
from kb.teaching.screen import Card, Screen
from repl.terminal import clean

MARK = '<meta name="generator" content="rules-lawyer screen, format 1">'
LONGEST_FIGURE = 14  # characters; a column with longer cells is prose
STYLE = """
* { box-sizing: border-box; }
body { font: 15px/1.35 system-ui, sans-serif; color: #111; background: #fff; max-width: 62em; margin: 0 auto;
  padding: .8em; overflow-wrap: break-word; }
h1 { font-size: 1.45em; margin: 0; border-bottom: 3px solid; }
h2, caption { font-size: 1.1em; font-weight: 700; text-align: left; margin: 0; padding: .8em 0 .2em;
  break-after: avoid; }
h3 { font-size: 1em; margin: 0; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: .18em .4em; text-align: left; vertical-align: top; border-bottom: 1px solid #bbb; }
thead th { border-bottom: 2px solid #111; vertical-align: bottom; font-size: .9em; }
tbody th { font-weight: 600; }
tbody tr:nth-child(even) { background: #f2f2f2; }
.figure { text-align: center; font-variant-numeric: tabular-nums; }
td.figure { white-space: nowrap; }
p, ul { margin: .25em 0; }
ul { padding-left: 1.2em; }
.small { font-size: .85em; color: #333; }
.tables { columns: 2 22em; column-gap: 1.4em; }
.tables > section, .card { break-inside: avoid; }
.party { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(18em, 100%), 1fr)); gap: .6em; }
.card { border: 1px solid; border-radius: 4px; padding: .4em .5em; min-width: 0; }
.card th, .card td { padding: .1em .25em; }
.card table { font-size: .92em; }
.card tbody th { font-weight: 400; min-width: 8.2em; }
.card caption { font-size: .9em; padding: .2em 0 0; }
@media screen and (max-width: 40em) {
  .wide thead { display: none; }
  .wide tr { display: grid; grid-template-columns: 1fr 1fr; border-bottom: 1px solid #bbb; padding: .3em 0; }
  .wide th, .wide td { border: 0; text-align: left; }
  .wide th, .wide td:not(.figure) { grid-column: 1 / -1; }
  .wide td:empty { display: none; }
  .wide td::before { content: attr(data-heading); display: block; font-size: .8em; color: #444; }
}
@page { margin: 11mm; }
@media print { body { font-size: 9pt; line-height: 1.25; max-width: none; padding: 0; } }
"""


def is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return MARK.partition(",")[0].encode() in file.read(1000)


def page(screen: Screen, whereabouts: Sequence[str]) -> str:
    title = ", ".join((screen.game, *whereabouts)) + ": combat sheet"
    wide = [table for table in screen.tables if len(table.columns) > 4]
    parts = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        MARK,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        _tag("title", title),
        f"<style>{STYLE}</style>\n</head>\n<body>",
        _tag("h1", title),
        *(f'<section class="wide">{_table(table)}</section>' for table in wide),
        '<div class="tables">',
        *(f"<section>{_table(table)}</section>" for table in screen.tables if table not in wide),
        "</div>",
    ]
    if screen.party:
        parts += [_tag("h2", "The party"), '<div class="party">', *map(_card, screen.party), "</div>"]
    parts += _list("House rules and options in force", screen.house_rules or ("None: this is by the book.",))
    parts += _list("Misprints in the sources", screen.errata, "small")
    parts += _list("Sources", screen.sources, "small")
    return "\n".join((*parts, "</body>\n</html>\n"))


def _tag(name: str, text: str, **attributes: str) -> str:
    written = "".join(f' {key.strip("_").replace("_", "-")}="{escape(v)}"' for key, v in attributes.items() if v)
    return f"<{name}{written}>{escape(clean(text))}</{name}>"


def _list(heading: str, items: Sequence[str], style: str = "") -> list[str]:
    listed = (_tag("li", item, class_=style) for item in items)
    return [_tag("h2", heading), "<ul>", *listed, "</ul>"] if items else []


def _small(lines: Iterable[str]) -> list[str]:
    return [_tag("p", line, class_="small") for line in lines]


def _card(card: Card) -> str:
    parts = (_tag("h3", card.name), *_small([card.description]), *map(_table, card.tables), *_small(card.warnings))
    return "\n".join(('<section class="card">', *parts, "</section>"))


def _table(table: Table) -> str:
    styles = [
        "figure" if column and all(len(row[column]) <= LONGEST_FIGURE for row in table.rows) else ""
        for column in range(len(table.columns))
    ]
    parts = ["<table>", _tag("caption", table.title) if table.title else ""]
    if any(table.columns):
        headings = (_tag("th", text, scope="col", class_=s) for text, s in zip(table.columns, styles, strict=True))
        parts.append(f"<thead><tr>{''.join(headings)}</tr></thead>")
    parts.append("<tbody>")
    for label, *cells in table.rows:
        columns = zip(cells, table.columns[1:], styles[1:], strict=True)
        data = (_tag("td", cell, class_=style, data_heading=heading) for cell, heading, style in columns)
        parts.append(f"<tr>{_tag('th', label, scope='row')}{''.join(data)}</tr>")
    return "\n".join((*parts, "</tbody></table>", *_small(table.footnotes)))
