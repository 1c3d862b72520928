package content

import (
	"path/filepath"
	"testing"
)

func caseDir(name string) string { return filepath.Join("testdata", "cases", filepath.FromSlash(name)) }

func TestAnAsepriteFileIsNamedAsOne(t *testing.T) {
	_, problems := readDir(t, caseDir("aseprite"))
	hasProblem(t, problems, `"t.aseprite" is an Aseprite file`, "export it as a PNG")
	_, problems = readDir(t, files{"m.tmx": tmx(1, 1, `<imagelayer><image source="a.png"/></imagelayer>`), "a.png": "8BPS\x00\x01"}.write(t))
	hasProblem(t, problems, `"a.png" is a Photoshop file`, "export it as a PNG")
}

func TestOneErrorNamesTheFolderToServe(t *testing.T) {
	_, problems := readDir(t, caseDir("maps-folder/maps"))
	equal(t, "problems", len(problems), 1)
	hasProblem(t, problems, `image "../art/t.png" lies outside`, "2 more files", "serve "+caseDir("maps-folder")+" instead")
	all, problems := readDir(t, caseDir("maps-folder"))
	equal(t, "maps and problems there", [2]int{len(all), len(problems)}, [2]int{3, 0})

	uses := func(source string) string { return tmx(1, 1, `<tileset firstgid="1" source="`+source+`"/>`) }
	dir := files{"x/y/a.tmx": uses("../t.tsx"), "x/y/z/b.tmx": uses(`..\..\..\t.tsx`), "x/y/c.tmx": uses("/t.tsx")}.write(t)
	_, problems = readDir(t, filepath.Join(dir, "x", "y"))
	equal(t, "problems", len(problems), 2)
	hasProblem(t, problems, "z/b.tmx:2:", "1 more file ", "serve "+dir+" instead")
	hasProblem(t, problems, "c.tmx:2:", "copy it into the folder")
}
