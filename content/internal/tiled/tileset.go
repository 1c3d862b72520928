package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"sort"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// indexBits are those of a gid that are not one of the four flips.
const indexBits = 1<<28 - 1

// A gidRange gives a tileset the gids from first up to the next range.
type gidRange struct {
	first   uint32
	tileset patch.TilesetID
	used    bool
	missing *problem.Problem // an error only if the range is used
}

const addTileset = "add its tileset, or erase the tile"

// tile decodes a gid. owned is false if it lies below every range.
func (t *reader) tile(ranges []*gidRange, gid uint32) (tile patch.Tile, owned bool) {
	number := gid & indexBits
	if number == 0 {
		return patch.Tile{}, true
	}
	after := sort.Search(len(ranges), func(i int) bool { return ranges[i].first > number })
	if after == 0 {
		return patch.Tile{}, false
	}
	g := ranges[after-1]
	if g.used = true; g.tileset == 0 {
		return patch.Tile{}, true // the reason is reported with the range
	}
	tile = patch.Tile{Tileset: g.tileset, Index: number - g.first}
	for i, flip := range []patch.Flip{patch.FlipHorizontal, patch.FlipVertical, patch.FlipDiagonal, patch.FlipRotate} {
		if gid&(1<<(31-i)) != 0 {
			tile.Flip |= flip
		}
	}
	return tile, true
}

// gidRange reads a <tileset> of a map or a template.
func (t *reader) gidRange(n *node) *gidRange {
	g := &gidRange{first: max(t.id(n, "firstgid"), 1)}
	source := n.Attr("source")
	var err error
	switch {
	case source == "":
		g.tileset = t.tileset(n)
	case strings.HasPrefix(source, ":/") || strings.HasPrefix(source, "qrc:"):
		// Built into Tiled, for its automapping rules.
		g.tileset = t.m.AddTileset(&model.Tileset{Place: n.Place, Tileset: patch.Tileset{Name: path.Base(source)}})
	default:
		g.tileset, err = t.externalTileset(n.Place, source)
	}
	if err != nil {
		p := folder.Explain(n.Place, "tileset", source, err)
		if errors.Is(err, fs.ErrNotExist) {
			g.missing = &p
		} else {
			t.Add(p)
		}
	}
	return g
}

// load returns the root of the file whose path is written at a place.
func (t *reader) load(at problem.Place, written, kind string) (*node, error) {
	name, err := folder.Resolve(at.File, written)
	if err != nil {
		return nil, err
	}
	return folder.Parsed(t.Reading, name, kind, limit.FileBytes, func(actual string, data []byte) (*node, error) {
		return parse(actual, data, kind)
	})
}

func (t *reader) externalTileset(at problem.Place, source string) (patch.TilesetID, error) {
	root, err := t.load(at, source, "tileset")
	if err != nil {
		return 0, err
	}
	file := root.Place.File
	if _, seen := t.external[file]; !seen {
		// Marked first, since a tile's shapes may use a template that leads back here.
		t.external[file] = 0
		t.external[file] = t.tileset(root)
	}
	return t.external[file], nil
}

// ReadTileset adds the Tiled tileset whose path is written at a place to a map
// of another format. It returns 0 after an error.
func ReadTileset(r *folder.Reading, p *Project, m *model.Map, at problem.Place, source string) patch.TilesetID {
	id, err := newReader(r, p, m).externalTileset(at, source)
	if err != nil {
		r.Add(folder.Explain(at, "tileset", source, err))
	}
	return id
}

