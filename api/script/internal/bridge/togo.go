package bridge

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
)

func absent(v goja.Value) bool { return v == nil || goja.IsUndefined(v) || goja.IsNull(v) }

func (r *Runtime) mismatch(wanted string, got goja.Value) (reflect.Value, error) {
	if goja.IsString(got) {
		return reflect.Value{}, fmt.Errorf("%s is needed, and not the text %.60q", wanted, got.String())
	}
	return reflect.Value{}, fmt.Errorf("%s is needed, and not %.60s", wanted, r.json.show(got))
}

// toGo returns a script's value as one of type t.
func (r *Runtime) toGo(v goja.Value, t reflect.Type, depth int) (reflect.Value, error) {
	if held := heldBy(v); held.IsValid() && t != AnyType && held.Type().AssignableTo(t) {
		return held, nil
	}
	out := reflect.New(t).Elem()
	switch {
	case depth > maxDepth:
		return out, errNested
	case t == ShownType && goja.IsString(v):
		data, err := r.json.encode(v)
		return reflect.ValueOf(Shown(data)), err
	case t == ShownType:
		return reflect.ValueOf(Shown(r.json.show(v))), nil
	case t == JSONType || t == AnyType:
		data, err := r.json.encode(v)
		return reflect.ValueOf(data), err
	case Words[t] != nil:
		i := slices.Index(Words[t], v.String())
		if i < 0 {
			return r.mismatch(fmt.Sprintf("one of %q", Words[t]), v)
		}
		out.SetUint(uint64(i))
		return out, nil
	case t == TimeType, out.CanInt(), out.CanUint(), out.CanFloat():
		return r.numberToGo(v, out)
	case t == EntityType:
		return r.mismatch("an entity", v)
	case Opaque(t) || t.Kind() == reflect.Interface:
		name, _, _ := strings.Cut(t.String()[strings.Index(t.String(), ".")+1:], "[")
		return r.mismatch("a "+name, v)
	}
	switch t.Kind() {
	case reflect.Bool:
		b, ok := v.Export().(bool)
		if !ok {
			return r.mismatch("true or false", v)
		}
		out.SetBool(b)
	case reflect.String:
		if !goja.IsString(v) && (t != KeyType || !goja.IsNumber(v)) {
			return r.mismatch("text", v)
		}
		out.SetString(v.String())
	case reflect.Func:
		call, ok := goja.AssertFunction(v)
		if !ok {
			return r.mismatch("a function", v)
		}
		return r.hook(call, t), nil
	case reflect.Pointer:
		value, err := r.toGo(v, t.Elem(), depth)
		if err != nil {
			return out, err
		}
		out.Set(reflect.New(t.Elem()))
		out.Elem().Set(value)
	case reflect.Slice, reflect.Array:
		return r.listToGo(v, out, depth+1)
	default:
		return r.objectToGo(v, out, depth+1)
	}
	return out, nil
}

func (r *Runtime) numberToGo(v goja.Value, out reflect.Value) (reflect.Value, error) {
	if !goja.IsNumber(v) || goja.IsNaN(v) || goja.IsInfinity(v) {
		return r.mismatch("a number", v)
	}
	n := v.ToFloat()
	switch t := out.Type(); {
	case out.CanFloat():
		out.SetFloat(n)
	case t == TimeType:
		out.Set(reflect.ValueOf(time.UnixMilli(int64(n))))
	case t == DurationType && math.Abs(n) < float64(math.MaxInt64/time.Millisecond):
		out.SetInt(int64(n * float64(time.Millisecond)))
	case t == DurationType || math.Abs(n) > 1<<53 || out.CanInt() && out.OverflowInt(int64(n)) || out.CanUint() && (n < 0 || out.OverflowUint(uint64(n))):
		return out, fmt.Errorf("%v is out of range", v)
	case n != math.Trunc(n):
		return r.mismatch("a whole number", v)
	case out.CanInt():
		out.SetInt(int64(n))
	default:
		out.SetUint(uint64(n))
	}
	return out, nil
}

func (r *Runtime) listToGo(v goja.Value, out reflect.Value, depth int) (reflect.Value, error) {
	o, ok := v.(*goja.Object)
	if !ok || o.ClassName() != "Array" {
		return r.mismatch("an array", v)
	}
	length := o.Get("length").ToInteger()
	if out.Kind() == reflect.Array && length != int64(out.Len()) {
		return r.mismatch(fmt.Sprint("an array of ", out.Len()), v)
	}
	for i := range length {
		item, err := r.toGo(orUndefined(o.GetIdx(i)), out.Type().Elem(), depth)
		switch {
		case err != nil:
			return out, fmt.Errorf("item %d: %w", i, err)
		case out.Kind() == reflect.Array:
			out.Index(int(i)).Set(item)
		default:
			out = reflect.Append(out, item)
		}
	}
	return out, nil
}

func orUndefined(v goja.Value) goja.Value {
	if v == nil {
		return goja.Undefined()
	}
	return v
}

func (r *Runtime) objectToGo(v goja.Value, out reflect.Value, depth int) (reflect.Value, error) {
	o, ok := v.(*goja.Object)
	t := out.Type()
	switch {
	case IsPosition(t) && heldBy(v).IsValid():
		return out, errors.New("a place is needed; for an entity's, call its place()")
	case IsPosition(t) && (!ok || absent(o.Get("x")) || absent(o.Get("y"))):
		return r.mismatch("a place with x and y", v)
	case t == placeType && absent(o.Get("map")):
		return r.mismatch(`a place with a map, which is "" for nowhere,`, v)
	case !ok || heldBy(v).IsValid() || o.ClassName() != "Object":
		return r.mismatch("an object", v)
	case t.Kind() == reflect.Map:
		out.Set(reflect.MakeMap(t))
	}
	for _, key := range o.Keys() {
		if err := r.setProperty(out, key, o.Get(key), depth); err != nil {
			return out, fmt.Errorf("%.60s: %w", key, err)
		}
	}
	return out, nil
}

func (r *Runtime) setProperty(out reflect.Value, key string, v goja.Value, depth int) error {
	t := out.Type()
	if t.Kind() == reflect.Map {
		value, err := r.toGo(v, t.Elem(), depth)
		if err == nil {
			out.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), value)
		}
		return err
	}
	fields := Fields(t)
	i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key })
	if i < 0 && !IsPosition(t) {
		var keys []string
		for _, f := range fields {
			keys = append(keys, f.Key)
		}
		return fmt.Errorf("there is no such property; these are: %s", strings.Join(keys, ", "))
	}
	if i < 0 || absent(v) {
		return nil
	}
	value, err := r.toGo(v, fields[i].Type, depth)
	if err == nil {
		out.FieldByIndex(fields[i].Index).Set(value)
	}
	return err
}
