package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/script"
)

func TestCommandsKnowTheFoldersGame(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "world")
	save := func(name, text string) {
		if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want string, args ...string) {
		t.Helper()
		var out bytes.Buffer
		err := run(t.Context(), args, &output{&out, &out})
		if got := fmt.Sprint(&out, err); !strings.Contains(got, want) {
			t.Errorf("%q gave\n%s\nwant %s", args, got, want)
		}
	}
	serve := func(meanwhile func()) {
		server, err := api.New(api.Config{Dir: dir, HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0", Scripts: script.Engine{}, Log: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		go func() { defer stop(); meanwhile() }()
		if err := server.Run(ctx); err != nil {
			t.Fatal(err)
		}
	}
	db := "--db=" + dir + ".db"
	save("shop.yaml", "legend: {.: floor}\nrows: .\n")
	save("world.yaml", "script: main.ts\ntables: ['*.csv']\n")
	save("main.ts", "import { table } from 'everacre/server';\nconsole.log(table('items').get('saw').price);\n")
	save("shop.csv", "id,open\nday,true\n")
	save("items.csv", "id,price\naxe,1\n")
	expect("main.ts:2: TypeError", "check", dir)
	serve(func() {})
	save("items.csv", "id,price\naxe,1\nsaw,2\n")
	expect("main.ts:2: console.log: 2", "check", dir)
	serve(func() {})
	save("items.csv", "id,price\naxe,1\nsaw,3\n")
	serve(func() {
		expect("1 row changed", "log", "items", db)
		expect("does not load with that revision", "rollback", "items", "1", db)
		expect(`Map "shop" is at revision 1`, "rollback", "shop", "1", db)
		expect(`Table "shop" is at revision 1`, "rollback", "shop", "1", "--table", db)
	})
	expect("does not load with that revision", "rollback", "items", "1", db)
	expect(`Table "items" is at revision 4`, "rollback", "items", "2", db)
	serve(func() { expect(`table "items" (rolled back`, "log", db) })
}
