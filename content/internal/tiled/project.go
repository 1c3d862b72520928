package tiled

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/content/internal/xmltree"
)

// A Project is a .tiled-project file. Its paths start at the content folder.
type Project struct {
	Folders []string
	Rules   string // its automapping rules file, or ""
	classes map[string]class
}

// A class holds its members as the properties of an element.
type class struct {
	members *node
	uses    []string // such as "object" and "tile"; nil for any
}

// ReadProject reads a .tiled-project file.
func ReadProject(r *folder.Reading, file string, data []byte) (*Project, error) {
	root, err := jsontree.Parse(file, data)
	if err != nil {
		return nil, err
	}
	p := &Project{Rules: inside(file, root.Get("automappingRulesFile").Text()), classes: map[string]class{}}
	for written := range root.Get("folders").Items() {
		if dir := inside(file, written.Text()); dir != "" {
			p.Folders = append(p.Folders, dir)
		}
	}
	if types := inside(file, root.Get("objectTypesFile").Text()); types != "" {
		if err := p.readObjectTypes(r, types); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return p, p.addClasses(root.Get("propertyTypes"), "members")
}

// inside resolves a path that is written in a file. It returns "" for none, or
// for one that leaves the content folder.
func inside(file, written string) string {
	name, err := folder.Resolve(file, written)
	if err != nil || written == "" {
		return ""
	}
	return name
}

func (p *Project) addClasses(list jsontree.Value, membersKey string) error {
	c := &converter{}
	for v := range list.Items() {
		if v.Get(membersKey).IsNull() {
			continue // an enum
		}
		added := class{members: c.node(v, "class")}
		c.properties(added.members, v.Get(membersKey), jsontree.Value{})
		for use := range v.Get("useAs").Items() {
			added.uses = append(added.uses, use.Text())
		}
		p.classes[v.Get("name").Text()] = added
	}
	return c.err
}

// readObjectTypes reads the file that held classes before Tiled 1.9.
func (p *Project) readObjectTypes(r *folder.Reading, file string) error {
	data, err := r.Bytes(file, limit.FileBytes)
	if err != nil {
		return err
	}
	if data = text.UTF8(data); bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		list, err := jsontree.Parse(file, data)
		return cmp.Or(err, p.addClasses(list, "properties"))
	}
	root, err := xmltree.Parse(file, data)
	for _, kind := range root.All("objecttype") {
		for _, member := range kind.All("property") {
			member.Attrs = append(member.Attrs, attr("value", member.Attr("default")))
		}
		list := &node{Name: "properties", Place: kind.Place, Children: kind.Children}
		p.classes[kind.Attr("name")] = class{members: &node{Place: kind.Place, Children: []*node{list}}}
	}
	return err
}

// class returns the members of the named class, or nil unless it is meant for
// that use. The project may be nil.
func (p *Project) class(name, use string) *node {
	if p == nil {
		return nil
	}
	if c := p.classes[name]; c.uses == nil || slices.Contains(c.uses, use) {
		return c.members
	}
	return nil
}

// ListedRules returns the files that an automapping rules file names: rule
// maps, and further rules files.
func ListedRules(file string, data []byte) (listed []string) {
	for line := range strings.FieldsFuncSeq(string(text.UTF8(data)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		comment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
		filter := strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]")
		if name := inside(file, line); name != "" && !comment && !filter {
			listed = append(listed, name)
		}
	}
	return listed
}
