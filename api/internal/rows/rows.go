// Package rows describes a shared table as players have it, and the difference
// between two. For any tables a and b, applying Compare(a, b) to a yields b.
package rows

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

// A Table is rows by key. Nothing writes to it.
type Table struct {
	// Version names the keys and rows, in 16 hexadecimal digits.
	Version string                     `json:"version"`
	Keys    []string                   `json:"keys"`
	Rows    map[string]json.RawMessage `json:"rows"`
}

// Shared returns what players may have of some rows: no member, however deep, whose name starts with _.
func Shared(keys []string, all map[string]json.RawMessage) *Table {
	t := &Table{Keys: keys, Rows: make(map[string]json.RawMessage, len(keys))}
	hash := sha256.New()
	for _, key := range keys {
		t.Rows[key] = withoutSecrets(all[key])
		hash.Write(append(encode(key), t.Rows[key]...))
	}
	t.Version = hex.EncodeToString(hash.Sum(nil)[:8])
	return t
}

func encode(v any) []byte {
	data, _ := json.Marshal(v) // it is given only strings and sound JSON
	return data
}

// withoutSecrets takes compact JSON that escapes no underscore, and keeps its order.
func withoutSecrets(value json.RawMessage) json.RawMessage {
	if !bytes.Contains(value, []byte(`"_`)) || value[0] == '"' {
		return value
	}
	d := json.NewDecoder(bytes.NewReader(value))
	_, _ = d.Token()
	var parts [][]byte
	for d.More() {
		var name string
		var label []byte
		if value[0] == '{' {
			token, _ := d.Token()
			name, _ = token.(string)
			label = append(encode(name), ':')
		}
		var member json.RawMessage
		if d.Decode(&member) != nil {
			break
		}
		if !strings.HasPrefix(name, "_") {
			parts = append(parts, append(label, withoutSecrets(member)...))
		}
	}
	return slices.Concat(value[:1], bytes.Join(parts, []byte(",")), value[len(value)-1:])
}

// A Diff takes a table to another version. Its parts apply in this order.
type Diff struct {
	Remove []string `json:"remove,omitempty"`
	Insert []Run    `json:"insert,omitempty"`
	// Set has the cells that differ, by their row's position in the new table, which is
	// short however long its key. Null empties one.
	Set map[int]map[string]json.RawMessage `json:"set,omitempty"`
}

// A Run is rows that follow each other, from a position in the new table.
type Run struct {
	At   int               `json:"at"`
	Keys []string          `json:"keys"`
	Rows []json.RawMessage `json:"rows"`
}

// Compare returns the diff from a, which may be empty, to b. A row that has moved
// is removed and inserted.
func Compare(a, b *Table) (d Diff) {
	stays := staying(a.Keys, b.Keys)
	for _, key := range a.Keys {
		if !stays[key] {
			d.Remove = append(d.Remove, key)
		}
	}
	d.Set = map[int]map[string]json.RawMessage{}
	for i, key := range b.Keys {
		if stays[key] {
			if cells := changedCells(a.Rows[key], b.Rows[key]); len(cells) > 0 {
				d.Set[i] = cells
			}
			continue
		}
		if i == 0 || stays[b.Keys[i-1]] {
			d.Insert = append(d.Insert, Run{At: i})
		}
		run := &d.Insert[len(d.Insert)-1]
		run.Keys, run.Rows = append(run.Keys, key), append(run.Rows, b.Rows[key])
	}
	return d
}

// staying returns the most keys that are in both lists in the same order.
func staying(a, b []string) map[string]bool {
	position := make(map[string]int, len(a))
	for i, key := range a {
		position[key] = i
	}
	// ends[n] is the lowest position in a that ends a rising series of n+1.
	var ends []int
	before := make([]int, len(a))
	for _, key := range b {
		i, ok := position[key]
		if !ok {
			continue
		}
		n, _ := slices.BinarySearch(ends, i)
		if before[i] = -1; n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	stays := make(map[string]bool, len(ends))
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = before[i] {
			stays[a[i]] = true
		}
	}
	return stays
}

func changedCells(a, b json.RawMessage) (changed map[string]json.RawMessage) {
	if bytes.Equal(a, b) {
		return nil
	}
	var old map[string]json.RawMessage
	_, _ = json.Unmarshal(a, &old), json.Unmarshal(b, &changed) // rows are objects
	for name, value := range old {
		if changed[name] == nil {
			changed[name] = json.RawMessage("null")
		} else if bytes.Equal(changed[name], value) {
			delete(changed, name)
		}
	}
	return changed
}

// ErrMisfit is for a diff that starts at other rows.
var ErrMisfit = errors.New("the table's diff does not fit the rows that are held")

// Apply returns what a diff makes of a table.
func (d Diff) Apply(old *Table, version string) (*Table, error) {
	t := &Table{Version: version, Rows: make(map[string]json.RawMessage, len(old.Rows))}
	maps.Copy(t.Rows, old.Rows)
	for _, key := range d.Remove {
		delete(t.Rows, key)
	}
	rest := slices.DeleteFunc(slices.Clone(old.Keys), func(key string) bool { return t.Rows[key] == nil })
	for _, run := range d.Insert {
		between := run.At - len(t.Keys)
		if run.At < len(t.Keys) || between > len(rest) || len(run.Keys) != len(run.Rows) {
			return nil, ErrMisfit
		}
		t.Keys, rest = append(append(t.Keys, rest[:between]...), run.Keys...), rest[between:]
		for i, key := range run.Keys {
			t.Rows[key] = run.Rows[i]
		}
	}
	if t.Keys = append(t.Keys, rest...); len(t.Keys) != len(t.Rows) {
		return nil, ErrMisfit
	}
	for i, cells := range d.Set {
		var row map[string]json.RawMessage
		if i < 0 || i >= len(t.Keys) || json.Unmarshal(t.Rows[t.Keys[i]], &row) != nil || row == nil {
			return nil, ErrMisfit
		}
		maps.Copy(row, cells)
		maps.DeleteFunc(row, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
		t.Rows[t.Keys[i]] = encode(row)
	}
	return t, nil
}

// An Update is the answer to a client that asks for a table. From is the version
// that its diff starts at, or "" for no rows.
type Update struct {
	Version string `json:"version"`
	From    string `json:"from,omitempty"`
	Diff
}
