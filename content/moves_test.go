package content

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// A vault is a Keeper that knows each map by the name that it first had.
type vault struct {
	*bench
	kept   map[string]KeptMap
	first  map[string]string
	images []byte
}

func newVault(t *testing.T, f files) *vault {
	v := &vault{bench: newBench(t, f), kept: map[string]KeptMap{}, first: map[string]string{}}
	v.restart()
	for name := range v.first {
		v.first[name] = name
	}
	return v
}

func (v *vault) restart() {
	v.library = newKeepersLibrary(v.dir, Kept{slices.Collect(maps.Values(v.kept)), v.images}, v)
	v.look(0)
}

func (v *vault) look(wait time.Duration) {
	v.now, v.calls = v.now.Add(wait), nil
	v.problems = v.library.update(v.now, v.library.folder.Scan())
}

func (v *vault) Publish(m *Map) error {
	if v.kept[m.Name] = (KeptMap{Name: m.Name, Identity: m.Identity}); v.first[m.Name] == "" {
		v.first[m.Name] = "new"
	}
	return v.bench.Publish(m)
}

func (v *vault) Withdraw(name string) error {
	v.kept[name] = KeptMap{name, v.kept[name].Identity, true}
	return nil
}

func (v *vault) KeepImageNotes(notes []byte) error {
	v.images = notes
	return nil
}

func (v *vault) Rename(moves []Move) error {
	if v.refusal != nil {
		return v.refusal
	}
	kept, first := maps.Clone(v.kept), maps.Clone(v.first)
	for _, m := range moves {
		delete(v.kept, m.From)
		delete(v.first, m.From)
	}
	for _, m := range moves {
		if v.first[m.To] != "" {
			v.t.Errorf("%s is moved onto %s", m.From, m.To)
		}
		v.kept[m.To], v.first[m.To] = KeptMap{m.To, m.Identity, m.Withdraw || kept[m.From].Withdrawn}, first[m.From]
	}
	return nil
}

// serves checks the served maps, each written as "name=first name".
func (v *vault) serves(want string) {
	v.t.Helper()
	var got []string
	for _, name := range slices.Sorted(maps.Keys(v.kept)) {
		if !v.kept[name].Withdrawn {
			got = append(got, name+"="+v.first[name])
		}
	}
	equal(v.t, "maps", strings.Join(got, " "), want)
}

// replace makes the folder hold just these files.
func (v *vault) replace(f files) {
	v.remove(".")
	v.write(f)
}

// levels returns a project whose levels are numbered in the order of their iids.
func levels(iids ...string) string {
	var all []string
	for i, iid := range iids {
		name := fmt.Sprint("L", i)
		all = append(all, strings.Replace(level(name, 0), "iid-"+name, iid, 1))
	}
	return project("LinearHorizontal", all...)
}

// garden returns a lawn with flowers that depend on the seed, and a path of some length.
func garden(seed uint64, path int) string {
	random, cells := rand.New(rand.NewPCG(seed, 0)), make([]string, 40*40)
	for i := range cells {
		cells[i] = "1"
		if random.IntN(20) == 0 {
			cells[i] = "2"
		}
		if i >= 80 && i < 80+path {
			cells[i] = "3"
		}
	}
	return tmx(40, 40, grass, csvLayer("L", strings.Join(cells, ",")))
}

