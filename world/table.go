package world

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/everacre/everacre/world/feed"
)

// TableData is a published table. Nothing writes to it.
type TableData struct {
	Name    string                     `json:"name"`
	Columns []string                   `json:"columns"`
	Keys    []string                   `json:"keys"` // in the order of its file
	Rows    map[string]json.RawMessage `json:"rows"` // by key; each is an object

	// File and Lines say where each of the keys was read, if anywhere.
	File  string `json:"file"`
	Lines []int  `json:"lines"`
}

// Table is rows of type T by key, from a file that world.yaml lists. A game must
// declare or share it.
type Table[T any] struct{ name string }

// NewTable names a table by its file, without folder or extension.
func NewTable[T any](name string) Table[T] { return Table[T]{name} }

// tableUse is what a game has declared of a table, and the rows that it was given.
type tableUse struct {
	checks []func(*TableData, func(line int, err error))
	shared bool
	data   *TableData
}

func (g *Game) useTable(name string, more tableUse) {
	if g.tables == nil {
		g.tables = map[string]tableUse{}
	}
	use := g.tables[name]
	use.checks, use.shared = slices.Concat(use.checks, more.checks), use.shared || more.shared
	if more.data != nil {
		use.data = more.data
	}
	g.tables[name] = use
}

func joinedTables(a, b map[string]tableUse) map[string]tableUse {
	joined := Game{tables: maps.Clone(a)}
	for name, use := range b {
		joined.useTable(name, use)
	}
	return joined.tables
}

// Name returns the table's name.
func (t Table[T]) Name() string { return t.name }

// Declare makes the table the game's. A save in which a row does not fit T is refused.
func (t Table[T]) Declare(g *Game) {
	g.useTable(t.name, tableUse{checks: []func(*TableData, func(int, error)){t.check}})
}

// Share is Declare, and lets anyone download all but the columns that start with _.
func (t Table[T]) Share(g *Game) {
	t.Declare(g)
	g.useTable(t.name, tableUse{shared: true})
}

func (t Table[T]) data(tx *Tx) *TableData {
	use, declared := tx.w.game.tables[t.name]
	switch {
	case !declared:
		panic(fmt.Errorf("the game has not declared the table %q", t.name))
	case use.data == nil:
		panic(fmt.Errorf("there is no table %q; world.yaml must list a sound file of that name", t.name))
	}
	return use.data
}

// Get returns a copy of the row with a key, or the zero T and false.
func (t Table[T]) Get(tx *Tx, key string) (row T, ok bool) {
	data, ok := t.data(tx).Rows[key]
	if !ok {
		return row, false
	}
	row, err := feed.DecodeRow[T](data)
	if err != nil {
		panic(fmt.Errorf("row %q of table %q: %w", key, t.name, err))
	}
	return row, true
}

// Keys returns the rows' keys, in the order of the file.
func (t Table[T]) Keys(tx *Tx) []string { return slices.Clone(t.data(tx).Keys) }

// Rows returns copies of all rows, in the order of the file.
func (t Table[T]) Rows(tx *Tx) (rows []T) {
	for _, key := range t.data(tx).Keys {
		row, _ := t.Get(tx, key)
		rows = append(rows, row)
	}
	return rows
}

func (d *TableData) line(row int) int {
	if row < len(d.Lines) {
		return d.Lines[row]
	}
	return 1
}

func (Table[T]) check(data *TableData, report func(line int, err error)) {
	for _, field := range neededColumns(reflect.TypeFor[T]()) {
		if len(data.Columns) > 0 && !slices.ContainsFunc(data.Columns, func(column string) bool { return strings.EqualFold(column, field) }) {
			report(1, fmt.Errorf("the table has no column %q, which the game needs", field))
		}
	}
	for i, key := range data.Keys {
		if _, err := feed.DecodeRow[T](data.Rows[key]); err != nil {
			report(data.line(i), err)
		}
	}
}

// neededColumns lists the fields for which a misspelt header would quietly give zero.
func neededColumns(row reflect.Type) (columns []string) {
	if row.Kind() != reflect.Struct || reflect.PointerTo(row).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	for i := range row.NumField() {
		field := row.Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			columns = append(columns, neededColumns(field.Type)...)
		case !field.IsExported(), name == "-", strings.Contains(options, "omit"), field.Type.Kind() == reflect.Pointer:
		case name == "":
			columns = append(columns, field.Name)
		default:
			columns = append(columns, name)
		}
	}
	return columns
}

// CheckTable reports each way in which some rows are not as a game has declared them.
func CheckTable(g *Game, data *TableData, report func(line int, err error)) {
	use := g.tables[data.Name]
	for _, check := range use.checks {
		check(data, report)
	}
	if use.shared && len(data.Columns) > 0 && strings.HasPrefix(data.Columns[0], "_") {
		report(1, fmt.Errorf("players would get the keys of this shared table, though their column %q starts with _", data.Columns[0]))
	}
}

// WithTables returns a game whose hooks read some tables, and the names of those
// that it declares and still lacks. The server calls it; a game does only in tests.
func WithTables(g *Game, tables ...*TableData) (with *Game, missing []string) {
	copied := *g
	copied.tables = maps.Clone(g.tables)
	for _, data := range tables {
		if _, declared := g.tables[data.Name]; declared {
			copied.useTable(data.Name, tableUse{data: data})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(copied.tables)) {
		if copied.tables[name].data == nil {
			missing = append(missing, name)
		}
	}
	return &copied, missing
}

// SharesTable reports whether a game lets players have a table.
func SharesTable(g *Game, name string) bool { return g.tables[name].shared }
