// Package yamltree parses YAML into values that know their lines.
package yamltree

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
)

// A Kind is a sort of value.
type Kind int

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

// A Node is a value, with aliases and merges resolved.
type Node struct {
	Kind   Kind
	Place  problem.Place
	Text   string  // a scalar as it was written, without quotes
	Value  any     // a scalar as a bool, float64 or string
	Block  bool    // whether Text starts on the line after Place
	Folded bool    // whether it is a block whose lines are joined, as after >
	Items  []*Node // a list's items, or a mapping's values
	Keys   []*Node

	size, depth int // with aliases expanded

	// For a key: how far it is indented, and the file's lines after its own.
	indent int
	later  []string
}

const mend = "check the indentation, and put quotes around characters such as # and *"

// YAML allows only plain spaces in indentation and after a sign, but people type
// tabs, and paste no-break spaces from web pages.
var (
	oddSpaces   = regexp.MustCompile(`(?m)^[ \x{a0}\t]*[\x{a0}\t]|[:,-]\x{a0}`)
	plainSpaces = strings.NewReplacer("\t", "  ", "\u00a0", " ")
)

// Parse reads a file's only document. Its error is a problem.Problem.
func Parse(file string, data []byte) (root *Node, err error) {
	b := &builder{file: file, anchors: map[string]*Node{}}
	// The library has had panics on odd input, and a save must not end the server.
	defer func() {
		if recover() != nil {
			root, err = nil, b.place(nil).Error(mend, "the YAML is broken")
		}
	}()
	data = bytes.ReplaceAll(text.UTF8(data), []byte("\r\n"), []byte("\n"))
	if bytes.ContainsAny(data, "\t\u00a0") {
		data = []byte(oddSpaces.ReplaceAllStringFunc(string(data), plainSpaces.Replace))
	}
	b.lines = strings.Split(string(data), "\n")
	if signs(data) > 3*limit.YAMLValues {
		return nil, tooMany(b.place(nil))
	}
	tokens := lexer.Tokenize(string(data))
	if err := b.bounded(tokens); err != nil {
		return nil, err
	}
	if t := unquotedColor(tokens); t != nil {
		return nil, b.place(t).Error(`write it as "#rrggbb", with the quotes`, "YAML reads the colour #%s as a comment", hexColor.FindString(t.Value))
	}
	parsed, err := parser.Parse(tokens, 0)
	if syntax := yaml.Error(nil); errors.As(err, &syntax) {
		return nil, b.place(syntax.GetToken()).Error(mend, "the YAML is broken: %s", syntax.GetMessage())
	} else if err != nil {
		return nil, b.place(nil).Error(mend, "the YAML is broken: %v", err)
	}
	root = &Node{Place: b.place(nil)}
	for _, doc := range parsed.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		if root.Kind != Null {
			return nil, b.place(doc.Body.GetToken()).Error("keep one in each file", "the file holds several YAML documents")
		}
		root = b.node(doc.Body)
	}
	return root, b.err
}

var hexColor = regexp.MustCompile(`^(?i:[0-9a-f]{6}([0-9a-f]{2})?\b|[0-9a-f]{3}$)`)

// unquotedColor finds a comment that was meant as a key's value.
func unquotedColor(tokens token.Tokens) *token.Token {
	for _, t := range tokens {
		if t.Type == token.CommentType && t.Prev != nil && t.Prev.Type == token.MappingValueType &&
			t.Prev.Position.Line == t.Position.Line && hexColor.MatchString(t.Value) {
			return t
		}
	}
	return nil
}

type builder struct {
	file    string
	lines   []string
	anchors map[string]*Node
	err     error
}

func (b *builder) place(t *token.Token) problem.Place {
	if t == nil || t.Position == nil {
		return problem.Place{File: b.file, Line: 1}
	}
	return problem.Place{File: b.file, Line: t.Position.Line}
}

