package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckFailsOnErrorsOnly(t *testing.T) {
	dir := t.TempDir()
	check := func(name, text string, flags ...string) (string, error) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		var stdout bytes.Buffer
		err := run(t.Context(), append([]string{"check", dir}, flags...), &output{&stdout, io.Discard})
		return stdout.String(), err
	}
	out, err := check("a.yaml", "legend: {.: floor}\nrows: .\nentities: [{type: warp, x: 0, y: 0}]")
	if want := "a.yaml:3: warning: warp \"warp\" has no destination; give it a property dest_map\n"; err != nil || out != want {
		t.Errorf("with a warning: %q, %v", out, err)
	}
	out, err = check("b.tmx", "<map>\n<", "--json")
	var result struct {
		Maps, Errors, Warnings int
		Problems               []struct {
			File string
			Line int
		}
	}
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		t.Fatal(err)
	}
	if err == nil || !strings.Contains(err.Error(), "1 error") || result.Maps != 1 || result.Errors != 1 || result.Warnings != 1 ||
		result.Problems[1].File != "b.tmx" || result.Problems[1].Line != 2 {
		t.Errorf("with an error: %s, %v", out, err)
	}
}

func TestCheckEndsWithWhatItUnderstood(t *testing.T) {
	check := func(name string, flags ...string) (stdout, stderr string) {
		var out, closing bytes.Buffer
		args := append([]string{"check", filepath.Join("../../content/testdata/cases", name)}, flags...)
		if err := run(t.Context(), args, &output{&out, &closing}); err != nil {
			t.Fatal(err)
		}
		return out.String(), closing.String()
	}
	for name, want := range map[string]string{
		"rule-maps":      "No walls on 1 map: \"town\"\nSkipped as an automapping rule: \"automap/edges.tmx\"\n1 map ready",
		"export-pair":    "Skipped as an export of another map: \"m.json\"\n",
		"ldtk-digit":     "starts with _: \"game/_nd_floor\"\n",
		"world-layout":   "Players start on \"inn\" at 1.5, 1.5\nNo walls on 2 maps: \"inn\", \"vault\"\n",
		"class-defaults": "since nothing marks a start; to choose, add an object of type start, or start: in world.yaml\n1 map ready",
	} {
		if _, got := check(name); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	var result struct {
		Start   struct{ Map string }
		NoWalls []string `json:"no_walls"`
		Skipped []struct{ Name, Why string }
	}
	out, _ := check("rule-maps", "--json")
	if err := json.Unmarshal([]byte(out), &result); err != nil || result.Start.Map != "town" || len(result.NoWalls) != 1 ||
		len(result.Skipped) != 1 || result.Skipped[0].Name != "automap/edges.tmx" {
		t.Errorf("as JSON: %s, %v", out, err)
	}
}

func TestCheckSaysWhichMapsAreInWhichShard(t *testing.T) {
	dir, room := t.TempDir(), "legend: {.: floor}\nrows: ."
	for name, text := range map[string]string{"a.yaml": room, "b.yaml": room, "c.yaml": room, "world.yaml": "shards: {west: [a, b], x: [z]}"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var closing, asJSON bytes.Buffer
	err := run(t.Context(), []string{"check", dir}, &output{io.Discard, &closing})
	want := "Shard \"main\" has 1 map: \"c\"\nShard \"west\" has 2 maps: \"a\", \"b\"\nShard \"x\" has no maps\n3 maps ready, 0 errors, 1 warning"
	if err != nil || !strings.Contains(closing.String(), want) {
		t.Errorf("got %q, %v", &closing, err)
	}
	var result struct{ Shards map[string][]string }
	err = run(t.Context(), []string{"check", dir, "--json"}, &output{&asJSON, io.Discard})
	if err != nil || json.Unmarshal(asJSON.Bytes(), &result) != nil || strings.Join(result.Shards["west"], " ") != "a b" {
		t.Errorf("as JSON: %s, %v", &asJSON, err)
	}
}
