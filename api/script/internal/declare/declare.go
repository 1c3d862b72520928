// Package declare writes the TypeScript declarations of a module of Go values, by
// the rules of package bridge. Only tests link it.
package declare

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/everacre/everacre/api/script/internal/bridge"
)

// renamed gives the Go types whose own names would mislead or collide.
var renamed = map[string]string{
	"patch.Entity": "MapObject", "patch.Point": "MapPoint", "patch.Tile": "ObjectTile", "script.table": "Table",
	"gametest.Entity": "Seen", "gametest.Message": "Received",
}

// Writer writes modules. A type is declared in the first that uses it.
type Writer struct {
	Docs Docs

	// Types are the Go names of those that were declared, as "world.Tx".
	Types map[string]bool

	owners  map[string]string // by a type's name in TypeScript
	pending []reflect.Type
	err     error
}

// Declared returns the names of the types so far, in TypeScript.
func (w *Writer) Declared() []string { return slices.Sorted(maps.Keys(w.owners)) }

// Module returns the body of a module's declaration.
func (w *Writer) Module(pkg string, exports map[string]any) (string, error) {
	if w.Types == nil {
		w.Types, w.owners = map[string]bool{}, map[string]string{}
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		parts = append(parts, w.export(pkg, name, reflect.ValueOf(exports[name])))
	}
	var types []string
	for ; len(w.pending) > 0; w.pending = w.pending[1:] {
		types = append(types, w.declare(w.pending[0]))
	}
	return strings.Join(append(parts, types...), "\n"), w.err
}

var (
	typeArguments = regexp.MustCompile(`\[.*\]|-fm$`)
	usesT         = regexp.MustCompile(`\bT\b`)
)

func (w *Writer) export(pkg, name string, v reflect.Value) string {
	if v.Kind() != reflect.Func {
		return comment(w.Docs[pkg+"."+name].doc, name) + fmt.Sprintf("export const %s: %s;\n", bridge.Name(name), w.name(v.Type(), "any"))
	}
	goName := path.Base(typeArguments.ReplaceAllString(runtime.FuncForPC(v.Pointer()).Name(), ""))
	goName = strings.NewReplacer("(*", "", ")", "").Replace(goName)
	n, ok := w.Docs[goName]
	if !ok {
		// An instance of a generic function is named for its caller.
		if n, ok = w.Docs[pkg+".New"+name]; !ok {
			n = w.Docs[pkg+"."+name]
		}
	}
	signature, generic := w.signature(name, v.Type(), 0, n, "T"), ""
	if usesT.MatchString(signature) {
		generic = "<T = any>"
	}
	return comment(n.doc, name) + fmt.Sprintf("export function %s%s%s;\n", bridge.Name(name), generic, signature)
}

// declare returns a struct's interface.
func (w *Writer) declare(t reflect.Type) string {
	goName, argument := nameOf(t)
	var members string
	if bridge.Opaque(t) {
		members = w.methods(t, goName)
	} else {
		members = w.fields(t, goName)
	}
	name := w.reserve(goName)
	if argument != "" {
		name += "<T = any>"
	}
	return comment(w.Docs[goName].doc, "") + fmt.Sprintf("export interface %s {\n%s}\n", name, Indent(members))
}

func (w *Writer) methods(t reflect.Type, goName string) (members string) {
	value := "any"
	if _, argument := nameOf(t); argument != "" {
		value = "T"
	}
	for m := range t.Methods() {
		if bridge.ServersOwn[m.Name] {
			continue
		}
		n := w.Docs[goName+"."+m.Name]
		members += comment(n.doc, m.Name)
		if t == bridge.EntityType && slices.Contains(bridge.Properties, m.Name) {
			members += fmt.Sprintf("readonly %s: %s;\n", bridge.Name(m.Name), w.name(m.Type.Out(0), value))
		} else {
			members += bridge.Name(m.Name) + w.signature(m.Name, m.Type, 1, n, value) + ";\n"
		}
	}
	return members
}

func (w *Writer) fields(t reflect.Type, goName string) (members string) {
	for _, f := range bridge.Fields(t) {
		kind, mark := f.Type.Kind(), ""
		leftOut := f.Name == "Z" || goName == "world.Appearance" || goName == "world.ChatLine" && f.Name == "Name"
		if leftOut || kind == reflect.Func || kind == reflect.Pointer {
			mark = "?"
		}
		members += comment(w.Docs[goName+"."+f.Name].doc, "") + fmt.Sprintf("%s%s: %s;\n", f.Key, mark, w.name(f.Type, "any"))
	}
	return members
}

var (
	goWords  = strings.NewReplacer("nil", "undefined", "panics", "throws", "*/", "* /")
	goSample = regexp.MustCompile(`(?m)^\t.*\n\n?`)
)

// comment turns a Go comment into TypeScript's. If it is about a name, it starts with that.
func comment(doc, about string) string {
	doc = strings.TrimSpace(goWords.Replace(goSample.ReplaceAllString(doc, "")))
	if _, rest, ok := strings.Cut(doc, " "); ok && about != "" {
		doc = bridge.Name(about) + " " + rest
	}
	switch {
	case doc == "":
		return ""
	case !strings.Contains(doc, "\n"):
		return "/** " + doc + " */\n"
	}
	return strings.ReplaceAll("/**\n * "+strings.ReplaceAll(doc, "\n", "\n * ")+"\n */\n", " \n", "\n")
}

var lineStarts = regexp.MustCompile(`(?m)^(.)`)

// Indent indents each line that is not empty.
func Indent(text string) string { return lineStarts.ReplaceAllString(text, "  $1") }
