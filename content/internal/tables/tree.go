package tables

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/textmap"
	"github.com/everacre/everacre/content/internal/tiled"
	"github.com/everacre/everacre/content/internal/yamltree"
)

// A node is a value of JSON or YAML. Its kind is "" for null.
type node struct {
	cell
	items []*node // a group's have their keys as columns
}

func (s *sheet) readJSON(data []byte) {
	root, err := jsontree.Parse(s.file, data)
	if err != nil {
		s.Add(folder.Explain(s.at(1), "table", s.file, err))
		return
	}
	isTileset := root.Get("tilewidth").Raw() != nil && root.Get("tilecount").Raw() != nil
	isTemplate := root.Get("type").Text() == "template" && root.Get("object").IsObject()
	if s.other = tiled.IsMap(root) || isTileset || isTemplate; !s.other {
		s.readTree(s.fromJSON(root, new(int)))
	}
}

func (s *sheet) fromJSON(v jsontree.Value, count *int) *node {
	n := &node{cell: cell{line: v.Place().Line}}
	if *count++; *count == limit.TableCells {
		s.Error(s.at(n.line), "split the table", "the table has more than %d values", limit.TableCells)
	}
	switch {
	case v.IsNull(), *count >= limit.TableCells:
	case v.IsArray():
		n.kind = asList
		for item := range v.Items() {
			n.items = append(n.items, s.fromJSON(item, count))
		}
	case v.IsObject():
		n.kind = asGroup
		for name, member := range v.Members() {
			n.put(name, s.fromJSON(member, count))
		}
	case v.IsString():
		n.written = v.Text()
		n.setText()
	default:
		n.written = v.Text()
		if value, isFlag := readFlag(n.written); isFlag {
			n.setFlag(value)
		} else if !n.setNumber(n.written) {
			s.Error(s.at(n.line), "put quotes around it", "the number %.60s is too large to be exact", n.written)
		}
	}
	return n
}

func (n *node) put(name string, member *node) {
	member.column, n.items = name, append(n.items, member)
}

func (s *sheet) readYAML(data []byte) {
	root, err := yamltree.Parse(s.file, data)
	if err != nil {
		s.Add(folder.Explain(s.at(1), "table", s.file, err))
		return
	}
	// A table may well have rows whose keys are "rows", "layers" and "legend".
	isDrawn := func(n *yamltree.Node) bool { return n != nil && n.Kind != yamltree.Mapping }
	if s.other = textmap.IsMap(root) && (isDrawn(root.Get("rows")) || isDrawn(root.Get("layers"))); !s.other {
		s.readTree(fromYAML(root))
	}
}

var (
	decimal      = regexp.MustCompile(`^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
	leadingZeros = regexp.MustCompile(`^[-+]?0\d`)
)

func fromYAML(y *yamltree.Node) *node {
	n := &node{cell: cell{line: y.Place.Line, written: y.Text}}
	switch y.Kind {
	case yamltree.Null:
	case yamltree.List:
		n.kind = asList
		for _, item := range y.Items {
			n.items = append(n.items, fromYAML(item))
		}
	case yamltree.Mapping:
		n.kind = asGroup
		for i, item := range y.Items {
			member := fromYAML(item)
			member.line = y.Keys[i].Place.Line
			n.put(y.Keys[i].Text, member)
		}
	case yamltree.Scalar:
		n.loose = true
		n.setText()
		switch value := y.Value.(type) {
		case bool:
			n.setFlag(value)
		case float64:
			if decimal.MatchString(y.Text) {
				n.setNumber(y.Text)
			} else if !leadingZeros.MatchString(y.Text) {
				n.setNumber(strconv.FormatFloat(value, 'f', -1, 64)) // such as 0xff and 1_000
			}
		}
	}
	return n
}

// readTree takes a list of rows, or rows under their keys.
func (s *sheet) readTree(root *node) {
	if root.kind != asList && root.kind != asGroup {
		s.Error(s.at(root.line), "write a list of rows, or each row under its key", "the file holds no rows")
		return
	}
	groups := 0
	for _, n := range root.items {
		if n.kind == asGroup {
			groups++
		}
	}
	s.pairs = root.kind == asGroup && groups*2 < len(root.items)
	known := map[string]bool{}
	for _, n := range root.items {
		var r row
		switch {
		case n.kind == "" && root.kind == asList:
			continue
		case root.kind == asGroup && strings.HasPrefix(n.column, "_"):
			continue // such as for an anchor
		case root.kind == asGroup && n.kind != asGroup && !s.pairs:
			s.Error(s.at(n.line), "write its columns under it", "the row %q needs key: value pairs, as the others have", n.column)
			continue
		case root.kind == asGroup:
			r = s.rowUnderKey(n)
		case n.kind == asGroup && len(n.items) == 0:
			s.Error(s.at(n.line), "give it a key, or remove it", "a row cannot be empty")
			continue
		case n.kind != asGroup:
			s.Error(s.at(n.line), "write its columns as key: value pairs", "a row cannot be %s", n.describe())
			continue
		default:
			r = row{line: n.line, cells: s.cells(n.items)}
		}
		if len(s.columns) == 0 && root.kind == asList {
			s.columns, known[n.items[0].column] = []string{n.items[0].column}, true
		}
		for _, c := range r.cells {
			if !known[c.column] {
				s.columns, known[c.column] = append(s.columns, c.column), true
			}
		}
		r.cells = slices.DeleteFunc(r.cells, func(c *cell) bool { return c.kind == "" })
		if i := slices.IndexFunc(r.cells, func(c *cell) bool { return c.column == s.columns[0] }); i >= 0 && r.key == nil {
			r.key = r.cells[i]
		}
		if !s.add(r) {
			return
		}
	}
	s.settleKeys(root.kind == asGroup)
}

// rowUnderKey makes the key a column too, unless the row has one of that name.
func (s *sheet) rowUnderKey(n *node) row {
	key := &cell{column: keyColumn, line: n.line, written: n.column}
	key.setText()
	members := n.items
	if s.pairs {
		value := *n
		value.column, members = valueColumn, []*node{&value}
	}
	r := row{line: n.line, key: key, cells: s.cells(members)}
	if !slices.ContainsFunc(r.cells, func(c *cell) bool { return c.column == keyColumn }) {
		r.cells = slices.Insert(r.cells, 0, key)
	}
	return r
}

// settleKeys makes numbers of the keys that rows are under, if all are whole numbers.
func (s *sheet) settleKeys(underKeys bool) {
	isText := func(r row) bool {
		var c cell
		return !c.setNumber(r.key.written) || string(c.json) != r.key.written
	}
	if underKeys && !slices.ContainsFunc(s.rows, isText) {
		for _, r := range s.rows {
			r.key.setNumber(r.key.written)
		}
	}
}

// cells encodes a group's members.
func (s *sheet) cells(members []*node) (cells []*cell) {
	lines := make(map[string]int, len(members))
	for _, m := range members {
		if first, repeated := lines[m.column]; repeated {
			s.Error(s.at(m.line), "remove one", "%q is repeated from line %d", m.column, first)
		}
		lines[m.column] = m.line
		s.encode(m)
		cells = append(cells, &m.cell)
	}
	return cells
}

func (s *sheet) encode(n *node) {
	switch n.kind {
	case asGroup:
		n.json = object(s.cells(n.items))
	case asList:
		items := make([][]byte, len(n.items))
		for i, item := range n.items {
			s.encode(item)
			items[i] = item.json
		}
		n.json = slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
	case "":
		n.json = []byte("null")
	default:
	}
}
