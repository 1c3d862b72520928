package content

import (
	"errors"
	"maps"
	"slices"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/settings"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/patch"
)

// A module is the last bundling of the script, or of the client.
type module struct {
	Module
	named    settings.Path
	reading  *folder.Reading
	asked    map[string]bool // the files that it read or looked for
	secrets  []patch.Hash    // of the files that it may not import
	problems []Problem
}

func (m *module) uses(file string) bool { return m.asked[text.Fold(file)] }

var errSecret = errors.New("it is the server's script or one of its tables, and players download all that the client module imports")

// readModules bundles the script and the client module, if their files have changed.
func (l *library) readModules(engine Engine) {
	g := &l.game
	l.readModule(&g.script, g.named.Script, engine, Engine.BundleScript, nil)
	l.readModule(&g.client, g.named.Client, engine, Engine.BundleClient, l.secrets())
	maps.DeleteFunc(g.cuts, func(file string, _ saving) bool {
		return !g.script.uses(file) && !g.client.uses(file) && g.tables[file] == nil
	})
}

// secrets names the server's own files by their bytes, so that no link or copy gets round it.
func (l *library) secrets() (hashes []patch.Hash) {
	g := &l.game
	if g.script.uses(g.script.File) {
		hashes = append(hashes, g.script.reading.HashOf(g.script.File))
	}
	for _, file := range slices.Sorted(maps.Keys(g.tables)) {
		if g.isTable(file) {
			hashes = append(hashes, g.tables[file].reading.HashOf(file))
		}
	}
	return hashes
}

type bundler func(Engine, string, func(string) ([]byte, error)) ([]byte, []Problem)

func (l *library) readModule(m *module, named settings.Path, engine Engine, bundle bundler, secrets []patch.Hash) {
	if m.reading != nil && m.named == named && slices.Equal(m.secrets, secrets) && !m.reading.Stale() {
		return
	}
	*m = module{Module: Module{File: named.Name}, named: named, reading: l.folder.Begin(), asked: map[string]bool{}, secrets: secrets}
	read := func(file string) ([]byte, error) {
		m.asked[text.Fold(file)] = true
		data, err := m.reading.Bytes(file, limit.ScriptBytes)
		if err != nil {
			return nil, err
		}
		if len(data) > 0 && slices.Contains(secrets, m.reading.HashOf(file)) {
			return nil, errSecret
		}
		l.game.cuts.note(file, data, l.now)
		return text.UTF8(data), nil
	}
	switch {
	case named.Name == "":
	case engine == nil:
		m.problems = []Problem{named.Place.Error("serve the folder with the everacre command, or set api.Config.Scripts to script.Engine{}",
			"%s cannot be used, since this server has no script engine", named.Name)}
	default:
		if _, err := read(named.Name); err != nil {
			m.problems = []Problem{folder.Explain(named.Place, "the file", named.Name, err)}
		} else {
			m.Bundle, m.problems = bundle(engine, named.Name, read)
			m.problems = m.problems[:min(len(m.problems), limit.Problems)]
		}
	}
	m.Fingerprint = m.reading.Fingerprint()
}
