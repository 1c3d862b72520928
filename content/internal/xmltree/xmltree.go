// Package xmltree parses XML into elements that know their lines.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
)

// A Node is an element. Its methods treat nil as an empty element.
type Node struct {
	Name     string
	Place    problem.Place
	Attrs    []Attr
	Children []*Node
	Text     []byte // may share memory with the file
}

// An Attr is an attribute.
type Attr struct{ Name, Value string }

// Lookup returns an attribute, and whether it is there.
func (n *Node) Lookup(name string) (string, bool) {
	if n != nil {
		for _, a := range n.Attrs {
			if a.Name == name {
				return a.Value, true
			}
		}
	}
	return "", false
}

// Attr returns an attribute, or "".
func (n *Node) Attr(name string) string {
	value, _ := n.Lookup(name)
	return value
}

// Child returns the first child of a name, or nil.
func (n *Node) Child(name string) *Node {
	if n != nil {
		for _, child := range n.Children {
			if child.Name == name {
				return child
			}
		}
	}
	return nil
}

// All returns the children of a name.
func (n *Node) All(name string) (children []*Node) {
	if n != nil {
		for _, child := range n.Children {
			if child.Name == name {
				children = append(children, child)
			}
		}
	}
	return children
}

// cursor feeds the decoder a byte at a time, so that it reads nothing ahead.
type cursor struct {
	data   []byte
	offset int
}

func (c *cursor) ReadByte() (byte, error) {
	if c.offset == len(c.data) {
		return 0, io.EOF
	}
	c.offset++
	return c.data[c.offset-1], nil
}

func (c *cursor) Read(p []byte) (int, error) {
	if c.offset == len(c.data) {
		return 0, io.EOF
	}
	n := copy(p, c.data[c.offset:])
	c.offset += n
	return n, nil
}

// plainText takes the text after a start tag past the decoder, which would
// spend most of a map's reading time on it, if it has nothing to unescape.
func (c *cursor) plainText() []byte {
	rest := c.data[c.offset:]
	end := bytes.IndexByte(rest, '<')
	if end < 0 || c.data[c.offset-2] == '/' || bytes.IndexByte(rest[:end], '&') >= 0 {
		return nil
	}
	c.offset += end
	return rest[:end:end]
}

const resave = "save the file again from its editor, or mend it by hand"

// Parse returns a file's root element. Its error is a problem.Problem.
//
// The <tile gid="…"> children of <data> and <chunk>, of which there may be
// millions, become their parent's text, with a comma after each gid.
func Parse(file string, data []byte) (*Node, error) {
	input := &cursor{data: text.UTF8(data)}
	lines := text.Lines{Data: input.data}
	decoder := xml.NewDecoder(input)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	document, cell := &Node{}, &Node{}
	open, count := []*Node{document}, 0
	for {
		at := problem.Place{File: file, Line: lines.At(input.offset)}
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			if len(document.Children) != 1 {
				return nil, at.Error(resave, "the file holds %d root elements of XML instead of one", len(document.Children))
			}
			return document.Children[0], nil
		}
		if err != nil {
			at.Line = lines.At(input.offset - 1)
			if syntax := (*xml.SyntaxError)(nil); errors.As(err, &syntax) {
				err = errors.New(syntax.Msg)
			}
			return nil, at.Error(resave, "the XML is broken: %v", err)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > limit.Nesting || parent == cell {
				return nil, at.Error("flatten them", "elements nest too deeply (the limit is %d)", limit.Nesting)
			}
			if token.Name.Local == "tile" && holdsCells(parent) {
				parent.Text = append(append(parent.Text, gid(token)...), ',')
				open = append(open, cell)
				continue
			}
			if count++; count > limit.Elements {
				return nil, at.Error("split the map", "the file has more than %d elements", limit.Elements)
			}
			node := &Node{Name: token.Name.Local, Place: at, Attrs: make([]Attr, len(token.Attr))}
			for i, a := range token.Attr {
				node.Attrs[i] = Attr{a.Name.Local, a.Value}
			}
			if holdsCells(node) {
				node.Text = input.plainText()
			}
			parent.Children, open = append(parent.Children, node), append(open, node)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if parent != cell {
				parent.Text = append(parent.Text, token...)
			}
		}
	}
}

func holdsCells(n *Node) bool { return n.Name == "data" || n.Name == "chunk" }

func gid(tile xml.StartElement) string {
	for _, a := range tile.Attr {
		if a.Name.Local == "gid" && strings.TrimSpace(a.Value) != "" {
			return a.Value
		}
	}
	return "0"
}
