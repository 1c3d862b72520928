package script

import (
	"encoding/json"
	"fmt"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/everacre/everacre/content"
)

const (
	clientModule = "everacre/client"
	clientSource = "export const { session, stage, signal, el, css } = __everacre"
)

// BundleClient joins the page's module and the files that it imports. The result's
// default export runs it, given what api/web/client/module/host.js has for it.
// Players download it, so it holds no comment, and its source map no source.
func (Engine) BundleClient(file string, read func(string) ([]byte, error)) ([]byte, []content.Problem) {
	return bundle(file, &sources{read: read, public: true}, esbuild.BuildOptions{
		// Imported, it leaves no export of its own inside that function.
		Stdin:  &esbuild.StdinOptions{Contents: "import " + quoted("./"+file)},
		Format: esbuild.FormatESModule, Target: esbuild.ES2022, MinifyWhitespace: true, Charset: esbuild.CharsetUTF8,
		Sourcemap: esbuild.SourceMapInline, SourcesContent: esbuild.SourcesContentExclude, LegalComments: esbuild.LegalCommentsNone,
		Banner: map[string]string{"js": "export default async(__everacre)=>{"}, Footer: map[string]string{"js": "}"},
		Define: pageGlobals(),
	})
}

// pageGlobals leads a module to timers and listeners that end when it is replaced.
// The page gives them in api/web/client/module/scope.js.
func pageGlobals() map[string]string {
	replaced := map[string]string{"document.addEventListener": "__everacre.addDocumentListener"}
	for _, name := range []string{
		"setTimeout", "clearTimeout", "setInterval", "clearInterval", "requestAnimationFrame", "cancelAnimationFrame", "addEventListener",
	} {
		for _, owner := range []string{"", "window.", "self.", "globalThis."} {
			replaced[owner+name] = "__everacre." + name
		}
	}
	return replaced
}

// styleModule is what a client module gets for importing a style sheet.
func styleModule(rules string) string {
	return fmt.Sprintf("import { css } from %q; css(%s);", clientModule, quoted(rules))
}

// quoted returns a JavaScript string.
func quoted(text string) string {
	data, _ := json.Marshal(text) // a string always can be
	return string(data)
}
