package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/dop251/goja"
)

// bundleName is the file of whatever has no place in a source file.
const bundleName = "everacre-bundle"

// Position is a line of a source file. It is the zero value if none is known.
type Position struct {
	File string
	Line int
}

// A Fault is a script's failure, and where it happened.
type Fault struct {
	Position
	Err error

	in *Runtime
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s:%d: %v", f.File, f.Line, f.Err)
}

func (f *Fault) Unwrap() error { return f.Err }

var errTooDeep = fmt.Errorf("calls are nested over %d deep; the recursion may be endless", maxCalls)

// throw throws an error in the script. Only a function that it called may do so.
func (r *Runtime) throw(err error) { panic(r.errorValue(err)) }

func (r *Runtime) errorValue(err error) *goja.Object {
	thrown := r.vm.NewGoError(err)
	_ = thrown.Set("name", "Error")
	return thrown
}

// here returns where the script is.
func (r *Runtime) here() Position { return cmp.Or(positionOf(r.vm.CaptureCallStack(4, nil)), r.start) }

func positionOf(stack []goja.StackFrame) Position {
	for _, frame := range stack {
		if at := frame.Position(); at.Line > 0 && at.Filename != bundleName {
			file := strings.TrimPrefix(at.Filename, "folder:///")
			if plain, err := url.PathUnescape(file); err == nil {
				file = plain
			}
			return Position{file, at.Line}
		}
	}
	return Position{}
}

func (r *Runtime) faultAt(stack []goja.StackFrame, err error) *Fault {
	return &Fault{positionOf(stack), err, r}
}

// faultOf explains what a call into the script returned, which may be nil.
func (r *Runtime) faultOf(err error) *Fault {
	var inner *Fault
	switch err := err.(type) { //nolint:errorlint // only goja's outermost error has the stack
	case nil:
		return nil
	case *Fault:
		return err
	case *goja.InterruptedError:
		return r.faultAt(err.Stack(), err.Unwrap())
	case *goja.StackOverflowError:
		return r.faultAt(err.Stack(), errTooDeep)
	case *goja.Exception:
		cause := r.causeOf(err.Value())
		if errors.As(cause, &inner) && inner.in == r {
			return inner // a hook within this one failed
		}
		return r.faultAt(err.Stack(), cause)
	default:
		return r.faultAt(nil, err)
	}
}

// causeOf returns the Go error that a thrown value holds, or else its text.
func (r *Runtime) causeOf(thrown goja.Value) error {
	if o, ok := thrown.(*goja.Object); ok && o.ClassName() == "Error" {
		var cause error
		_ = r.vm.Try(func() {
			if value := o.Get("value"); value != nil {
				cause, _ = value.Export().(error)
			}
		})
		if cause != nil {
			return cause
		}
	}
	return fmt.Errorf("%.1000s", r.json.show(thrown))
}
