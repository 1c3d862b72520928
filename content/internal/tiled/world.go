package tiled

import (
	"path"
	"regexp"
	"strconv"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
)

// A World is a .world file, which lays maps side by side.
type World struct {
	Listed   []Listed
	file     string
	byFile   map[string]model.Site
	patterns []pattern
}

// Listed is a map file that a World names.
type Listed struct {
	File  string
	Place problem.Place
}

type pattern struct {
	Regexp                                     string
	MultiplierX, MultiplierY, OffsetX, OffsetY float64
	compiled                                   *regexp.Regexp
}

// ReadWorld reads a .world file. It returns nil after an error.
func ReadWorld(r *folder.Reading, file string, data []byte) *World {
	root, err := jsontree.Parse(file, data)
	if err != nil {
		r.Add(folder.Explain(place(file), "world", file, err))
		return nil
	}
	w := &World{file: file, byFile: map[string]model.Site{}}
	for v := range root.Get("maps").Items() {
		var entry struct {
			FileName string
			X, Y     float64
		}
		var name string
		if err = v.Decode(&entry); err == nil {
			name, err = folder.Resolve(file, entry.FileName)
		}
		if err != nil {
			r.Add(folder.Explain(v.Place(), "map", entry.FileName, err))
			continue
		}
		w.Listed = append(w.Listed, Listed{name, v.Place()})
		w.byFile[text.Fold(name)] = w.site(entry.X, entry.Y)
	}
	for v := range root.Get("patterns").Items() {
		p := pattern{MultiplierX: 1, MultiplierY: 1}
		if err := v.Decode(&p); err != nil {
			r.Add(folder.Explain(v.Place(), "world", file, err))
		} else if p.compiled, err = regexp.Compile(p.Regexp); err != nil || p.compiled.NumSubexp() != 2 {
			r.Error(v.Place(), `write one like map_(\d+)_(\d+)\.tmx`, "%q is not a regular expression that captures x and y", p.Regexp)
		}
		w.patterns = append(w.patterns, p)
	}
	if r.Failed() {
		return nil
	}
	return w
}

func (w *World) site(x, y float64) model.Site {
	const far = 1 << 50
	return model.Site{World: w.file, X: int64(min(max(x, -far), far)), Y: int64(min(max(y, -far), far))}
}

// Site returns where the world puts the map in a file, if it has it.
func (w *World) Site(file string) (model.Site, bool) {
	if site, ok := w.byFile[text.Fold(file)]; ok || path.Dir(file) != path.Dir(w.file) {
		return site, ok
	}
	for _, p := range w.patterns {
		if match := p.compiled.FindStringSubmatch(path.Base(file)); match != nil {
			x, _ := strconv.Atoi(match[1])
			y, _ := strconv.Atoi(match[2])
			return w.site(float64(x)*p.MultiplierX+p.OffsetX, float64(y)*p.MultiplierY+p.OffsetY), true
		}
	}
	return model.Site{}, false
}
