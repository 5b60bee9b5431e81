// The PDF template. `pdf.py` passes the document as JSON, whose strings are never evaluated.
// No function or style refers to `data`, so Typst reuses what it laid out for earlier documents.
#let settings = json("settings.json")
#let data = json("document.json")
// A long document is compiled in chunks, each with a `start-offset`, and then from their `pages`.
#let is-chunk = "start-offset" in data
#let (width, margin) = (settings.sizes.width * 1pt, settings.sizes.margin * 1pt)
// The top and bottom page margin, and the gap between rows of figures.
#let (vertical-margin, figure-gap) = (1.7cm, 16pt)
#let (grey, highlight-fill) = (luma(90), luma(238))

#let render-formula(item) = {
  if item == none { return none }
  let (kind, ..parts) = item
  if kind == "operator" {
    let (sign, before, after) = parts
    if before > 0 { h(before * 1em) }
    math.class("normal", math.upright(sign))
    if after > 0 { h(after * 1em) }
  } else if kind == "name" and parts.first().ends-with("\u{302}") {
    math.hat(math.italic(parts.first().trim("\u{302}")))
  } else if kind == "name" {
    let (name, upright) = parts
    for letter in if upright { (name,) } else { name.clusters() } {
      let style = if upright or letter in settings.upright { math.upright } else { math.italic }
      math.class("normal", style(letter))
    }
  } else if kind == "sequence" {
    parts.first().map(render-formula).join()
  } else if kind == "script" {
    let (base, subscript, superscript) = parts.map(render-formula)
    math.attach([#base], br: subscript, tr: superscript)
  } else if kind == "ratio" {
    let (numerator, denominator, is-display-style) = parts
    let fraction = math.frac([#render-formula(numerator)], [#render-formula(denominator)])
    if is-display-style { math.display(fraction) } else { fraction }
  } else if kind == "root" {
    math.sqrt([#render-formula(parts.first())])
  } else if kind == "bracket" {
    let (opening, body, closing, is-tall) = parts
    let fenced = symbol(opening) + render-formula(body) + symbol(closing)
    math.class("normal", if is-tall { math.lr(fenced) } else { math.lr(fenced, size: 1em) })
  } else if kind == "matrix" {
    let rows = parts.first().map(row => row.map(cell => [#render-formula(cell)]))
    math.display(math.mat(delim: "[", align: right, column-gap: 0.9em, row-gap: 0.35em, ..rows))
  } else {
    let render-case((result, condition)) = {
      render-formula(result) + $&$ + h(1em)
      if condition == none { math.upright("otherwise") } else { math.upright("if ") + render-formula(condition) }
    }
    math.display(math.cases(gap: 0.35em, ..parts.first().map(render-case)))
  }
}

// A tall formula increases the line height.
#let render-equation(item, is-tall: false) = {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds") if is-tall
  box(math.equation([#render-formula(item)]))
}

// A chromosome or any other word too long for a line may break anywhere.
#let render-text(string) = if string.len() < 36 { string } else {
  show regex("\S{36,}"): word => word.text.clusters().map(box).join()
  string
}

#let render-spans(spans) = for span in spans {
  if type(span) == str {
    render-text(span)
  } else if span.first() == "math" {
    render-equation(span.at(1), is-tall: span.last())
  } else {
    let (_, code-text, is-highlighted, is-unbreakable) = span
    let code = text(font: "DejaVu Sans Mono", size: 0.86em, render-text(code-text))
    if is-highlighted { code = underline(offset: 2pt, strong(code)) }
    if is-unbreakable { box(code) } else { code }
  }
}

#let render-passage(item) = {
  let label-text = strong(render-text(item.label))
  // The label is part of the first line, so that it keeps to that line's baseline.
  let render-label(group-index, line-index) = if item.is_label_in_margin and group-index + line-index == 0 { h(-margin) + box(width: margin, label-text) }
  let lines = for (group-index, group) in item.groups.enumerate() {
    if group.first().first() == none {
      for (line-index, (_, rows)) in group.enumerate() {
        block(spacing: 0.7em, render-label(group-index, line-index) + render-spans(rows.first()))
      }
    } else {
      // A hanging indent, not a grid, keeps each left side on the baseline of its first row.
      context {
        let left-sides = group.map(line => render-equation(line.first()))
        let indent = calc.max(..left-sides.map(left-side => measure(left-side).width)) + 0.25em
        for (line-index, (left-side, (_, rows))) in left-sides.zip(group).enumerate() {
          let first = box(width: indent, align(right, left-side + h(0.25em)))
          let body = render-label(group-index, line-index) + first + rows.map(render-spans).join(linebreak())
          block(spacing: 0.7em, par(hanging-indent: indent, body))
        }
      }
    }
  }
  let body = {
    if not item.is_label_in_margin { block(sticky: true, below: 0.75em, label-text) }
    pad(left: margin, lines)
  }
  let container = block.with(width: 100%, breakable: not item.is_short, sticky: item.is_sticky)
  if item.is_emphasized {
    let frame = (stroke: 0.6pt, outset: (x: 6pt), inset: (y: 7pt), radius: 2pt)
    container(spacing: 1.3em, fill: luma(248), ..frame, body)
  } else {
    container(spacing: 1.25em, body)
  }
}

#let render-cell(item) = if type(item) == str { render-text(item) } else if type(item) == array { render-spans(item) } else {
  let body = render-spans(item.text)
  if item.is_emphasized { body = text(weight: "bold", body) }
  if item.mark == none { return body }
  let (sign, colour) = settings.marks.at(item.mark)
  text(fill: rgb(colour), body + sym.space.nobreak + text(font: "DejaVu Sans Mono", 1.1em, weight: "bold", sign))
}

#let render-table-cell(item) = if type(item) == dictionary and item.is_highlighted {
  table.cell(fill: highlight-fill, render-cell(item))
} else { render-cell(item) }

#let render-rules((thickness, luminance, segments)) = place(curve(
  stroke: thickness * 1pt + luma(luminance),
  ..for (x1, y1, x2, y2) in segments { (curve.move((x1 * 1em, y1 * 1em)), curve.line((x2 * 1em, y2 * 1em))) },
))

// An item is a gap, a cell of a known width, or a cell in a box.
#let render-line(items) = for item in items {
  let item-type = type(item)
  if item-type == float { h(item * 1em) } else if item-type == str { item } else if "box" in item {
    box(width: item.width * 1em, align(if item.alignment == "left" { left } else { right }, render-cell(item.box)))
  } else { render-cell(item) }
}

// A table that `pdf_tables.py` has laid out, in ems of `font-size`.
#let render-fixed-table(item, font-size) = block(width: item.width * 1em, height: item.height * 1em, {
  for (x, y, fill-width, fill-height) in item.fills {
    place(dx: x * 1em, dy: y * 1em, rect(width: fill-width * 1em, height: fill-height * 1em, fill: highlight-fill))
  }
  item.rules.map(render-rules).join()
  // These edges exceed those of any formula, so each line has its baseline at a known offset.
  set text(top-edge: 2 * font-size, bottom-edge: -2 * font-size)
  for (baseline, items) in item.lines {
    place(top + left, dy: (baseline - 2) * 1em, block(width: 2 * width, render-line(items)))
  }
})

