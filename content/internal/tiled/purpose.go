package tiled

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/text"
)

// ExportTarget returns the file that a map was last exported to, or "".
func ExportTarget(file string, data []byte) (string, error) {
	if !isJSON(text.UTF8(data)) {
		root, err := parse(file, data, "map")
		return inside(file, root.Child("editorsettings").Child("export").Attr("target")), err
	}
	root, err := jsontree.Parse(file, data)
	if err == nil && !IsMap(root) {
		err = errors.New("it is not a Tiled map")
	}
	return inside(file, root.Get("editorsettings").Get("export").Get("target").Text()), err
}

var (
	inputLayer  = regexp.MustCompile(`^input[^_]*_.`)
	outputLayer = regexp.MustCompile(`^output[^_]*_.`)
)

// IsRuleMap reports whether a map has both the input and the output layers of
// an automapping rule.
func IsRuleMap(file string, data []byte) bool {
	if !bytes.Contains(data, []byte(`"input`)) || !bytes.Contains(data, []byte(`"output`)) {
		return false
	}
	root, err := parse(file, data, "map")
	return err == nil && hasLayer(root, inputLayer) && hasLayer(root, outputLayer)
}

func hasLayer(parent *node, name *regexp.Regexp) bool {
	for _, n := range parent.Children {
		if _, isLayer := layerKinds[n.Name]; isLayer && (name.MatchString(n.Attr("name")) || hasLayer(n, name)) {
			return true
		}
	}
	return false
}
