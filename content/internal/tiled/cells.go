package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// cells reads a tile layer's data, whole or in chunks.
func (t *reader) cells(n *node, layer *model.Layer) {
	data := n.Child("data")
	if data == nil {
		return
	}
	for _, chunk := range data.All("chunk") {
		t.chunk(layer, data, chunk, t.rect(chunk))
	}
	area := t.rect(n)
	if n.Attr("width") == "" {
		area.Width, area.Height = t.m.Layout.Bounds.Width, t.m.Layout.Bounds.Height
	}
	if t.m.Infinite {
		area.X, area.Y = area.X+t.whole(n, "startx"), area.Y+t.whole(n, "starty")
	}
	t.chunk(layer, data, data, area)
}

func (t *reader) rect(n *node) patch.Rect {
	return patch.Rect{X: t.whole(n, "x"), Y: t.whole(n, "y"), Width: t.whole(n, "width"), Height: t.whole(n, "height")}
}

// chunk reads the text of n, which is encoded as data says.
func (t *reader) chunk(layer *model.Layer, data, n *node, area patch.Rect) {
	if len(bytes.TrimSpace(n.Text)) == 0 || !t.m.Reserve(n.Place, area) {
		return
	}
	var cells []uint32
	var err error
	count, at := int(area.Width)*int(area.Height), n.Place
	placeOf := func(int) problem.Place { return n.Place }
	if t.choice(data, "encoding", "csv", "base64") == "csv" {
		placeOf = func(cell int) problem.Place {
			_, start, _ := parseCSV(n.Text, cell)
			return problem.Place{File: n.Place.File, Line: n.Place.Line + bytes.Count(n.Text[:start], []byte{'\n'})}
		}
		var stopped int
		if cells, stopped, err = parseCSV(n.Text, count); err != nil {
			at.Line += bytes.Count(n.Text[:stopped], []byte{'\n'})
		}
	} else {
		cells, err = unpack(n.Text, word(data, "compression"), count)
	}
	if err == nil && len(cells) != count {
		err = fmt.Errorf("it has %d cells, but %d by %d needs %d", len(cells), area.Width, area.Height, count)
	}
	if errors.Is(err, errTooMany) {
		err = fmt.Errorf("it has more cells than the %d that %d by %d needs", count, area.Width, area.Height)
	}
	chunk := model.Chunk{Rect: area, Cells: cells, PlaceOf: placeOf}
	switch {
	case errors.Is(err, errNothing):
	case err != nil:
		t.Error(at, "save the map again from Tiled, or mend the data by hand", "layer %q cannot be read: %v", layer.Name, err)
	case t.toPalette(layer, chunk):
		layer.Chunks = append(layer.Chunks, chunk)
	}
}

// toPalette replaces gids with palette indexes.
func (t *reader) toPalette(layer *model.Layer, chunk model.Chunk) bool {
	for i, gid := range chunk.Cells {
		if gid == 0 {
			continue
		}
		small := gid < 1<<15
		var index uint32
		if small {
			if missing := int(gid) + 1 - len(t.smallGIDs); missing > 0 {
				t.smallGIDs = append(t.smallGIDs, make([]uint32, missing)...)
			}
			index = t.smallGIDs[gid]
		} else {
			index = t.otherGIDs[gid]
		}
		if index == 0 && gid&indexBits != 0 {
			tile, owned := t.tile(t.ranges, gid)
			if !owned {
				x, y := chunk.Cell(i)
				t.Error(chunk.PlaceOf(i), addTileset, "tile %d at %d, %d in layer %q belongs to no tileset", gid&indexBits, x, y, layer.Name)
			}
			if index = t.m.Index(tile); index == 0 {
				return false
			}
			if small {
				t.smallGIDs[gid] = index
			} else {
				t.otherGIDs[gid] = index
			}
		}
		chunk.Cells[i] = index
	}
	return true
}

var (
	errTooMany = errors.New("too many cells")
	errNothing = errors.New("no cells")
)

// parseCSV reads up to count gids. After an error, stopped is where.
func parseCSV(data []byte, count int) (cells []uint32, stopped int, err error) {
	cells = make([]uint32, 0, min(count, len(data)/2+1))
	commaDue := false
	for i := 0; i < len(data); {
		c := data[i]
		if c == '0' && i+1 < len(data) && data[i+1] == ',' && len(cells) < count { // most cells
			cells, commaDue, i = append(cells, 0), false, i+2
			continue
		}
		if c == ',' && commaDue || c <= ' ' {
			commaDue = commaDue && c != ','
			i++
			continue
		}
		start, gid := i, uint64(0)
		for ; i < len(data) && data[i]-'0' <= 9 && gid <= math.MaxUint32; i++ {
			gid = gid*10 + uint64(data[i]-'0')
		}
		if i > start && i+1 < len(data) && data[i] == '.' && data[i+1] == '0' {
			i += 2 // as scripts write whole numbers
		}
		if i == start || gid > math.MaxUint32 || i < len(data) && data[i] != ',' && data[i] > ' ' {
			word, _, _ := bytes.Cut(data[start:min(start+20, len(data))], []byte{','})
			return nil, start, fmt.Errorf("%q is not a tile number", bytes.TrimSpace(word))
		}
		if len(cells) == count {
			return nil, start, errTooMany
		}
		cells, commaDue = append(cells, uint32(gid)), true
	}
	return cells, 0, nil
}

func decodeBase64(encoded []byte) ([]byte, error) {
	encoded = bytes.TrimSpace(encoded)
	if bytes.ContainsAny(encoded, " \t") {
		encoded = bytes.Join(bytes.Fields(encoded), nil)
	}
	return base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(encoded, "=\r\n"))
}

// unpack reads up to count gids from base64, and never expands much more.
func unpack(encoded []byte, compression string, count int) ([]uint32, error) {
	packed, err := decodeBase64(encoded)
	if err != nil {
		return nil, errors.New("its data is not base64")
	}
	var stream io.Reader = bytes.NewReader(packed)
	switch compression {
	case "":
	case "gzip":
		stream, err = gzip.NewReader(stream)
	case "zlib":
		stream, err = zlib.NewReader(stream)
	case "zstd":
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*limit.Cells)); err == nil {
			defer decoder.Close()
			stream = decoder
		}
	default:
		return nil, fmt.Errorf("compression %q is not gzip, zlib or zstd", compression)
	}
	if err != nil {
		return nil, fmt.Errorf("its %s data is damaged (%w)", compression, err)
	}
	// A size that lies must not cost memory, so only a likely one is trusted.
	cells, buffer := make([]uint32, 0, min(count, 256*len(packed))), make([]byte, 4*min(count+1, 8192))
	for err == nil {
		filled := 0
		for n := 0; filled < len(buffer) && err == nil; filled += n {
			n, err = stream.Read(buffer[filled:])
		}
		if len(cells)+(filled+3)/4 > count {
			return nil, errTooMany
		}
		for i := 0; i+4 <= filled; i += 4 {
			cells = append(cells, binary.LittleEndian.Uint32(buffer[i:]))
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("its %s data is damaged (%w)", compression, err)
	}
	if len(cells) == 0 {
		return nil, errNothing
	}
	return cells, nil
}
