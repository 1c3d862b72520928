package folder

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io/fs"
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

// imageFacts are all that a map holds of an image.
type imageFacts struct {
	Hash      patch.Hash `json:"hash"`
	MediaType string     `json:"type"`
	Width     int32      `json:"width"`
	Height    int32      `json:"height"`
}

// A Picture is an image file that may be served.
type Picture struct {
	imageFacts
	// Read returns the file's bytes. Any goroutine may call it.
	Read func() ([]byte, error)
}

// Picture finds the image whose path is written at a place. If that cannot be
// used, it notes a problem and returns the file's last good version, or nil.
func (r *Reading) Picture(at problem.Place, written string) *Picture {
	name, err := Resolve(at.File, written)
	var picture *Picture
	if err == nil {
		picture, err = Parsed(r, name, "image", limit.ImageBytes, r.folder.picture)
	}
	file := r.folder.Find(name)
	if err == nil {
		r.folder.good.note(file, picture.imageFacts)
		return picture
	}
	p := Explain(at, "image", written, err)
	p.Warning = !errors.Is(err, ErrOutside)
	if p.Warning && !errors.Is(err, fs.ErrNotExist) {
		if picture = r.folder.good.standIn(file); picture != nil {
			p.What += ", so players keep its last good version"
		}
	}
	r.Add(p)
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
	case config.Width > limit.ImageSide || config.Height > limit.ImageSide:
		return nil, fmt.Errorf("it is over the limit of %d pixels a side", limit.ImageSide)
	}
	if err := damage(format, data); err != nil {
		return nil, err
	}
	facts := imageFacts{patch.Sum(data), "image/" + format, int32(config.Width), int32(config.Height)}
	return &Picture{facts, func() ([]byte, error) { return data, nil }}, nil
}
