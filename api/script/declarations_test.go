package script

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/script/internal/declare"
	"github.com/everacre/everacre/world"
)

const declarations = "../../content/starter/world/everacre.d.ts"

var update = flag.Bool("update", false, "write everacre.d.ts afresh")

// serversOwn are the names of package world that no hook uses.
var serversOwn = strings.Fields(`CheckBuiltIn ZoneEdits TileRules Blocking SharedWall LayerRules ListedTileset TilesetRules TileRule
	ShapedCell BlockedRect World New Join Options Record RawComponent Placement Changes MapData ZoneData Rules Warp Neighbour
	Renaming Survey NewSurvey TableData CheckTable WithTables SharesTable Letter Directory Sharding ShardMaps InstanceID`)

// otherwiseKnown are those that scripts have in another form: a number, a word or an error's text.
var otherwiseKnown = strings.Fields(`ID Visibility Server Owner Everyone Members AnyComponent AnyIndex ErrKeyTaken Point ErrNoMap ErrNameTaken
	EditError ErrElsewhere`)

func TestScriptsHaveAllThatGoHooksHave(t *testing.T) {
	w := &declare.Writer{Docs: declare.Docs{}}
	names, err := w.Docs.Read("../../world")
	for _, dir := range []string{".", "../../world/move", "../../patch", "../gametest"} {
		if err == nil {
			_, err = w.Docs.Read(dir)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	exports := serverExports(&world.Game{}, nil)
	server, err := w.Module("world", exports)
	if err != nil {
		t.Error(err)
	}
	for _, name := range names {
		_, exported := exports[strings.TrimPrefix(name, "New")]
		if !exported && !w.Types["world."+name] && !slices.Contains(serversOwn, name) && !slices.Contains(otherwiseKnown, name) {
			t.Errorf("scripts lack world.%s; add it to serverExports", name)
		}
	}

	shared := w.Declared()
	test, err := w.Module("script", (&suite{}).exports())
	if err != nil {
		t.Error(err)
	}
	shared = slices.DeleteFunc(shared, func(name string) bool { return !regexp.MustCompile(`[<:] ?` + name + `\b`).MatchString(test) })
	test = "import type { " + strings.Join(shared, ", ") + " } from \"everacre/server\";\n\n" + test

	text := "// Written by Everacre from its Go API. Places are in tiles, and durations and times in milliseconds.\n" +
		"// After an upgrade, renew it with: everacre init --types\n\n" +
		"declare module \"everacre/server\" {\n" + declare.Indent(server) + "}\n\n" +
		"declare module \"everacre/test\" {\n" + declare.Indent(test) + "}\n"
	if *update {
		err = os.WriteFile(declarations, []byte(text), 0o644)
	}
	if kept, _ := os.ReadFile(declarations); err != nil || string(kept) != text {
		t.Errorf("everacre.d.ts is not the Go API; run go test ./api/script -run ScriptsHave -update (%v)", err)
	}
}
