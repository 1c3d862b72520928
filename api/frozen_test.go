package api

import (
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/store"
)

// frozenConfig restores a backup of a schema. It must never be made again: every
// later release has to restore and serve it.
func frozenConfig(t testing.TB, schema string) Config {
	config := testConfig(t)
	config.Dir = apptest.Copy(t, "testdata/"+schema)
	packed, err := os.Open(filepath.Join(config.Dir, "world.backup.gz"))
	check(t, err)
	defer packed.Close()
	backup, err := gzip.NewReader(packed)
	check(t, err)
	check(t, store.ReceiveBackup(backup, config.DB+".backup", false))
	check(t, store.Restore(config.DB+".backup", config.DB, false))
	return config
}

func TestTheFirstReleasesDatabase(t *testing.T) {
	s, ctx := runServer(t, New, frozenConfig(t, "schema1")), t.Context()
	s.expect(204, "GET /v1/maps/cellar/zones/0/0?have=2&hash=6cc1386e768f201ddbef49c3fc59db0e", "", "")
	s.expect(200, "POST /v1/admin/maps/cellar/rollback", apptest.AdminToken, `{"revision":1}`)
	s.expect(204, "GET /v1/maps/cellar/zones/0/0?have=3&hash=1c9cca9c88ec2cc0da27b97d392e19c9", "", "")

	const chest = `"kind":"chest","map":"cellar","x":4.25,"y":1.5,"z":0,"speed":10,"components":{"loot":{"gold":7}}`
	if got := s.expect(200, "GET /v1/admin/entities/2", apptest.AdminToken, ""); !strings.Contains(got, chest) {
		t.Errorf("got %s", got)
	}
	c := client.New(s.URL())
	if err := c.LogIn(ctx, "Bo", testPassword); !errors.Is(err, client.ErrBanned) {
		t.Errorf("a banned account: %v", err)
	}
	check(t, c.LogIn(ctx, "ZOÉ", testPassword))
	if list, err := c.Characters(ctx); err != nil || len(list) != 1 || list[0].Name != "Ada" {
		t.Errorf("got %v, %v", list, err)
	}
}

// Whichever byte of a database changes, the server starts or refuses, and never panics.
func FuzzStartOnADamagedDatabase(f *testing.F) {
	config := frozenConfig(f, "schema1")
	good, err := os.ReadFile(config.DB)
	check(f, err)
	var used []int // most of the file is padding
	for i, b := range good {
		if b != 0 {
			used = append(used, i)
		}
	}
	for i := 0; i < len(used); i += len(used) / 40 {
		f.Add(uint16(i), byte(1<<(i%8)))
	}
	f.Fuzz(func(t *testing.T, at uint16, flip byte) {
		file := slices.Clone(good)
		file[used[int(at)%len(used)]] ^= flip
		config.DB = filepath.Join(t.TempDir(), "world.db")
		check(t, os.WriteFile(config.DB, file, 0o600))
		if s, err := New(config); err == nil {
			check(t, s.close())
		}
	})
}