func (b *builder) node(source ast.Node) *Node {
	if source == nil || b.err != nil {
		return &Node{Place: b.place(nil)}
	}
	n := &Node{Place: b.place(source.GetToken()), size: 1}
	switch source := source.(type) {
	case *ast.NullNode:
		n.Text = source.Token.Value
	case *ast.AnchorNode:
		n = b.node(source.Value)
		b.anchors[source.Name.GetToken().Value] = n
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if target := b.anchors[name]; target != nil {
			return target
		}
		b.err = n.Place.Error("define it earlier with &, or put quotes around the text", "there is no anchor %q", name)
	case *ast.TagNode:
		if n = b.node(source.Value); source.Start.Value == "!!str" && n.Kind == Scalar {
			n.Value = n.Text
		}
	case *ast.MappingKeyNode:
		return b.node(source.Value)
	case *ast.SequenceNode:
		n.Kind = List
		for _, item := range source.Values {
			b.add(n, b.node(item))
		}
	case *ast.MappingValueNode:
		b.mapping(n, []*ast.MappingValueNode{source})
	case *ast.MappingNode:
		b.mapping(n, source.Values)
	case *ast.LiteralNode:
		n.Kind, n.Text, n.Value, n.Block = Scalar, source.Value.Value, source.Value.Value, true
		n.Folded = source.Start.Type == token.FoldedType
	case ast.ScalarNode:
		n.Kind, n.Text = Scalar, source.GetToken().Value
		n.Value = scalar(source, n.Text)
	}
	n.size += len(n.Text) / 256 // so that aliases cannot repeat a long text for free
	return n
}

func (b *builder) key(source ast.Node) *Node {
	key := *b.node(source)
	if t := source.GetToken(); t != nil && t.Position != nil {
		key.indent, key.later = t.Position.Column-1, b.lines[min(t.Position.Line, len(b.lines)):]
	}
	return &key
}

// LinesUnder returns the lines that are indented under a key, as they were
// typed: with comments, and without blank lines.
func (n *Node) LinesUnder() (lines []string) {
	for _, line := range n.later {
		content := strings.TrimLeft(line, " ")
		if content == "" {
			continue
		}
		if len(line)-len(content) <= n.indent {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

func scalar(source ast.ScalarNode, written string) any {
	switch source.(type) {
	case *ast.InfinityNode, *ast.NanNode:
		return written
	}
	switch value := source.GetValue().(type) {
	case bool, float64:
		return value
	case int64:
		return float64(value)
	case uint64:
		return float64(value)
	}
	return written
}

func (b *builder) add(parent, child *Node) {
	parent.Items = append(parent.Items, child)
	parent.size, parent.depth = parent.size+child.size, max(parent.depth, child.depth+1)
	switch {
	case b.err != nil:
	case parent.size > limit.YAMLValues:
		b.err = tooMany(parent.Place)
	case parent.depth > limit.Nesting:
		b.err = tooDeep(parent.Place)
	}
}

func (b *builder) mapping(n *Node, pairs []*ast.MappingValueNode) {
	n.Kind = Mapping
	var merged []*Node
	seen := map[string]bool{}
	put := func(key, value *Node) {
		if !seen[key.Text] && b.err == nil {
			seen[key.Text], n.Keys = true, append(n.Keys, key)
			b.add(n, value)
		}
	}
	for _, pair := range pairs {
		if !pair.Key.IsMergeKey() {
			put(b.key(pair.Key), b.node(pair.Value))
		} else if value := b.node(pair.Value); value.Kind == List {
			merged = append(merged, value.Items...)
		} else {
			merged = append(merged, value)
		}
	}
	for _, other := range merged {
		for i, key := range other.Keys {
			put(key, other.Items[i])
		}
	}
}

// Get returns a mapping's value, or nil if that is absent or null. Letter case,
// and the difference between "_", "-" and " ", do not matter.
func (n *Node) Get(key string) *Node {
	i := n.find(key)
	if i < 0 || n.Items[i].Kind == Null {
		return nil
	}
	return n.Items[i]
}

// Key returns a mapping's key itself, or nil.
func (n *Node) Key(key string) *Node {
	if i := n.find(key); i >= 0 {
		return n.Keys[i]
	}
	return nil
}

func (n *Node) find(key string) int {
	if n == nil {
		return -1
	}
	return slices.IndexFunc(n.Keys, func(k *Node) bool { return plainKey(k.Text) == key })
}

var separators = strings.NewReplacer("-", "_", " ", "_")

func plainKey(key string) string { return separators.Replace(strings.ToLower(key)) }
