// The CV's layout. Its data comes from contents.py, and every word in it is a string that is never evaluated.
#let cv = json(bytes(sys.inputs.cv))
#let (ink, soft, accent) = (rgb("#1d1f1e"), rgb("#565c59"), rgb(cv.accent))

// A script's own font comes first, so that its spaces do not break a line into pieces.
#let fonts(lang) = {
  let own = (ar: "Noto Sans Arabic", fa: "Noto Sans Arabic", hi: "Noto Serif Devanagari", zh: "Noto Sans CJK SC")
  let first = if lang in own { ((name: own.at(lang), covers: regex("[^!-~\u{a1}-\u{24f}]")),) } else { () }
  (..first, "Noto Sans", ..own.values().dedup())
}
#let direction(of) = if of.dir == "rtl" { rtl } else { ltr }
#let air = if cv.lang in ("ar", "fa", "hi", "zh") { 0.2em } else { 0em }
#let written-in(of, body) = {
  set text(lang: of.lang, dir: direction(of), font: fonts(of.lang))
  body
}
// As <bdi> does: a name keeps its own direction, and does not change the order of its neighbours.
#let from-the-right(words) = words.contains(regex("^\\P{L}*[\\p{Arabic}\\p{Hebrew}]"))
#let isolated(words, url: "") = context {
  let own = if from-the-right(words) { rtl } else if words.contains(regex("\\p{L}")) { ltr } else { text.dir }
  let body = if url == "" { words } else { link(url, words) }
  if own == text.dir { body } else { box(text(dir: own, body)) }
}
// A raised dot is the zero of Arabic and Persian.
#let dotted(parts) = parts.join(if cv.dir == "rtl" { "\u{a0}| " } else { "\u{a0}· " })
#let addresses(links) = links.map(one => box(isolated(one.text, url: one.url)))

#let rich(node) = if type(node) == str { node } else {
  let parts = node.parts.map(rich)
  let body = parts.sum(default: [])
  let kind = node.kind
  if kind == "block" { block(width: 100%, body) }
  else if kind in ("heading", "label") { block(sticky: true, above: 1.3em + air, strong(body)) }
  else if kind == "strong" { strong(body) }
  else if kind == "emph" { emph(body) }
  else if kind == "strike" { strike(body) }
  else if kind == "sub" { sub(body) }
  else if kind == "super" { super(body) }
  else if kind == "break" { linebreak() }
  else if kind == "link" { link(node.url, text(fill: accent, body)) }
  else if kind == "quote" { pad(x: 1.2em, body) }
  else if kind == "code" { raw(body, block: true) }
  else if kind == "list" { list(..parts) }
  else if kind == "enum" { enum(..parts) }
  else if kind == "table" { table(columns: node.columns, stroke: 0.4pt + soft.lighten(60%), ..parts) }
  else { body }
}
#let prose(nodes) = nodes.map(rich).join()
// Some owners write their whole CV as a text. Its headings are then the sections.
#let introduction(nodes) = for node in nodes {
  if type(node) != str and node.kind == "heading" { heading(prose(node.parts)) } else { rich(node) }
}

#let particulars(entry) = {
  if entry.authors != () { block(entry.authors.map(isolated).join(entry.comma)) }
  prose(entry.text)
}

#let named(entry) = text(size: 1.08em, weight: "bold", isolated(entry.title, url: entry.page))

#let dated(entry) = block(width: 100%, above: 1.6em + air, written-in(entry, {
  let when = text(fill: soft, top-edge: 0.72em * 1.08, written-in(cv, entry.when))
  let below = dotted((..entry.names.map(isolated), ..addresses(entry.links)))
  block(sticky: entry.text != (), breakable: false, {
    grid(columns: (1fr, auto), column-gutter: 2em, named(entry), when)
    // Latin names alone are read from the left, wherever their line stands.
    let turned = entry.dir == "rtl" and not entry.names.any(from-the-right)
    if below != none {
      block(above: 0.75em + air, text(fill: soft, if turned { box(text(dir: ltr, below)) } else { below }))
    }
  })
  particulars(entry)
  if entry.tags != () { block(text(fill: soft, entry.tags.map(isolated).join(entry.comma))) }
}))

#let brief(entry) = block(width: 100%, above: 0.95em + air, written-in(entry, {
  let (names, tags) = (entry.names, entry.tags).map(all => all.map(isolated).join(entry.comma))
  let values = (if tags != none { tags } else { names }, ..addresses(entry.links))
  if entry.when != "" { values.push(isolated(entry.when)) }
  let values = dotted(values.filter(one => one != none))
  block(sticky: entry.text != (), {
    named(entry)
    if names != none and tags != none [ (#names)]
    if values != none { entry.colon + values }
  })
  particulars(entry)
}))

#let counted(number) = str(number).clusters().map(digit => cv.digits.clusters().at(int(digit))).join()

#set document(title: cv.title, author: cv.name, date: none)
// One top edge for all fonts keeps the lines evenly apart. Devanagari is small for its size.
#set text(size: if cv.lang == "hi" { 10.2pt } else { 9.5pt }, top-edge: 0.72em, fill: ink, lang: cv.lang, dir: direction(cv), font: fonts(cv.lang))
#set page(paper: "a4", margin: (x: 19mm, top: 18mm, bottom: 20mm), footer: context {
  let (here, last) = (counter(page).get().first(), counter(page).final().first())
  if last > 1 { text(size: 8pt, fill: soft, [#isolated(cv.name) #h(1fr) #counted(here) / #counted(last)]) }
})
#set block(spacing: 0.85em + air)
#set par(spacing: 0.85em + air, leading: 0.66em + air)
#set list(marker: text(font: "Noto Sans", "•"), indent: 0.2em, body-indent: 0.6em)
#show title: set text(size: 25pt, weight: "bold")
#show heading: it => block(
  width: 100%, above: 1.75em, below: 1em, sticky: true, inset: (bottom: 0.6em), stroke: (bottom: 0.5pt + accent.lighten(55%)),
  text(size: 12.5pt, weight: "bold", fill: accent, it.body),
)

#let person = {
  title(isolated(cv.name))
  if cv.calling != "" { block(above: 1.3em, text(size: 11.5pt, fill: accent, isolated(cv.calling))) }
  let ways = (..(cv.place,).filter(place => place != "").map(isolated), ..addresses(cv.links))
  if ways != () { block(above: 1.15em, text(fill: soft, dotted(ways))) }
}
#if cv.portrait == () { person } else {
  let portrait = box(clip: true, radius: 50%, image(bytes(cv.portrait), width: 25mm, alt: cv.name))
  grid(columns: (1fr, auto), column-gutter: 2em, align: horizon, person, portrait)
}
#for one in cv.introductions { block(width: 100%, above: 1.5em, written-in(one, introduction(one.text))) }
#for section in cv.sections {
  heading(section.heading)
  section.entries.map(if section.brief { brief } else { dated }).join()
}
