// Bench runs the comparisons, and prints a table for each.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
)

func main() {
	dataDir := flag.String("data", "../shared/data", "the folder of sample data")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := benchHistory(ctx, os.Stdout, *dataDir)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
