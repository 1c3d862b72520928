package folder

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"os"

	// The formats that both Tiled and browsers show.
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// A Picture is an image file that may be served.
type Picture struct {
	Hash          patch.Hash
	MediaType     string
	Width, Height int32
	// Read returns the file's bytes. Any goroutine may call it.
	Read func() ([]byte, error)
}

// Picture finds the image whose path is written at a place. It returns nil,
// after noting a problem, if there is none to serve.
func (r *Reading) Picture(at problem.Place, written string) *Picture {
	name, err := Resolve(at.File, written)
	var picture *Picture
	if err == nil {
		picture, err = Parsed(r, name, "image", limit.ImageBytes, r.folder.picture)
	}
	if err != nil {
		p := Explain(at, "image", written, err)
		p.Warning = !errors.Is(err, ErrOutside)
		r.Add(p)
	}
	return picture
}

// picture does not hold on to the bytes, since few are ever asked for again.
func (f *Folder) picture(name string, data []byte) (*Picture, error) {
	picture, err := NewPicture(data)
	if err != nil {
		return nil, err
	}
	dir, hash := f.dir, picture.Hash
	picture.Read = func() ([]byte, error) {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		data, err := readFile(root, name, limit.ImageBytes)
		if err == nil && patch.Sum(data) != hash {
			return nil, fmt.Errorf("%s changed while it was being published", name)
		}
		return data, err
	}
	return picture, nil
}

// NewPicture checks that data is a whole image.
func NewPicture(data []byte) (*Picture, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil && foreign(data) != nil:
		return nil, foreign(data)
	case err != nil:
		return nil, errors.New("it is not a PNG, JPEG, GIF, BMP or WebP image")
	case cutShort(format, data):
		return nil, errors.New("it is cut short")
	case config.Width > limit.ImageSide || config.Height > limit.ImageSide:
		return nil, fmt.Errorf("it is over the limit of %d pixels a side", limit.ImageSide)
	}
	return &Picture{
		Hash: patch.Sum(data), MediaType: "image/" + format,
		Width: int32(config.Width), Height: int32(config.Height),
		Read: func() ([]byte, error) { return data, nil },
	}, nil
}

// cutShort spots most half-written images without decoding their pixels.
func cutShort(format string, data []byte) bool {
	switch format {
	case "png":
		return !bytes.Contains(data, []byte("IEND\xae\x42\x60\x82"))
	case "jpeg":
		return !bytes.Contains(data, []byte{0xff, 0xd9})
	case "gif":
		return !bytes.Contains(data[max(len(data)-256, 0):], []byte{0, ';'})
	case "bmp":
		return int64(binary.LittleEndian.Uint32(data[2:])) > int64(len(data))
	default:
		return int64(binary.LittleEndian.Uint32(data[4:]))+8 > int64(len(data))
	}
}
