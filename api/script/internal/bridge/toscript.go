package bridge

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/everacre/everacre/world"
)

// toScript returns a Go value as a script sees it. It may throw.
func (r *Runtime) toScript(v reflect.Value) goja.Value {
	switch t := v.Type(); {
	case t == JSONType:
		return r.json.decode(v.Bytes())
	case t == DurationType:
		return r.vm.ToValue(float64(v.Int()) / float64(time.Millisecond))
	case t == TimeType:
		return r.vm.ToValue(v.Interface().(time.Time).UnixMilli())
	case t.Kind() == reflect.String && t.Implements(ErrorType):
		return r.errorValue(v.Interface().(error))
	case v.CanUint() && Words[t] != nil:
		return r.vm.ToValue(Words[t][v.Uint()])
	case v.CanUint():
		return r.vm.ToValue(v.Uint())
	case v.CanInt():
		return r.vm.ToValue(v.Int())
	case v.CanFloat():
		return r.vm.ToValue(v.Float())
	}
	switch v.Kind() {
	case reflect.Bool:
		return r.vm.ToValue(v.Bool())
	case reflect.String:
		return r.vm.ToValue(v.String())
	case reflect.Slice, reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = r.toScript(v.Index(i))
		}
		return r.vm.NewArray(items...)
	case reflect.Map:
		return r.mapToScript(v)
	case reflect.Struct:
		return r.structToScript(v)
	}
	return r.referenceToScript(v)
}

func (r *Runtime) referenceToScript(v reflect.Value) goja.Value {
	switch {
	case v.IsNil():
		return goja.Undefined()
	case v.Type() == EntityType:
		return r.entity(v.Interface().(*world.Entity))
	case v.Kind() == reflect.Func:
		return r.function("a function", v)
	case Opaque(v.Type()):
		return r.object(v)
	}
	return r.toScript(v.Elem())
}

func (r *Runtime) mapToScript(v reflect.Value) goja.Value {
	o, keys := r.vm.NewObject(), v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		// Set would take a builder's "__proto__" for the prototype.
		_ = o.DefineDataProperty(key.String(), r.toScript(v.MapIndex(key)), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
	}
	return o
}

func (r *Runtime) structToScript(v reflect.Value) goja.Value {
	fields := Fields(v.Type())
	if len(fields) == 0 {
		return r.object(v)
	}
	o := r.vm.NewObject()
	for _, f := range fields {
		field := v.FieldByIndex(f.Index)
		if f.Name == "Z" && field.IsZero() {
			continue // most games have no height
		}
		if value := r.toScript(field); !goja.IsUndefined(value) {
			_ = o.Set(f.Key, value)
		}
	}
	return o
}
