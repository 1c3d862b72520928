package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/everacre/everacre/api/gametest"
	"github.com/everacre/everacre/api/script/internal/bridge"
	"github.com/everacre/everacre/world"
)

const testModule = "everacre/test"

// suite is the tests that one file declares.
type suite struct{ tests []namedTest }

type namedTest struct {
	name string
	run  func(*gametest.Realm) error
}

func (s *suite) exports() map[string]any {
	return map[string]any{"Test": s.add, "Equal": equal, "Ok": ok, "Throws": throws}
}

// add declares a test. It gets a new realm with the folder's maps, script and tables.
func (s *suite) add(_ *world.Game, name string, run func(*gametest.Realm) error) {
	s.tests = append(s.tests, namedTest{name, run})
}

// equal fails the test unless two values hold the same data.
func equal(got, want bridge.Shown) error {
	var a, b any
	if got == want || json.Unmarshal([]byte(got), &a) == nil && json.Unmarshal([]byte(want), &b) == nil && reflect.DeepEqual(a, b) {
		return nil
	}
	return fmt.Errorf("got %.2000s, want %.2000s", got, want)
}

// ok fails the test unless a value is one that an if takes as true.
func ok(value bridge.Shown) error {
	switch value {
	case "false", "undefined", "null", "0", "NaN", `""`:
		return fmt.Errorf("got %s, want something true", value)
	}
	return nil
}

// throws fails the test unless a function throws an error that holds some text, as
// a player's send does when the game refuses it.
func throws(run func() error, text string) error {
	err := run()
	if fault, is := errors.AsType[*bridge.Fault](err); is {
		err = fault.Err
	}
	switch {
	case err == nil:
		return fmt.Errorf("nothing was thrown, want %q", text)
	case !strings.Contains(err.Error(), text):
		return fmt.Errorf("got the error %q, want %q", err.Error(), text)
	}
	return nil
}
