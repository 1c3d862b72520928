package content

import (
	"bytes"
	"image"
	"image/jpeg"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
)

func TestADamagedImageKeepsItsLastGoodVersion(t *testing.T) {
	good := sheet(16, 16, 0)
	var photo bytes.Buffer
	must(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 16, 16)), nil))
	withThumbnail := "\xff\xd8\xff\xe1\x00\x06\xff\xd8\xff\xd9" + photo.String()[2:]
	for name, damaged := range map[string]string{
		"empty": "", "cut short": good[:40], "junk": "junk",
		"with a hole":                 good[:45] + "\x55\x55\x55\x55" + good[49:],
		"cut short, with a thumbnail": withThumbnail[:len(withThumbnail)-2],
	} {
		t.Run(name, func(t *testing.T) {
			f := tilesetUsers()
			v := newVault(t, f)
			shows := func(image string) {
				t.Helper()
				if _, ok := v.maps["a"].Assets[patch.Sum([]byte(image))]; !ok {
					t.Fatalf("the map lacks the image; problems: %v", v.problems)
				}
			}
			v.write(files{"t.png": damaged})
			v.look(0)
			v.look(time.Hour)
			shows(good)
			hasProblem(t, v.problems, `warning: image "t.png" cannot be read`, "players keep its last good version")

			v.write(files{"a.tmx": strings.Replace(f["a.tmx"], `name="L"`, `name="Edited"`, 1)})
			v.restart()
			shows(good)
			equal(t, "the edit", v.maps["a"].Layout.Layers[0].Name, "Edited")

			v.write(files{"t.png": withThumbnail})
			v.look(0)
			shows(withThumbnail)
		})
	}
}
