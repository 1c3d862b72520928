package script

import (
	"fmt"
	"slices"

	"github.com/everacre/everacre/api/script/internal/bridge"
	"github.com/everacre/everacre/world"
)

type tablesOf []*world.TableData

// table is a world.Table that needs no Tx, since a script is loaded afresh with
// each change of a table.
type table[T ~[]byte] struct{ data *world.TableData }

// open returns a table that world.yaml lists, by its file's name without folder or extension.
func (tables tablesOf) open(name string) (table[bridge.JSON], error) {
	var names []string
	for _, data := range tables {
		if data.Name == name {
			return table[bridge.JSON]{data}, nil
		}
		names = append(names, data.Name)
	}
	return table[bridge.JSON]{}, fmt.Errorf("there is no table %q; world.yaml's tables has %q", name, names)
}

// Name returns the table's name.
func (t table[T]) Name() string { return t.data.Name }

// Share lets anyone download all but the columns that start with _, and returns the table.
func (t table[T]) Share(game *world.Game) table[T] {
	world.NewTable[struct{}](t.data.Name).Share(game)
	return t
}

// Get returns a copy of the row with a key, which is text or a number.
func (t table[T]) Get(key bridge.Key) (T, bool) {
	row, ok := t.data.Rows[string(key)]
	return T(row), ok
}

// Keys returns the rows' keys, in the order of the file.
func (t table[T]) Keys() []string { return slices.Clone(t.data.Keys) }

// Rows returns copies of all rows, in the order of the file.
func (t table[T]) Rows() (rows []T) {
	for _, key := range t.data.Keys {
		rows = append(rows, T(t.data.Rows[key]))
	}
	return rows
}
