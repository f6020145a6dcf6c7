//go:build !gc || purego || go1.29 || !(amd64 || arm64 || 386 || arm || wasm)

package abi

import "reflect"

// Frame is never used here.
type Frame struct{}

func (*Plan) assign(_, _ []reflect.Type) bool { return false }
