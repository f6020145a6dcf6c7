// Package raw views plain buffers as typed memory. It is the project's only use of unsafe.
//
// Nothing here checks bounds: callers compare a buffer's length with its layout first.
package raw
