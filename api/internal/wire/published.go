package wire

import (
	"bytes"
	"encoding/hex"

	"github.com/everacre/everacre/patch/varint"
)

// OpPublished tells of a new version of a shared table, or of the client module.
const OpPublished Op = 34

// fromDigits is how much of a version is enough to tell it from those just before.
const fromDigits = 8

// Published is the body of an OpPublished. Its versions are hexadecimal.
type Published struct {
	Table   string // "" for the client module
	Version string // "" if it has gone
	// Diff, unless empty, is JSON that applies to the version which starts with From.
	From string
	Diff []byte
}

// AppendPublished appends an OpPublished.
func AppendPublished(b []byte, p Published) []byte {
	version, _ := hex.DecodeString(p.Version) // the publisher encoded them
	from, _ := hex.DecodeString(p.From[:min(len(p.From), fromDigits)])
	b, start := beginOp(b, OpPublished)
	b = varint.AppendBytes(varint.AppendBytes(b, p.Table), version)
	return endOp(varint.AppendBytes(varint.AppendBytes(b, from), p.Diff), start)
}

// ReadPublished reads the body of an OpPublished.
func ReadPublished(body []byte) (Published, error) {
	r := readerOf(body)
	p := Published{Table: r.string(), Version: hex.EncodeToString(r.Bytes()), From: hex.EncodeToString(r.Bytes()), Diff: bytes.Clone(r.Bytes())}
	return p, r.err()
}
