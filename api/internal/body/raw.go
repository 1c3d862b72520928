package body

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
)

// Raw is a JSON value, such as a component, that a msgpack body carries as the
// same value in msgpack. Null decodes as an empty Raw or as "null".
type Raw []byte

// IsNull reports whether the value is null.
func (r Raw) IsNull() bool { return len(r) == 0 || string(r) == "null" }

// MarshalJSON implements json.Marshaler.
func (r Raw) MarshalJSON() ([]byte, error) {
	if len(r) == 0 {
		return []byte("null"), nil
	}
	return r, nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Raw) UnmarshalJSON(data []byte) error {
	var compact bytes.Buffer
	err := json.Compact(&compact, data)
	*r = compact.Bytes()
	return err
}

// EncodeMsgpack implements msgpack.CustomEncoder.
func (r Raw) EncodeMsgpack(encoder *msgpack.Encoder) error {
	if r.IsNull() {
		return encoder.EncodeNil()
	}
	decoder := json.NewDecoder(bytes.NewReader(r))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil {
		return err
	}
	return encoder.Encode(exactNumbers(v))
}

// DecodeMsgpack implements msgpack.CustomDecoder.
func (r *Raw) DecodeMsgpack(decoder *msgpack.Decoder) error {
	v, err := decoder.DecodeInterfaceLoose()
	if err == nil {
		*r, err = json.Marshal(v)
	}
	return err
}

// exactNumbers replaces each json.Number, keeping integers beyond 2^53 whole.
func exactNumbers(v any) any {
	switch v := v.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		}
		if n, err := strconv.ParseUint(v.String(), 10, 64); err == nil {
			return n
		}
		f, _ := v.Float64() // out of range gives an infinity, which msgpack holds
		return f
	case []any:
		for i := range v {
			v[i] = exactNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = exactNumbers(v[key])
		}
	}
	return v
}
