// The GM's one page. The data is `odds.bands` and the rules.

#import "ink.typ": *
#show: styled
#set page(paper: data.paper, flipped: true, margin: (x: 12mm, top: 11mm, bottom: 13mm), footer: colophon(data.rules))

// A column's share of the width: room for a figure, or for the longest word of its head.
#let shares(chart) = (4, ..chart.heads.map(head => calc.max(5, ..head.split().map(word => word.len() * 0.9))))

#let drawn(chart) = {
  stack(spacing: 1.2mm, caption(chart.title), aside(chart.caption, size: 8pt))
  set text(8.5pt)
  set par(leading: 0.35em)
  table(
    columns: shares(chart).map(share => share * 1fr),
    rows: (7.5mm, auto),
    align: (_, row) => center + if row == 0 { bottom } else { horizon },
    inset: (x: 0pt, y: 1.35mm),
    stroke: (_, row) => (bottom: if row in (0, chart.rows.len()) { 0.7pt } else { 0.3pt + luma(200) }),
    table.header(..("stat", ..chart.heads).map(head => text(7.5pt, weight: "semibold", head))),
    ..for (value, figures) in chart.rows {
      (strong(value), ..figures.map(figure => table.cell(fill: red.lighten(100% - figure.share * 24%), figure.text)))
    },
  )
}

#grid(
  columns: (auto, auto, 1fr),
  column-gutter: 3.5mm,
  align: (horizon, horizon, horizon + right),
  d20(11mm),
  text(22pt, weight: "bold", data.game) + h(3mm) + caption("GM screen", size: 15pt),
  aside(data.pitch, size: 10.5pt),
)
#v(2mm)
#double-rule
#for band in data.bands {
  v(4mm)
  grid(columns: band.map(chart => shares(chart).sum() * 1fr), column-gutter: 6mm, ..band.map(drawn))
}
#v(5mm)
#context rules-in(4, data.rules, 8.6pt, page.height - 24mm)
#ruled()
