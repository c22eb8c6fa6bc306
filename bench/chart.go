package main

import (
	"fmt"
	"html"
	"os"
	"strings"
)

// A panel is one race: its first bar is the floor, and its second Dowser.
type panel struct {
	title string
	bars  []bar
}

type bar struct {
	name       string
	throughput float64
}

const chartStyle = `text{font:14px system-ui,sans-serif;fill:#1f2328}.title{font-weight:600}rect{fill:#afb8c1}.ours{fill:#0969da}` +
	`@media(prefers-color-scheme:dark){text{fill:#e6edf3}rect{fill:#57606a}.ours{fill:#4493f8}}`

func drawChart(path string, panels []panel) error {
	const width, names, longest, line = 720, 110, 470, 26
	var body strings.Builder
	y := 0
	for _, p := range panels {
		y += line
		fmt.Fprintf(&body, `<text class="title" y="%d">%s, calls a second</text>`+"\n", y-8, html.EscapeString(p.title))
		for i, b := range p.bars {
			class, share := "", b.throughput/p.bars[0].throughput
			if i == 1 {
				class = "ours"
			}
			fmt.Fprintf(&body, `<text y="%d">%s</text><rect class="%s" x="%d" y="%d" width="%.1f" height="18" rx="2"/><text x="%.1f" y="%d">%s (%s)</text>`+"\n",
				y+16, html.EscapeString(b.name), class, names, y+2, share*longest, names+share*longest+8, y+16, figure(b.throughput), percent(share, 1))
			y += line
		}
		y += line / 2
	}
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" role="img">`+"\n<style>%[3]s</style>\n%s</svg>\n", width, y, chartStyle, &body)
	return os.WriteFile(path, []byte(svg), 0o644) //nolint:gosec // a chart is for everyone to read
}
