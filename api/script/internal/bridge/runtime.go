// Package bridge lets JavaScript call Go, and Go call it back as hooks. It works
// by reflection, so a method that the package world gains is a script's at once.
package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/everacre/everacre/world"
)

// maxCalls bounds the depth of recursion.
const maxCalls = 1000

// Options describe a Runtime.
type Options struct {
	// Limit is for how long loading, or a hook, may run.
	Limit time.Duration
	// Print gets what the script writes to its console.
	Print func(at Position, text string)
	// Failed gets each mistake that ends a hook.
	Failed func(*Fault)
}

// Runtime runs one script. One goroutine may use it at a time.
type Runtime struct {
	// Game collects what the script declares while it loads.
	Game *world.Game

	vm      *goja.Runtime
	options Options
	loaded  bool
	start   Position
	modules map[string]*goja.Object

	prototypes map[reflect.Type]*goja.Object
	entities   entities
	json       jsonBridge
	hooks      hooks
}

func init() {
	// Nothing else interrupts a regular expression.
	regexp2.DefaultMatchTimeout = time.Second
}

// New returns a Runtime with no modules.
func New(options Options) *Runtime {
	r := &Runtime{
		Game: &world.Game{}, vm: goja.New(), options: options,
		modules: map[string]*goja.Object{}, prototypes: map[reflect.Type]*goja.Object{},
	}
	r.vm.SetMaxCallStackSize(maxCalls)
	r.vm.SetParserOptions(parser.WithDisableSourceMaps) // a map's name in eval would be read as a file
	r.json = newJSONBridge(r.vm)
	r.prepareHooks()
	r.addConsole()
	return r
}

// Provide makes a module of Go values, by their Go names.
func (r *Runtime) Provide(module string, exports map[string]any) {
	o := r.vm.NewObject()
	for name, value := range exports {
		v := reflect.ValueOf(value)
		if v.Kind() == reflect.Func {
			_ = o.Set(Name(name), r.function(name, v))
		} else {
			_ = o.Set(Name(name), r.toScript(v))
		}
	}
	r.modules[module] = o
}

// Load runs a bundle's top level. Afterwards the script can declare nothing more.
// Whatever has no known place is said to be at start.
func (r *Runtime) Load(bundle []byte, start Position) *Fault {
	r.start = start
	defer func() { r.loaded = true }()
	fault := r.run(bundle)
	if fault != nil {
		fault.Position = cmp.Or(fault.Position, start)
	}
	return fault
}

func (r *Runtime) run(bundle []byte) *Fault {
	_ = r.vm.Set("require", func(name string) *goja.Object {
		if r.modules[name] == nil {
			r.throw(fmt.Errorf("the module %q cannot be used here", name))
		}
		return r.modules[name]
	})
	noFiles := parser.WithSourceMapLoader(func(string) ([]byte, error) { return nil, errors.ErrUnsupported })
	tree, err := goja.Parse(bundleName, string(bundle), noFiles)
	if err != nil {
		return r.faultOf(err)
	}
	program, err := goja.CompileAST(tree, true)
	if err != nil {
		return r.faultOf(err)
	}
	return r.faultOf(r.bounded(func() error {
		_, err := r.vm.RunProgram(program)
		return err
	}))
}

func (r *Runtime) addConsole() {
	console := r.vm.NewObject()
	write := func(call goja.FunctionCall) goja.Value {
		text := ""
		for i, value := range call.Arguments {
			if i > 0 {
				text += " "
			}
			text += r.json.show(value)
		}
		r.options.Print(r.here(), text)
		return goja.Undefined()
	}
	for _, name := range []string{"log", "debug", "info", "warn", "error"} {
		_ = console.Set(name, write)
	}
	_ = r.vm.Set("console", console)
}
