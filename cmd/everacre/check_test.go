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
