package script

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/everacre/everacre/content"
)

// folderSpace keeps esbuild off the disk: it reads only what the plugin gives it.
const folderSpace = "folder"

var loaders = map[string]esbuild.Loader{
	".ts": esbuild.LoaderTS, ".mts": esbuild.LoaderTS, ".js": esbuild.LoaderJS, ".mjs": esbuild.LoaderJS, ".json": esbuild.LoaderJSON,
}

// bundle joins a module and all that it imports from the folder, in some format.
// For the server, it leaves alone the imports that start with "everacre/".
func bundle(entry string, files *sources, options esbuild.BuildOptions) ([]byte, []content.Problem) {
	files.texts = map[string]string{}
	options.Bundle, options.Outfile = true, "bundle.js"
	if options.Stdin == nil {
		options.EntryPoints = []string{entry}
	}
	options.Plugins = []esbuild.Plugin{{Name: "folder", Setup: func(build esbuild.PluginBuild) {
		build.OnResolve(esbuild.OnResolveOptions{Filter: "."}, files.resolve)
		build.OnLoad(esbuild.OnLoadOptions{Filter: "."}, files.load)
	}}}
	result := esbuild.Build(options)
	problems := append(problemsOf(entry, result.Errors, false), problemsOf(entry, result.Warnings, true)...)
	if len(result.Errors) > 0 {
		return nil, problems
	}
	return result.OutputFiles[0].Contents, problems
}

func problemsOf(entry string, messages []esbuild.Message, warning bool) (problems []content.Problem) {
	for _, m := range messages {
		p := content.Problem{File: entry, Line: 1, What: m.Text, Fix: "correct it and save", Warning: warning}
		if at := m.Location; at != nil {
			p.File, p.Line = fileOf(at.File), at.Line
		}
		problems = append(problems, p)
	}
	return problems
}

// A file's path in esbuild is a URL's, so that any name survives the source map.
func urlPathOf(file string) string { return "//" + (&url.URL{Path: "/" + file}).EscapedPath() }

func fileOf(urlPath string) string {
	file, _ := url.PathUnescape(strings.TrimLeft(strings.TrimPrefix(urlPath, folderSpace+":"), "/"))
	return file
}

// sources are the files that one build has read. esbuild calls from many goroutines.
type sources struct {
	mu     sync.Mutex
	read   func(file string) ([]byte, error)
	texts  map[string]string
	public bool // whether the bundle is for a page
}

func (s *sources) resolve(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
	written := args.Path
	file := path.Join(path.Dir(fileOf(args.Importer)), written)
	switch relative := strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../"); {
	case args.Kind == esbuild.ResolveEntryPoint:
		file = strings.TrimPrefix(written, "./")
	case written == serverModule && s.public:
		return esbuild.OnResolveResult{}, fmt.Errorf("players download the client module, so no file that it imports may use %q", written)
	case written == clientModule && s.public:
		return esbuild.OnResolveResult{Path: clientModule, Namespace: folderSpace}, nil
	case strings.HasPrefix(written, "everacre/") && s.public:
		return esbuild.OnResolveResult{}, fmt.Errorf("there is no module %q; the page has %q", written, clientModule)
	case strings.HasPrefix(written, "everacre/"):
		return esbuild.OnResolveResult{Path: written, External: true}, nil
	case !relative || !fs.ValidPath(file):
		return esbuild.OnResolveResult{}, fmt.Errorf("%q is outside the folder; a script imports only the folder's files, by paths that start with ./ or ../", written)
	}
	file, err := s.find(file)
	return esbuild.OnResolveResult{Path: urlPathOf(file), Namespace: folderSpace}, err
}

// find tries the endings that TypeScript does.
func (s *sources) find(file string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	names := []string{file, file + ".ts", file + ".js", strings.TrimSuffix(file, ".js") + ".ts", file + "/index.ts", file + "/index.js"}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return loaderOf(name) == esbuild.LoaderNone && !s.isStyle(name) }) {
		if _, known := s.texts[name]; known {
			return name, nil
		}
		data, err := s.read(name)
		if err == nil {
			s.texts[name] = string(data)
			return name, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("%s cannot be read: %w", name, err)
		}
	}
	return "", fmt.Errorf("there is no TypeScript, JavaScript or JSON file %s", file)
}

func (s *sources) isStyle(file string) bool {
	return s.public && strings.EqualFold(path.Ext(file), ".css")
}

func loaderOf(file string) esbuild.Loader {
	return cmp.Or(loaders[strings.ToLower(path.Ext(file))], esbuild.LoaderNone)
}

func (s *sources) load(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := fileOf(args.Path)
	text := s.texts[file]
	if args.Path == clientModule {
		text = clientSource
	} else if s.isStyle(file) {
		text = styleModule(text)
	}
	return esbuild.OnLoadResult{Contents: &text, Loader: cmp.Or(loaders[strings.ToLower(path.Ext(file))], esbuild.LoaderJS)}, nil
}
