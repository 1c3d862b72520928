package content

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/ldtk"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/content/internal/textmap"
	"github.com/everacre/everacre/content/internal/tiled"
	"github.com/everacre/everacre/content/internal/yamltree"
)

// An opened file has been read far enough to name its maps.
type opened struct {
	reading *folder.Reading
	maps    []unread
	skipped []Skipped
	// doubtful is set for JSON or YAML that cannot be made out. It is a broken
	// map if there has been a map of its name, and otherwise none of our business.
	doubtful bool
}

// An unread map is one whose cells have not been looked at.
type unread struct {
	name  string
	place problem.Place
	read  func(*folder.Reading) *model.Map // nil if the file is broken
	level *ldtk.Level                      // nil unless it is one
}

var (
	looksLikeTiled = regexp.MustCompile(`"(tilelayer|objectgroup|nextobjectid|compressionlevel|infinite)"`)
	looksLikeRows  = regexp.MustCompile(`(?im)^[\s-]*["']?rows["']?\s*:`)
	looksLikeKey   = regexp.MustCompile(`(?im)^["']?legend["']?\s*:`)
)

func open(f *folder.Folder, file string, project *tiled.Project) opened {
	o, kind, at := opened{reading: f.Begin()}, formatOf(file), problem.Place{File: file, Line: 1}
	most := int64(limit.FileBytes)
	if kind == anyYAML {
		most = limit.YAMLBytes
	}
	data, err := o.reading.Bytes(file, most)
	data = text.UTF8(data)
	o.doubtful = kind == anyJSON || kind == anyYAML
	read := func(r *folder.Reading) *model.Map { return tiled.Read(r, project, file, data) }
	switch {
	case err != nil:
	case !utf8.ValidString(file):
		err = at.Error("rename it", "the file's name is not valid Unicode")
	case len(bytes.TrimSpace(data)) == 0:
		err = at.Error("save it again or delete it", "the file is empty")
	case kind == ldtkProject:
		for _, level := range ldtk.Open(o.reading, file, data) {
			if name := stem(file) + "/" + level.Name; isDraft(name) {
				o.skipped = append(o.skipped, Skipped{name, asDraft})
			} else if !o.reading.Failed() {
				o.maps = append(o.maps, unread{name, level.Place, level.Read, &level})
			}
		}
		return o
	case kind != anyYAML && tiled.IsRuleMap(file, data):
		return opened{reading: o.reading, skipped: []Skipped{{file, asRule}}}
	case kind == anyJSON:
		var root jsontree.Value
		if root, err = jsontree.Parse(file, data); err == nil && !tiled.IsMap(root) {
			return opened{reading: o.reading}
		}
		o.doubtful = err != nil && (!bytes.Contains(data, []byte(`"layers"`)) || !looksLikeTiled.Match(data))
	case kind == anyYAML:
		read, o.doubtful, err = openYAML(file, data, project)
	}
	if err != nil {
		o.reading.Add(folder.Explain(at, "file", file, err))
		read = nil
	}
	if kind != ldtkProject {
		o.maps = []unread{{stem(file), at, read, nil}}
	}
	return o
}

func openYAML(file string, data []byte, project *tiled.Project) (read func(*folder.Reading) *model.Map, doubtful bool, err error) {
	noRows := problem.Place{File: file}.Error("add rows: | and lines of characters under it", "the map has no rows")
	// A game's other YAML may be large, and parsing it is slow.
	if lower := bytes.ToLower(data); !bytes.Contains(lower, []byte("rows")) && !bytes.Contains(lower, []byte("legend")) {
		return nil, true, noRows
	}
	root, err := yamltree.Parse(file, data)
	if err != nil {
		return nil, !looksLikeRows.Match(data) || !looksLikeKey.Match(data), err
	}
	if !textmap.IsMap(root) {
		return nil, true, noRows
	}
	return func(r *folder.Reading) *model.Map { return textmap.Read(r, project, root) }, false, nil
}
