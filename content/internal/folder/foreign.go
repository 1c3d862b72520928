package folder

import "bytes"

// A foreignImage is an error that says what kind of file stands where a
// browser's image should, such as "an Aseprite file".
type foreignImage string

func (kind foreignImage) Error() string { return "it is " + string(kind) }

// foreignSignatures mark what map editors can show, or builders mistake for it.
var foreignSignatures = []struct {
	offset int
	magic  string
	kind   foreignImage
}{
	{4, "\xe0\xa5", "an Aseprite file"},
	{0, "8BPS", "a Photoshop file"},
	{0, "gimp xcf", "a GIMP file"},
	{38, "application/x-krita", "a Krita file"},
	{0, "II*\x00", "a TIFF file"},
	{0, "MM\x00*", "a TIFF file"},
	{0, "<svg", "an SVG file"},
	{0, "<?xml", "an SVG or other XML file"},
}

// foreign returns a foreignImage, or nil if data is of no such kind.
func foreign(data []byte) error {
	for _, s := range foreignSignatures {
		if len(data) > s.offset && bytes.HasPrefix(data[s.offset:], []byte(s.magic)) {
			return s.kind
		}
	}
	return nil
}
