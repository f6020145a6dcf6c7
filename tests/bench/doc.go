// Package bench measures btlua beside other runtimes. docs/performance.md has the method and the figures.
package bench
