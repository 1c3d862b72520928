//go:build !race

package content

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/content/internal/limit"
)

// These take half a minute under the race detector, and have one goroutine.
func TestLargeLimits(t *testing.T) {
	var distinct strings.Builder
	for gid := range 1025 * 1024 {
		fmt.Fprint(&distinct, gid+1, ",")
	}
	checkRefusals(t, []refusal{
		{"more than 2000000 elements", files{"m.tmx": tmx(1, 1, strings.Repeat("<a/>", limit.Elements))}},
		{"more than 262144 zones", files{"world.yaml": "zone_size: 4", "m.tmx": tmx(4*limit.Zones/2+1, 8,
			objectLayer("Collision", `<object width="9000000" height="128"/>`))}},
		{"spread over more than", files{"world.yaml": "zone_size: 256", "m.tmx": tmx(999999, 1,
			objectLayer("Collision", `<object width="15000000" height="16"/>`))}},
		{"different tiles", files{"m.tmx": tmx(1025, 1024, grass, csvLayer("L", distinct.String()))}},
		{"more than 200000 objects", files{"m.tmx": tmx(1, 1, objectLayer("O", strings.Repeat("<object/>", limit.Objects+1)))}},
		{"objects and properties take over", files{"m.tmx": tmx(1, 1, objectLayer("O", object("", "a", strings.Repeat("x", 17<<20))))}},
	})
}

func TestTooManyFiles(t *testing.T) {
	const side = 450 // files in a folder, and links to that folder
	f := files{"m.tmx": dot(0)}
	for i := range side {
		f[fmt.Sprint("many/", i)] = ""
	}
	dir := f.write(t)
	for i := range side {
		if err := os.Symlink("many", filepath.Join(dir, fmt.Sprint(i))); err != nil {
			t.Skipf("this system makes no links: %v", err)
		}
	}
	if _, err := Read(dir, func(*Map) error { return nil }); err == nil || !strings.Contains(err.Error(), "more than 200000 files") {
		t.Errorf("got %v", err)
	}
}
