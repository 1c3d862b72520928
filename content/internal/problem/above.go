package problem

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// Outside makes the error for a path, written at a place, that leaves the content folder.
func (at Place) Outside(kind, written string) Problem {
	p := at.Error("copy it into the folder and refer to it by a relative path", "%s %q lies outside the content folder", kind, written)
	relative := strings.ReplaceAll(written, `\`, "/")
	if !path.IsAbs(relative) {
		for rest := path.Join(path.Dir(at.File), relative); strings.HasPrefix(rest, "../"); rest = rest[len("../"):] {
			p.above++
		}
	}
	return p
}

// MergeAbove replaces the errors about files above the content folder dir with
// one, which names the nearest folder that holds them all.
func MergeAbove(problems []Problem, dir string) []Problem {
	var others []Problem
	var highest Problem
	referrers := map[string]bool{}
	for _, p := range problems {
		if p.above == 0 {
			others = append(others, p)
			continue
		}
		referrers[p.File] = true
		if p.above > highest.above {
			highest = p
		}
	}
	if highest.above == 0 {
		return problems
	}
	switch more := len(referrers) - 1; {
	case more == 1:
		highest.What += ", and 1 more file has such a path"
	case more > 1:
		highest.What += fmt.Sprintf(", and %d more files have such paths", more)
	}
	parent := filepath.Join(dir, strings.Repeat("../", highest.above))
	if whole, err := filepath.Abs(parent); err == nil && filepath.Base(parent) == ".." {
		parent = whole // dots name nothing to the reader of a log
	}
	highest.Fix = oneLine(fmt.Sprintf("serve %s instead, or copy what the maps use into the folder", parent))
	return Sort(append(others, highest))
}
