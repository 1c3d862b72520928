package bridge

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/dop251/goja"
)

const (
	// maxDepth bounds the nesting of a value, which a cycle passes too.
	maxDepth = 100

	// maxItems bounds the values in one, which could otherwise take hours to write.
	maxItems = 1 << 18
)

var (
	errNested = fmt.Errorf("the value holds itself, or is nested over %d deep", maxDepth)
	errHuge   = fmt.Errorf("the value has over %d parts", maxItems)

	plainObjects = reflect.TypeFor[map[string]any]()
)

// jsonBridge has the runtime's own JSON functions, whatever the script does to them.
type jsonBridge struct {
	vm               *goja.Runtime
	parse, stringify goja.Callable
}

func newJSONBridge(vm *goja.Runtime) jsonBridge {
	functions := vm.Get("JSON").ToObject(vm)
	parse, _ := goja.AssertFunction(functions.Get("parse"))
	stringify, _ := goja.AssertFunction(functions.Get("stringify"))
	return jsonBridge{vm, parse, stringify}
}

// decode may throw.
func (j jsonBridge) decode(data JSON) goja.Value {
	if data == nil {
		return goja.Undefined()
	}
	value, err := j.parse(goja.Undefined(), j.vm.ToValue(string(data)))
	if err != nil {
		panic(err)
	}
	return value
}

// encode refuses a value that would not come back the same. It may throw.
func (j jsonBridge) encode(v goja.Value) (JSON, error) {
	items := 0
	if err := check(v, 0, &items); err != nil {
		return nil, err
	}
	text, err := j.stringify(goja.Undefined(), v)
	if err != nil {
		panic(err)
	}
	return JSON(text.String()), nil
}

func check(v goja.Value, depth int, items *int) error {
	o, isObject := v.(*goja.Object)
	_, isSymbol := v.(*goja.Symbol)
	*items++
	switch {
	case depth > maxDepth:
		return errNested
	case *items > maxItems:
		return errHuge
	case v == nil || goja.IsUndefined(v):
		return errors.New("JSON cannot hold undefined; use null")
	case goja.IsNaN(v) || goja.IsInfinity(v):
		return fmt.Errorf("JSON cannot hold %v", v)
	case isSymbol || goja.IsBigInt(v):
		return errors.New("JSON cannot hold a symbol or a bigint")
	case !isObject:
		return nil
	case heldBy(v).IsValid() && heldBy(v).Type() == EntityType:
		return errors.New("JSON cannot hold an entity; use its id")
	case o.ClassName() == "Array":
		for i := range o.Get("length").ToInteger() {
			if err := check(o.GetIdx(i), depth+1, items); err != nil {
				return within(fmt.Sprint("item ", i), err)
			}
		}
		return nil
	case o.ExportType() != plainObjects || o.ClassName() != "Object" || o.GetSymbol(goja.SymToStringTag) != nil:
		return fmt.Errorf("JSON cannot hold a %s; use numbers, text, arrays and plain objects", classOf(o))
	}
	for _, key := range o.Keys() {
		if value := o.Get(key); !goja.IsUndefined(value) {
			if err := check(value, depth+1, items); err != nil {
				return within(key, err)
			}
		}
	}
	return nil
}

func within(part string, err error) error {
	if errors.Is(err, errNested) || errors.Is(err, errHuge) {
		return err
	}
	return fmt.Errorf("%.60s: %w", part, err)
}

func classOf(o *goja.Object) string {
	if tag := o.GetSymbol(goja.SymToStringTag); tag != nil {
		return tag.String()
	}
	return o.ClassName()
}

// show returns a value as text for a person.
func (j jsonBridge) show(v goja.Value) (text string) {
	items := 0
	o, isObject := v.(*goja.Object)
	thrown := j.vm.Try(func() {
		if isObject && (o.ClassName() == "Array" || o.ClassName() == "Object") && !errors.Is(check(v, 0, &items), errHuge) {
			if data, err := j.stringify(goja.Undefined(), v); err == nil {
				text = data.String()
				return
			}
		}
		text = v.String()
	})
	if thrown != nil {
		return "a value that cannot be shown"
	}
	return text
}
