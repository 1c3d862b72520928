// Package tables reads rows by key from CSV, JSON and YAML.
//
// The same rows give the same bytes in any of the three, however a spreadsheet
// or an editor spells them. A column has one type, and a cell of another is an
// error on its line.
package tables

import (
	"bytes"
	"encoding/json"
	"path"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/world"
)

// The columns that a file gets where it has keys outside its rows, or values that are no rows.
const (
	keyColumn   = "id"
	valueColumn = "value"
)

// A kind is a cell's type, as a message names it.
type kind string

const (
	asText   kind = "text"
	asNumber kind = "a number"
	asFlag   kind = "true or false"
	asList   kind = "a list"
	asGroup  kind = "key: value pairs"
)

type cell struct {
	column  string
	line    int
	kind    kind
	written string
	json    []byte
	loose   bool // whether it is text in a column of text, whatever it looks like
}

type row struct {
	line  int
	key   *cell
	cells []*cell
}

// A sheet is a table whose cells have yet to be compared with each other.
type sheet struct {
	*problem.List
	file    string
	columns []string
	rows    []row
	typed   map[string]bool // the columns whose type needs no guess
	pairs   bool            // whether its rows are single values, which may differ in type
	other   bool            // whether the file is a map, or a part of one
}

var readers = map[string]func(*sheet, []byte){
	".csv": (*sheet).readCSV, ".tsv": (*sheet).readCSV, ".json": (*sheet).readJSON, ".yaml": (*sheet).readYAML, ".yml": (*sheet).readYAML,
}

// MayBe reports whether a file's name is one that a table can have.
func MayBe(file string) bool { return readers[strings.ToLower(path.Ext(file))] != nil }

// Name returns the name of a file's table.
func Name(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// Read reads a file for which MayBe holds. The table is nil after an error, and for
// a file that is a map or a tileset.
func Read(file string, data []byte, problems *problem.List) (table *world.TableData, isMap bool) {
	s := &sheet{List: problems, file: file, typed: map[string]bool{}}
	data = text.UTF8(data)
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		s.Error(s.at(1), "save it again or delete it", "the file is empty")
	case bytes.IndexByte(data, 0) >= 0:
		s.Error(s.at(1), "export it from the spreadsheet as CSV", "the file is not text")
	default:
		readers[strings.ToLower(path.Ext(file))](s, data)
	}
	if s.other || s.Failed() {
		return nil, s.other
	}
	s.agreeOnTypes()
	if table = s.table(); s.Failed() {
		return nil, false
	}
	return table, false
}

func (s *sheet) at(line int) problem.Place { return problem.Place{File: s.file, Line: line} }

// add takes a row, and reports whether there is room for another.
func (s *sheet) add(r row) bool {
	if len(s.rows) == limit.TableRows {
		s.Error(s.at(r.line), "split the table", "the table has more than %d rows", limit.TableRows)
		return false
	}
	s.rows = append(s.rows, r)
	return true
}

func (s *sheet) table() *world.TableData {
	t := &world.TableData{Name: Name(s.file), File: s.file, Columns: s.columns, Rows: make(map[string]json.RawMessage, len(s.rows))}
	lines, size := make(map[string]int, len(s.rows)), 0
	for _, r := range s.rows {
		key, ok := s.keyOf(r)
		if !ok {
			continue
		}
		if first, repeated := lines[key]; repeated {
			s.Error(s.at(r.line), "remove one of the rows, or change its key", "the key %q is repeated from line %d", key, first)
			continue
		}
		lines[key], t.Rows[key] = r.line, object(r.cells)
		t.Keys, t.Lines = append(t.Keys, key), append(t.Lines, r.line)
		if size += len(t.Rows[key]); size > limit.TableJSON {
			s.Error(s.at(r.line), "split the table", "the rows take more than %d MiB as JSON", limit.TableJSON>>20)
			break
		}
	}
	return t
}

func (s *sheet) keyOf(r row) (string, bool) {
	switch {
	case r.key == nil || r.key.written == "" && r.key.kind == asText:
		s.Error(s.at(r.line), "fill it in, or remove the row", "the row has no %q, which is its key since it is the first column", s.columns[0])
	case r.key.kind == asText:
		return r.key.written, true
	case r.key.kind == asNumber:
		return string(r.key.json), true
	default:
		s.Error(s.at(r.line), "put a column of names or numbers first", "the row's key, %q, is %s", s.columns[0], r.key.kind)
	}
	return "", false
}

func object(cells []*cell) []byte {
	data := []byte{'{'}
	for i, c := range cells {
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(append(data, quoted(c.column)...), ':'), c.json...)
	}
	return append(data, '}')
}

func quoted(s string) []byte {
	data, _ := json.Marshal(s) // a string always encodes
	return data
}

func (c *cell) setText() { c.kind, c.json = asText, quoted(c.written) }

func (c *cell) setFlag(value bool) { c.kind, c.json = asFlag, strconv.AppendBool(nil, value) }

// setNumber reports whether a number survives JavaScript, which a long serial number does not.
func (c *cell) setNumber(plain string) bool {
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil {
		return false
	}
	if value == 0 {
		value = 0 // and not -0
	}
	data, err := json.Marshal(value)
	if err != nil || !strings.ContainsAny(plain, ".eE") && max(value, -value) >= 1<<53 {
		return false
	}
	c.kind, c.json = asNumber, data
	return true
}
