package bots

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/everacre/everacre/world/move"
)

var columnNames = [4]string{"track", "t", "x", "y"}

// A table is a file's rows after its header.
type table struct {
	*csv.Reader
	header  []string
	columns [4]int // in the order of columnNames
	skipped int    // lines above the header
}

// openTable finds the header, which a title or notes may precede.
func openTable(data []byte) (*table, error) {
	const mostSkipped = 20
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n")) // as Excel for Mac saves it
	}
	var firstErr error
	for skipped := range mostSkipped + 1 {
		t := &table{Reader: csv.NewReader(bytes.NewReader(data)), skipped: skipped}
		if i := bytes.IndexAny(data, ",;\t"); i >= 0 {
			t.Comma = rune(data[i])
		}
		t.TrimLeadingSpace, t.FieldsPerRecord = t.Comma != '\t', -1
		t.header, _ = t.Read() // a line that cannot be read names no columns
		for i, name := range columnNames {
			t.columns[i] = slices.IndexFunc(t.header, func(h string) bool { return strings.EqualFold(strings.TrimSpace(h), name) })
		}
		missing := slices.Index(t.columns[:], -1)
		if missing < 0 {
			return t, nil
		}
		firstErr = cmp.Or(firstErr, fmt.Errorf("line 1 names no column %q; it should be track,t,x,y", columnNames[missing]))
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return nil, firstErr
}

func readSamples(data []byte) (tracks [][]timedPoint, err error) {
	rows, err := openTable(data)
	if err != nil {
		return nil, err
	}
	header, columns := rows.header, rows.columns
	numbers, marks := map[string]int{}, decimals{commaIsDecimal: rows.Comma == ';'}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return tracks, marks.doubt()
		}
		if broken := (*csv.ParseError)(nil); errors.As(err, &broken) {
			return nil, fmt.Errorf("line %d: %w", broken.Line+rows.skipped, broken.Err)
		}
		if err != nil {
			return nil, err
		}
		line, _ := rows.FieldPos(0)
		line += rows.skipped
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if len(row) > len(header) && rows.Comma == ',' {
			return nil, fmt.Errorf("line %d has %d fields, and the header has %d; if a number has a decimal comma, separate the fields with semicolons", line, len(row), len(header))
		}
		if len(row) != len(header) {
			return nil, fmt.Errorf("line %d has %d fields, and the header has %d", line, len(row), len(header))
		}
		var v [3]float64
		for i, column := range columns[1:] {
			if v[i], err = marks.parse(written{line, strings.TrimSpace(row[column])}); err != nil {
				return nil, err
			}
		}
		name := strings.TrimSpace(row[columns[0]])
		n, known := numbers[name]
		if !known {
			n, numbers[name], tracks = len(tracks), len(tracks), append(tracks, nil)
		} else if v[0] <= tracks[n][len(tracks[n])-1].seconds {
			return nil, fmt.Errorf("line %d: t does not rise within its track; sort the rows by t", line)
		}
		tracks[n] = append(tracks[n], timedPoint{v[0], move.Point{X: v[1], Y: v[2]}})
	}
}

// decimals reads numbers that have a decimal point or a decimal comma, and keeps
// the first of each kind, to tell at the end whether the file was clear.
type decimals struct {
	// commaIsDecimal is set for semicolons, which spreadsheets use for that reason.
	commaIsDecimal bool
	point, comma   written
	unclear        written // such as 1,234
}

type written struct {
	line int
	text string
}

var mayBeThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

func (d *decimals) parse(f written) (float64, error) {
	value, err := strconv.ParseFloat(strings.Replace(f.text, ",", ".", 1), 64)
	if err != nil || !(math.Abs(value) < 1e12) {
		return 0, fmt.Errorf("line %d: %.40q is not a number like 12.5", f.line, f.text)
	}
	switch {
	case strings.Contains(f.text, "."):
		d.point = cmp.Or(d.point, f)
	case !strings.Contains(f.text, ","):
	case d.commaIsDecimal || !mayBeThousands.MatchString(f.text):
		d.comma = cmp.Or(d.comma, f)
	default:
		d.unclear = cmp.Or(d.unclear, f)
	}
	return value, nil
}

// doubt returns an error if a sign that was read as decimal may mark thousands.
func (d *decimals) doubt() error {
	const fix = "write all numbers like 1234.5"
	switch {
	case d.point.line != 0 && d.comma.line != 0:
		return fmt.Errorf("line %d has %.40q, but line %d has %.40q; %s", d.point.line, d.point.text, d.comma.line, d.comma.text, fix)
	case d.unclear.line != 0 && d.comma.line == 0:
		return fmt.Errorf("line %d: the comma in %q may mark thousands; %s", d.unclear.line, d.unclear.text, fix)
	}
	return nil
}