func TestAMapKeepsItsIdentity(t *testing.T) {
	a, b, c := dot(1), dot(2), dot(3)
	with := func(index int, objects ...string) string {
		return tmx(1, 1, grass, csvLayer("L", fmt.Sprint(index+1)), objectLayer("O", objects...))
	}
	npc, room := `<object id="1" type="npc" name="Ann"/>`, "legend: {.: floor}\nrows: ..."
	for name, c := range map[string]struct {
		before, after files
		want          string
	}{
		"a level is added":       {files{"p.ldtk": levels("x", "y")}, files{"p.ldtk": levels("w", "x", "y")}, "p/L0=new p/L1=p/L0 p/L2=p/L1"},
		"a level is deleted":     {files{"p.ldtk": levels("x", "y", "z")}, files{"p.ldtk": levels("y", "z")}, "p/L0=p/L1 p/L1=p/L2"},
		"a level is replaced":    {files{"p.ldtk": levels("x")}, files{"p.ldtk": levels("y")}, "p/L0=new"},
		"levels swap":            {files{"p.ldtk": levels("x", "y")}, files{"p.ldtk": levels("y", "x")}, "p/L0=p/L1 p/L1=p/L0"},
		"a project is renamed":   {files{"p.ldtk": levels("x", "y")}, files{"q.ldtk": levels("y", "x")}, "q/L0=p/L1 q/L1=p/L0"},
		"a project is copied":    {files{"p.ldtk": levels("x")}, files{"p.ldtk": levels("w", "x"), "o.ldtk": levels("x")}, "o/L0=new p/L0=new p/L1=p/L0"},
		"renamed":                {files{"a.tmx": a, "b.tmx": b}, files{"z.tmx": a, "b.tmx": b}, "b=b z=a"},
		"YAML is moved":          {files{"a.yaml": room}, files{"sub/b.yml": room}, "sub/b=a"},
		"twins are moved":        {files{"x/a.tmx": a, "x/b.tmx": a}, files{"y/a.tmx": a, "y/b.tmx": a}, "y/a=x/a y/b=x/b"},
		"twins are renamed":      {files{"a.tmx": a, "b.tmx": a}, files{"c.tmx": a, "d.tmx": a}, "c=new d=new"},
		"swapped":                {files{"a.tmx": a, "b.tmx": b}, files{"a.tmx": b, "b.tmx": a}, "a=b b=a"},
		"shifted up":             {files{"1.tmx": a, "2.tmx": b}, files{"1.tmx": c, "2.tmx": a, "3.tmx": b}, "1=new 2=1 3=2"},
		"shifted down":           {files{"1.tmx": a, "2.tmx": b, "3.tmx": c}, files{"1.tmx": b, "2.tmx": c}, "1=2 2=3"},
		"renamed, a new object":  {files{"a.tmx": a}, files{"b.tmx": with(1, npc)}, "b=a"},
		"renamed and repainted":  {files{"a.tmx": with(1, npc)}, files{"b.tmx": with(2, npc)}, "b=a"},
		"renamed, a few tiles":   {files{"a.tmx": garden(1, 0)}, files{"b.tmx": garden(1, 9)}, "b=a"},
		"two edited copies":      {files{"a.tmx": garden(1, 0)}, files{"b.tmx": garden(1, 9), "c.tmx": garden(1, 5)}, "b=new c=new"},
		"an edited copy":         {files{"a.tmx": garden(1, 0)}, files{"a.tmx": garden(1, 5), "b.tmx": garden(1, 9)}, "a=a b=new"},
		"only the lawn is alike": {files{"a.tmx": garden(1, 0)}, files{"b.tmx": garden(2, 0)}, "b=new"},
		"one goes, one comes":    {files{"a.tmx": a}, files{"b.tmx": b}, "b=new"},
		"copied, then edited":    {files{"a.tmx": a}, files{"a.tmx": b, "old.tmx": a}, "a=a old=new"},
		"overwritten by a copy":  {files{"a.tmx": a, "try.tmx": b}, files{"a.tmx": b}, "a=a"},
		"the builder says so":    {files{"a.tmx": a}, files{"b.tmx": b, "world.yaml": "renamed: {a.tmx: b.tmx}"}, "b=a"},
		"says so of a swap":      {files{"a.tmx": a, "b.tmx": b}, files{"a.tmx": c, "b.tmx": dot(4), "world.yaml": "renamed: {a: b, b: a}"}, "a=b b=a"},
		"says so of two renames": {files{"a.tmx": a}, files{"c.tmx": c, "world.yaml": "renamed: {a: b, b: c}"}, "c=a"},
		"says so too early":      {files{"a.tmx": a}, files{"a.tmx": a, "b.tmx": b, "world.yaml": "renamed: {a: b}"}, "a=a b=new"},
	} {
		for _, running := range []bool{true, false} {
			t.Run(fmt.Sprint(name, " while running ", running), func(t *testing.T) {
				v := newVault(t, c.before)
				v.look(time.Hour)
				if v.replace(c.after); running {
					v.look(0)
				} else {
					v.restart()
				}
				v.look(grace)
				v.serves(c.want)
				equal(t, "errors", CountErrors(v.problems), 0)
				v.restart()
				v.serves(c.want)
			})
		}
	}
}

