package main

import (
	"bytes"
	"fmt"
	"math"
)

// plot draws the server's CPU and memory against players, at one density.
func (b *bench) plot() []byte {
	var svg bytes.Buffer
	fmt.Fprintln(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 280" font-family="sans-serif" font-size="12" fill="#333">`)
	fmt.Fprintln(&svg, `<rect width="760" height="280" fill="#fff"/>`)
	b.panel(&svg, 50, "CPU, in cores", series{"cores", "server", "#2b7a4b"}, series{"floor", "floor", "#888"})
	b.panel(&svg, 430, "Peak memory, in MB", series{"MB", "server", "#2b7a4b"})
	fmt.Fprintln(&svg, `</svg>`)
	return svg.Bytes()
}

type series struct{ figure, label, color string }

func (b *bench) panel(svg *bytes.Buffer, left float64, title string, lines ...series) {
	const width, height, bottom, steps = 270, 190, 230, 5
	mostPlayers := sparseCounts[len(sparseCounts)-1]
	largest := b.results.median(sparseName(mostPlayers), lines[0].figure)
	unit := math.Pow(10, math.Floor(math.Log10(largest/steps)))
	top := math.Ceil(largest/steps/unit) * unit * steps
	x := func(players int) float64 { return left + width*float64(players)/float64(mostPlayers) }
	y := func(value float64) float64 { return bottom - height*value/top }

	fmt.Fprintf(svg, `<text x="%.0f" y="22" font-weight="bold">%s</text><text x="%.0f" y="268" text-anchor="middle">players</text>`+"\n", left, title, left+width/2)
	for i := range steps + 1 {
		value, players := top*float64(i)/steps, mostPlayers*i/steps
		fmt.Fprintf(svg, `<path d="M%.0f %.1fh%d" stroke="#ddd"/><text x="%.0f" y="%.1f" text-anchor="end">%s</text>`, left, y(value), width, left-6, y(value)+4, short(value))
		fmt.Fprintf(svg, `<text x="%.0f" y="%d" text-anchor="middle">%d</text>`+"\n", x(players), bottom+18, players)
	}
	for _, line := range lines {
		var points string
		var value float64
		for _, players := range sparseCounts {
			value = b.results.median(sparseName(players), line.figure)
			points += fmt.Sprintf("%.1f,%.1f ", x(players), y(value))
			fmt.Fprintf(svg, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`, x(players), y(value), line.color)
		}
		fmt.Fprintf(svg, `<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/><text x="%.0f" y="%.1f" fill="%[2]s">%[5]s</text>`+"\n",
			points, line.color, left+width+8, y(value)+4, line.label)
	}
}
