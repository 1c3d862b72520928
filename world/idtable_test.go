package world

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
)

func TestAnIDTableIsAMap(t *testing.T) {
	random, table, model := rand.New(rand.NewPCG(1, 1)), idTable{}, map[ID]string{}
	for step := range 5000 {
		id := ID(random.IntN(200)) << (random.IntN(2) * 40)
		if random.IntN(2) == 0 {
			table.remove(id)
			delete(model, id)
		} else {
			model[id] = fmt.Sprint(step)
			table.set(id, model[id])
		}
		if value, ok := table.get(id); value != model[id] || ok != (value != "") || !maps.Equal(maps.Collect(table.all), model) {
			t.Fatalf("after step %d, id %d has %q, or another is wrong", step, id, value)
		}
	}
}