func TestADeletedLevelReturnsWithItsIID(t *testing.T) {
	v := newVault(t, files{"p.ldtk": levels("x", "y")})
	for _, iids := range [][]string{{"y"}, {"z"}, {"z", "y", "x"}} {
		v.write(files{"p.ldtk": levels(iids...)})
		v.look(time.Hour)
	}
	v.serves("p/L0=new p/L1=p/L1 p/L2=p/L0")
}

func TestARenameInTwoSteps(t *testing.T) {
	v := newVault(t, files{"a.tmx": dot(1), "b.tmx": dot(2), "c.tmx": dot(3), "twin.tmx": dot(3)})
	v.look(time.Hour)
	v.remove("a.tmx", "c.tmx")
	v.write(files{"saved-as.tmx": dot(2)})
	v.look(0)
	v.look(20 * time.Second)
	v.remove("b.tmx")
	v.write(files{"late.tmx": dot(1)})
	v.look(0)
	v.look(grace)
	v.serves("late=a saved-as=b twin=twin")
}

func TestTheBuildersWordIsFollowedOnce(t *testing.T) {
	v := newVault(t, files{"a.tmx": dot(1), "kept.tmx": dot(9), "world.yaml": "renamed: {old: kept, x: typo}"})
	hasProblem(t, v.problems, `world.yaml:1: warning: "x" was renamed to "typo", which is not`)
	v.replace(files{"b.tmx": dot(2), "kept.tmx": dot(9)})
	v.look(0)
	v.write(files{"world.yaml": "renamed: {a: b, old: kept}"})
	v.look(time.Hour)
	v.serves("b=a kept=kept")
	for index := range 2 {
		v.write(files{"a.tmx": dot(4 + index), "old.tmx": dot(6 + index)})
		v.restart()
	}
	v.serves("a=new b=a kept=kept old=new")
}

func TestNothingIsPublishedUntilARenameSucceeds(t *testing.T) {
	v := newVault(t, files{"p.ldtk": levels("x")})
	v.write(files{"p.ldtk": levels("w", "x")})
	v.refusal = errors.New("the disk is full")
	v.after(0)
	hasProblem(t, v.problems, `"p/L0" could not be renamed to "p/L1": the disk is full`)
	v.refusal = nil
	v.after(lastRetry, "p/L0", "p/L1")
	v.serves("p/L0=new p/L1=p/L0")
}

func TestALevelIsNotReadFromAnothersFile(t *testing.T) {
	header := `{"identifier":"A","iid":"iid-A","pxWid":64,"pxHei":16,"externalRelPath":"A.ldtkl"}`
	_, problems := readDir(t, files{"p.ldtk": project("Free", header), "A.ldtkl": level("B", 0)}.write(t))
	hasProblem(t, problems, "A.ldtkl", "holds another level")
}

func TestOnlyAMapsOwnFileCountsAsAnEdit(t *testing.T) {
	f := tilesetUsers()
	f["p.ldtk"] = levels("x", "y")
	v := newVault(t, f)
	edited := func(change files, want ...string) {
		t.Helper()
		v.write(change)
		v.restart()
		slices.Sort(v.calls)
		equal(t, "edited", fmt.Sprint(slices.DeleteFunc(v.calls, func(name string) bool { return v.maps[name].Unedited })), fmt.Sprint(want))
	}
	edited(files{"t.png": sheet(16, 16, 1), "t.tsx": f["t.tsx"] + "\n", "o.tx": `<template><object name="two"/></template>`})
	edited(files{"a.tmx": f["a.tmx"] + "\n"}, "a")
	edited(files{"p.ldtk": levels("y", "x")})
	edited(files{"p.ldtk": strings.Replace(levels("y", "x"), `"pxWid":64`, `"pxWid":80`, 1)}, "p/L0")
}

// A quitter ends its library's run at the first map that it is given.
type quitter struct {
	*vault
	stop func()
}

func (q quitter) Publish(m *Map) error {
	q.stop()
	return q.vault.Publish(m)
}

func TestACheckoutStopsBetweenTwoMaps(t *testing.T) {
	v := newVault(t, files{"a.tmx": dot(1), "b.tmx": dot(2), "c.tmx": dot(3)})
	v.write(files{"a.tmx": dot(4), "b.tmx": dot(5), "c.tmx": dot(6)})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	v.library.running, v.library.sink = ctx, quitter{v, stop}
	v.look(0)
	equal(t, "maps published", fmt.Sprint(v.calls), "[a]")
}
