package world

import "encoding/json"

// TableData is a published table. Nothing writes to it.
type TableData struct {
	Name string
	Keys []string                   // in the order of its file
	Rows map[string]json.RawMessage // by key; each is an object
}
