package body

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

func nested(depth int) []byte { return append(bytes.Repeat([]byte{0x91}, depth), 0) }

var unsafeMsgpack = map[string][]byte{
	"nothing":    {},
	"huge array": {0xdd, 0xff, 0xff, 0xff, 0xff},
	"huge map":   {0xdf, 0xff, 0xff, 0xff, 0xff},
	"huge bytes": {0xc6, 0xff, 0xff, 0xff, 0xff},
	"huge text":  {0xdb, 0xff, 0xff, 0xff, 0xff},
	"huge ext":   {0xc9, 0xff, 0xff, 0xff, 0xff, 1},
	"half a map": {0x81, 0xa1, 'k'},
	"trailing":   {1, 2},
	"no type":    {0xc1},
	"too deep":   nested(MaxDepth + 1),
}

func TestUnsafeInputIsRefused(t *testing.T) {
	var v any
	for name, data := range unsafeMsgpack {
		if Unmarshal(Msgpack, data, &v) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	if err := ScanMsgpack(nested(MaxDepth)); err != nil {
		t.Error(err)
	}
	deep := func(n int) []byte { return []byte(strings.Repeat("[", n) + `"\"[["` + strings.Repeat("]", n)) }
	if Unmarshal(JSON, deep(MaxDepth), &v) != nil || !errors.Is(Unmarshal(JSON, deep(MaxDepth+1), &v), errTooDeep) {
		t.Error("JSON should nest exactly MaxDepth deep")
	}
}

// The scanner ends a value exactly where the library does.
func FuzzScanMsgpack(f *testing.F) {
	for _, data := range unsafeMsgpack {
		f.Add(data)
	}
	for _, v := range []any{
		nil, true, -1, -200, 70000, int64(math.MinInt64), uint64(math.MaxUint64), float32(1), 2.5, "a", time.Unix(1, 0), time.Unix(1<<40, 1),
		strings.Repeat("a", 40), strings.Repeat("a", 300), []byte{1}, make([]int, 20), map[string]any{"raw": []any{1, "b"}},
	} {
		data, _ := Marshal(Msgpack, v)
		if err := ScanMsgpack(data); err != nil {
			f.Errorf("%v: %v", v, err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if ScanMsgpack(data) != nil {
			return
		}
		reader := bytes.NewReader(data)
		if err := msgpack.NewDecoder(reader).Skip(); err != nil || reader.Len() != 0 {
			t.Fatalf("the library leaves %d bytes, with %v", reader.Len(), err)
		}
		_ = Unmarshal(Msgpack, data, new(any))
		_ = Unmarshal(Msgpack, data, new(struct {
			Raw Raw `json:"raw"`
		}))
	})
}

func TestRawCrossesMsgpackUnchanged(t *testing.T) {
	const text = `{"a":{"big":18446744073709551615,"list":[1,-200,2.5,"x",true,null],"n":-9007199254740993},"b":null}`
	var in, out map[string]Raw
	if err := Unmarshal(JSON, []byte(text), &in); err != nil {
		t.Fatal(err)
	}
	packed, _ := Marshal(Msgpack, in)
	if err := Unmarshal(Msgpack, packed, &out); err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(out); string(got) != text {
		t.Errorf("got %s", got)
	}
}

func TestIsMsgpack(t *testing.T) {
	for header, want := range map[string]bool{
		"": false, "*/*": false, JSON: false, Msgpack: true, "Application/MsgPack; charset=x": true,
		"text/html, application/msgpack;q=0.5": true, "application/msgpack;q=0.0, */*": false,
		"application/json, application/msgpack;q=0.9": false, "application/json;q=0.5, application/msgpack": true, "application/msgpack; Q=0": false,
	} {
		if IsMsgpack(header) != want {
			t.Errorf("%q: want %v", header, want)
		}
	}
}

func TestReadResponse(t *testing.T) {
	read := func(status int, mediaType, text string) error {
		w := httptest.NewRecorder()
		w.Header().Set("Content-Type", mediaType)
		w.WriteHeader(status)
		w.Body.WriteString(text)
		return ReadResponse(w.Result(), 10, new(any)) //nolint:bodyclose // ReadResponse closes it
	}
	if err := read(409, ProblemJSON, `{"code":"name_taken"}`); !errors.Is(err, &Problem{Code: "name_taken"}) {
		t.Errorf("a problem: %v", err)
	}
	if p, ok := errors.AsType[*Problem](read(502, "text/html", "<h1>")); !ok || p.Status != http.StatusBadGateway {
		t.Errorf("a proxy's page: %v", p)
	}
	if read(200, JSON, `"12345678"`) != nil || read(200, JSON, `"123456789"`) == nil {
		t.Error("the limit should be exactly 10 bytes")
	}
}
