package e2e

import (
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

var renumberCase = filepath.Join(apptest.Root(), "content", "testdata", "cases", "ldtk-renumber")

func saveProject(t *testing.T, dir, version string) {
	data, err := os.ReadFile(filepath.Join(renumberCase, version, "p.ldtk"))
	noError(t, err)
	apptest.WriteFile(t, filepath.Join(dir, "p.ldtk"), data)
}

func putOnMap(t *testing.T, url string, id world.ID, name string) {
	asAdmin(t, 200, url, fmt.Sprint("PATCH /v1/admin/entities/", id), fmt.Sprintf(`{"map":%q,"x":2.5,"y":1.5}`, name))
}

func expectOnMap(t *testing.T, url, name string, ids ...world.ID) {
	t.Helper()
	for _, id := range ids {
		if got := asAdmin(t, 200, url, fmt.Sprint("GET /v1/admin/entities/", id), ""); !strings.Contains(got, fmt.Sprintf(`"map":%q`, name)) {
			t.Errorf("got %s; want it on %s", got, name)
		}
	}
}

func expectNPCs(t *testing.T, url string, byMap map[string]int) {
	t.Helper()
	for name, want := range byMap {
		if got := asAdmin(t, 200, url, "GET /v1/admin/entities?map="+name, ""); strings.Count(got, `"kind":"Npc"`) != want {
			t.Errorf("%s has %s; want %d NPCs", name, got, want)
		}
	}
}

// awaitMap waits until a player is on a map, and holds its first zone as it is served.
func (p sdkPlayer) awaitMap(url, name string) {
	p.t.Helper()
	apptest.Eventually(p.t, "the player has "+name, func() bool {
		_, stamp := p.Cache().Zone(name, patch.Coord{})
		status, _ := apptest.Request(p.t, url,
			fmt.Sprintf("GET /v1/maps/%s/zones/0/0?have=%d&hash=%s", strings.ReplaceAll(name, "/", "%2F"), stamp.Version, stamp.Hash), "", "")
		return p.View().Map == name && status == 204
	})
}

func TestPlayersAndEntitiesFollowARenumberedLevel(t *testing.T) {
	t.Parallel()
	const npc = 1
	dir := apptest.Copy(t, filepath.Join(renumberCase, "before"))
	server := apptest.Start(t, "serve", dir)
	ada, offline := playAs(t, client.New(server.URL), "Ada", nil), newGuest(t, server.URL, "", "Bo").id
	putOnMap(t, server.URL, ada.ID(), "p/Level_1")
	putOnMap(t, server.URL, offline, "p/Level_1")
	ada.awaitMap(server.URL, "p/Level_1")

	saveProject(t, dir, "after")
	ada.awaitMap(server.URL, "p/Level_2")
	expectOnMap(t, server.URL, "p/Level_2", ada.ID(), offline, npc)
	expectNPCs(t, server.URL, map[string]int{"p/Level_2": 1})
	goal := world.Point{X: 4.5, Y: 1.5}
	apptest.Eventually(t, "Ada can walk", func() bool { return ada.WalkTo(goal, 5) })
	apptest.Eventually(t, "the server sees her arrive", func() bool {
		return strings.Contains(asAdmin(t, 200, server.URL, fmt.Sprint("GET /v1/admin/entities/", ada.ID()), ""), `"x":4.5`)
	})
	if _, seen := ada.Entity(npc); !seen {
		t.Error("Ada has lost sight of the NPC")
	}

	// Her cache holds the cave under this name.
	putOnMap(t, server.URL, ada.ID(), "p/Level_1")
	ada.awaitMap(server.URL, "p/Level_1")

	// The new level goes again, with her in it, and the server dies at once.
	saveProject(t, dir, "before")
	ada.awaitMap(server.URL, "p/Level_0")
	server.Kill()
	server = apptest.Start(t, "serve", dir)
	expectOnMap(t, server.URL, "p/Level_1", offline, npc)
	expectNPCs(t, server.URL, map[string]int{"p/Level_0": 0, "p/Level_1": 1})
}

// The first release made this database from the case's first version, and gave
// the cave's NPC a component and a chest. It must never be made again.
func TestLevelsAreFollowedInAReleasedDatabase(t *testing.T) {
	t.Parallel()
	packed, err := os.Open("testdata/ldtk-schema1.backup.gz")
	noError(t, err)
	defer packed.Close()
	backup, err := gzip.NewReader(packed)
	noError(t, err)
	dir, db := apptest.Copy(t, filepath.Join(renumberCase, "after")), filepath.Join(t.TempDir(), "world.db")
	noError(t, store.ReceiveBackup(backup, db+".backup", false))
	noError(t, store.Restore(db+".backup", db, false))

	// The first run ends before its first checkpoint.
	apptest.Start(t, "serve", dir, "--db", db).Kill()
	server := apptest.Start(t, "serve", dir, "--db", db)
	expectOnMap(t, server.URL, "p/Level_2", 1, 2)
	expectNPCs(t, server.URL, map[string]int{"p/Level_1": 0, "p/Level_2": 1})
	image, err := os.ReadFile(filepath.Join(dir, "t.png"))
	noError(t, err)
	if pageText(t, server.URL+"/v1/assets/"+patch.Sum(image).String()) != string(image) {
		t.Error("the tileset's image is lost")
	}
}

func TestARealGamesMapsAreMovedWhileTheServerIsStopped(t *testing.T) {
	t.Parallel()
	dir := apptest.Copy(t, apptest.Shared(t, "data/mana"))
	server := apptest.Start(t, "serve", dir)
	before := servedMaps(t, server)
	name := before[0].Name
	setFirstTile(t, filepath.Join(dir, name+".tmx"), 0)
	awaitRevision(t, server, name, 2)
	before = servedMaps(t, server)
	character := newGuest(t, server.URL, "", "Bo").id
	putOnMap(t, server.URL, character, name)
	noError(t, server.Stop())

	noError(t, os.Rename(filepath.Join(dir, "maps"), filepath.Join(dir, "levels")))
	server = apptest.Start(t, "serve", dir)
	if got, want := fmt.Sprint(servedMaps(t, server)), strings.ReplaceAll(fmt.Sprint(before), "maps/", "levels/"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	expectOnMap(t, server.URL, strings.Replace(name, "maps/", "levels/", 1), character)
}

func TestARollbackHoldsUntilTheMapsOwnFileChanges(t *testing.T) {
	t.Parallel()
	r := newContentRig(t)
	town := apptest.NewMap(8, "Ground")
	r.save("town", town)
	r.save("town", town.Set(0, 0, 0, 99))
	_, err := r.publisher.Rollback("town", 1)
	r.check(err)
	r.paint(1)
	r.reload()
	if history, _ := r.db.History("town"); !history.Pinned || history.Revision != 3 {
		t.Errorf("after a new image: %+v", history)
	}
	r.save("town", town.Set(0, 0, 0, 98))
	if history, _ := r.db.History("town"); history.Pinned || history.Revision != 4 {
		t.Errorf("after an edit: %+v", history)
	}
}

func TestARollbackAndItsWarpsOutliveRenames(t *testing.T) {
	t.Parallel()
	r := newContentRig(t)
	door := func(to string) string {
		return `<objectgroup><object id="1" type="warp" x="16" y="16" width="16" height="16">
<properties><property name="dest_map" value="` + to + `"/></properties></object></objectgroup>`
	}
	move := func(from, to string) {
		r.check(os.Rename(filepath.Join(r.dir, from+".tmx"), filepath.Join(r.dir, to+".tmx")))
		r.reload()
	}
	town := apptest.NewMap(8, "Ground")
	town.Extra = door("cave")
	r.save("cave", apptest.NewMap(9, "Ground"))
	r.save("town", town)
	good := r.publisher.Map("town").Stamp(patch.Coord{}).Hash
	town.Extra = door("mine")
	town.Set(0, 0, 0, 99).Save(t, r.dir, "town")
	move("cave", "mine")
	move("town", "city")
	_, err := r.publisher.Rollback("city", 1)
	r.check(err)
	move("city", "town")

	snapshot, err := r.db.Snapshot("town", 0)
	r.check(err)
	if warps := snapshot.Rules.Warps; len(warps) != 1 || warps[0].Map != "mine" {
		t.Errorf("got the warps %+v; want one to the mine", warps)
	}
	if r.publisher.Map("town").Stamp(patch.Coord{}).Hash != good || r.publisher.Map("city") != nil {
		t.Error("the rollback did not hold under the first name")
	}
}
