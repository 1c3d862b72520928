package declare

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/everacre/everacre/api/script/internal/bridge"
	"github.com/everacre/everacre/world"
)

// nameOf returns a type's name, as "world.Message", and its argument if it has one.
func nameOf(t reflect.Type) (goName, argument string) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, argument, _ := strings.Cut(strings.TrimSuffix(t.Name(), "]"), "[")
	pkg, _, _ := strings.Cut(t.String(), ".")
	return pkg + "." + name, argument[strings.LastIndex(argument, "/")+1:]
}

// reserve returns a Go type's name in TypeScript.
func (w *Writer) reserve(goName string) string {
	_, name, _ := strings.Cut(goName, ".")
	name = cmp.Or(renamed[goName], name)
	if owner := cmp.Or(w.owners[name], goName); owner != goName {
		w.err = errors.Join(w.err, fmt.Errorf("%s and %s would both be %s", owner, goName, name))
	}
	w.owners[name] = goName
	return name
}

// name returns a type in TypeScript, where JSON is called value.
func (w *Writer) name(t reflect.Type, value string) string {
	zero := reflect.Zero(t)
	switch {
	case t == bridge.JSONType:
		return value
	case t == bridge.ShownType:
		return "unknown"
	case t == bridge.KeyType:
		return "string | number"
	case t == reflect.TypeFor[world.AnyIndex]():
		return "Key | Ranking"
	case bridge.Words[t] != nil:
		return `"` + strings.Join(bridge.Words[t], `" | "`) + `"`
	case t == bridge.TimeType, zero.CanInt(), zero.CanUint(), zero.CanFloat():
		return "number"
	case t.Implements(bridge.ErrorType):
		return "Error"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Slice, reflect.Array:
		return "Array<" + w.name(t.Elem(), value) + ">"
	case reflect.Map:
		return "Record<string, " + w.name(t.Elem(), value) + ">"
	case reflect.Func:
		return w.hook(t, value)
	case reflect.Struct:
		return w.structName(t, value)
	case reflect.Pointer:
		if bridge.Opaque(t) {
			return w.structName(t, value)
		}
		return w.name(t.Elem(), value)
	}
	if goName, _ := nameOf(t); strings.HasPrefix(goName, "world.Any") {
		return strings.TrimPrefix(goName, "world.Any")
	}
	if t.Kind() != reflect.Interface || t.NumMethod() > 0 {
		w.err = errors.Join(w.err, fmt.Errorf("a script cannot use the type %v", t))
	}
	return "any"
}

func (w *Writer) structName(t reflect.Type, value string) string {
	goName, argument := nameOf(t)
	own := argument == "" || argument == "json.RawMessage"
	if own && !w.Types[goName] {
		w.Types[goName], w.pending = true, append(w.pending, t)
	}
	if !own {
		value = w.name(argumentOf(t), value)
	}
	if argument == "" {
		return w.reserve(goName)
	}
	return w.reserve(goName) + "<" + value + ">"
}

// argumentOf returns the T of a component or message, which its last setter takes.
func argumentOf(t reflect.Type) reflect.Type {
	m, ok := t.MethodByName("Set")
	if !ok {
		m, _ = t.MethodByName("Send")
	}
	return m.Type.In(m.Type.NumIn() - 1)
}

// hook returns the type of a function that a script gives.
func (w *Writer) hook(t reflect.Type, value string) string {
	if t.NumOut() > 1 || t.NumOut() == 1 && t.Out(0) != bridge.ErrorType {
		w.err = errors.Join(w.err, fmt.Errorf("a script cannot give the function %v, since its result is ignored", t))
	}
	var parameters []string
	used := map[string]int{}
	for in := range t.Ins() {
		kind := w.name(in, value)
		name := "value"
		if in.Kind() == reflect.Pointer || in.Kind() == reflect.Struct {
			name = bridge.Name(strings.Split(kind, "<")[0])
		}
		if used[name]++; used[name] > 1 {
			name = "other" + strings.Repeat("_", used[name]-2)
		}
		parameters = append(parameters, name+": "+kind)
	}
	return "(" + strings.Join(parameters, ", ") + ") => void"
}

var reservedWords = map[string]bool{"in": true, "new": true, "class": true, "with": true, "this": true, "_": true}

// signature returns a Go function's parameters from the first on, and its result.
func (w *Writer) signature(name string, t reflect.Type, first int, n note, value string) string {
	var parameters []string
	optional := true
	for i := t.NumIn() - 1; i >= first; i-- {
		in, label := t.In(i), fmt.Sprint("a", i)
		if in == bridge.GameType {
			continue
		}
		if i-first < len(n.parameters) && !reservedWords[n.parameters[i-first]] {
			label = n.parameters[i-first]
		}
		kind := w.name(in, value)
		optional = optional && bridge.Optional(in)
		switch {
		case t.IsVariadic() && i == t.NumIn()-1:
			label = "..." + label
		case in == bridge.EntityType && bridge.MayBeAbsent[name]:
			kind += " | undefined"
		case in.Kind() == reflect.Struct && bridge.Optional(in):
			kind = "Partial<" + kind + ">"
		}
		if optional {
			label += "?"
		}
		parameters = append([]string{label + ": " + kind}, parameters...)
	}
	return "(" + strings.Join(parameters, ", ") + "): " + w.result(t, n, value)
}

func (w *Writer) result(t reflect.Type, n note, value string) string {
	var kinds []string
	absent := ""
	for i := range t.NumOut() {
		switch out := t.Out(i); {
		case out == bridge.ErrorType:
		case out.Kind() == reflect.Bool && i > 0:
			absent = " | undefined"
		case out.Kind() == reflect.Pointer && strings.Contains(n.doc, "nil"):
			kinds = append(kinds, w.name(out, value)+" | undefined")
		default:
			kinds = append(kinds, w.name(out, value))
		}
	}
	switch len(kinds) {
	case 0:
		return "void"
	case 1:
		return kinds[0] + absent
	}
	return "[" + strings.Join(kinds, ", ") + "]" + absent
}
