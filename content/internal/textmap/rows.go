package textmap

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/yamltree"
)

type row struct {
	place problem.Place
	cells []rune
}

// rows reads a block of text, or a list of strings.
func (t *reader) rows(n *node) (rows []row) {
	for _, item := range t.Items(n) {
		at := item.Place
		for line := range strings.SplitSeq(t.Text(item), "\n") {
			if item.Block {
				at.Line++
			}
			line = characters(line)
			if _, spaceIsTile := t.legend[' ']; !spaceIsTile {
				line = strings.TrimRight(line, " \t")
			}
			rows = append(rows, row{at, []rune(line)})
		}
	}
	for len(rows) > 0 && len(rows[len(rows)-1].cells) == 0 {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// width returns the length of the longest row. Rows may be shorter where spaces
// stand for empty cells, since editors trim them, and in later layers.
// Otherwise that is a slip.
func (t *reader) width(rows []row) (width int) {
	lengths, usual, spaced := map[int]int{}, 0, false
	for _, r := range rows {
		width, spaced = max(width, len(r.cells)), spaced || slices.Contains(r.cells, ' ')
		if lengths[len(r.cells)]++; lengths[len(r.cells)] > lengths[usual] {
			usual = len(r.cells)
		}
	}
	_, spaceIsTile := t.legend[' ']
	for _, r := range rows {
		if len(r.cells) != usual && !spaced && !spaceIsTile && t.m.Layout.Bounds.Width == 0 {
			t.Error(r.place, "make all rows equally long", "this row has %d characters, but others have %d", len(r.cells), usual)
		}
	}
	return width
}

// characters gives each sign one form. Emoji may carry a mark that asks for
// colour, and takes no room.
func characters(line string) string { return strings.ReplaceAll(norm.NFC.String(line), "\ufe0f", "") }

// rowsIntact reports whether YAML has kept every row that is typed under a
// mapping's "rows". It joins lines, and takes those that start with # for
// comments, unless they are in a | block.
func (t *reader) rowsIntact(owner *node) bool {
	key, value := owner.Key("rows"), owner.Get("rows")
	if key == nil || value != nil && value.Kind != yamltree.Scalar {
		return true
	}
	typed, kept := 0, 0
	for _, line := range key.LinesUnder() {
		if t.allInLegend(strings.Trim(line, ` "'`)) {
			typed++
		}
	}
	if value != nil && !value.Block && value.Place.Line == key.Place.Line {
		typed++
	}
	for line := range strings.Lines(t.Text(value)) {
		if strings.TrimSpace(line) != "" {
			kept++
		}
	}
	const useBar = "write rows: | and the rows under it"
	switch {
	case typed <= kept:
		return true
	case value == nil || !value.Block:
		t.Error(key.Place, useBar, "without |, YAML joins the rows into one, and drops those that start with #")
	case value.Folded:
		t.Error(key.Place, useBar, "> joins the rows into one")
	default:
		t.Error(key.Place, "line the rows up, or write them as a list of strings in quotes", "the first row starts with a space, so YAML drops the rows that begin further left")
	}
	return false
}

func (t *reader) allInLegend(line string) bool {
	return line != "" && !strings.ContainsFunc(characters(line), func(char rune) bool {
		_, known := t.legend[char]
		return !known && char != ' '
	})
}
