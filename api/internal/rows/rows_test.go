package rows

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestADiffGivesTheOtherTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table := func() *Table {
		keys, all := []string{}, map[string]json.RawMessage{}
		for _, n := range random.Perm(8)[:random.IntN(9)] {
			key := fmt.Sprint(n)
			keys, all[key] = append(keys, key), []byte([]string{`{}`, `{"a":1}`, `{"a":[2],"b":{"c":null}}`}[random.IntN(3)])
		}
		return Shared(keys, all)
	}
	for range 2000 {
		a, b := table(), table()
		var diff Diff
		if err := json.Unmarshal(encode(Compare(a, b)), &diff); err != nil {
			t.Fatal(err)
		}
		got, err := diff.Apply(a, b.Version)
		if err != nil || !slices.Equal(got.Keys, b.Keys) || Shared(got.Keys, got.Rows).Version != b.Version {
			t.Fatalf("%s with %s gave %s, %v; want %s", encode(a), encode(diff), encode(got), err, encode(b))
		}
	}
}

func TestAColumnWithAnUnderscoreLeavesNoTrace(t *testing.T) {
	shared := func(row string) *Table { return Shared([]string{"k"}, map[string]json.RawMessage{"k": []byte(row)}) }
	const want = `{"z":"_x","a":[{"n":1},"\"_"]}`
	got := shared(`{"_cost":1,"z":"_x","a":[{"_odds":2,"n":1},"\"_"]}`)
	if string(got.Rows["k"]) != want || got.Version != shared(want).Version {
		t.Errorf("%s", encode(got))
	}
}

func FuzzApply(f *testing.F) {
	f.Add([]byte(`{"remove":["a"],"set":{"0":{"n":null}},"insert":[{"at":1,"keys":["c"],"rows":[{}]}]}`))
	old := Shared([]string{"a", "b"}, map[string]json.RawMessage{"a": []byte(`{}`), "b": []byte(`{"n":1}`)})
	f.Fuzz(func(t *testing.T, data []byte) {
		var diff Diff
		if json.Unmarshal(data, &diff) != nil {
			return
		}
		if got, err := diff.Apply(old, ""); err == nil && len(got.Keys) != len(got.Rows) || len(old.Rows) != 2 {
			t.Fatalf("%v, from %v", got, old)
		}
	})
}
