// Package problem describes mistakes in content files.
package problem

import "fmt"

// A Problem is a mistake in a content file, in the builder's vocabulary.
type Problem struct {
	File string `json:"file"` // from the content folder, with forward slashes
	Line int    `json:"line"` // from 1
	What string `json:"what"`
	Fix  string `json:"fix"`
	// Warning is set when the maps concerned are published all the same.
	Warning bool `json:"warning,omitempty"`

	above int // how many folders above the content folder the file that it is about lies
}

// Error returns "file:line: what; how to fix it".
func (p Problem) Error() string {
	kind := ""
	if p.Warning {
		kind = "warning: "
	}
	return fmt.Sprintf("%s:%d: %s%s; %s", p.File, p.Line, kind, p.What, p.Fix)
}
