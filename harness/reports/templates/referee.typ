#let report = json(bytes(sys.inputs.report))
#let colours = (pass: rgb("#14603a"), fail: rgb("#a11f18"), inconclusive: rgb("#755000"))

// A date would give away the referee's time zone and working hours.
#set document(title: "Referee report", date: none)
#set page(paper: "a4", margin: 22mm, numbering: "1")
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 10.5pt, ligatures: false)
#show heading: set block(above: 1.5em, below: 0.8em)

#let lines(all) = for line in all {
  let body = {
    if line.lead != "" { strong(line.lead) + " " }
    line.text
    for plot in line.plots { block(above: 0.6em, image(bytes(plot), format: "svg", width: 85%)) }
  }
  if line.listed { block(above: 0.9em, below: 1.1em, breakable: line.plots == (), list(body)) } else { par(body) }
}

#text(fill: luma(90))[Referee report]
#block(above: 0.8em, text(size: 18pt, weight: "bold", report.title))

#for section in report.sections {
  heading(section.title)
  if section.guide != "" { block(sticky: true, text(size: 9pt, fill: luma(90), section.guide)) }
  lines(section.lines)
  for item in section.items {
    let colour = colours.at(item.style, default: luma(90))
    heading(level: 2, item.title + " " + h(0.6em) + box(text(size: 10pt, fill: colour, item.text)))
    lines(item.lines)
  }
}

#if report.figures != () { heading[Figures] }
#for figure in report.figures {
  block(sticky: true, above: 1.6em, strong(figure.title) + " " + figure.note)
  par(for panel in figure.panels {
    box(scale(72%, reflow: true, image(bytes(panel), format: "svg"))) + " "
  })
}
