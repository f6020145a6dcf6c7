package luabind

import (
	"io"

	"github.com/btlua/btlua/engine"
	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/record"
	"github.com/btlua/btlua/luabind/internal/host"
)

// ForkOptions say what belongs to a fork alone. A field that is not set is that of the program, except Record.
type ForkOptions struct {
	// Classes and Modules replace methods of handles, and functions of modules, by others with the
	// same name and type: those of the fork's own world. What they leave out stays.
	Classes []Class
	Modules map[string]Module

	// These are as in Options.
	Services map[string]Service
	Workers  int
	Print    func(agent *Agent, line string)
	Trace    func(agent *Agent, event engine.Event)
	Codec    Codec
	Record   io.Writer
}

// Fork returns a program without agents that shares this one's compiled mod, such as for one room of a
// server. It runs no Lua. Fork is safe from any goroutine, and each fork may run on a goroutine of its own.
//
// Reload changes only the program that it is called on. But it takes over what another of the family
// has compiled, if the files have not changed since.
func (p *Program) Fork(options ForkOptions) (*Program, error) {
	fork, err := p.core().Fork(options.internal())
	return (*Program)(fork), err
}

func (o ForkOptions) internal() core.ForkOptions {
	options := core.ForkOptions{Modules: map[string]host.Module{}, Workers: o.Workers, Codec: o.Codec}
	for _, class := range o.Classes {
		options.Classes = append(options.Classes, class.class)
	}
	for name, module := range o.Modules {
		options.Modules[name] = host.Module(module)
	}
	if o.Services != nil {
		options.Services = map[string]core.Service{}
	}
	for name, service := range o.Services {
		options.Services[name] = service.internal()
	}
	if o.Print != nil {
		options.Print = func(a *core.Agent, line string) { o.Print((*Agent)(a), line) }
	}
	if o.Trace != nil {
		options.Trace = func(e core.Event) {
			if e.Kind == core.Step {
				o.Trace((*Agent)(e.Agent), e.Event)
			}
		}
	}
	if o.Record != nil {
		options.Journal = record.NewRecorder(o.Record)
	}
	return options
}
