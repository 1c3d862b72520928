// Everacre keeps a persistent, shared tile world alive. Run it with --help.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// A command's fields are its flags and arguments, with kong's tags.
type command interface {
	Run(ctx context.Context, out *output) error
}

// output is where a command prints: results to Stdout, and all else to Stderr.
type output struct{ Stdout, Stderr io.Writer }

// JSON prints a result as one JSON object.
func (o *output) JSON(v any) error { return json.NewEncoder(o.Stdout).Encode(v) }

var commands []func() kong.Option

// register adds a command. Each command's file calls it from init.
func register[T any, P interface {
	*T
	command
}](name, help string) {
	commands = append(commands, func() kong.Option { return kong.DynamicCommand(name, help, "", P(new(T))) })
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := run(ctx, os.Args[1:], &output{os.Stdout, os.Stderr}); err != nil {
		fmt.Fprintln(os.Stderr, "everacre:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out *output) error {
	// Compose files and unit files often set a variable to nothing, which kong
	// would refuse as a number rather than take as unset.
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "EVERACRE_") {
			os.Unsetenv(name)
		}
	}
	options := []kong.Option{
		kong.Name("everacre"),
		kong.Description("Everacre keeps a persistent, shared tile world alive. Start with: everacre serve"),
		kong.DefaultEnvars("EVERACRE"),
		kong.Writers(out.Stdout, out.Stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(out),
	}
	for _, command := range commands {
		options = append(options, command())
	}
	parser, err := kong.New(&struct{}{}, options...)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w; see everacre --help", err)
	}
	return parsed.Run()
}
