package bridge

import (
	"maps"
	"reflect"
	"weak"

	"github.com/dop251/goja"

	"github.com/everacre/everacre/world"
)

// handle is an opaque Go value in a script. An entity's has its properties too.
type handle struct {
	r     *Runtime
	value reflect.Value
}

var (
	handleType = reflect.TypeFor[*handle]()
	entityKeys = []string{"id", "kind", "name"}
)

func (h *handle) Get(key string) goja.Value {
	e, isEntity := h.value.Interface().(*world.Entity)
	switch {
	case !isEntity:
		return nil
	case key == "id":
		return h.r.vm.ToValue(int64(e.ID()))
	case key == "kind":
		return h.r.vm.ToValue(e.Kind())
	case key == "name":
		return h.r.vm.ToValue(e.Name())
	}
	return nil
}

func (h *handle) Keys() []string {
	if h.value.Type() == EntityType {
		return entityKeys
	}
	return nil
}

func (h *handle) Set(key string, _ goja.Value) bool {
	panic(h.r.vm.NewTypeError("%s cannot be set on this object; keep a game's state in a component", key))
}

func (h *handle) Has(key string) bool { return h.Get(key) != nil }
func (h *handle) Delete(string) bool  { return false }

// heldBy returns the Go value that a script's object stands for, or none.
func heldBy(v goja.Value) reflect.Value {
	if o, ok := v.(*goja.Object); ok && o.ExportType() == handleType {
		return o.Export().(*handle).value
	}
	return reflect.Value{}
}

func (r *Runtime) object(v reflect.Value) *goja.Object {
	o := r.vm.NewDynamicObject(&handle{r, v})
	_ = o.SetPrototype(r.prototype(v.Type()))
	return o
}

// entities gives each entity one object for as long as the script holds that, so
// that it works as a key. Holding them all would keep them from resting.
type entities struct {
	objects map[world.ID]weak.Pointer[goja.Object]
	purgeAt int
}

func (r *Runtime) entity(e *world.Entity) *goja.Object {
	es := &r.entities
	if o := es.objects[e.ID()].Value(); o != nil && heldBy(o).Interface() == e {
		return o
	}
	if es.objects == nil {
		es.objects = map[world.ID]weak.Pointer[goja.Object]{}
	}
	if len(es.objects) >= es.purgeAt {
		maps.DeleteFunc(es.objects, func(_ world.ID, p weak.Pointer[goja.Object]) bool { return p.Value() == nil })
		es.purgeAt = 2*len(es.objects) + 1024
	}
	o := r.object(reflect.ValueOf(e))
	es.objects[e.ID()] = weak.Make(o)
	return o
}
