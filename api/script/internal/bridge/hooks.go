package bridge

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/dop251/goja"

	"github.com/everacre/everacre/world"
)

// A hook that has run too long twice in a row is refused for this long after each
// further time. Else one endless Think in many monsters would stop the realm.
const suspension = 10 * time.Second

var (
	errTooLong = errors.New("the script ran too long")
	errPromise = errors.New("a hook must finish at once, so it cannot be async or return a promise; use a timer to wait")
	promises   = reflect.TypeFor[*goja.Promise]()
)

// hooks is the state of the calls from Go into the script.
type hooks struct {
	depth int
	tx    *world.Tx // of the outermost hook

	alarm *time.Timer
	rang  chan struct{}

	rejected *Fault // a promise that failed with nobody to catch it
}

func (r *Runtime) prepareHooks() {
	h := &r.hooks
	vm, rang, tooLong := r.vm, make(chan struct{}), fmt.Errorf("%w, over %v; a loop may be endless", errTooLong, r.options.Limit)
	h.rang, h.alarm = rang, time.AfterFunc(time.Hour, func() {
		vm.Interrupt(tooLong)
		rang <- struct{}{}
	})
	h.alarm.Stop()
	r.vm.SetPromiseRejectionTracker(func(p *goja.Promise, operation goja.PromiseRejectionOperation) {
		h.rejected = nil
		if operation == goja.PromiseRejectionReject {
			h.rejected = r.faultAt(r.vm.CaptureCallStack(4, nil), fmt.Errorf("%w, and this one failed: %s", errPromise, r.json.show(p.Result())))
		}
	})
	// In a hook, Date and Math.random are the world's, so that a test repeats.
	r.vm.SetTimeSource(func() time.Time {
		if h.tx == nil {
			return time.Now()
		}
		return h.tx.Now()
	})
	r.vm.SetRandSource(func() float64 {
		if h.tx == nil {
			return rand.Float64()
		}
		return h.tx.Rand().Float64()
	})
}

// bounded runs a call into the script within the time limit, which the calls
// inside it share.
func (r *Runtime) bounded(call func() error) (err error) {
	h := &r.hooks
	if h.depth++; h.depth > 1 {
		defer func() { h.depth-- }()
		return call()
	}
	h.alarm.Reset(r.options.Limit)
	defer func() {
		if !h.alarm.Stop() {
			<-h.rang // a late interrupt would end the next hook
			r.vm.ClearInterrupt()
		}
		if err == nil && h.rejected != nil {
			err = h.rejected
		}
		h.depth, h.rejected = 0, nil
	}()
	return call()
}

// callback is a script's function that Go holds.
type callback struct {
	r     *Runtime
	call  goja.Callable
	given Position // where the script handed it over

	overruns int
	resumeAt time.Time
	overrun  *Fault
}

// hook returns a Go function of some type, whose result is an error or none.
func (r *Runtime) hook(call goja.Callable, t reflect.Type) reflect.Value {
	c := &callback{r: r, call: call, given: r.here()}
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		switch fault := c.run(in); {
		case t.NumOut() == 0 && fault != nil:
			panic(fault)
		case t.NumOut() == 0:
			return nil
		case fault != nil:
			return []reflect.Value{reflect.ValueOf(fault).Convert(ErrorType)}
		}
		return []reflect.Value{reflect.Zero(ErrorType)}
	})
}

func (c *callback) run(in []reflect.Value) *Fault {
	r := c.r
	if c.overruns > 1 && time.Now().Before(c.resumeAt) {
		return c.overrun
	}
	if len(in) > 0 && in[0].Type() == txType && r.hooks.tx == nil {
		r.hooks.tx = in[0].Interface().(*world.Tx)
		defer func() { r.hooks.tx = nil }()
	}
	fault := r.faultOf(r.bounded(func() error { return c.invoke(in) }))
	if fault == nil || !errors.Is(fault, errTooLong) {
		c.overruns = 0
	} else {
		c.overruns, c.resumeAt, c.overrun = c.overruns+1, time.Now().Add(suspension), fault
	}
	if fault != nil && fault.File == "" {
		fault.Position = c.given
	}
	if fault != nil && r.hooks.depth == 0 && !errors.As(fault, new(world.Refusal)) {
		r.options.Failed(fault)
	}
	return fault
}

func (c *callback) invoke(in []reflect.Value) error {
	args := make([]goja.Value, len(in))
	if thrown := c.r.vm.Try(func() {
		for i, value := range in {
			args[i] = c.r.toScript(value)
		}
	}); thrown != nil {
		return thrown
	}
	result, err := c.call(goja.Undefined(), args...)
	if o, ok := result.(*goja.Object); ok && o.ExportType() == promises {
		return errPromise
	}
	return err
}
