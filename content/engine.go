package content

import "github.com/everacre/everacre/world"

// An Engine builds and runs a folder's scripts. Package api/script has one, so
// that a program with no scripts need not link it.
type Engine interface {
	// BundleScript joins the game's script and the files that it imports. Read
	// takes a path in the folder, and fails with fs.ErrNotExist for a file that is
	// not there. After an error the bundle is nil.
	BundleScript(file string, read func(string) ([]byte, error)) ([]byte, []Problem)

	// BundleClient does the same for the module that the stock page runs.
	BundleClient(file string, read func(string) ([]byte, error)) ([]byte, []Problem)

	// Load makes a game from a script's bundle, or returns why it cannot. That game's
	// hooks call out, on the world's goroutine, for as long as it is played.
	Load(bundle []byte, tables []*world.TableData, out Output) (*world.Game, []Problem)
}

// Output gets what a running script has to say. It must not block.
type Output interface {
	// Print gets a line that the script wrote to its console.
	Print(file string, line int, text string)
	// Fail gets a mistake that ended a hook.
	Fail(Problem)
}