#let render-flowing-table(item) = {
  let (columns, is-blank) = (item.columns, item.is_blank)
  let padding = settings.cell-padding
  let get-column-width(column) = if column.is_wrapped or is-blank { (column.width + 2 * padding.x) * 1em } else { auto }
  table(
    columns: columns.map(get-column-width),
    align: columns.map(column => horizon + if column.is_left_aligned { left } else { right }),
    inset: (x: padding.x * 1em, y: if is-blank { padding.blank } else { padding.filled } * 1em),
    stroke: if is-blank { 0.3pt + luma(150) } else { none },
    ..for (x, column) in columns.enumerate() {
      if column.has_left_border { (table.vline(x: x, stroke: 0.4pt),) }
    },
    table.header(
      table.hline(stroke: 0.9pt),
      ..columns.map(column => table.cell(inset: (y: padding.heading * 1em), render-spans(column.heading))),
      table.hline(stroke: 0.5pt),
    ),
    ..for (cells, has-top-border, omission-text) in item.rows {
      if has-top-border { (table.hline(stroke: 0.4pt),) }
      if omission-text == "" { cells.map(render-table-cell) } else {
        (table.cell(colspan: columns.len(), align: center, emph(omission-text)),)
      }
    },
    table.hline(stroke: 0.9pt),
  )
}

