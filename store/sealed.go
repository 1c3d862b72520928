package store

import (
	"encoding/binary"
	"encoding/json"
)

// A gateway's record is sealedJSON, the JSON, and a checksum of those and the
// key. Without it, one changed byte could make an account a guest, to be erased.
// A record that is bare JSON is read too.
const sealedJSON = 1

func sealJSON(key []byte, v any) ([]byte, error) {
	text, err := json.Marshal(v)
	return seal(key, append([]byte{sealedJSON}, text...)), err
}

func unsealJSON(key, value []byte, v any) error {
	end := len(value) - 4
	if end > 0 && value[0] == sealedJSON && binary.BigEndian.Uint32(value[end:]) == checksum(key, value[:end]) {
		value = value[1:end]
	}
	if json.Unmarshal(value, v) != nil {
		return damaged("record %q is unreadable", key)
	}
	return nil
}

func getJSON(bucket *bucketRef, key []byte, v any) error {
	value := bucket.Get(key)
	if value == nil {
		return ErrNotFound
	}
	return unsealJSON(key, value, v)
}

// listJSON decodes up to limit values, from the key from onward.
func listJSON[T any](bucket *bucketRef, from []byte, limit int) (list []T, err error) {
	cursor := bucket.Cursor()
	for key, value := cursor.Seek(from); key != nil && len(list) < limit; key, value = cursor.Next() {
		var v T
		if err := unsealJSON(key, value, &v); err != nil {
			return nil, err
		}
		list = append(list, v)
	}
	return list, nil
}
