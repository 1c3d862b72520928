package world

import (
	"encoding/json"
	"reflect"
	"time"
)

// lastRead is the component of an entity that was last read, as a Go value. Hooks read
// far more often than they write, and JSON is most of what a simple one costs.
type lastRead struct {
	from  *byte // the start of its JSON, which is never written to
	value any   // a *T
}

// decode keeps the value only if T is flat, so that a copy of it shares nothing.
func decode[T any](last *lastRead, data []byte, flat bool) (T, error) {
	if kept, ok := last.value.(*T); ok && len(data) > 0 && last.from == &data[0] {
		return *kept, nil
	}
	value := new(T)
	err := json.Unmarshal(data, value)
	if err == nil && flat {
		*last = lastRead{&data[0], value}
	}
	return *value, err
}

// isFlat reports whether a type refers to nothing that can be changed.
func isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if !isFlat(field.Type) && t != reflect.TypeFor[time.Time]() {
				return false
			}
		}
		return true
	case reflect.Array:
		return isFlat(t.Elem())
	}
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}
