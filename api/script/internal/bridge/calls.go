package bridge

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/dop251/goja"
)

var errLate = errors.New("components, messages, hooks and the like are declared at the top of a script, and not in a hook")

// function returns a Go function as a script's.
func (r *Runtime) function(name string, f reflect.Value) goja.Value {
	return r.vm.ToValue(func(call goja.FunctionCall) goja.Value { return r.call(name, f, nil, call.Arguments) })
}

// prototype returns the methods of an opaque type.
func (r *Runtime) prototype(t reflect.Type) *goja.Object {
	if known := r.prototypes[t]; known != nil {
		return known
	}
	o := r.vm.NewObject()
	for method := range t.Methods() {
		if ServersOwn[method.Name] || t == EntityType && slices.Contains(Properties, method.Name) {
			continue
		}
		_ = o.Set(Name(method.Name), func(call goja.FunctionCall) goja.Value {
			this := heldBy(call.This)
			if !this.IsValid() || this.Type() != t {
				r.throw(fmt.Errorf("%s was called without its object; write (...) => thing.%[1]s(...)", Name(method.Name)))
			}
			if t == GameType && r.loaded {
				r.throw(errLate)
			}
			return r.call(method.Name, method.Func, []reflect.Value{this}, call.Arguments)
		})
	}
	r.prototypes[t] = o
	return o
}

// call calls f with the arguments in, and then with a script's.
func (r *Runtime) call(name string, f reflect.Value, in []reflect.Value, args []goja.Value) goja.Value {
	t := f.Type()
	for position := 0; len(in) < t.NumIn() || t.IsVariadic(); {
		want := t.In(min(len(in), t.NumIn()-1))
		if t.IsVariadic() && len(in) >= t.NumIn()-1 {
			if position >= len(args) {
				break
			}
			want = want.Elem()
		}
		if want == GameType {
			if r.loaded {
				r.throw(errLate)
			}
			in = append(in, reflect.ValueOf(r.Game))
			continue
		}
		value, err := r.argument(name, args, position, want)
		position++
		if err != nil {
			r.throw(fmt.Errorf("argument %d of %s: %w", position, Name(name), err))
		}
		in = append(in, value)
	}
	return r.result(r.guarded(f, in))
}

func (r *Runtime) argument(name string, args []goja.Value, position int, want reflect.Type) (reflect.Value, error) {
	given := goja.Undefined()
	switch {
	case position < len(args):
		given = args[position]
	case want == JSONType || want == AnyType:
		given = goja.Null()
	case Optional(want):
		return reflect.Zero(want), nil
	}
	if want == EntityType && MayBeAbsent[name] && absent(given) || name == "SetComponent" && want == JSONType && goja.IsUndefined(given) {
		return reflect.Zero(want), nil
	}
	return r.toGo(given, want, 0)
}

// guarded throws what f panics with, which would otherwise pass every catch.
func (r *Runtime) guarded(f reflect.Value, in []reflect.Value) []reflect.Value {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case goja.Value, *goja.Exception, *goja.InterruptedError, *goja.StackOverflowError:
			panic(cause)
		case error:
			r.throw(cause)
		default:
			r.throw(fmt.Errorf("%v", cause))
		}
	}()
	return f.Call(in)
}

// result throws a last error, and gives undefined for a last false after a value.
// Several values become an array.
func (r *Runtime) result(out []reflect.Value) goja.Value {
	if last := len(out) - 1; last >= 0 && out[last].Type() == ErrorType {
		if !out[last].IsNil() {
			r.throw(out[last].Interface().(error))
		}
		out = out[:last]
	}
	if last := len(out) - 1; last >= 1 && out[last].Kind() == reflect.Bool {
		if !out[last].Bool() {
			return goja.Undefined()
		}
		out = out[:last]
	}
	switch len(out) {
	case 0:
		return goja.Undefined()
	case 1:
		return r.toScript(out[0])
	}
	items := make([]any, len(out))
	for i, value := range out {
		items[i] = r.toScript(value)
	}
	return r.vm.NewArray(items...)
}