#let render-panel(item) = {
  set text(size: settings.sizes.table * 1pt)
  block(width: 100%, spacing: 1.3em, breakable: not item.is_short, align(center, {
    if item.caption != () { block(sticky: true, below: 0.7em, render-spans(item.caption)) }
    let font-size = item.scale * settings.sizes.table * 1pt
    set text(size: font-size)
    if "fixed" in item { render-fixed-table(item.fixed, font-size) } else { render-flowing-table(item) }
  }))
}

#let render-figure(item, max-scale) = align(center, {
  let unit = calc.min(item.scale, max-scale) * 1pt
  let (figure-width, figure-height) = item.size.map(side => side * unit)
  block(width: figure-width, height: figure-height, below: 0.7em, {
    // Unicode subscript glyphs are too small to read.
    show regex("[₀-₉]+"): digits => sub(typographic: false, size: 0.78em, baseline: 0.2em,
      digits.text.normalize(form: "nfkc"))
    set text(top-edge: 0.75em, bottom-edge: -0.25em)
    image(bytes(item.svg), format: "svg", width: figure-width, height: figure-height)
    for label in item.labels {
      let (x, y) = label.position
      let label-text = align(center, text(label.size * unit, rgb(label.colour), label.text))
      let (dx, dy) = (x * unit - figure-width / 2, figure-height / 2 - y * unit)
      place(center + horizon, dx: dx, dy: dy, rotate(-label.angle * 1deg, box(width: 2 * width, label-text)))
    }
  })
  set text(size: settings.sizes.table * 1pt)
  render-spans(item.caption)
})

#let render-side-by-side(items, render-item, alignment, ..options) = block(
  width: 100%, breakable: false, ..options,
  align(center, grid(
    columns: if items.len() > 1 { items.map(element => element.width * 1pt) } else { 100% },
    column-gutter: settings.sizes.gutter * 1pt,
    align: alignment,
    ..items.map(render-item),
  )),
)

#let render-figure-row(row, max-scale) = render-side-by-side(
  row, element => render-figure(element, max-scale), bottom, above: 0pt, below: figure-gap,
)

// A row of figures, on one page with the passages that follow it if it is the last row.
#let render-figure-block(item, index, max-scale) = {
  let row = render-figure-row(item.rows.at(index), max-scale)
  if index + 1 < item.rows.len() or item.closing == () { return row }
  block(width: 100%, breakable: false, above: 0pt, row + item.closing.map(render-passage).join())
}

// The largest scale at which these rows of figures take the fewest pages, from `y` on this one.
#let choose-figure-scale(item, y) = {
  let rows = item.rows
  let get-row-height(row, max-scale) = calc.max(
    ..row.map(element => element.size.last() * calc.min(element.scale, max-scale) * 1pt),
  )
  let text-heights = rows.enumerate().map(((index, row)) => (
    measure(width: width, render-figure-block(item, index, 1)).height - get-row-height(row, 1)
  ))
  let count-page-breaks(max-scale) = {
    let (break-count, y) = (0, y)
    for (row, text-height) in rows.zip(text-heights) {
      let height = get-row-height(row, max-scale) + text-height
      if y + height > page.height - vertical-margin - 1pt { (break-count, y) = (break-count + 1, vertical-margin) }
      y += height + figure-gap
    }
    break-count
  }
  settings.figure-scales.sorted(key: count-page-breaks).first()
}