func (t *reader) tileset(n *node) patch.TilesetID {
	set := &model.Tileset{Place: n.Place, Shapes: map[uint32][]patch.Entity{}}
	set.Name = n.Attr("name")
	set.TileWidth, set.TileHeight = t.within(n, "tilewidth", 0, limit.ImageSide), t.within(n, "tileheight", 0, limit.ImageSide)
	set.Margin, set.Spacing = t.within(n, "margin", 0, limit.ImageSide), t.within(n, "spacing", 0, limit.ImageSide)
	offset := n.Child("tileoffset")
	set.Offset = patch.Point{X: t.number(offset, "x", 0), Y: t.number(offset, "y", 0)}
	set.FitGrid = word(n, "tilerendersize") == "grid"
	set.Props = t.classified(n, n.Attr("class"), "tileset")
	sheet := n.Child("image")
	if sheet != nil && (set.TileWidth == 0 || set.TileHeight == 0) {
		t.Error(n.Place, "give it a tilewidth and a tileheight", "tileset %q has no tile size", set.Name)
	}
	set.Image = t.image(sheet)
	set.Cut()
	tiles := n.All("tile")
	for _, tile := range tiles {
		set.Collection = set.Collection || sheet == nil && tile.Child("image") != nil
		t.tileInfo(tile, set)
	}
	set.SortTiles()
	id := t.m.AddTileset(set)
	for _, tile := range tiles {
		index := t.id(tile, "id")
		if key := (patch.Tile{Tileset: id, Index: index}); t.tileNodes[key] == nil && id != 0 {
			t.tileNodes[key] = tile
			set.Info(index).Animation = t.animation(tile, set)
		}
	}
	t.alignment[id] = word(n, "objectalignment")
	return id
}

func (t *reader) tileInfo(n *node, set *model.Tileset) {
	info := patch.TileInfo{
		Index: t.id(n, "id"), Type: classOf(n),
		Image: t.image(n.Child("image")), Props: t.classified(n, classOf(n), "tile"),
	}
	if image := info.Image; image != nil {
		crop := t.rect(n)
		crop.Width, crop.Height = cmp.Or(crop.Width, image.Width), cmp.Or(crop.Height, image.Height)
		if crop != (patch.Rect{Width: image.Width, Height: image.Height}) {
			image.Crop = crop
		}
	}
	for _, shape := range n.Child("objectgroup").All("object") {
		if e, _ := t.object(shape); e.Shape != "point" && e.Shape != "text" {
			set.Shapes[info.Index] = append(set.Shapes[info.Index], e)
		}
	}
	set.Tiles = append(set.Tiles, info)
}

// animation reads a tile's frames, leaving out those that would show nothing.
func (t *reader) animation(tile *node, set *model.Tileset) (frames []patch.Frame) {
	var bad []*node
	for _, n := range tile.Child("animation").All("frame") {
		frame := patch.Frame{Index: t.id(n, "tileid"), Milliseconds: t.within(n, "duration", 0, math.MaxInt32)}
		if n.Attr("tileid") == "" || set.Lacks(frame.Index) {
			bad = append(bad, n)
		} else {
			frames = append(frames, frame)
		}
	}
	if bad == nil {
		return frames
	}
	what := "names no tile"
	if shown := bad[0].Attr("tileid"); shown != "" {
		what = fmt.Sprintf("shows tile %s, which tileset %q does not have", shown, set.Name)
	}
	fix := fmt.Sprintf("mend the animation in Tiled, which until then plays with %d of its %d frames", len(frames), len(frames)+len(bad))
	t.Warn(bad[0].Place, fix, "a frame of tile %d %s", t.id(tile, "id"), what)
	return frames
}

// image reads an <image>, which may be nil, name a file or hold one.
func (t *reader) image(n *node) *patch.Image {
	source := n.Attr("source")
	var embedded []byte
	if data := n.Child("data"); data != nil {
		embedded = data.Text
	} else if _, encoded, ok := strings.Cut(source, ";base64,"); ok && strings.HasPrefix(source, "data:") {
		embedded = []byte(encoded)
	}
	var picture *folder.Picture
	if embedded != nil {
		data, err := decodeBase64(embedded)
		if err == nil {
			picture, err = folder.NewPicture(data)
		}
		if err != nil {
			t.Warn(n.Place, "use an image file instead", "an embedded image cannot be read: %v", err)
		}
	} else if source != "" {
		picture = t.Picture(n.Place, source)
	}
	image := t.m.Show(picture)
	if trans := t.color(n, "trans"); image != nil && trans != nil {
		image.Transparent = trans.String()[:7]
	}
	return image
}
