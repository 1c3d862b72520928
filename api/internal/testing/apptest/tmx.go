package apptest

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// Map is a square Tiled map for a test to edit and save.
type Map struct {
	Size   int
	Layers []Layer
	Extra  string // XML that follows the layers
}

// Layer is a tile layer. Its cells are in rows, and 0 is empty.
type Layer struct {
	Name  string
	Cells []int
}

// NewMap returns a map whose first layer has a pattern, and whose others are empty.
func NewMap(size int, layers ...string) *Map {
	m := &Map{Size: size}
	for _, name := range layers {
		m.Layers = append(m.Layers, Layer{name, make([]int, size*size)})
	}
	for i := range m.Layers[0].Cells {
		m.Layers[0].Cells[i] = 1 + (i*i/7+i/size)%23
	}
	return m
}

// Set changes one cell, and returns the map.
func (m *Map) Set(layer, x, y, tile int) *Map {
	m.Layers[layer].Cells[y*m.Size+x] = tile
	return m
}

// Save writes the map as dir/name.tmx. Its tileset's image is dir/tiles.png,
// which need not exist.
func (m *Map) Save(t testing.TB, dir, name string) {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name)+".tmx")
	image, _ := filepath.Rel(filepath.Dir(path), filepath.Join(dir, "tiles.png"))
	text := fmt.Appendf(nil, `<map version="1.10" orientation="orthogonal" width="%d" height="%[1]d" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="4096" columns="64"><image source="%s" width="1024" height="1024"/></tileset>
`, m.Size, filepath.ToSlash(image))
	for i, layer := range m.Layers {
		text = fmt.Appendf(text, `<layer id="%d" name="%s" width="%d" height="%[3]d"><data encoding="csv">`, i+1, layer.Name, m.Size)
		for _, cell := range layer.Cells {
			text = append(strconv.AppendInt(text, int64(cell), 10), ',')
		}
		text = append(text[:len(text)-1], "</data></layer>\n"...)
	}
	WriteFile(t, path, append(text, m.Extra+"</map>\n"...))
}

// WriteFile saves a file in one step, as editors do, and makes its folder.
func WriteFile(t testing.TB, path string, data []byte) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path+"~", data, 0o644)
	}
	if err == nil {
		err = os.Rename(path+"~", path)
	}
	if err != nil {
		t.Fatal(err)
	}
}
