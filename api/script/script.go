// Package script runs a folder's TypeScript or JavaScript as a game:
//
//	server, err := api.New(api.Config{Dir: "my-world", Scripts: script.Engine{}})
//
// A script is bundled by esbuild and run by goja. It has the package world as the
// module "everacre/server", and no files or network. It is trusted like the
// server's own code: its time is bounded, and its memory is not.
package script

import (
	"bytes"
	"cmp"
	"time"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/everacre/everacre/api/script/internal/bridge"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/world"
)

// Engine is a content.Engine. Its zero value is ready.
type Engine struct {
	// Limit is for how long a hook, or a script's top level, may run: 1 s by default.
	Limit time.Duration
}

// BundleScript joins the game's script and the files that it imports.
func (Engine) BundleScript(file string, read func(string) ([]byte, error)) ([]byte, []content.Problem) {
	return bundle(file, &sources{read: read}, esbuild.BuildOptions{
		Format: esbuild.FormatIIFE, Platform: esbuild.PlatformNeutral, Target: esbuild.ES2017,
		Sourcemap: esbuild.SourceMapInline, SourcesContent: esbuild.SourcesContentExclude,
		Banner: map[string]string{"js": urlPathOf(file)}, // a comment, for a mistake that has no place
	})
}

// Load runs a bundle's top level, and returns the game that it declares.
func (e Engine) Load(bundle []byte, tables []*world.TableData, out content.Output) (*world.Game, []content.Problem) {
	r := e.runtime(tables, out)
	if fault := r.Load(bundle, startOf(bundle)); fault != nil {
		return nil, []content.Problem{problemOf(fault)}
	}
	return r.Game, nil
}

func (e Engine) runtime(tables []*world.TableData, out content.Output) *bridge.Runtime {
	r := bridge.New(bridge.Options{
		Limit:  cmp.Or(e.Limit, time.Second),
		Print:  func(at bridge.Position, text string) { out.Print(at.File, at.Line, text) },
		Failed: func(fault *bridge.Fault) { out.Fail(problemOf(fault)) },
	})
	r.Provide(serverModule, serverExports(r.Game, tables))
	return r
}

func startOf(bundle []byte) bridge.Position {
	banner, _, _ := bytes.Cut(bundle, []byte("\n"))
	return bridge.Position{File: fileOf(string(banner)), Line: 1}
}

func problemOf(fault *bridge.Fault) content.Problem {
	return content.Problem{File: fault.File, Line: fault.Line, What: fault.Err.Error(), Fix: "correct the script and save"}
}
