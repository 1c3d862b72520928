package feed

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// DecodeRow reads a table's row, for hooks and clients alike. A string takes a number as
// its digits, since a file cannot always tell them apart.
func DecodeRow[T any](data []byte) (T, error) {
	for {
		var row T
		var misfit *json.UnmarshalTypeError
		if err := json.Unmarshal(data, &row); !errors.As(err, &misfit) {
			return row, err
		}
		var cells map[string]json.RawMessage
		_ = json.Unmarshal(data, &cells) // a row is an object
		column := ""
		for _, name := range slices.Sorted(maps.Keys(cells)) {
			if strings.EqualFold(name, misfit.Field) {
				column = name
			}
		}
		cell := cells[column]
		switch {
		case cell == nil:
			return row, fmt.Errorf("%q needs %v, and not this %s", misfit.Field, misfit.Type, misfit.Value)
		case misfit.Type.Kind() != reflect.String || strings.ContainsAny(string(cell[:1]), `"[{`):
			return row, fmt.Errorf("the column %q needs %v, and not %.60s", column, misfit.Type, string(cell))
		}
		cells[column], _ = json.Marshal(string(cell))
		data, _ = json.Marshal(cells)
	}
}
