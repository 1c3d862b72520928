// Package body encodes and decodes HTTP bodies, as JSON or msgpack, for the
// server and the SDK alike. No bytes, however made, can make it take memory or
// stack out of proportion to their length.
package body

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
)

// The media types of bodies.
const (
	JSON        = "application/json"
	Msgpack     = "application/msgpack"
	ProblemJSON = "application/problem+json"
)

// IsMsgpack reports whether a Content-Type or Accept header names msgpack,
// other than to refuse it or to prefer JSON.
func IsMsgpack(header string) bool {
	if header == Msgpack {
		return true
	}
	weight := Weight(header, Msgpack)
	return weight > 0 && weight >= Weight(header, JSON)
}

// Weight returns the q that a header such as Accept gives to a name: 1 if it
// gives none, and 0 if the name is not listed.
func Weight(header, name string) float64 {
	for entry := range strings.SplitSeq(header, ",") {
		listed, params, _ := strings.Cut(entry, ";")
		if !strings.EqualFold(strings.TrimSpace(listed), name) {
			continue
		}
		for param := range strings.SplitSeq(params, ";") {
			if key, value, _ := strings.Cut(strings.TrimSpace(param), "="); strings.EqualFold(key, "q") {
				weight, _ := strconv.ParseFloat(value, 64) // junk is 0
				return weight
			}
		}
		return 1
	}
	return 0
}

// Marshal encodes v as msgpack if mediaType names it, and otherwise as JSON.
// Both follow json tags, unless a field has a msgpack tag.
func Marshal(mediaType string, v any) ([]byte, error) {
	if !IsMsgpack(mediaType) {
		return json.Marshal(v)
	}
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	encoder.SetCustomStructTag("json")
	encoder.UseCompactInts(true)
	err := encoder.Encode(v)
	return out.Bytes(), err
}

// Unmarshal is the reverse of Marshal. Msgpack wraps a number that is too large
// for its field, so decode into 64-bit fields and check them.
func Unmarshal(mediaType string, data []byte, v any) (err error) {
	if !IsMsgpack(mediaType) {
		if err := checkJSONDepth(data); err != nil {
			return err
		}
		return json.Unmarshal(data, v)
	}
	if err := ScanMsgpack(data); err != nil {
		return err
	}
	defer func() {
		// The library panics on some well-formed values of the wrong type.
		if p := recover(); p != nil {
			err = fmt.Errorf("msgpack: %v", p)
		}
	}()
	decoder := msgpack.NewDecoder(bytes.NewReader(data))
	decoder.SetCustomStructTag("json")
	decoder.UseLooseInterfaceDecoding(true)
	return decoder.Decode(v)
}
