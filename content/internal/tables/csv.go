package tables

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
)

// mostTitles is how many lines of one cell may stand above the header.
const mostTitles = 10

var (
	separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;|\t])"?\n`)
	typedHeader   = regexp.MustCompile(`^(.+?)\s*:\s*(?i:(text|number))$`)
	totalLabel    = regexp.MustCompile(`(?i)^((grand )?totals?|totale|totaal|sum|summe|somme|suma|gesamt|итого) ?:?$`)
	formulaError  = regexp.MustCompile(`^(#[\p{Lu}/0¡¿]{3,}[!?]|#N/?[AVD]|Err:\d{3})$`)
)

// A record is a line that has something in it.
type record struct {
	line   int
	fields []string
	filled int
}

func newReader(data []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// separatorOf returns the sign that divides most of the first lines. A comma loses
// a tie, since it is also found in titles and numbers.
func separatorOf(data []byte) rune {
	best, most := ',', 0
	for _, separator := range "\t;,|" {
		r, divided := newReader(data, separator), 0
		r.LazyQuotes = true
		for range 200 {
			if fields, _ := r.Read(); len(fields) > 1 {
				divided++
			}
		}
		if divided > most {
			best, most = separator, divided
		}
	}
	return best
}

func (s *sheet) readCSV(data []byte) {
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	data = bytes.TrimSuffix(data, []byte("\x1a"))
	var numbers notation
	if m := separatorLine.FindSubmatch(data); m != nil {
		numbers.separator, data = rune(m[1][0]), data[len(m[0])-1:]
	} else {
		numbers.separator = separatorOf(data)
	}
	records := s.records(data, numbers.separator)
	if s.Failed() {
		return
	}
	if len(records) == 0 {
		s.Error(s.at(1), "write the columns' names on the first line", "the table has no header")
		return
	}
	records = withoutTitles(records)
	names, types := s.readHeader(records[0])
	if s.Failed() {
		return
	}
	for _, r := range records[1:] {
		for i, field := range r.fields[:min(len(r.fields), len(names))] {
			if types[i] != asText {
				numbers.observe(field)
			}
		}
	}
	for _, r := range records[1:] {
		made := row{line: r.line}
		for i, field := range r.fields {
			if field == "" {
				continue
			}
			if i >= len(names) || names[i] == "" {
				s.Error(s.at(r.line), "name the column, put quotes around a value that holds the separator, or keep a title to one cell",
					"%.60q is in column %d, which the header on line %d does not name", field, i+1, records[0].line)
				continue
			}
			c := &cell{column: names[i], line: r.line, written: field, loose: true}
			s.readCell(c, types[i], &numbers)
			if made.cells = append(made.cells, c); c.column == s.columns[0] {
				made.key = c
			}
		}
		if !s.add(made) {
			return
		}
	}
	s.refuseFooter()
}

// refuseFooter notices a last line that is no row, and would pass for one.
func (s *sheet) refuseFooter() {
	if len(s.rows) == 0 || s.rows[len(s.rows)-1].key == nil {
		return
	}
	last := s.rows[len(s.rows)-1]
	if strings.HasPrefix(last.key.written, "```") {
		s.Error(s.at(last.line), "remove it", "this line is Markdown, and not a row")
	}
	if totalLabel.MatchString(last.key.written) && len(s.rows) > 2 {
		s.Error(s.at(last.line), "remove it, or move it up if it is a row like the others", "the last row, %q, looks like the spreadsheet's sums", last.key.written)
	}
}

func (s *sheet) records(data []byte, separator rune) (records []record) {
	reader, cells := newReader(data, separator), 0
	for {
		fields, err := reader.Read()
		if syntax := (*csv.ParseError)(nil); errors.As(err, &syntax) {
			s.Error(s.at(syntax.StartLine), `put quotes around the whole value, and write a quote inside it as ""`, "the CSV is broken: %v", syntax.Err)
		}
		if errors.Is(err, io.EOF) || s.Failed() {
			return records
		}
		r := record{fields: fields}
		r.line, _ = reader.FieldPos(0)
		for i := range fields {
			if fields[i] = strings.TrimSpace(fields[i]); fields[i] != "" {
				r.filled++
			}
		}
		if r.filled > 0 {
			records, cells = append(records, r), cells+r.filled
		}
		if cells > limit.TableCells {
			s.Error(s.at(r.line), "split the table", "the table has more than %d cells", limit.TableCells)
		}
	}
}

// withoutTitles drops the lines of one cell that stand above a wider one.
func withoutTitles(records []record) []record {
	first := records[:min(len(records), mostTitles+1)]
	return records[max(slices.IndexFunc(first, func(r record) bool { return r.filled > 1 }), 0):]
}

// readHeader returns each position's name, and the type that the header gives it, if any.
func (s *sheet) readHeader(header record) (names []string, types []kind) {
	at, seen := s.at(header.line), map[string]bool{}
	for _, name := range header.fields {
		var declared kind
		if m := typedHeader.FindStringSubmatch(name); m != nil {
			name, declared = m[1], map[string]kind{"text": asText, "number": asNumber}[strings.ToLower(m[2])]
			s.typed[name] = true
		} else if point, comma := readings(name); point != "" || comma != "" {
			s.Error(at, "start with the columns' names, keep a title to one cell, and keep exported maps out of world.yaml's tables",
				"this line is taken for the header, but has the number %s in it", name)
			return nil, nil
		}
		if name != "" && seen[name] {
			s.Error(at, "rename or remove one", "two columns are named %q", name)
		} else if name != "" {
			s.columns, seen[name] = append(s.columns, name), true
		}
		names, types = append(names, name), append(types, declared)
	}
	return names, types
}

func (s *sheet) readCell(c *cell, declared kind, numbers *notation) {
	at := s.at(c.line)
	if declared == asText {
		c.setText()
		return
	}
	plain, doubtful := numbers.read(c.written)
	flag, isFlag := readFlag(c.written)
	switch {
	case doubtful:
		s.Error(at, orAsText("save numbers with no mark between thousands, or give this one a fourth decimal", c.column),
			"it is not clear whether %s has thousands or decimals", c.written)
	case plain != "" && c.setNumber(plain):
	case formulaError.MatchString(c.written):
		s.Error(at, orAsText("mend the formula", c.column), "the column %q holds the spreadsheet's error %s", c.column, c.written)
	case strings.ContainsAny(c.written, "0123456789") && formatted.MatchString(plainSigns.Replace(c.written)):
		s.Error(at, orAsText("format the column as plain numbers", c.column), "%q is a number with a currency or percent sign", c.written)
	case declared == asNumber:
		s.Error(at, "correct it", "the column %q needs a number, and not the text %.60q", c.column, c.written)
	case isFlag:
		c.setFlag(flag)
	default:
		c.setText()
	}
}
