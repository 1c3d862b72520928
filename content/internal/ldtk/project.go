// Package ldtk reads the levels of an LDtk project.
package ldtk

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
)

// A Level is one level of a project, not yet read.
type Level struct {
	Name  string
	Place problem.Place

	project *project
	world   *world
	value   jsontree.Value
}

type project struct {
	file string
	grid int32
	defs struct {
		Layers   []layerDef
		Tilesets []tilesetDef
		Entities []entityDef
	}
	place problem.Place // of defs
}

type world struct{ name, layout string }

type layerDef struct {
	UID                              int
	ParallaxFactorX, ParallaxFactorY float64
	IntGridValues                    []struct {
		Value             uint32
		Identifier, Color string
	}
}

type tilesetDef struct {
	UID                                   int
	Identifier, RelPath                   string
	PxWid, TileGridSize, Spacing, Padding int32
	EnumTags                              []struct {
		EnumValueID string
		TileIDs     []uint32
	}
	CustomData []struct {
		TileID uint32
		Data   string
	}
}

const resave = "save the project again from LDtk"

// Open lists a project's levels. It has failed if r then has.
func Open(r *folder.Reading, file string, data []byte) (levels []Level) {
	at := problem.Place{File: file}
	root, err := jsontree.Parse(file, data)
	if err != nil {
		r.Add(folder.Explain(at, "project", file, err))
		return nil
	}
	top := maps.Collect(root.Members())
	if !top["defs"].IsObject() || !top["levels"].IsArray() && !top["worlds"].IsArray() {
		r.Error(at, resave, "the file is not an LDtk project: it lacks defs or levels")
		return nil
	}
	p := &project{file: file, place: top["defs"].Place()}
	err = top["defs"].Decode(&p.defs)
	if grid := top["defaultGridSize"]; err == nil && !grid.IsNull() {
		err = grid.Decode(&p.grid)
	}
	if err != nil {
		r.Add(folder.Explain(at, "project", file, err))
		return nil
	}
	count := map[string]int{}
	list := func(w *world, values jsontree.Value) {
		for v := range values.Items() {
			name := v.Get("identifier").Text()
			if count[name]++; name == "" {
				r.Error(v.Place(), resave, "a level has no identifier")
			}
			levels = append(levels, Level{name, v.Place(), p, w, v})
		}
	}
	list(&world{layout: top["worldLayout"].Text()}, top["levels"])
	for w := range top["worlds"].Items() {
		list(&world{w.Get("identifier").Text(), w.Get("worldLayout").Text()}, w.Get("levels"))
	}
	for i, l := range levels {
		if count[l.Name] > 1 && l.world.name != "" {
			levels[i].Name = l.world.name + "/" + l.Name
		}
	}
	return levels
}

// Backups says where a project has its backups put, and how to know them.
type Backups struct {
	Dir string // from the content folder; "" for LDtk's own choice
	IID string // the project's, which its backups share
}

// ReadBackups reads only that much of a project.
func ReadBackups(file string, data []byte) (Backups, error) {
	root, err := jsontree.Parse(file, data)
	b := Backups{IID: root.Get("iid").Text()}
	if written := root.Get("backupRelPath").Text(); written != "" {
		b.Dir, _ = folder.Resolve(file, written) // one outside the folder is never seen
	}
	return b, err
}

type levelHeader struct {
	IID             string
	WorldX, WorldY  int64
	WorldDepth      int
	PxWid, PxHei    int32
	BgColor         string `json:"__bgColor"`
	BgRelPath       string
	BgMode          string `json:"bgPos"`
	ExternalRelPath string
	FieldInstances  []field
	BgPos           *struct {
		TopLeftPx, Scale [2]float64
		CropRect         [4]float64
	} `json:"__bgPos"`
	LayerInstances []layerInstance
}

// Read reads the level. The map is unusable if r has then failed.
func (l Level) Read(r *folder.Reading) *model.Map {
	level, value := &levelHeader{}, l.value
	err := value.Decode(level)
	if external := level.ExternalRelPath; err == nil && external != "" {
		// The project's copy of the header is the newer one when levels move.
		var own levelHeader
		if value, err = l.external(r, external); err == nil {
			err = value.Decode(&own)
		}
		// A save that renumbers levels writes their files one by one.
		if err == nil && own.IID != level.IID && own.IID != "" {
			err = errors.New("it holds another level")
		}
		level.LayerInstances, level.FieldInstances = own.LayerInstances, own.FieldInstances
	}
	if err != nil {
		r.Add(folder.Explain(l.Place, "level", level.ExternalRelPath, err))
		return nil
	}
	if level.LayerInstances == nil {
		r.Error(value.Place(), resave, "level %q has no layerInstances", l.Name)
		return nil
	}
	m := model.New(r, value.Place())
	m.Key = level.IID
	// Linear layouts only order their levels, and give each the position -1.
	if layout := cmp.Or(l.world.layout, "Free"); layout == "Free" || layout == "GridVania" {
		name := fmt.Sprintf("%s %s %d", l.project.file, l.world.name, level.WorldDepth)
		m.Site = &model.Site{World: name, X: level.WorldX, Y: level.WorldY}
	}
	newReader(r, l.project, m).level(level, value)
	return m
}

func (l Level) external(r *folder.Reading, written string) (jsontree.Value, error) {
	name, err := folder.Resolve(l.project.file, written)
	if err != nil {
		return jsontree.Value{}, err
	}
	data, err := r.Bytes(name, limit.FileBytes)
	if err != nil {
		return jsontree.Value{}, err
	}
	return jsontree.Parse(r.Find(name), data)
}
