package tables

import (
	"fmt"
	"regexp"
	"strings"
)

// nearNumber matches a number with a slip in it, or with a unit beside it.
var nearNumber = regexp.MustCompile(`^[-+−\p{Sc} ]*\d[\d.,' ]*\S?[\d.,]*$|^\pL\d+$`)

// agreeOnTypes gives each column the type of most of its cells, and names the rest.
func (s *sheet) agreeOnTypes() {
	byColumn := map[string][]*cell{}
	for _, r := range s.rows {
		for _, c := range r.cells {
			byColumn[c.column] = append(byColumn[c.column], c)
		}
	}
	for _, column := range s.columns {
		if cells := byColumn[column]; !s.typed[column] && len(cells) > 0 {
			s.agree(column, cells)
		}
	}
}

func (s *sheet) agree(column string, cells []*cell) {
	usual := usualKind(cells)
	for _, c := range cells {
		switch {
		case c.kind == usual, c.kind == asText && c.written == "":
		case s.pairs && column == valueColumn && (usual != asNumber || c.kind != asText || !nearNumber.MatchString(c.written)):
		case usual == asText && c.loose:
			c.setText()
		default:
			s.Error(s.at(c.line), s.howToMend(column, usual), "the column %q needs %s, as in its other rows, and not %s", column, usual, c.describe())
		}
	}
}

func usualKind(cells []*cell) kind {
	counts, slips := map[kind]int{}, 0
	for _, c := range cells {
		if c.kind != asText || c.written != "" {
			counts[c.kind]++
		}
		if c.kind == asText && nearNumber.MatchString(c.written) {
			slips++
		}
	}
	// In JSON a number is never meant as text, so it wins a tie.
	if counts[asNumber] > 0 && (slips == counts[asText] || !cells[0].loose && counts[asNumber] == counts[asText]) {
		counts[asText] = 0
	}
	usual := asText
	for _, c := range cells {
		if counts[c.kind] > counts[usual] {
			usual = c.kind
		}
	}
	return usual
}

func (s *sheet) howToMend(column string, usual kind) string {
	name := strings.ToLower(s.file)
	switch {
	case usual != asNumber && usual != asFlag:
		return "write " + string(usual)
	case strings.HasSuffix(name, "sv"):
		return orAsText("correct it", column)
	}
	return "correct it, or put quotes around every value of a column of text"
}

func orAsText(fix, column string) string {
	return fmt.Sprintf("%s, or head the column %q if it is text", fix, column+":text")
}

func (c *cell) describe() string {
	switch c.kind {
	case asText:
		return fmt.Sprintf("the text %.60q", c.written)
	case asNumber, asFlag:
		return c.written
	}
	return string(c.kind)
}
