package content

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/settings"
)

// A format is what a file's name says that it may hold.
type format int

const (
	unrelated format = iota
	tiledMap
	anyJSON
	anyYAML
	ldtkProject
	tiledWorld
)

var formats = map[string]format{
	".tmx": tiledMap, ".tmj": tiledMap, ".json": anyJSON, ".yaml": anyYAML, ".yml": anyYAML,
	".ldtk": ldtkProject, ".world": tiledWorld,
}

// backupName matches the copies that editors and merge tools make under a map's
// own extension.
var backupName = regexp.MustCompile(`^[~#]|(?i:\.(bak|backup|orig|tmp|autosave|crash))\.\w+$|[._](BACKUP|BASE|LOCAL|REMOTE)[._]\d+\.\w+$`)

// ldtkBackupDir matches the folder that LDtk makes for each backup, wherever the
// project has it put.
var ldtkBackupDir = regexp.MustCompile(`_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(_\w+)?$`)

func formatOf(file string) format {
	f := formats[extension(file)]
	if isHidden(file) || f == anyYAML && slices.Contains(settings.Files, strings.ToLower(file)) {
		return unrelated
	}
	return f
}

// skippedByName returns why a file's path keeps it from being a map, or "".
func skippedByName(f *folder.Folder, file string) string {
	dir := path.Dir(file)
	inBackups := path.Base(dir) == "backups" || path.Base(path.Dir(dir)) == "backups"
	switch {
	case backupName.MatchString(path.Base(file)):
		return asBackup
	case formatOf(file) == ldtkProject && (inBackups || ldtkBackupDir.MatchString(dir)):
		return asBackup
	case isDraft(file):
		return asDraft
	case path.Base(dir) == "tiled" && f.Find(path.Dir(dir)+".ldtk") != "":
		return asLDtkExport
	}
	return ""
}

func mayBeTiled(file string) bool     { return formatOf(file) == tiledMap || formatOf(file) == anyJSON }
func extension(file string) string    { return strings.ToLower(path.Ext(file)) }
func inHiddenFolder(file string) bool { return path.Dir(file) != "." && isHidden(path.Dir(file)) }

func isDraft(name string) bool  { return strings.HasPrefix(name, "_") || strings.Contains(name, "/_") }
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") }
func stem(file string) string   { return strings.TrimSuffix(file, path.Ext(file)) }