// Only a section's last figures are scaled. No other block follows them, so the layout converges.
#let render-figures(item) = if item.is_last {
  block(spacing: 0pt, height: 0pt, [#metadata(none)<before-figures>])
  context {
    let anchors = query(selector(<before-figures>).before(here()))
    let y = if anchors == () { vertical-margin } else { anchors.last().location().position().y }
    let max-scale = choose-figure-scale(item, y)
    for index in range(item.rows.len()) { render-figure-block(item, index, max-scale) }
  }
} else {
  for index in range(item.rows.len()) { render-figure-block(item, index, 1) }
}

// The rest of the page as room for handwriting, unless too little of it is left.
#let render-frame(item) = block(width: 100%, height: 1fr, spacing: 0pt, layout(size => if size.height > 2cm {
  pad(top: 13pt, rect(width: 100%, height: size.height - 13pt, stroke: 0.3pt + luma(150), text(9pt, grey, item.label)))
}))

#let renderers = (
  frame: render-frame,
  heading: item => heading(level: item.level, [#render-spans(item.text)]),
  passage: render-passage,
  table: render-panel,
  tables: item => render-side-by-side(item.items, render-panel, top, spacing: 1.3em),
  figures: render-figures,
)

// Reserve space below `body`, so that `answer` is on the page where `body` ends.
// Typst's own `sticky` would move all of a long table to the next page.
#let render-with-answer(body, answer) = context {
  let answer-height = measure(width: width, answer).height + 1.4em.to-absolute()
  block(width: 100%, inset: (bottom: answer-height), above: 1.3em, below: 0pt, body)
  v(-answer-height)
  answer
}

#let render-item(item) = {
  let body = renderers.at(item.kind)(item)
  if "answer" not in item { return body }
  let answer = render-passage(item.answer)
  if item.is_short { block(width: 100%, spacing: 1.3em, sticky: true, body) + answer } else { render-with-answer(body, answer) }
}

// The title is part of the style of all that follows its rule, up to the closing bracket.
#[#set document(title: data.title)]
// With `locl`, a multiplication dot after a Greek letter would become a Greek semicolon.
#set text(font: "New Computer Modern", size: settings.sizes.text * 1pt, hyphenate: false, features: (locl: 0))
#set par(leading: 0.62em)
#set page(
  paper: settings.paper,
  margin: (x: ((if settings.paper == "a4" { 210mm } else { 8.5in }) - width) / 2, y: vertical-margin),
  footer: if not is-chunk {
    context align(center, text(9pt, grey, json("footer.json") + counter(page).display("1 of 1", both: true)))
  },
)
// A rule with a pattern is tried on all text, so it is added only if it is needed.
#show: body => if settings.devanagari-font == none { body } else {
  show regex("\p{Devanagari}[\p{Devanagari}\u{200c}\u{200d}]*"): set text(font: settings.devanagari-font, features: (locl: 1))
  body
}
#show heading.where(level: 1): title => block(
  width: 100%, below: 1.1em, inset: (bottom: 7pt), stroke: (bottom: 0.8pt), sticky: true,
  text(15pt, title.body),
)
#show heading.where(level: 2): set text(12pt)
#show heading.where(level: 3): set text(10.5pt)
#show heading.where(level: 2).or(heading.where(level: 3)): set block(above: 1.5em, below: 0.9em)

#if data.contents {
  block(below: 1.5em, text(20pt, strong(data.title)))
  show outline.entry: set block(above: 0.9em)
  outline(title: none, depth: 1)
}
#for (index, section) in data.at("sections", default: ()).enumerate() {
  if index == 0 and is-chunk and data.start-offset != none {
    block(height: data.start-offset * 1pt - vertical-margin, spacing: 0pt)
  } else {
    pagebreak(weak: true)
  }
  section.map(render-item).join()
}
#if is-chunk {
  block(spacing: 0pt, height: 0pt, context [#metadata((
    page-count: here().page(),
    end-offset: here().position().y.pt(),
    headings: query(heading).map(element => (element.location().page(), element.location().position().y.pt())),
  ))<chunk-layout>])
}
// The hidden headings are the targets of the bookmarks and of the table of contents.
#for (layers, headings) in data.at("pages", default: ()) {
  let background = for (file, number) in layers { place(top + left, image(file, page: number)) }
  page(background: background, for (item, offset) in headings {
    place(top, dy: offset * 1pt - vertical-margin, hide(renderers.at("heading")(item)))
  })
}
