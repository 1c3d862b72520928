package folder

import (
	"encoding/json"
	"fmt"
	"maps"
)

// goodImages remembers what each image was when it last could be used.
type goodImages struct {
	byFile  map[string]imageFacts
	changed bool
}

func (g *goodImages) note(file string, facts imageFacts) {
	if g.byFile[file] != facts {
		g.byFile[file], g.changed = facts, true
	}
}

// standIn returns an image's last good version, or nil. Only whoever was given
// that version has its bytes.
func (g *goodImages) standIn(file string) *Picture {
	facts, ok := g.byFile[file]
	if !ok {
		return nil
	}
	return &Picture{facts, func() ([]byte, error) { return nil, fmt.Errorf("image %s is damaged", file) }}
}

// ImageNotes returns what a later run must know to keep the last good version of
// each image, and whether that differs from the notes last restored or kept.
func (f *Folder) ImageNotes() (notes []byte, changed bool) {
	if !f.good.changed {
		return nil, false
	}
	present := maps.Clone(f.good.byFile)
	maps.DeleteFunc(present, func(file string, _ imageFacts) bool { return f.files[file] == nil })
	notes, _ = json.Marshal(present) // strings and integers always encode
	return notes, true
}

// KeptImageNotes says that the last ImageNotes are safe.
func (f *Folder) KeptImageNotes() { f.good.changed = false }

// RestoreImageNotes takes an earlier run's ImageNotes.
func (f *Folder) RestoreImageNotes(notes []byte) {
	var byFile map[string]imageFacts
	if json.Unmarshal(notes, &byFile) == nil {
		maps.Copy(f.good.byFile, byFile)
	}
}
