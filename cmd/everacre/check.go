package main

import (
	"context"
	"fmt"

	"github.com/everacre/everacre/content"
)

func init() {
	register[checkCommand]("check", "Read a content folder as serve would, and print its problems and what it understood.")
}

type checkCommand struct {
	Dir  string `arg:"" help:"The content folder."`
	JSON bool   `help:"Print one JSON object."`
}

func (c *checkCommand) Run(ctx context.Context, out *output) error {
	maps := 0
	found, err := content.Check(c.Dir, func(*content.Map) error {
		maps++
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	game, err := checkGame(c.Dir, found, out)
	if err != nil {
		return err
	}
	problems := found.Problems
	errors := content.CountErrors(problems)
	warnings := len(problems) - errors
	if c.JSON {
		result := findingsAsJSON(found)
		result["maps"], result["errors"], result["warnings"] = maps, errors, warnings
		result["script"], result["client"], result["tables"] = game.Script.File, game.Client.File, rowsByTable(game)
		err = out.JSON(result)
	} else {
		for _, p := range problems {
			fmt.Fprintln(out.Stdout, p.Error())
		}
		printFindings(out.Stderr, found)
		printGame(out.Stderr, game)
	}
	summary := fmt.Sprintf("%s ready, %s, %s", counted(maps, "map"), counted(errors, "error"), counted(warnings, "warning"))
	if errors > 0 {
		return fmt.Errorf("%s; a file with an error is not published, and players keep its last good version", summary)
	}
	fmt.Fprintln(out.Stderr, summary)
	return err
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
