// A page for each sheet. The data is `pages.Page`.

#import "ink.typ": *
#show: styled

#let blank-line(height: 5.5mm) = block(width: 100%, height: height, stroke: (bottom: faint))

#let boxes(crossed, side, across) = grid(
  columns: (side,) * calc.min(across, crossed.len()),
  rows: side,
  stroke: 0.5pt + luma(70),
  ..crossed.enumerate().map(((index, gone)) => box(width: side, height: side, {
    place(center + horizon, text(side * 0.45, fill: luma(125), str(index + 1)))
    if gone {
      place(line(start: (12%, 12%), end: (88%, 88%), stroke: 0.9pt + red))
      place(line(start: (12%, 88%), end: (88%, 12%), stroke: 0.9pt + red))
    }
  })),
)

#let item((name, detail)) = block(width: 100%, inset: (y: 1.3mm), stroke: (bottom: faint), {
  if detail.clusters().len() > 6 {
    written(name)
    block(inset: (top: 1.3mm), aside(detail))
  } else {
    grid(columns: (1fr, auto), column-gutter: 2mm, written(name), strong(detail))
  }
})

#let score(number) = box(
  width: if number.len() > 2 { 17mm } else { 12.5mm },
  height: 10.5mm,
  radius: 2mm,
  stroke: 0.9pt,
  align(center + horizon, text(20pt, weight: "bold", number)),
)

#let stat(panel) = {
  grid(
    columns: (1fr, auto),
    column-gutter: 2mm,
    {
      if panel.label == "" { blank-line(height: 8mm) } else { caption(written(panel.label), size: 13pt) }
      block(inset: (top: 1.6mm), aside(panel.hint))
    },
    score(panel.text),
  )
  if panel.roll != "" { block(inset: (top: 1.2mm), text(8.5pt, panel.roll)) }
  let track = panel.track
  if track != none and track.crossed != () {
    block(inset: (top: 2mm), breakable: false, boxes(track.crossed, 5.3mm, 10))
  } else if track != none {
    block(inset: (top: 2mm), text(9pt)[Now #track.text])
  }
  if panel.slot != "" {
    v(1.5mm)
    panel.traits.map(item).join()
    if panel.traits == () { blank-line(height: 7mm) + block(inset: (top: 1mm), aside(panel.slot + " and its bonus")) }
  }
}

#let words(panel) = {
  caption(panel.label, size: 13pt)
  h(1.5mm)
  aside(panel.hint)
  // The strut keeps room to write in, however little has been printed.
  block(inset: (top: 2.5mm), grid(columns: (0pt, 1fr), block(height: 11mm), text(12pt, written(panel.text))))
}

#let masthead(sheet) = {
  grid(
    columns: (auto, 1fr, auto),
    column-gutter: 4mm,
    align: horizon,
    d20(17mm),
    {
      caption(data.game + " · " + sheet.kind)
      h(3mm)
      aside(sheet.remarks.join(", "), size: 10pt)
      let size = if sheet.name.clusters().len() > 28 { 17pt } else { 28pt }
      if sheet.name == "" { blank-line(height: 11mm) } else {
        block(inset: (top: 3mm), text(size, weight: "bold", written(sheet.name)))
      }
    },
    align(center, stack(spacing: 1.3mm, score(sheet.points), aside("points to spend"))),
  )
  v(2.5mm)
  double-rule
}

#let the-grid(sheet) = table(
  columns: (1fr,) * sheet.rows.first().len(),
  inset: 2.8mm,
  stroke: (_, row) => if row > 0 or sheet.titles == () { 0.7pt },
  ..sheet.titles.map(title => table.cell(
    align: center,
    inset: (top: 0mm, bottom: 2mm),
    text(15pt, weight: "bold", smallcaps(title)),
  )),
  ..sheet.rows.flatten().map(panel => table.cell(
    breakable: panel.text.len() > 200 or panel.traits.len() > 3,
    if panel.stat { stat(panel) } else { words(panel) },
  )),
)

#let meters(tracks) = grid(
  columns: (1fr, 1fr),
  gutter: 5mm,
  ..tracks.map(track => block(breakable: false, width: 100%, {
    caption(track.label)
    h(2mm)
    if track.text == "" { aside[out of] + box(width: 10mm, blank-line(height: 3mm)) } else { track.text }
    if track.crossed == () { blank-line(height: 8mm) } else {
      let side = if track.crossed.len() > 10 { 5.8mm } else { 8mm }
      block(inset: (top: 2mm), boxes(track.crossed, side, 15))
    }
  })),
)

#let lists(listings) = grid(
  columns: (1fr,) * calc.min(listings.len(), 4),
  gutter: 5mm,
  ..listings.map(listing => {
    block(sticky: true, inset: (bottom: 1.2mm), caption(listing.label) + h(1.5mm) + box(aside(listing.hint, size: 7.5pt)))
    text(10.5pt, listing.items.map(item).join())
    for _ in range(calc.max(1, 2 - listing.items.len())) { blank-line() }
  }),
)

#for (index, sheet) in data.pages.enumerate() {
  let start = label("sheet-" + str(index))
  let running-head = context if here().page() > locate(start).page() { aside(written(sheet.name + ", continued")) }
  page(
    paper: data.paper,
    margin: (x: 14mm, top: 13mm, bottom: 14mm),
    header: running-head,
    footer: colophon(sheet.rules),
    {
      [#metadata(none)#start]
      masthead(sheet)
      v(4mm)
      the-grid(sheet)
      if sheet.tracks != () { v(4.5mm) + meters(sheet.tracks) }
      v(4.5mm)
      lists(sheet.listings)
      v(4.5mm)
      block(sticky: sheet.notes != "", caption("Notes"))
      if sheet.notes != "" { block(inset: (top: 2.2mm), written(sheet.notes)) }
      ruled()
      block(breakable: false, inset: (top: 3mm), {
        double-rule
        v(2mm)
        if sheet.rules.passages == () { data.pitch } else { rules-in(3, sheet.rules, 8.2pt) }
      })
    },
  )
}
