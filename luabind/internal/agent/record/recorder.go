package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Recorder writes a recording, one Write for each step. It stops at its first error.
type Recorder struct {
	to      io.Writer
	objects numbering
	marker  marker
	frame   []byte
	started bool
	err     error
}

// NewRecorder returns a journal that writes to w.
func NewRecorder(w io.Writer) *Recorder { return &Recorder{to: w, objects: numbering{}} }

// Err returns what stopped the recording, or nil.
func (r *Recorder) Err() error {
	if r.err != nil {
		return fmt.Errorf("the recording stopped: %w", r.err)
	}
	return nil
}

// Write implements agent.Journal. It returns the error that stops the recording once.
func (r *Recorder) Write(p *agent.Program, record *agent.Record) error {
	if r.err != nil {
		return nil
	}
	r.write(p, record)
	return r.Err()
}

func (r *Recorder) write(p *agent.Program, record *agent.Record) {
	defer func() {
		if cause := recover(); cause != nil {
			r.err = fmt.Errorf("writing it panicked: %v", cause)
		}
	}()
	if !r.started {
		r.started = true
		r.emit(format.Header(), r.describe(p))
	}
	if r.err != nil {
		return
	}
	e := &save.Encoder{Scope: save.Scope{Program: p, Objects: r.objects, AnyClass: true}}
	s := step{*record, r.marker.marks(e.Scope, record)}
	if s.Kind == agent.RecordLoad {
		e.Program = nil // it is read before there is one
	}
	encodeStep(e, s)
	r.emit(r.frame[:0], e)
}

func (r *Recorder) emit(before []byte, e *save.Encoder) {
	r.frame, r.err = e.AppendFrame(before)
	if r.err == nil {
		_, r.err = r.to.Write(r.frame)
	}
}

func (r *Recorder) describe(p *agent.Program) *save.Encoder {
	options := p.Options()
	h := header{
		File: path.Base(p.File()), Prefix: p.Prefix(), Limits: options.Limits, Isolate: options.Isolate, Interpret: options.Interpret,
		Inputs: options.Inputs, Services: slices.Sorted(maps.Keys(options.Services)),
	}
	for _, kind := range options.Nodes {
		h.Nodes = append(h.Nodes, nodeKind{kind.Name, kind.Shape, kind.Reads, kind.Writes, kind.Options})
	}
	e := &save.Encoder{Scope: save.Scope{Objects: r.objects}}
	for _, name := range p.Binding().ModuleNames() {
		m := module{Name: name}
		table, _ := p.Binding().Module(name)
		for _, field := range tree.Fields(table.Value()) {
			if field.Value.IsFunction() {
				m.Functions = append(m.Functions, field.Name)
			} else {
				m.Constants = append(m.Constants, field.Name)
				e.Value(agent.Place{Prefix: name + ".", Name: field.Name}, field.Value)
			}
		}
		h.Modules = append(h.Modules, m)
	}
	text, _ := json.Marshal(h) // it holds only strings and numbers
	e.Fields.Text(string(text))
	return e
}

// numbering stores a host object as "TypeName#n", counting in order of first appearance.
type numbering map[value.Value][]byte

func (n numbering) Encode(object value.Value) ([]byte, error) {
	if n[object] == nil {
		n[object] = fmt.Appendf(nil, "%s#%d", object.TypeName(), len(n)+1)
	}
	return n[object], nil
}

func (numbering) Decode([]byte) (value.Value, error) { return value.Value{}, errors.ErrUnsupported }
